"""A game on a terminal that has the kitty keyboard protocol, and on one that has not."""

import os
import re
import shlex
import signal

from support import PROGRAM
from support.pty_session import RIGHT, PtySession
from watching import TerminalTest, wait_for_play

GAME = """var down presses
each tick: down = held(right); presses += presses(right)
readout "is" down decimals=0
readout "count" presses decimals=0
view hide-code small-readouts
"""
RIGHT_AGAIN, RIGHT_UP, FOCUS_OUT = "\x1b[1;1:2C", "\x1b[1;1:3C", "\x1b[O"
CONTROL_C, CONTROL_Z, QUIT = "\x1b[99;5u", "\x1b[122;5u", "\x1b[113;;113u"
EVERY_FLAG = 31


class ReleaseTest(TerminalTest):
    def setUp(self):
        super().setUp()
        self.scene.write_text(GAME)

    def playing(self, command=None, flags=EVERY_FLAG):
        session = PtySession(command or self.command, env={"PS1": "ready> ", "HISTFILE": ""})
        self.addCleanup(session.close)
        session.screen.keyboard_flags = flags
        return session

    def holding(self, session):
        session.wait_until(lambda: session.screen.keyboard == [EVERY_FLAG], "the protocol")
        wait_for_play(session)
        session.send(RIGHT)
        session.wait_for("is 1")
        return session

    def test_a_key_is_down_until_its_release_or_a_loss_of_focus(self):
        session = self.holding(self.playing())
        wait_for_play(session, 1)
        session.send(RIGHT_AGAIN)
        wait_for_play(session)
        self.assertRegex(session.text(), r"is 1 +count 1")
        for up in (RIGHT_UP, FOCUS_OUT):
            session.send(up)
            session.wait_for("is 0")
            session.send(RIGHT)
            session.wait_for("is 1")
        session.send(QUIT)
        self.assertEqual((session.wait_exit(), session.damage()), (0, []))

    def test_every_way_out_restores_the_keyboard(self):
        for key, number in ((CONTROL_C, signal.SIGINT), ("\x1b[92;5u", signal.SIGQUIT),
                            (None, signal.SIGTERM), (None, signal.SIGABRT)):
            with self.subTest(number.name):
                session = self.holding(self.playing())
                if key:
                    session.send(key)
                else:
                    session.process.send_signal(number)
                self.assertIn(session.wait_exit(), (-number, 1))
                self.assertEqual(session.damage(), [])

    def test_a_suspend_lets_go_and_hands_the_keyboard_back(self):
        shell = self.playing(["bash", "--norc", "--noprofile", "-i"])
        shell.wait_for("ready>")
        shell.send(shlex.join(self.command) + "\r")
        for stop in ("key", "signal"):
            self.holding(shell)
            if stop == "key":
                shell.send(CONTROL_Z)
            else:
                os.kill(os.tcgetpgrp(shell.master), signal.SIGSTOP)
            shell.wait_for(re.compile("Stopped.*ready>", re.DOTALL))
            self.assertEqual(shell.screen.keyboard == [], stop == "key")
            # Ctrl-U drops any answers that were under way at the signal.
            shell.send("\x15fg; echo status $?\r")
            shell.wait_for("is 0")
        self.holding(shell).send(QUIT)
        shell.wait_for("status 0")
        self.assertEqual(shell.screen.keyboard, [])

    def test_only_a_game_asks_for_releases_and_a_new_scene_starts_with_none_down(self):
        other = self.folder / "other.scene"
        other.write_text('title "Plain"\ncircle c')
        session = self.holding(self.playing([PROGRAM, self.scene, other]))
        session.send("n")
        session.wait_for("Plain")
        session.wait_until(lambda: session.screen.keyboard == [])
        session.send("b")
        session.wait_for(re.compile("is 0 +count 0"))

    def test_without_releases_a_key_comes_up_by_itself(self):
        for flags in (0, 1):
            with self.subTest(flags=flags):
                session = self.playing(flags=flags)
                wait_for_play(session, 0.3)
                session.send(RIGHT)
                session.wait_for(re.compile("is 0 +count 1"))
                self.assertEqual(session.screen.keyboard, [])
                self.assert_quits_cleanly(session)
