""".ci/deps.sh on a pretended machine, whose PATH holds only stand-ins and a few plain tools."""

import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import ROOT

PLAIN_TOOLS = ("cat", "cut", "tr", "sed", "sort", "env", "ln")
# Stands for a compiler and for pkg-config: it succeeds unless it is asked about what is missing.
PROBE = """for gone in $(cat "$HOME/missing"); do
    case "$* $(cat)" in *"$gone"*) exit 1;; esac
done"""
ALL_BUT_TMUX = ["cc", "pkg-config", "python3", "screen", "prove", "bash"]
MANAGER = """echo "${0##*/} $*" >> "$HOME/log"
case $* in *install* | -S* | add*)
    : > "$HOME/missing"
    for tool in cc pkg-config python3 tmux screen prove bash; do
        ln -sf ../probe "$HOME/bin/$tool"
    done
esac"""


class DepsTest(unittest.TestCase):
    def machine(self, manager, tools=(), missing="", user=0):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.home = Path(folder.name)
        (self.home / "bin").mkdir()
        (self.home / "missing").write_text(missing)
        (self.home / "log").touch()
        for tool in PLAIN_TOOLS:
            (self.home / "bin" / tool).symlink_to(shutil.which(tool))
        self.script("probe", PROBE)
        self.script("bin/id", f"echo {user}")
        self.script(f"bin/{manager}", MANAGER)
        for tool in tools:
            (self.home / "bin" / tool).symlink_to("../probe")

    def script(self, name, body):
        (self.home / name).write_text(f"#!/bin/sh\n{body}\n")
        (self.home / name).chmod(0o755)

    def deps(self, *groups):
        done = subprocess.run(
            ["/bin/sh", ROOT / ".ci/deps.sh", *groups], stdin=subprocess.DEVNULL, text=True,
            env={"PATH": str(self.home / "bin"), "HOME": str(self.home)},
            capture_output=True, check=False,
        )
        return done.returncode, (self.home / "log").read_text(), done.stderr

    def test_a_complete_machine_is_left_alone(self):
        self.machine("apt-get", [*ALL_BUT_TMUX, "tmux"])
        self.assertEqual(self.deps("build", "test"), (0, "", ""))

    def test_building_needs_no_test_packages(self):
        self.machine("apt-get", ["cc", "pkg-config"], missing="cmocka")
        self.assertEqual(self.deps("build"), (0, "", ""))

    def test_only_what_is_missing_is_installed(self):
        for manager, ending in [
            ("apt-get", "--no-install-recommends libcmocka-dev tmux\n"),
            ("dnf", "dnf install -y libcmocka-devel tmux\n"),
            ("pacman", "--noconfirm cmocka tmux\n"),
            ("apk", "apk add --update-cache cmocka-dev tmux\n"),
            ("brew", "brew install cmocka tmux\n"),
        ]:
            with self.subTest(manager):
                self.machine(manager, ALL_BUT_TMUX, missing="cmocka")
                status, log, _ = self.deps("test")
                self.assertEqual(status, 0)
                self.assertTrue(log.endswith(ending), log)

    def test_a_bare_machine_gets_a_compiler_through_sudo(self):
        self.machine("apt-get", user=1000)
        self.script("bin/sudo", 'printf "sudo " >> "$HOME/log"; exec "$@"')
        status, log, _ = self.deps("build")
        self.assertEqual(status, 0)
        self.assertRegex(log, "sudo apt-get install .* gcc libc6-dev libncurses-dev pkg-config\n")

    def test_a_bare_alpine_gets_all_it_needs_through_doas(self):
        self.machine("apk", user=1000, missing="cmocka")
        self.script("bin/doas", 'printf "doas " >> "$HOME/log"; exec "$@"')
        packages = "bash cmocka-dev gcc musl-dev ncurses-dev perl-utils pkgconf python3 screen tmux"
        self.assertEqual(self.deps("build", "test"),
                         (0, f"doas apk add --update-cache {packages}\n", ""))

    def test_ci_gets_the_other_shells(self):
        self.machine("apt-get", [*ALL_BUT_TMUX, "tmux"])
        self.assertRegex(self.deps("ci")[1], "install .* fish .* zsh\n")

    def test_without_sudo_it_says_what_root_should_run(self):
        self.machine("dnf", ["cc"], user=1000)
        status, log, message = self.deps("build")
        self.assertEqual((status, log), (1, ""))
        self.assertIn("dnf install -y pkgconf-pkg-config", message)

    def test_with_an_unknown_manager_it_names_what_is_missing(self):
        self.machine("zypper", ["cc", "pkg-config"], missing="curses")
        self.assertEqual(self.deps("build"),
                         (1, "", "deps: please install these by hand: curses\n"))
