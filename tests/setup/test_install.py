"""`make install`, `uninstall` and `dist`, with the program that is already built."""

import os
import subprocess
import tarfile
import tempfile
import unittest
from pathlib import Path

from support import PROGRAM, ROOT


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


class InstallTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="ticklab-")
        self.addCleanup(folder.cleanup)
        self.build, self.stage = Path(folder.name, "build"), Path(folder.name, "a stage")
        self.build.mkdir()
        (self.build / "ticklab").symlink_to(PROGRAM)

    def make(self, *words):
        """Without the outer make's settings, and without rebuilding the program."""
        return subprocess.run(
            ["make", "-o", f"{self.build}/ticklab", f"BUILD={self.build}", *words], cwd=ROOT,
            env={"PATH": os.environ["PATH"]}, check=True, stdout=subprocess.PIPE, text=True,
        ).stdout

    def test_uninstall_takes_away_what_install_put_and_no_more(self):
        place = (f"DESTDIR={self.stage}", "PREFIX=/opt/lab")
        prefix = self.stage / "opt/lab"
        self.make("install", *place)
        wanted = {"bin/ticklab", "share/bash-completion/completions/ticklab"}
        wanted |= {f"share/man/man{page.suffix[1:]}/{page.name}" for page in ROOT.glob("man/*.[1-9]")}
        wanted |= {f"share/ticklab/{path.relative_to(ROOT)}" for path in ROOT.glob("scenes/**/*.*")}
        self.assertEqual(files_under(prefix), wanted)
        subprocess.run([prefix / "bin/ticklab", "--headless", "bounce"], cwd=self.stage, check=True,
                       stdout=subprocess.DEVNULL)
        (prefix / "share/ticklab/scenes/mine.scene").touch()
        self.make("uninstall", *place)
        self.assertEqual(files_under(prefix), {"share/ticklab/scenes/mine.scene"})

    def test_the_tarball_is_named_for_the_version_and_holds_all_sources(self):
        self.make("dist")
        (tarball,) = self.build.glob("ticklab-*.tar.gz")
        release = tarball.name.removesuffix(".tar.gz")
        version = subprocess.run([PROGRAM, "--version"], capture_output=True, text=True, check=True).stdout
        self.assertIn(release.replace("-", " "), version)
        with tarfile.open(tarball) as archive:
            packed = {name.removeprefix(f"{release}/") for name in archive.getnames()}
        needed = {"Makefile", ".ci/lint.mk", ".ci/deps.sh", "tests/run.py"}
        for folder in ("src", "include", "scenes", "man"):
            needed |= {f"{folder}/{name}" for name in files_under(ROOT / folder)}
        self.assertEqual(needed - packed, set())

    def test_a_short_line_stands_for_each_command_unless_asked(self):
        def said(*words):
            return self.make("-B", *words, f"{self.build}/src/base/trig.o")

        self.assertEqual(said(), "  CC   src/base/trig.c\n")
        self.assertRegex(said("V=1"), r"-std=c17 .* src/base/trig.c\n$")
        self.assertEqual(said("-s"), "")

    def test_the_exact_arithmetic_flags_come_after_the_users(self):
        plan = self.make("-n", "CFLAGS=-O3 -ffp-contract=fast", f"{self.build}/src/base/trig.o")
        self.assertRegex(plan.splitlines()[-1], "-O3 -ffp-contract=fast .*-ffp-contract=off")
