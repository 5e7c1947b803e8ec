"""A real sshd on 127.0.0.1 with throwaway keys, set up by a recipe of the manual."""

import os
import pwd
import re
import shlex
import shutil
import socket
import subprocess

from . import PROGRAM, ROOT
from .pty_session import PtySession

SSHD = shutil.which("sshd", path=os.environ.get("PATH", "") + ":/usr/sbin")
HOST = "127.0.0.1"
ACCOUNT = next((entry for entry in pwd.getpwall() if entry.pw_uid == os.getuid()), None)
IS_AVAILABLE = bool(SSHD and shutil.which("ssh") and ACCOUNT and ACCOUNT.pw_shell.endswith("sh"))
UNAVAILABLE = "OpenSSH's server is not installed, or this account has no shell"


def recipe(page):
    """That page's Match block as printed, but for the account and the program's place."""
    manual = (ROOT / "man" / page).read_text()
    printed = re.search(r"(?ms)^Match User \w+\n(.*?)^\.Ed", manual)[1]
    lines = printed.replace("/usr/local/bin/ticklab", shlex.quote(PROGRAM))
    return f"Match User {ACCOUNT.pw_name}\n{lines}"


def free_port():
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


class Sshd:
    """Its files go in `folder`. A client reaches it under the name `kiosk`."""

    def __init__(self, folder, settings):
        self.folder, port = folder, free_port()
        for key in ("host", "user"):
            subprocess.run(
                ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True
            )
        (folder / "known").write_text(f"[{HOST}]:{port} " + (folder / "host.pub").read_text())
        (folder / "client").write_text(
            f"Host kiosk\nHostName {HOST}\nPort {port}\nIdentityFile {folder}/user\n"
            f"UserKnownHostsFile {folder}/known\nIdentitiesOnly yes\nIdentityAgent none\n"
            "BatchMode yes\n"
        )
        (folder / "server").write_text(
            f"ListenAddress {HOST}:{port}\nHostKey {folder}/host\nPidFile none\nStrictModes no\n"
            f"AuthorizedKeysFile {folder}/user.pub\nAuthenticationMethods publickey\n"
            f"Subsystem sftp internal-sftp\n{settings}"
        )
        if os.geteuid() == 0 and os.path.isdir("/run"):
            os.makedirs("/run/sshd", exist_ok=True)  # Debian leaves this to the service manager.
        self.session = PtySession([SSHD, "-D", "-e", "-f", folder / "server"], size=(200, 50))
        self.session.wait_for("Server listening")

    def client(self, program, *words):
        return [program, "-F", str(self.folder / "client"), *words]

    def close(self):
        self.session.close()
