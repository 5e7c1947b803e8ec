"""`make install`, `uninstall` and `dist`, with the program that is already built."""

import os
import subprocess
import tarfile
import tempfile
import unittest
from pathlib import Path

from support import PROGRAM, ROOT

SCRIPTS = {"bash": "share/bash-completion/completions/ticklab",
           "zsh": "share/zsh/site-functions/_ticklab",
           "fish": "share/fish/vendor_completions.d/ticklab.fish"}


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
        wanted = {"bin/ticklab", *SCRIPTS.values()}
        wanted |= {f"share/man/man{page.suffix[1:]}/{page.name}"
                   for page in ROOT.glob("man/*.[1-9]")}
        wanted |= {f"share/ticklab/{path.relative_to(ROOT)}" for path in ROOT.glob("scenes/**/*.*")}
        for shell, name in SCRIPTS.items():
            self.assertEqual((prefix / name).read_bytes(),
                             subprocess.check_output([PROGRAM, "--completion", shell]))
        self.assertEqual(files_under(prefix), wanted)
        subprocess.run([prefix / "bin/ticklab", "--headless", "bounce"], cwd=self.stage, check=True,
                       stdout=subprocess.DEVNULL)
        (prefix / "share/ticklab/scenes/mine.scene").touch()
        self.make("uninstall", *place)
        self.assertEqual(files_under(prefix), {"share/ticklab/scenes/mine.scene"})

    def test_a_script_goes_to_a_shells_other_folder_if_the_usual_one_may_not_be_read(self):
        for prefix, folder, name in (("/usr", "usr/share/zsh/vendor-completions", "_ticklab"),
                                     ("/usr/local", "etc/fish/completions", "ticklab.fish")):
            with self.subTest(name):
                place = (f"DESTDIR={self.stage}", f"PREFIX={prefix}")
                self.make("install", *place)
                (self.stage / folder).mkdir(parents=True)
                self.make("uninstall", *place)
                self.assertEqual(files_under(self.stage), set())
                self.make("install", *place)
                self.assertEqual(list(self.stage.rglob(name)), [self.stage / folder / name])
                self.make("uninstall", *place)
                self.assertEqual(files_under(self.stage), set())

    def test_another_prefix_gets_nothing_outside_itself(self):
        (self.stage / "etc/fish/completions").mkdir(parents=True)
        self.make("install", f"DESTDIR={self.stage}", "PREFIX=/opt/lab")
        self.assertEqual(files_under(self.stage / "etc"), set())

    def test_installing_and_packing_print_short_lines_unless_asked(self):
        for goal, word, command in (("install", "(GEN|INSTALL)", "install -m 755"),
                                    ("uninstall", "RM", "rm -f"), ("dist", "TAR", "tar -C")):
            with self.subTest(goal):
                words = (goal, f"DESTDIR={self.stage}")
                self.assertRegex(self.make(*words), rf"\A(  {word} +/[^;&\n]+\n){{1,9}}\Z")
                self.assertIn(command, self.make(*words, "V=1"))
                self.assertEqual(self.make(*words, "-s"), "")

    def test_the_tarball_is_named_for_the_version_and_holds_all_sources(self):
        self.make("dist")
        (tarball,) = self.build.glob("ticklab-*.tar.gz")
        release = tarball.name.removesuffix(".tar.gz")
        version = subprocess.check_output([PROGRAM, "--version"], text=True)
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

        self.assertEqual(said(), "  CC      src/base/trig.c\n")
        self.assertRegex(said("V=1"), r"-std=c17 .* src/base/trig.c\n$")
        self.assertEqual(said("-s"), "")

    def test_the_exact_arithmetic_flags_come_after_the_users(self):
        plan = self.make("-n", "CFLAGS=-O3 -ffp-contract=fast", f"{self.build}/src/base/trig.o")
        self.assertRegex(plan.splitlines()[-1], "-O3 -ffp-contract=fast .*-ffp-contract=off")
