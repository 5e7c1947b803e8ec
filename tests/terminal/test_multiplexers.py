"""Inside tmux and screen, seen from a terminal that is attached to them."""

import csv
import itertools
import os
import shlex
import subprocess

from support import PATIENCE, terminal_environment
from support.pty_session import PtySession
from support.tmux_session import TmuxSession
from watching import ROUND_TRIP, TerminalTest, number, wait_for_play

# A multiplexer's own answers would come at once.
DELAY_MS = 120


class MultiplexerTest(TerminalTest):
    def held_back(self):
        """Starts on Enter. Afterwards it shows whatever has been typed up to the next Enter."""
        after = 'echo "status $?"; read -r rest; echo "rest=$rest."; exec cat'
        return ["sh", "-c", f"echo waiting; read -r go; {shlex.join(self.command)}; {after}"]

    def assert_paced_from_outside(self, viewer):
        viewer.wait_for("waiting")
        viewer.send("\r")
        viewer.wait_for(lambda text: number(ROUND_TRIP, text) >= DELAY_MS)
        wait_for_play(viewer, 0.3)
        viewer.send("q")
        viewer.wait_for("status 0")
        viewer.wait_until(lambda: not viewer.answers_under_way())
        viewer.send("\r")
        viewer.wait_for("rest=.")

    def test_tmux_with_passthrough(self):
        # The setting came with tmux 3.3; before that, passthrough was always on.
        with TmuxSession(self.held_back(), settings="set -gq allow-passthrough on\n") as server:
            with PtySession([*server.prefix, "attach"], delay=DELAY_MS / 1000) as viewer:
                self.assert_paced_from_outside(viewer)

    def test_screen(self):
        sockets = self.folder / "sockets"
        sockets.mkdir(0o700)
        env = {"SCREENDIR": str(sockets), "SYSSCREENRC": os.devnull}
        self.addCleanup(subprocess.run, ["screen", "-S", "test", "-X", "quit"], capture_output=True,
                        env=terminal_environment(env), timeout=PATIENCE)
        command = ["screen", "-S", "test", "-c", os.devnull, *self.held_back()]
        with PtySession(command, env=env, delay=DELAY_MS / 1000) as viewer:
            self.assert_paced_from_outside(viewer)

    def presents_without_a_gap(self):
        """Whether the log so far has 50 frames in a row, over 0.2 s or more, that were all presented."""
        rows = csv.DictReader(self.log.read_text().splitlines()[:-1])
        runs = itertools.groupby(rows, lambda row: row["presented"])
        times = [[float(row["real"]) for row in run] for presented, run in runs if presented == "1"]
        return any(len(run) >= 50 and run[-1] - run[0] >= 0.2 for run in times)

    def test_tmux_without_passthrough_gets_every_frame(self):
        with TmuxSession([*self.command, "--max-fps", "off"], size=(200, 50)) as session:
            wait_for_play(session)
            session.wait_for(lambda _: self.presents_without_a_gap())
            self.assertNotRegex(session.text(), ROUND_TRIP)
            session.press("q")
            self.assertEqual(session.wait_exit(), 0)

    def test_tmux_is_resized_and_restored(self):
        flags = "#{alternate_on}#{mouse_any_flag}#{cursor_flag}"
        with TmuxSession(self.command) as session:
            wait_for_play(session)
            self.assertEqual(session.tmux("display", "-p", flags), "110\n")
            session.resize(20, 5)
            session.wait_for("too small")
            session.resize(100, 30)
            wait_for_play(session)
            session.press("C-c")
            self.assertEqual(session.wait_exit(), 130)
            self.assertEqual(session.tmux("display", "-p", flags), "001\n")
