"""What the tests of the three game drivers share."""

import subprocess

from cli import CliTest
from support import PATIENCE


class ProtocolTest(CliTest):
    patience = PATIENCE

    def feed(self, command, lines, status):
        """Sends these lines of the protocol to a driver, and checks how it exits."""
        done = subprocess.run(command, input="".join(f"{line}\n" for line in lines),
                              cwd=self.folder, capture_output=True, encoding="utf-8",
                              timeout=self.patience, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done


def reported_values(answers):
    """For each name in a driver's answers, a list of its numbers, with None for `none`."""
    found = {}
    for line in answers.splitlines():
        if line.startswith("value "):
            name, number = line[len("value "):].rsplit(" ", 1)
            found.setdefault(name, []).append(None if number == "none" else float(number))
    return found
