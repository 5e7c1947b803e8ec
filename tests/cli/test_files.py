"""The command line, and that nothing is lost or let loose in files."""

import json
import os
import re
import resource
import signal
import subprocess
import unittest

from cli import DRIFTER, LESSONS, CliTest, rows_of
from support import PROGRAM, ROOT

SANITIZED = "sanitize" in PROGRAM


class Usage(CliTest):
    def test_mistakes_name_their_cause(self):
        cases = {
            "--tick 5": "did you mean --ticks", "--ticks": "needs a value", "--ticks -1": "--ticks",
            "--json=1": "no value", "--trace --json": "--trace needs", "--hz 0": "hz",
            "--screen 80": "80x24", "--glyphs dots": "braille", "--keys 1s=paws": "paws",
            "--keys 1s=save": "file", "--within 1": "--compare", "--max-fps 0": "off",
            "--trace - --frame-log -": "only one", "--trace t.csv jump speed": "one scene",
            "bonce": "'bounce'", "--compare a --compare b": "twice", "--keys 1s=space": "'pause'",
            "--frames @nowhere": "nowhere", "--print nothing": "--list",
            "--lane hz=1 " * 5: "4 lanes", "--completion powershell": "fish",
        }
        for words, cause in cases.items():
            with self.subTest(words):
                self.assertIn(cause, self.ticklab("--headless", *words.split(), status=2).stderr)

    def test_an_empty_name_is_called_empty(self):
        for words in ([""], ["--expect", ""], ["--mark", ""], ["--trace", ""], ["--frames", "@"]):
            with self.subTest(words):
                self.assertIn("is empty", self.ticklab("--headless", *words, status=2).stderr)
        self.assertEqual(len(self.lanes(DRIFTER, "--lane", "", "--lane", "hz=5")), 2)

    def test_marking_refuses_what_it_would_ignore(self):
        self.write("times", "16\n")
        self.write("checks", "expect 1s bodies=99\n")
        for words in ("--frames @times", "--lane hz=3", "--expect checks", "--ticks 3",
                      "--seconds 1", "--keys 1s=pause"):
            with self.subTest(words):
                done = self.ticklab("--mark", "true", *words.split(), status=2)
                self.assertIn("--mark makes its own", done.stderr)

    def test_without_a_terminal_it_says_so(self):
        self.assertIn("--headless", self.ticklab(status=2, start_new_session=True).stderr)

    def test_what_cannot_begin_is_no_skip_in_tap(self):
        for words in ("nowhere", "bounce", "--mark true --table no/table"):
            with self.subTest(words):
                done = self.ticklab("--tap", *words.split(), status=2, start_new_session=True)
                self.assertRegex(done.stdout, r"^not ok 1 - .*\n1\.\.1\n$")

    def test_a_kiosk_checks_each_scene_once(self):
        crowded = self.write("crowded.scene", "circle pos=5,5 radius=1 scatter=30 area=2,2")
        done = self.ticklab("--kiosk", crowded, self.write("bad.scene", "cirle"), status=2)
        self.assertIn("bad.scene:1", done.stderr)
        done = self.ticklab("--kiosk", crowded, status=2, start_new_session=True)
        self.assertEqual(done.stderr.count("warning"), 1)

    def test_where_a_scene_comes_from(self):
        def bodies(*words, **more):
            done = self.ticklab("--headless", "--json", "--ticks=0", *words, **more)
            return json.loads(done.stdout)["bodies"]

        self.assertEqual(bodies("bounce"), 5)
        self.assertEqual(bodies(self.write("bounce", DRIFTER)), 1)
        self.assertEqual(bodies(), 5)
        self.assertEqual(bodies("--", self.write("--odd", DRIFTER)), 1)
        self.assertEqual(bodies("-", input=DRIFTER), 1)

    def test_printing_refuses_what_it_would_ignore(self):
        cases = {"--print loop --hz 30": "--hz", "--list --json": "--json",
                 "--print jump speed": "'speed'", "--list --print jump": "--list",
                 "--completion bash --expect checks": "--expect"}
        for words, ignored in cases.items():
            with self.subTest(words):
                done = self.ticklab(*words.split(), status=2)
                self.assertRegex(done.stderr, f"only prints fixed text, .*{ignored}\n")
                self.assertEqual(done.stdout, "")
        self.assertEqual(self.ticklab("--glyphs", "blocks", "--headless", "--list").stdout,
                         self.ticklab("--list").stdout)

    def test_a_built_in_scene_does_not_pass_in_place_of_a_folder_of_tests(self):
        (self.folder / "bounce/deep").mkdir(parents=True)
        self.ticklab("--headless", "bounce")
        self.write("bounce/deep/wrong.scene", DRIFTER + "expect 1s p.x=0")
        self.assertIn("write ./bounce", self.ticklab("--junit", "-", "bounce", status=2).stderr)
        self.ticklab("--junit", "-", "./bounce", status=1)


class Help(CliTest):
    def test_help_and_the_list_fit_80_columns(self):
        for option in ("--help", "--list"):
            lines = self.ticklab(option).stdout.splitlines()
            self.assertEqual([line for line in lines if len(line) > 80], [])

    def test_help_defines_each_term_before_it_uses_it(self):
        text = self.ticklab("--help").stdout
        for term in ("tick", "frame", "lane", "hash"):
            first_use = re.search(rf"(?i)\b{term}(e?s)?\b", text).start()
            self.assertEqual(first_use, text.index(f"\n  {term}  ") + len("\n  "), term)

    def test_help_begins_with_examples_that_run(self):
        examples = re.findall(r"(?m)^  ticklab (.*?) {3,}", self.ticklab("--help").stdout[:400])
        self.assertEqual(len(examples), 3)
        for words in examples:
            self.ticklab("--headless", *words.split())

    def test_help_names_each_built_in_program(self):
        listed = re.search(r"(?s)for --print:\n(.*?)\n\n", self.ticklab("--help").stdout)[1]
        programs = sorted(path.name for path in ROOT.glob("scenes/loops/*.*"))
        self.assertEqual(listed.split(), programs)

    def test_the_list_has_each_lessons_number_title_and_description(self):
        listed = " ".join(self.ticklab("--list").stdout.replace(" *\n", "\n").split())
        for path in LESSONS:
            number, title, about = (re.search(pattern, path.read_text(), re.MULTILINE)[1]
                                    for pattern in (r"^lesson (\d+)", '^title "(.*)"',
                                                    '^about "(.*)"'))
            self.assertIn(f" {path.stem} {number}. {title} {about} ", listed)


class Outputs(CliTest):
    def test_an_output_never_overwrites_an_input_or_another_output(self):
        self.write("checks", "expect 1s p.x=4\n")
        self.write("times", "16\n")
        self.headless(DRIFTER, "--trace", "golden")
        os.symlink("test.scene", self.folder / "alias")
        before = {path.name: path.read_bytes() for path in self.folder.iterdir()}
        for words in ("--trace test.scene", "--record ./alias", "--expect checks --draw-log checks",
                      "--frames @times --frame-log times", "--compare golden --trace golden",
                      "--trace new --record ./new",
                      "--trace golden --frame-log new --draw-log nowhere/log"):
            with self.subTest(words):
                self.headless(DRIFTER, *words.split(), status=2)
                after = {path.name: path.read_bytes() for path in self.folder.iterdir()}
                self.assertEqual(after, before)

    def test_an_output_whose_name_is_left_out_spares_the_scene(self):
        scene = self.write("my.scene", DRIFTER)
        for option in ("--trace", "--frame-log", "--draw-log", "--table", "--svg", "--clip"):
            with self.subTest(option):
                self.ticklab("--headless", option, scene, status=2)
                self.ticklab("--headless", option, scene, "bounce", status=2)
                self.assertEqual(self.read(scene), DRIFTER)

    def test_a_broken_scene_leaves_old_outputs_alone(self):
        self.headless("cirle", "--trace", self.write("old.csv", "old"), status=2)
        self.assertEqual(self.read("old.csv"), "old")

    def test_a_run_without_an_end_leaves_the_old_recording(self):
        self.headless(DRIFTER, "--paused", "--record", self.write("run.scene", "old"), status=2)
        self.assertEqual(self.read("run.scene"), "old")

    def test_a_refused_run_leaves_an_empty_file_empty(self):
        for option, name in (("--trace", "t.csv"), ("--clip", "c.cast")):
            self.headless(DRIFTER, "--paused", option, self.write(name, ""), status=2)
            self.assertEqual(self.read(name), "")
            self.headless(DRIFTER, "--ticks", 1, option, name)
            self.assertNotEqual(self.read(name), "")

    def test_an_unwritable_recording_is_found_before_the_run(self):
        done = self.headless(DRIFTER, "--ticks", 10**12, "--record", "nowhere/run", status=2)
        self.assertIn("nowhere/run", done.stderr)

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs /dev/full")
    def test_a_full_disk_ends_the_run(self):
        done = self.headless(DRIFTER, "--ticks", 10**12, "--trace", "/dev/full", status=2)
        self.assertIn("/dev/full", done.stderr)
        self.assertIn("/dev/full", self.headless(DRIFTER, "--record", "/dev/full", status=2).stderr)
        with open("/dev/full", "w", encoding="utf-8") as full:
            self.assertIn("standard output",
                          self.ticklab("--headless", stdout=full, status=2).stderr)

    def test_a_failed_recording_leaves_the_old_one(self):
        def small_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

        self.ticklab("--headless", "--record", self.write("run.scene", "old"),
                     preexec_fn=small_files, status=2)
        self.assertEqual((self.read("run.scene"), os.listdir(self.folder)), ("old", ["run.scene"]))

    def endless(self, *more):
        words = ["--headless", *more, "--ticks", str(10**12), "--trace", "-",
                 "--record", "run.scene", self.write("d.scene", DRIFTER)]
        process = subprocess.Popen([PROGRAM, *words], cwd=self.folder, stdout=subprocess.PIPE,
                                   stderr=subprocess.PIPE, text=True)
        self.addCleanup(process.kill)
        return process

    def test_a_closed_pipe_ends_quietly_with_the_recording_whole(self):
        with self.endless() as process:
            process.stdout.readline()
            process.stdout.close()
            self.assertEqual((process.stderr.read(), process.wait()), ("", -signal.SIGPIPE))
        self.ticklab("--headless", "run.scene")

    def test_a_signal_leaves_the_trace_and_the_recording_whole(self):
        with self.endless("--tap") as process:
            header = process.stdout.readline()
            for _ in range(2000):  # `timeout` sends two, and either may come at any point
                process.terminate()
            last = rows_of(header + process.stdout.read())[-1]
            self.assertEqual(process.wait(), -signal.SIGTERM)
            self.assertRegex(process.stderr.read(), "(?s)interrupted at tick.*not ok.*Bail out!")
        replayed = json.loads(self.ticklab("--headless", "--json", "run.scene").stdout)
        self.assertEqual(replayed["ticks"], last["tick"])

    @unittest.skipIf(SANITIZED, "the sanitizers need more address space than this allows")
    def test_failed_allocation_is_a_message_and_the_recording_is_kept(self):
        def little_memory():
            resource.setrlimit(resource.RLIMIT_AS, (40 << 20, 40 << 20))

        self.write("flood.scene",
                   "world walls=none\nemitter e shape=particle rate=60000 count=199000")
        done = self.ticklab("--headless", "--record", "run.scene", "flood.scene",
                            preexec_fn=little_memory, status=2)
        self.assertIn("out of memory", done.stderr)
        self.ticklab("--headless", "run.scene")
        self.ticklab("--headless", "--clip", self.write("old.cast", "old"), "flood.scene",
                     preexec_fn=little_memory, status=2)
        self.assertEqual(sorted(os.listdir(self.folder)), ["flood.scene", "old.cast", "run.scene"])
        self.assertEqual(self.read("old.cast"), "old")


class TextStaysText(CliTest):
    def test_control_characters_in_a_file_name_reach_no_output(self):
        name = self.write('a\x1b[2J"\\\x07.scene', DRIFTER + "expect 1s p.x=0")
        for option in ("--json", "--tap", "--screen=80x24", "--ticks=70"):
            done = self.ticklab("--headless", option, name, status=1)
            self.assertNotRegex(done.stdout + done.stderr, "[\x1b\x07]")
        summary = json.loads(self.ticklab("--headless", "--json", name, status=1).stdout)
        self.assertEqual(summary["scene"], name)

    def test_no_cell_starts_a_formula(self):
        rows = self.trace(DRIFTER + 'lane "=1+1"\nlane "@a, ""b"""', "--ticks", 0)
        self.assertEqual([row["lane"] for row in rows], ["'=1+1", "'@a, \"b\""])
