"""A program in a tmux server of its own, on a private socket.

    with TmuxSession([PROGRAM, "bounce"]) as session:
        session.wait_for("pause")
        session.press("Space", "Left")
"""

import re
import shlex
import subprocess
import tempfile
import time
from pathlib import Path

from . import PATIENCE, shows, terminal_environment

SETTINGS = "set -g status off\nset -g escape-time 0\nset -g default-shell /bin/sh\n"


class TmuxSession:
    """`env` holds changes to the environment, and `settings` more lines for tmux.conf."""

    def __init__(self, command, size=(80, 24), env=None, cwd=None, settings=""):
        self._folder = tempfile.TemporaryDirectory(prefix="ticklab-")
        folder = Path(self._folder.name)
        (folder / "conf").write_text(SETTINGS + settings)
        self.prefix = ["tmux", "-u", "-S", str(folder / "socket"), "-f", str(folder / "conf")]
        self._environment, self._cwd = terminal_environment(env), cwd
        # The pane outlives the program, so that what it leaves can be read.
        line = shlex.join(map(str, command)) + '; echo "[exit $?]"; exec cat'
        self.tmux("new-session", "-d", "-x", size[0], "-y", size[1], "trap : INT QUIT; " + line)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.tmux("kill-server")
        self._folder.cleanup()

    def tmux(self, *words):
        return subprocess.run(
            [*self.prefix, *map(str, words)], env=self._environment, cwd=self._cwd, check=True,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, encoding="utf-8", timeout=PATIENCE,
        ).stdout

    def press(self, *names):
        """Keys by tmux's names: "q", "Space", "S-Left", "C-c"."""
        self.tmux("send-keys", "--", *names)

    def send(self, keys):
        """Types a string, or raw bytes."""
        data = keys.encode() if isinstance(keys, str) else keys
        self.tmux("send-keys", "-H", *(f"{byte:x}" for byte in data))

    def resize(self, cols, rows):
        self.tmux("resize-window", "-x", cols, "-y", rows)

    def text(self):
        return self.tmux("capture-pane", "-p")

    def wait_for(self, wanted):
        """Waits for a string, a compiled pattern (and returns the match) or a test of the text."""
        deadline = time.monotonic() + PATIENCE
        while not (found := shows(wanted, text := self.text())):
            if time.monotonic() > deadline:
                raise AssertionError(f"no sign of {wanted!r} in:\n{text}")
            time.sleep(0.01)
        return found

    def wait_gone(self, unwanted):
        self.wait_for(lambda text: not shows(unwanted, text))

    def wait_exit(self):
        """Returns the exit status as a shell gives it."""
        return int(self.wait_for(re.compile(r"\[exit (\d+)\]"))[1])
