"""Ctrl-Z and other stops, under a real shell."""

import os
import re
import shlex
import signal
import time

from support.emulator import FIRST_MODES
from support.pty_session import PtySession
from watching import ROUND_TRIP, TerminalTest, wait_for_play

AWAY = 1.0
SHELL = {"PS1": "ready> ", "HISTFILE": "/dev/null", "INPUTRC": "/dev/null"}
READLINE_MODES = {1034, 2004}


class SuspendTest(TerminalTest):
    def start_in_shell(self, line):
        shell = PtySession(["bash", "--norc", "--noprofile", "-i"], env=SHELL, delay=0.05)
        self.addCleanup(shell.close)
        shell.wait_for("ready>")
        self.started, self.away = time.monotonic(), 0
        shell.send(line + "\r")
        return shell

    def playing_in_shell(self, line):
        shell = self.start_in_shell(line)
        shell.wait_for(ROUND_TRIP)
        wait_for_play(shell)
        return shell

    def stay_away(self, shell, sign=re.compile("Stopped.*ready>", re.DOTALL)):
        shell.wait_for(sign)
        stopped = time.monotonic()
        shell.wait_until(lambda: time.monotonic() > stopped + AWAY)
        self.away = time.monotonic() - stopped

    def assert_resumes_without_a_jump(self, shell):
        shell.send("clear; fg; echo status $?\r")
        shell.wait_for(ROUND_TRIP)
        wait_for_play(shell)
        self.assertIn(1006, shell.screen.modes)
        shell.send("q")
        shell.wait_for("status 0")
        # However slow the machine is, it can have run only between these events.
        self.assertLess(float(self.frames()[-1]["real"]), time.monotonic() - self.started - self.away)

    def test_control_z_hands_the_terminal_back(self):
        # The parent stands for make, which must stop too.
        shell = self.playing_in_shell(shlex.join(["sh", "-c", '"$@"; exit', "sh", *self.command]))
        shell.send("\x1a")
        self.stay_away(shell)
        self.assertEqual(shell.screen.modes - READLINE_MODES, FIRST_MODES)
        self.assertTrue(shell.text().rstrip().endswith("ready>"), shell.text())
        self.assert_resumes_without_a_jump(shell)

    def test_a_stop_from_outside(self):
        shell = self.playing_in_shell(shlex.join(self.command))
        os.kill(os.tcgetpgrp(shell.master), signal.SIGSTOP)
        self.stay_away(shell)
        shell.send("\x15")  # SIGSTOP cannot be caught, so the shell has had our answers.
        self.assert_resumes_without_a_jump(shell)

    def test_it_waits_in_the_background(self):
        shell = self.start_in_shell(f"set -b; {shlex.join(self.command)} &")
        self.stay_away(shell, "Stopped")
        self.assertNotIn(1049, shell.screen.modes)
        self.assert_resumes_without_a_jump(shell)

    def test_a_stopped_job_can_be_killed(self):
        shell = self.playing_in_shell(shlex.join(self.command))
        pid = os.tcgetpgrp(shell.master)
        shell.send("\x1a")
        shell.wait_for(re.compile("Stopped.*ready>", re.DOTALL))
        # Bash can miss an exit that comes right after its `kill`, until it next waits for a child.
        shell.send(f"kill %1; while kill -0 {pid} 2> /dev/null; do sleep 0.05; done\r")
        shell.wait_for("Terminated")
        self.frames()

    def test_without_a_shell_it_goes_on(self):
        session = self.start()
        wait_for_play(session)
        session.send("\x1a")
        wait_for_play(session, 0.3)
        self.assert_quits_cleanly(session)

    def test_a_kiosk_does_not_stop(self):
        shell = self.playing_in_shell(shlex.join([*self.command, "--kiosk"]))
        shell.send("\x1a ")
        shell.wait_for("PAUSED")
        self.assertNotIn(b"\x1b[?1049l", shell.output)
        # Left to the hang-up, a sanitized build can spin for ever in its leak check.
        os.killpg(os.tcgetpgrp(shell.master), signal.SIGKILL)
