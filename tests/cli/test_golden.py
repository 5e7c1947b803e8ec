"""Golden traces with variables, --update, and that an unfinished run replaces no file."""

import os
import re
import signal
import subprocess

from cli import DRIFTER, PHYSICS, PINBALL, CliTest, column, rows_of
from support import PROGRAM
from support.signals import restore_default_signals

GUN = "var shots=0 y=5\neach tick: shots += {}\n"
STALE = "0123456789abcdef"


class Gaps(CliTest):
    def test_a_resting_body_that_appears_too_early_differs(self):
        scene = "world gravity=0,0\n{}at {}t spawn circle c pos=5,5\n"
        logs = (("--trace",), ("--trace", "--every", 5), ("--draw-log",))
        for before in ("", "circle first pos=9,9 life=0.05\n"):
            for log, *every in logs:
                with self.subTest(before=before, log=log, every=every):
                    golden = scene.format(before, 20)
                    self.headless(golden, "--ticks", 60, log, "golden.csv", *every)
                    options = ("--ticks", 60, "--compare", "golden.csv")
                    self.headless(golden, *options)
                    said = self.headless(scene.format(before, 10), *options, status=1).stderr
                    self.assertIn("it has bodies, but the file has none", said)

    def test_ticks_that_all_have_bodies_may_be_left_out(self):
        for log in ("--trace", "--draw-log"):
            with self.subTest(log):
                self.headless(DRIFTER, "--ticks", 30, log, "whole.csv")
                header, *rows = self.read("whole.csv").splitlines()
                self.write("some.csv", "\n".join([header, *rows[7:9], *rows[20:]]))
                self.headless(DRIFTER, "--ticks", 30, "--compare", "some.csv")


class Variables(CliTest):
    def test_a_trace_has_their_columns_and_a_row_even_without_bodies(self):
        rows = self.trace(DRIFTER + GUN.format(2) + "at 1t remove p", "--ticks", 2)
        self.assertEqual(list(rows[0])[-2:], ["shots", "var.y"])
        self.assertEqual([(row["body"], row["y"], row["shots"], row["var.y"]) for row in rows],
                         [("p", 0, 0, 5), ("p", 0, 2, 5), ("", "", 4, 5)])

    def test_a_golden_trace_guards_them(self):
        for bodies in ("", DRIFTER, PINBALL, DRIFTER + "at 4t remove p\nlane a\nlane b hz=9\n"):
            with self.subTest(bodies):
                self.headless(bodies + GUN.format(1), "--ticks", 9, "--trace", "golden.csv")
                options = ("--ticks", 9, "--compare", "golden.csv")
                self.headless(bodies + GUN.format(1), *options)
                said = self.headless(bodies + GUN.format(5), *options, status=1).stderr
                self.assertRegex(said, "tick 1,.* column shots: the file has 1 and the run 5")

    def test_a_file_may_have_only_variables_or_none(self):
        scene = PINBALL + GUN.format(1)
        self.write("own.csv", "tick,Shots\n0,0\n1,1\n2,2\n")
        self.headless(scene, "--ticks", 2, "--compare", "own.csv")
        self.headless(PINBALL + GUN.format(2), "--ticks", 2, "--compare", "own.csv", status=1)
        fleeting = DRIFTER + "at 4t remove p\n"
        self.headless(fleeting, "--ticks", 9, "--trace", "older.csv")
        self.headless(fleeting + GUN.format(1), "--ticks", 9, "--compare", "older.csv")

    def test_the_last_row_is_the_last_tick_before_its_frame_rules(self):
        scene = DRIFTER + "var n\neach frame: n += 1; p.y += 1\n"
        self.headless(scene, "--ticks", 10, "--every", 7, "--trace", "golden.csv")
        self.assertEqual(column(rows_of(self.read("golden.csv")), "n"), [0, 6, 9])
        self.headless(scene, "--ticks", 10, "--compare", "golden.csv")

    def test_the_most_variables_with_long_names_can_be_read_back(self):
        scene = "".join(f"var {'v' * 90}{i}=1/3\n" for i in range(10000))
        self.headless(scene, "--ticks", 1, "--trace", "golden.csv")
        self.headless(scene, "--ticks", 1, "--compare", "golden.csv")

    def test_a_name_after_a_number_is_no_unit(self):
        rows = self.trace("var speed=1 t x=2 s ms=3 hz fps", "--ticks", 0)
        self.assertEqual(list(rows[0].items())[9:], [("speed", 1), ("t", 0), ("var.x", 2), ("s", 0),
                                                     ("ms", 3), ("hz", 0), ("fps", 0)])


class Updating(CliTest):
    TEXT = ("# Caf\u00e9\n  Physics = 1  # old\n" + DRIFTER
            + f"EXPECT 1s  Hash = {STALE}; # \u00e9t\u00e9 {STALE}\nexpect 1s p.x=4")

    def test_only_the_hash_and_the_revision_change_however_the_file_was_saved(self):
        right = self.summary(DRIFTER, "--ticks", 60)["hash"]
        wanted = self.TEXT.replace(STALE, right, 1).replace("= 1 ", f"= {PHYSICS} ")
        path = self.folder / "a.scene"
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"):
            for ending in ("\n", "\r\n", "\r"):
                with self.subTest(encoding, ending=ending):
                    path.write_bytes(self.TEXT.replace("\n", ending).encode(encoding))
                    said = self.ticklab("--update", "a.scene").stdout
                    self.assertIn(f"a.scene:5: hash {STALE} is now {right}\n", said)
                    self.assertEqual(path.read_bytes(),
                                     wanted.replace("\n", ending).encode(encoding))
                    self.assertIn("Nothing needed", self.ticklab("--update", "a.scene").stdout)

    def test_any_other_failure_in_any_scene_changes_nothing(self):
        self.write("good.scene", self.TEXT)
        self.write("golden.csv", "tick,body,x\n0,p,9\n")
        for more, status in (("\nexpect 1s p.x=5", 1), ("\nat 0t remove p\nat 1t pin p", 1),
                             (f"\nexpect always hash={STALE}", 1), ("\ncirle", 2),
                             ("\nlane a\nlane b hz=7", 1)):
            self.write("bad.scene", self.TEXT + more)
            before = {path.name: path.read_bytes() for path in self.folder.iterdir()}
            for words in (("good.scene", "bad.scene"), ("--compare", "golden.csv", "bad.scene")):
                with self.subTest(more, words=words):
                    done = subprocess.run([PROGRAM, "--update", *words], cwd=self.folder,
                                          capture_output=True, text=True, check=False)
                    self.assertGreaterEqual(done.returncode, status)
                    self.assertIn("has changed nothing", done.stderr)
                    self.assertEqual(
                        {path.name: path.read_bytes()
                         for path in self.folder.iterdir()}, before)

    def test_several_recordings_with_lanes(self):
        self.headless(PINBALL + "lane a\nlane b hz=30", "--seconds", 4, "--record", "right.scene")
        right = self.read("right.scene")
        names = [
            self.write(f"{i}.scene", re.sub(r"hash=\w+", f"hash={STALE}", right)) for i in range(3)
        ]
        self.ticklab("--update", *names)
        self.assertEqual([self.read(name) for name in names], [right] * 3)

    def test_a_golden_log_keeps_its_form(self):
        self.write("golden.csv", "From a spreadsheet\nX (m);Tick;Body\n0,5;0;p\n9;15;p\n9;30;p\n")
        self.headless(DRIFTER.replace("pos=0,0", "pos=0.5,0"), "--hz", 8, "--ticks", 35, "--update",
                      "--compare", "golden.csv")
        self.assertEqual(
            self.read("golden.csv"),
            "From a spreadsheet\nX (m);Tick;Body\n0,5;0;p\n8;15;p\n15,5;30;p\n18;35;p\n")

    def test_each_kind_of_log_becomes_what_its_option_writes(self):
        for option in ("--trace", "--frame-log", "--draw-log"):
            with self.subTest(option):
                self.headless(PINBALL, "--seconds", 1, option, "golden.csv", "--every", 7)
                changed = (PINBALL + "loop hz=50\n" + GUN.format(1), "--seconds", 1)
                self.headless(*changed, "--update", "--compare", "golden.csv")
                self.assertEqual(self.read("golden.csv"),
                                 self.headless(*changed, option, "-", "--every", 7).stdout)

    def test_a_missing_one_becomes_a_trace_and_a_column_of_remarks_is_not_lost(self):
        self.headless(DRIFTER, "--ticks", 0, "--update", "--compare", "new.csv")
        header, row = self.read("new.csv").splitlines()
        self.assertEqual(row, "0,0,p,0,0,4,0,0,0")
        text = f"{header},remark\n0,0,p,9,0,4,0,0,0,mine\n"
        done = self.headless(DRIFTER, "--update", "--compare", self.write("new.csv", text),
                             status=2)
        self.assertIn("'remark'", done.stderr)
        self.assertEqual(self.read("new.csv"), text)

    def test_a_golden_trace_gets_shorter_only_for_a_stated_length(self):
        self.headless(DRIFTER, "--ticks", 9, "--trace", "golden.csv")
        words = (DRIFTER + "expect 1t p.vx=4", "--update", "--compare", "golden.csv")
        self.assertIn("--ticks 9 would fit", self.headless(*words, status=1).stderr)
        self.assertEqual(len(rows_of(self.read("golden.csv"))), 10)
        self.headless(*words, "--ticks", 9, "--keys", "0.1s=quit", status=1)
        self.headless(*words, "--ticks", 1)
        self.assertEqual(len(rows_of(self.read("golden.csv"))), 2)

    def test_a_log_from_windows_stays_one_and_a_comment_is_not_lost(self):
        path = self.folder / "golden.csv"
        words = (DRIFTER, "--ticks", 0, "--update", "--compare", path)
        path.write_bytes(b"\xef\xbb\xbf# mine\r\ntick,vx\r\n0,9\r\n")
        self.headless(*words)
        self.assertEqual(path.read_bytes(), b"\xef\xbb\xbf# mine\r\ntick,vx\r\n0,4\r\n")
        path.write_bytes(b"tick,vx\n# mine\n0,9\n")
        self.assertIn("csv:2: --update would lose", self.headless(*words, status=2).stderr)

    def test_a_file_that_changes_while_a_later_scene_runs_is_left_alone(self):
        """Each scene's loop adds a line to the first one's file, or with the first, to none."""
        loop = ("test -e started && echo '# new' >> a.scene; touch started; "
                "while read line; do echo update 0.125; echo render 0; done")
        text = f"loop hz=8\ncircle\nexpect 1t hash={STALE}\n"
        names = [self.write(name, text) for name in ("a.scene", "b.scene")]
        done = self.ticklab("--update", "--jobs", 1, "--loop", loop, *names, status=2)
        self.assertIn("a.scene: --update cannot rewrite it", done.stderr)
        self.assertEqual([self.read(name) for name in names], [text + "# new\n", text])

    def test_standard_input_cannot_be_rewritten(self):
        self.assertIn("cannot rewrite",
                      self.ticklab("--update", "-", input=self.TEXT, status=2).stderr)


class UnfinishedRuns(CliTest):
    FILES = {"--trace": "t.csv", "--frame-log": "f.csv", "--draw-log": "d.csv",
             "--record": "r.scene", "--svg": "p.svg", "--clip": "c.cast"}
    BROKEN = "for i in 1 2 3 4 5; do read line; echo update 0.01; echo render 0; done; exit 3"

    def old_files(self, files):
        return [
            word for option, name in files.items() for word in (option, self.write(name, "old"))
        ]

    def assert_kept(self, files):
        for name in files.values():
            self.assertEqual(self.read(name), "old", name)
            self.assertGreater(len(self.read(name + ".partial")), 30)
        self.assertEqual([name for name in os.listdir(self.folder) if name.startswith(".")], [])

    def endless(self, files):
        words = [PROGRAM, "--headless", "--ticks", str(10**12), "--trace", "-",
                 *self.old_files(files), self.write("test.scene", DRIFTER)]
        process = subprocess.Popen(words, cwd=self.folder, stdout=subprocess.PIPE,
                                   stderr=subprocess.DEVNULL, preexec_fn=restore_default_signals)
        self.addCleanup(process.kill)
        process.stdout.readline()
        return process

    def test_a_signal_or_a_closed_pipe(self):
        files = {option: name for option, name in self.FILES.items() if option != "--trace"}
        for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGPIPE):
            with self.subTest(ending), self.endless(files) as process:
                if ending == signal.SIGPIPE:
                    process.stdout.close()
                else:
                    process.send_signal(ending)
                    process.stdout.read()
                self.assertEqual(process.wait(), -ending)
                self.assert_kept(files)

    def test_a_broken_loop(self):
        self.headless(DRIFTER, "--loop", self.BROKEN, *self.old_files(self.FILES), status=2)
        self.assert_kept(self.FILES)

    def test_unsaved_work_beside_a_recording_is_not_replaced(self):
        self.write("r.scene.partial", "work")
        self.headless(DRIFTER, "--loop", self.BROKEN, "--record", self.write("r.scene", "old"),
                      status=2)
        self.assertEqual(self.read("r.scene.partial"), "work")
        self.assertIn("hash=", self.read("r-2.scene.partial"))

    def test_a_sweep_with_a_broken_point(self):
        files = {"--table": "t.csv", "--svg": "p.svg"}
        self.headless(DRIFTER, "--sweep", "frames=60 1ns", *self.old_files(files), status=2)
        self.assert_kept(files)

    def test_a_failed_check_is_no_reason_to_keep_the_old_files(self):
        self.headless(DRIFTER + "expect 1s p.x=0", *self.old_files(self.FILES), status=1)
        self.assertNotIn("old", [self.read(name) for name in self.FILES.values()])


class Destinations(CliTest):
    def test_a_file_that_is_open_already_is_added_to(self):
        self.write("test.scene", DRIFTER)
        for option, start in (("--trace", "tick,"), ("--record", "format 1")):
            for name, redirection in (("/dev/stdout", ">>"), ("/dev/stderr", "2>>"),
                                      ("/dev/fd/7", "7>>"), ("ci.log", ">>")):
                with self.subTest(option, name=name):
                    self.write("ci.log", "earlier\n")
                    command = f'"$0" --headless {option} {name} test.scene {redirection} ci.log'
                    subprocess.run(["sh", "-c", command, PROGRAM], cwd=self.folder,
                                   capture_output=True, check=True)
                    self.assertTrue(self.read("ci.log").startswith("earlier\n" + start))

    def test_a_link_is_followed_even_to_nothing(self):
        (self.folder / "links").mkdir()
        for option, name in (("--trace", "t.csv"), ("--record", "r.scene"), ("--svg", "p.svg")):
            link = self.folder / "links" / name
            link.symlink_to(f"../{name}")
            for ticks in (1, 2):
                self.headless(DRIFTER, "--ticks", ticks, option, link)
                self.assertTrue(link.is_symlink())
                self.assertGreater(len(self.read(name)), 30)
