"""The manual's kiosk recipe under a real sshd, on 127.0.0.1 with throwaway keys."""

import os
import pwd
import re
import shlex
import shutil
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import PATIENCE, PROGRAM, ROOT
from support.pty_session import PtySession
from watching import ROUND_TRIP, wait_for_play

SSHD = shutil.which("sshd", path=os.environ.get("PATH", "") + ":/usr/sbin")
HOST = "127.0.0.1"
ACCOUNT = next((entry for entry in pwd.getpwall() if entry.pw_uid == os.getuid()), None)


def recipe():
    """As printed, but for the account and the program's place."""
    manual = (ROOT / "man/ticklab-remote.7").read_text()
    printed = re.search(r"^Match User demo\n.*?(?=^\.Ed)", manual, re.DOTALL | re.MULTILINE)[0]
    printed = printed.replace("User demo", f"User {ACCOUNT.pw_name}")
    return printed.replace("/usr/local/bin/ticklab", shlex.quote(PROGRAM))


def free_port():
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


@unittest.skipUnless(SSHD and shutil.which("ssh"), "OpenSSH's server is not installed")
@unittest.skipUnless(ACCOUNT and ACCOUNT.pw_shell.endswith("sh"), "this account has no shell")
class KioskRecipeTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="ticklab-")
        cls.addClassCleanup(folder.cleanup)
        cls.folder, port = Path(folder.name), free_port()
        for key in ("host", "user"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", cls.folder / key], check=True)
        (cls.folder / "known").write_text(f"[{HOST}]:{port} " + (cls.folder / "host.pub").read_text())
        (cls.folder / "client").write_text(
            f"Host kiosk\nHostName {HOST}\nPort {port}\nIdentityFile {cls.folder}/user\n"
            f"UserKnownHostsFile {cls.folder}/known\nIdentitiesOnly yes\nIdentityAgent none\nBatchMode yes\n"
        )
        (cls.folder / "server").write_text(
            f"ListenAddress {HOST}:{port}\nHostKey {cls.folder}/host\nPidFile none\nStrictModes no\n"
            f"AuthorizedKeysFile {cls.folder}/user.pub\nAuthenticationMethods publickey\n"
            f"Subsystem sftp internal-sftp\n{recipe()}"
        )
        cls.start_server()

    @classmethod
    def start_server(cls):
        if os.geteuid() == 0 and os.path.isdir("/run"):
            os.makedirs("/run/sshd", exist_ok=True)  # Debian leaves this to the service manager.
        server = PtySession([SSHD, "-D", "-e", "-f", cls.folder / "server"], size=(200, 50))
        cls.addClassCleanup(server.close)
        server.wait_for("Server listening")

    def client(self, program, *words):
        return [program, "-F", str(self.folder / "client"), *words]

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
