"""Tab completion in real shells. Each test types a line, and reads the arguments that it gave."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import PROGRAM
from support.pty_session import PtySession

PROMPT = "ready>"
# It takes ticklab's place, and writes each call's arguments on a line.
STAND_IN = '#!/bin/sh\nIFS="|"; printf "%s\\n" "$*" >> "$HOME/calls"\n'


def printed(*words):
    return subprocess.check_output([PROGRAM, *words], text=True)


class AnyShell:
    """A subclass names the shell, its script's file, its command, and a line that sets it up."""

    closing_quote = ""  # what the user has to type after a completion inside quotes

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="ticklab-")
        self.addCleanup(folder.cleanup)
        home = Path(folder.name)
        for name in ("bin", "scripts", "work/reports", ".local/share/fish/generated_completions"):
            (home / name).mkdir(parents=True)
        for name in ("mine.scene", "two words.csv", "readme", "reports/times.csv", "zz-game"):
            (home / "work" / name).touch(0o755)
        (home / "scripts" / self.file).write_text(printed("--completion", self.shell))
        (home / "bin/ticklab").write_text(STAND_IN)
        (home / "bin/ticklab").chmod(0o755)
        self.calls = home / "calls"
        self.calls.touch()
        changes = {name: None for name in os.environ if name.startswith("XDG_")}
        changes |= {"HOME": str(home), "PATH": f"{home}/bin:{os.environ['PATH']}",
                    "INPUTRC": os.devnull, "HISTFILE": None}
        self.session = PtySession(self.command, (200, 120), changes, cwd=home / "work")
        self.addCleanup(self.session.close)
        self.session.send(self.setup + "\r")
        self.session.wait_for(re.compile(f"(?m)^{PROMPT}"))

    def arguments(self, keys):
        before = self.calls.read_text()
        self.session.send(f"ticklab {keys}\r")
        self.session.wait_until(lambda: self.calls.read_text()[len(before):].endswith("\n"), keys)
        return self.calls.read_text()[len(before):-1]

    def assert_completes(self, cases):
        for keys, wanted in cases.items():
            with self.subTest(keys):
                self.assertEqual(self.arguments(keys), wanted)

    def test_options(self):
        self.assert_completes({"--headl\t": "--headless", "--paused --kio\t": "--paused|--kiosk",
                               "bounce --hz 30 --no-ch\t": "bounce|--hz|30|--no-checks"})

    def test_words_after_a_space_or_an_equals_sign(self):
        self.assert_completes({
            "--step se\t": "--step|semi-fixed", "--step=se\t": "--step=semi-fixed",
            "--max-steps au\t": "--max-steps|auto", "--integrator rk\t": "--integrator|rk4",
            "--completion f\t": "--completion|fish"})

    def test_a_list_after_each_comma(self):
        self.assert_completes({
            "--bug kee\t": "--bug|keep-debt",
            "--bug keep-debt,no-\t": "--bug|keep-debt,no-snap",
            "--bug=keep-debt,no-snap,ang\t": "--bug=keep-debt,no-snap,angle-wrap",
            "--waive per-frame,slow-m\t": "--waive|per-frame,slow-motion"})

    def test_a_name_that_is_in_the_list_is_not_offered_again(self):
        self.assert_completes({"--bug whole-ms,whole\t": "--bug|whole-ms,whole-ms-sleep"})

    def test_actions_after_each_time(self):
        self.assert_completes({
            "--keys 1s=pau\t": "--keys|1s=pause",
            "--keys=1s=pause,2s=pau\t": "--keys=1s=pause,2s=pause",
            "--keys 1s=pause,overl\t": "--keys|1s=pause,overl"})

    def test_scenes_are_built_in_or_files(self):
        self.assert_completes({
            "tunn\t": "tunnel", "--paused min\t": "--paused|mine.scene",
            "--hz 30 jump wreck\t": "--hz|30|jump|wrecking-ball",
            "--print tunn\t": "--print|tunnel", "--print drive.l\t": "--print|drive.lua"})

    def test_files_folders_and_commands(self):
        self.assert_completes({
            "--compare two\t": "--compare|two words.csv",
            "--compare=rep\tti\t": "--compare=reports/times.csv",
            "--join read\t": "--join|readme", "--loop ./zz\t": "--loop|./zz-game",
            "--game tickl\t": "--game|ticklab"})
        self.assertEqual(self.arguments(f"--game 'cat read\t{self.closing_quote}").rstrip(),
                         "--game|cat readme")
        self.assertEqual(self.arguments("--reports re\t").rstrip("/"), "--reports|reports")

    def test_a_capture_after_its_at_sign(self):
        self.assert_completes({
            "--frames @two\t": "--frames|@two words.csv",
            "--frames=@rep\tti\t": "--frames=@reports/times.csv"})

    def test_a_value_of_another_kind_is_not_offered(self):
        self.assert_completes({"--hz min\t": "--hz|min", "--step tunn\t": "--step|tunn",
                               "--frames min\t": "--frames|min", "--bug min\t": "--bug|min"})


class ShellWithDescriptions(AnyShell):
    def assert_lists(self, keys, pattern):
        self.session.send(f"ticklab {keys}")
        self.session.wait_for(re.compile(pattern))

    def test_an_option_has_its_help(self):
        self.assert_lists("--no-c\t\t", "--no-checks .*ignore the scene's own checks")

    def test_a_fault_has_its_summary(self):
        self.assert_lists("--bug keep-debt,whole-ms\t\t", "whole-ms-sleep .*limiter")

    def test_a_lesson_has_its_title(self):
        title = re.search(r'(?m)^title "(.*)"', printed("--print", "spiral"))[1]
        self.assert_lists("sp\t\t", f"spiral .*{re.escape(title)}")


class Bash(AnyShell, unittest.TestCase):
    shell, file, command = "bash", "ticklab", ["bash", "--norc", "--noprofile"]
    setup = f"source ~/scripts/ticklab; PS1='\\n{PROMPT}'"


class BashWithoutHostNames(Bash):
    """The bash-completion package makes this change, so that @ does not split words."""

    setup = f"shopt -u hostcomplete; {Bash.setup}"


@unittest.skipUnless(shutil.which("zsh"), "needs zsh")
class Zsh(ShellWithDescriptions, unittest.TestCase):
    shell, file, command = "zsh", "_ticklab", ["zsh", "-f"]
    closing_quote = "'"
    setup = f"fpath=(~/scripts $fpath); autoload compinit; compinit -uD; PS1='{PROMPT}'"


class ZshThatSourcesTheScript(Zsh):
    setup = f"autoload compinit; compinit -uD; source ~/scripts/_ticklab; PS1='{PROMPT}'"


@unittest.skipUnless(shutil.which("fish"), "needs fish")
class Fish(ShellWithDescriptions, unittest.TestCase):
    shell, file, command = "fish", "ticklab.fish", ["fish", "--private"]
    setup = f"set -p fish_complete_path ~/scripts; function fish_prompt; echo '{PROMPT}'; end"
