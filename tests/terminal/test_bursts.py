"""A flood of costly keys holds up neither the screen nor a signal."""

import signal

from watching import TerminalTest, wait_for_play

# No snapshot is near enough to make a step back in this cheap.
CROWD = "world gravity=0,0\ncircle scatter=800 radius=0.3 vel-spread=9 bounce=1\n"


class BurstTest(TerminalTest):
    def test_a_signal_does_not_wait_for_a_burst_of_rewinds(self):
        self.scene.write_text(CROWD)
        session = self.start(cwd=self.folder)
        wait_for_play(session, 1.5)
        session.send("<>" * 1900 + "klast.scene\r")
        session.wait_for("PAUSED")
        session.process.terminate()
        self.assertEqual(session.wait_exit(), -signal.SIGTERM)
        self.assertEqual(session.damage(), [])
        self.assertFalse((self.folder / "last.scene").exists(), "the burst was worked off first")
