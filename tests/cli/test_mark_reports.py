"""--mark: the report, the class's table, and the programs that come with ticklab."""

import csv
import io
import json
import os
import re
import shlex
import shutil
import sys
import unittest

from marking import MISTAKES, MarkingTest, compile_c, made
from support import ROOT


class Reports(MarkingTest):
    def test_the_evidence_has_the_numbers_of_arithmetic(self):
        # At 60 fps a cleared accumulator takes 2 frames for a step: 30 steps a second of 50.
        cases = {"per-frame": "0.50x at 30 fps and 2.40x at 144", "one-step": "ran at 0.50x",
                 "wrong-speed": "which is 0.960x", "no-cap": "10.0 s of game",
                 "lost-remainder hz=50": "0.60x", "scaled-dt": "8.3333 ms and 33.333 ms",
                 "clamp=0.02": "which is 0.600x", "no-cap hz=50": "kept time from 1 to 1000 fps",
                 "own-clock": "reads its own clock, and ignores the NOW that it is given",
                 "no-interpolation": "58% of the frames",
                 "no-interpolation hz=36 substeps=8": "At 144 fps, 75% of the frames"}
        for style, evidence in cases.items():
            report = self.ticklab("--mark", made(style), status=1).stdout
            self.assertIn(evidence, " ".join(report.split()))

    def test_each_finding_names_a_lesson_and_a_command_that_runs(self):
        for mistake in MISTAKES:
            report = self.ticklab("--mark", made(f"{mistake} hz=50") + " 'a b'", status=1).stdout
            lesson, watch = re.findall(r"(?m)^  (?:lesson|watch it) +ticklab (.*)", report)
            self.assertTrue((ROOT / "scenes" / "lessons" / f"{lesson}.scene").exists())
            run = self.ticklab("--headless", "--json", "--seconds", 9, *shlex.split(watch))
            self.assertEqual(json.loads(run.stdout.splitlines()[1])["lane"], "yours")

    def test_a_class_gets_a_table_and_a_broken_program_hides_nothing(self):
        words = ("--mark", made("no-cap"), "--mark", "=1; exit 3", "--mark", made(""))
        done = self.ticklab(*words, "--table", "marks.csv", status=2)
        self.assertRegex(done.stdout, r"(?s) 85  no-cap\n.*could not be marked\n.* 100  -\n")
        self.assertRegex(done.stdout, r"1 of 3 pass.*\n +1  no-cap")
        self.assertIn("status 3", done.stderr)
        rows = list(csv.DictReader(io.StringIO(self.read("marks.csv"))))
        self.assertEqual([(row["score"], row["findings"], row["cap"]) for row in rows],
                         [("85", "no-cap", "0"), ("", "", ""), ("100", "", "15")])
        self.assertEqual(rows[1]["loop"], "'=1; exit 3")
        tap = self.ticklab(*words, "--tap", status=2).stdout
        self.assertEqual(re.findall(r"(?m)^(?:not ok|ok|1\.\.3$|[^#])", tap),
                         ["not ok", "not ok", "ok", "1..3"])

    def test_each_of_a_class_gets_the_report_that_it_would_get_alone(self):
        commands = {"ann": made("no-cap"), "zo\u00eb b": made(""), "carl": "echo oops >&2; exit 3"}
        words = []
        for name, command in commands.items():
            (self.folder / name).mkdir()
            words += ["--mark", f"sh './{self.write(f'{name}/loop.sh', command)}'"]
        (self.folder / "out").mkdir()
        self.write("out/sh_ann_loop.sh.txt", f"{words[1]}: 0 of 100")
        done = self.ticklab(*words, "--reports", "out/", status=2)
        self.assertIn("Each one's report is in out/\n", done.stdout)
        files = [f"sh_{name}_loop.sh.txt" for name in ("ann", "zo\u00eb_b", "carl")]
        self.assertEqual(sorted(os.listdir(self.folder / "out")), sorted(files))
        for file, command, status in zip(files, words[1::2], (1, 0)):
            alone = self.ticklab("--mark", command, status=status).stdout
            self.assertEqual(self.read(f"out/{file}"), alone)
        self.assertRegex(self.read(f"out/{files[2]}"), "(?s)could not be marked.*status 3.*oops")

    def test_a_reports_name_stays_in_its_folder_and_is_its_own(self):
        commands = ["../../x", "../../X", "??", "exit 1 #" + "\u00e9" * 300 + "z"]
        words = [word for command in commands for word in ("--mark", command)]
        self.ticklab(*words, "--reports", "new", status=2)
        wanted = ["x.txt", "X-2.txt", "loop.txt", "\u00e9" * 99 + "z.txt"]
        self.assertEqual(sorted(os.listdir(self.folder / "new")), sorted(wanted))
        self.assertEqual(os.listdir(self.folder), ["new"])
        self.ticklab("--mark", commands[1], "--mark", "./x", "--reports", "new", status=2)
        self.assertEqual(self.read("new/x.txt").split(":")[0], commands[0])

    def test_a_folder_for_reports_is_tried_before_anything_runs(self):
        for folder in (self.write("file", ""), "missing/folder"):
            self.ticklab("--mark", "touch ran", "--reports", folder, status=2)
        self.assertEqual(os.listdir(self.folder), ["file"])

    def test_a_program_that_cannot_be_marked_replaces_no_table(self):
        self.ticklab("--mark", made(""), "--table", "marks.csv")
        good = self.read("marks.csv")
        done = self.ticklab("--mark", "exit 3", "--table", "marks.csv", status=2)
        self.assertEqual(self.read("marks.csv"), good)
        self.assertIn("marks.csv.partial", done.stderr)
        self.assertIn("exit 3", self.read("marks.csv.partial"))

    def test_options_that_do_not_go_with_it_are_refused(self):
        for words in (("--kiosk", "--mark", "true"), ("--kiosk", "--loop", "touch made"),
                      ("--mark", "python3", "loop.py"), ("--mark", "true", "--frames", 30),
                      ("--min-fps", 20), ("--mark", "touch made", "--waive", "no-cop"),
                      ("--mark", "touch made", "--table", "no/such/folder.csv")):
            self.assertTrue(self.ticklab(*words, status=2).stderr)
        self.assertEqual(os.listdir(self.folder), [])


class Starters(MarkingTest):
    def check(self, suffix, command):
        for name, findings in (("starter", ["per-frame"]), ("answer", [])):
            file = self.write(name + suffix, self.ticklab("--print", name + suffix).stdout)
            (marks,) = self.marks([command(file)], 1 if findings else 0)
            self.assertEqual(marks["findings"], findings)

    def test_python(self):
        self.check(".py", lambda file: f"{sys.executable} {file}")

    @unittest.skipUnless(shutil.which("node"), "needs Node.js")
    def test_javascript(self):
        self.check(".js", lambda file: f"node {file}")

    def test_c(self):
        self.check(".c", lambda file: compile_c(self.folder / file, self.folder / "loop"))
