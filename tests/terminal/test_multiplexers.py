"""Inside tmux and screen, seen from a terminal that is attached to them."""

import contextlib
import csv
import itertools
import os
import shlex
import subprocess

from support import PATIENCE, shows, terminal_environment
from support.pty_session import PtySession
from support.tmux_session import TmuxSession
from watching import GAME_TIME, ROUND_TRIP, TerminalTest, number, wait_for_play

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

    def assert_nothing_was_typed(self, server, viewers):
        for viewer in viewers:
            viewer.wait_until(lambda: not viewer.answers_under_way())
        server.press("Enter")
        server.wait_for("rest=.")

    def watch(self, server, viewers, wanted):
        """Keeps all the viewers answering until the pane shows something."""
        def pump_and_look():
            for viewer in viewers[1:]:
                viewer.pump(0)
            return shows(wanted, server.text())

        viewers[0].wait_until(pump_and_look)

    def test_tmux_with_a_class_watching(self):
        for joins_late in (False, True):
            with self.subTest(joins_late=joins_late), contextlib.ExitStack() as stack:
                server = stack.enter_context(TmuxSession(self.held_back(), settings="set -gq allow-passthrough on\n"))

                def attach(*flags, delay):
                    viewer = stack.enter_context(PtySession([*server.prefix, "attach", *flags], delay=delay))
                    viewer.wait_for(lambda text: "waiting" in text or "Gas" in text)
                    return viewer

                viewers = [attach(delay=0.02)]
                if joins_late:
                    server.press("Enter")
                    self.watch(server, viewers, ROUND_TRIP)
                viewers += [attach(delay=DELAY_MS / 1000), attach("-r", delay=DELAY_MS / 1000)]
                if not joins_late:
                    server.press("Enter")
                self.watch(server, viewers, lambda text: number(GAME_TIME, text) > 0.7 and not ROUND_TRIP.search(text))
                server.press("q")
                self.watch(server, viewers, "status 0")
                self.assert_nothing_was_typed(server, viewers)

    def test_tmux_pane_without_the_keyboard(self):
        with TmuxSession(self.held_back(), size=(200, 50), settings="set -gq allow-passthrough on\n") as server:
            server.tmux("split-window", "-h", 'read -r rest; echo "rest=$rest."; exec cat')
            with PtySession([*server.prefix, "attach"], size=(200, 50), delay=DELAY_MS / 1000) as viewer:
                viewer.wait_for("waiting")
                server.tmux("send-keys", "-t", "%0", "Enter")
                wait_for_play(viewer, 0.7)
                self.assert_nothing_was_typed(server, [viewer])
                server.tmux("select-pane", "-t", "%0")
                viewer.send("0")
                viewer.wait_for(lambda text: number(ROUND_TRIP, text) >= DELAY_MS)
                viewer.send("q")
                viewer.wait_for("status 0")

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
