"""However the program ends, the shell gets its terminal back as it was."""

import signal
import termios

from support import PATIENCE
from watching import ROUND_TRIP, TerminalTest, wait_for_play

# Answers take this long, so that some are always under way.
DELAY = 0.08


class ExitTest(TerminalTest):
    def running(self, *options):
        session = self.start(*options, delay=DELAY)
        session.wait_for(ROUND_TRIP)
        wait_for_play(session)
        return session

    def test_the_terminal_is_taken_over_and_handed_back(self):
        session = self.running()
        self.assertLessEqual({1002, 1006, 1049, 2004}, session.screen.modes)
        self.assertFalse(termios.tcgetattr(session.slave)[3] & termios.ECHO)
        self.assert_quits_cleanly(session)

    def test_quitting_before_the_first_answer(self):
        session = self.start(delay=0.3)
        session.wait_until(lambda: session.output)
        self.assert_quits_cleanly(session)

    def test_quitting_a_terminal_that_never_answers(self):
        session = self.start(delay=None)
        wait_for_play(session)
        self.assert_quits_cleanly(session)

    def test_keys_and_signals_that_end_it_leave_whole_logs(self):
        for key, number in [
            ("\x03", signal.SIGINT), ("\x1c", signal.SIGQUIT), (None, signal.SIGTERM), (None, signal.SIGHUP),
        ]:
            with self.subTest(number.name):
                session = self.running()
                if key:
                    session.send(key)
                else:
                    session.process.send_signal(number)
                self.assertEqual(session.wait_exit(), -number)
                self.assertEqual(session.damage(), [])
                self.frames()

    def test_a_crash(self):
        for number in (signal.SIGSEGV, signal.SIGABRT, signal.SIGUSR1):
            with self.subTest(number.name):
                session = self.running()
                session.process.send_signal(number)
                # A sanitizer reports a bad address, and exits with 1.
                self.assertIn(session.wait_exit(), (-number, 1))
                self.assertEqual(session.damage(), [])

    def test_an_error_is_told_on_the_restored_screen(self):
        session = self.start("--trace", "/dev/full", delay=DELAY)
        self.assertEqual(session.wait_exit(), 2)
        self.assertIn("/dev/full", session.text())
        self.assertEqual(session.damage(), [])

    def test_a_dropped_connection(self):
        session = self.running()
        session.hang_up()
        self.assertIn(session.wait_exit(), (-signal.SIGHUP, 0))
        self.frames()

    def test_stalled_output_holds_up_neither_the_game_nor_sigterm(self):
        session = self.running("--hz", "1000", "--max-steps", "1")  # Cap hits are told at the end.
        termios.tcflow(session.slave, termios.TCOOFF)
        size = self.log.stat().st_size
        session.wait_until(lambda: self.log.stat().st_size > size + 5000, "more frames")
        session.process.terminate()
        self.assertEqual(session.process.wait(PATIENCE), -signal.SIGTERM)
        self.assertEqual(termios.tcgetattr(session.slave), session.first_modes)
        self.assertEqual(self.frames()[-1]["presented"], "0")

    def test_control_s_does_not_freeze_it(self):
        session = self.running()
        session.send("\x13")
        wait_for_play(session, 0.3)
        self.assert_quits_cleanly(session)
