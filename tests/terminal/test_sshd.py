"""The manual's kiosk recipe under a real sshd, on 127.0.0.1 with throwaway keys."""

import socket
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import PATIENCE, sshd
from support.pty_session import PtySession
from support.sshd import HOST
from watching import ROUND_TRIP, wait_for_play


@unittest.skipUnless(sshd.IS_AVAILABLE, sshd.UNAVAILABLE)
class KioskRecipeTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="ticklab-")
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        server = sshd.Sshd(cls.folder, sshd.recipe("ticklab-remote.7"))
        cls.addClassCleanup(server.close)
        cls.client = server.client

    def refusal(self, program, *words):
        done = subprocess.run(self.client(program, *words), stdin=subprocess.DEVNULL, text=True,
                              capture_output=True, timeout=PATIENCE, check=False)
        self.assertNotEqual(done.returncode, 0)
        return done.stderr

    def test_a_viewer_plays_and_leaves(self):
        with PtySession(self.client("ssh", "kiosk")) as viewer:
            viewer.wait_for(ROUND_TRIP)
            wait_for_play(viewer)
            viewer.send("\x1a ")
            viewer.wait_for("PAUSED")
            viewer.resize(20, 5)
            viewer.wait_for("too small")
            viewer.send("q")
            self.assertEqual(viewer.wait_exit(), 0)
            self.assertEqual(viewer.damage(), [])

    def test_a_command_is_not_run(self):
        mark = self.folder / "mark"
        self.assertIn("ssh -t", self.refusal("ssh", "kiosk", f"touch {mark}"))
        with PtySession(self.client("ssh", "-t", "kiosk", f"touch {mark}")) as viewer:
            wait_for_play(viewer)
        self.assertFalse(mark.exists())

    def test_files_are_not_transferred(self):
        self.refusal("sftp", f"kiosk:{self.folder}/user.pub", str(self.folder / "copy"))
        self.assertFalse((self.folder / "copy").exists())

    def test_nothing_is_forwarded(self):
        with socket.create_server((HOST, 0)) as ours:
            target = f"{HOST}:{ours.getsockname()[1]}"
            self.assertIn("prohibited", self.refusal("ssh", "-W", target, "kiosk"))
            backwards = ("-N", "-o", "ExitOnForwardFailure=yes", "-R", f"{HOST}:0:{target}", "kiosk")
            self.assertIn("forwarding failed", self.refusal("ssh", *backwards))
