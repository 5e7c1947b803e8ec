"""Folders as suites, a scene's own sweeps, relative tolerances, --junit and --shrink."""

import json
import os
import re
from xml.etree import ElementTree

from cli import DRIFTER, GALLERY, LESSONS, CliTest
from support import ROOT

MOVER = DRIFTER + "run 1s\n"  # p.x is 4 at its end
DAMPED = MOVER + "each frame: p.vx *= 0.99\n"
SWEPT = 'sweep "frames=30 144"\nagree\n'


class SuiteTest(CliTest):
    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        return super().write(name, text)

    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def cases(self, *words, status):
        self.ticklab("--junit", "out.xml", *words, status=status)
        cases = ElementTree.parse(self.folder / "out.xml").iter("testcase")
        return [(case.get("name"), *(child.tag for child in case)) for case in cases]


class Folders(SuiteTest):
    def test_the_projects_own_scenes(self):
        cases = self.cases(ROOT / "scenes", status=0)
        self.assertEqual(cases, [(name,) for name in sorted(map(str, GALLERY + LESSONS))])

    def test_a_line_for_each_scene_and_the_details_of_failures_only(self):
        self.write("t/b.scene", MOVER + "expect 1s p.x=5\n")
        self.write("t/a.scene", MOVER + "loop frames=500ms\nexpect 1s p.x=4\n")
        self.write("t/deep/C.SCENE", MOVER + SWEPT)
        self.write("t/e.scene", "cirlce\n")
        for ignored in ("t/._a.scene", "t/.git/a.scene", "t/a.scene.partial", "t/notes.csv"):
            self.write(ignored, "nonsense")
        os.symlink("..", self.folder / "t/deep/loop")
        for name in "amz":
            os.symlink("deep", self.folder / f"t/.{name}")
        for jobs in (1, 3):
            done = self.ticklab("t/", "--jobs", jobs, status=2)
            self.assertEqual(done.stdout.splitlines(), [
                "ok    t/a.scene (1 check)", "FAIL  t/b.scene (1 check)",
                "ok    t/deep/C.SCENE (2 points compared)", "ERROR t/e.scene", "",
                "2 of 4 scenes passed, 1 failed, 1 could not be run."])
            self.assertEqual(re.findall(r"(?m)^t/\S+?(?=:)", done.stderr),
                             ["t/b.scene", "t/e.scene"])

    def test_a_folder_without_scenes_is_an_error(self):
        self.write("t/a.csv", "")
        self.assertIn("t: there is no .scene file", self.ticklab("t", "bounce", status=2).stderr)
        self.assertEqual(self.cases("t", status=2), [("t", "error")])

    def test_golden_traces_are_compared_and_renewed(self):
        for name in "abc":
            self.write(f"t/{name}.scene", MOVER + SWEPT * (name == "c"))
            self.write(f"t/{name}.csv", "")
        self.assertIn("--update fills it", self.ticklab("t", status=2).stderr)
        self.ticklab("t", "--update")
        self.ticklab("t")
        for name in "bc":
            self.write(f"t/{name}.scene", self.read(f"t/{name}.scene").replace("4,0", "4.04,0"))
        self.assertIn("t/c.csv:2: the run differs at tick 0", self.ticklab("t", status=1).stderr)
        self.ticklab("t", "--within", "0.9%", status=1)
        self.ticklab("t", "--within", "1.1%")
        before = self.files()
        self.ticklab("t", "--update")
        changed = [path.name for path, content in self.files().items() if content != before[path]]
        self.assertEqual(sorted(changed), ["b.csv", "c.csv"])
        self.assertEqual(self.read("t/c.csv").splitlines()[1], "0,0,p,0,0,4.04,0,0,0")
        self.ticklab("t")

    def test_one_failure_keeps_every_file_from_being_updated(self):
        self.write("t/a.scene", MOVER + "expect 1s hash=0123456789abcdef\n")
        self.write("t/a.csv", "tick,body,x\n0,p,9\n60,p,9\n")
        self.write("t/b.scene", DAMPED + SWEPT)
        before = self.files()
        self.ticklab("t", "--update", status=1)
        self.assertEqual(self.files(), before)

    def test_an_update_fails_if_a_point_does_not_have_the_new_hash(self):
        stale = 'sweep "frames=30 144"\nexpect 1s hash=0123456789abcdef\n'
        self.write("t/a.scene", DAMPED + stale)
        self.ticklab("t", "--update", status=1)
        self.write("t/a.scene", MOVER + stale)
        self.ticklab("t", "--update")
        self.ticklab("t")

    def test_no_output_replaces_a_scenes_capture(self):
        self.write("t/a.scene", MOVER + 'sweep "frames=60 @a.csv"\n')
        self.headless(MOVER, "--frames", 30, "--frame-log", "t/a.csv")
        before = self.files()
        for options in (["--update"], ["--junit", "t/a.csv"]):
            self.ticklab("t", "--column", "delta", "--unit", "s", *options, status=2)
        self.assertEqual(self.files(), before)

    def test_no_output_replaces_a_file_of_the_suite(self):
        self.write("t/a.scene", MOVER)
        self.write("t/a.csv", "tick,body,x\n0,p,0\n60,p,4\n")
        before = self.files()
        for option in (("--junit", "t/a.csv"), ("--junit", "t/a.scene"), ("--trace", "t/b.csv")):
            self.ticklab("t", *option, status=2)
        self.assertEqual(self.files(), before)


class Junit(SuiteTest):
    def test_a_case_for_each_scene_and_point(self):
        self.write('t/<a&"\033>.scene', MOVER + "expect 1s p.x=5\n")
        self.write("t/b.scene", DAMPED + SWEPT)
        self.write("t/c.scene", MOVER + 'sweep "hz=10 20"\nexpect end ticks=20\n')
        self.write("t/d.scene", "<cirlce>\n")
        self.write("out.xml", "an older report")
        self.assertEqual(self.cases("t", status=2), [
            ('t/<a&"?>.scene', "failure"), ("t/b.scene [frames=30]",),
            ("t/b.scene [frames=144]", "failure"), ("t/c.scene [hz=10]", "failure"),
            ("t/c.scene [hz=20]",), ("t/d.scene", "error")])
        suite = ElementTree.parse(self.folder / "out.xml").find("testsuite")
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors")],
                         ["6", "3", "1"])
        self.assertIn("p.x is 4", suite.find(".//failure").get("message"))

    def test_a_bad_input_is_an_error(self):
        self.assertEqual(self.cases("bounce", "--frames", "@none.csv", status=2),
                         [("the command line", "error")])
        self.assertEqual(self.cases("bounce", "--table", "/dev/full", status=2),
                         [("bounce",), ("the command line", "error")])


class OwnSweeps(SuiteTest):
    def points(self, scene, *options, status=0):
        return [" ".join(line.get("sweep", {}).values())
                for line in self.lanes(scene, *options, status=status)]

    def test_the_lines_do_what_the_options_do(self):
        for lines in ('sweep "frames=30 144"\nsweep "hz=10..20:10"\n',
                      "SWEEP frames = 30 144\nsweep \u201chz=10 20\u201d # two rates\n"):
            self.assertEqual(self.points(MOVER + lines), ["30 10", "30 20", "144 10", "144 20"])
        self.headless(MOVER + SWEPT)
        self.assertIn("test.scene:6: the points do not agree",
                      self.headless(DAMPED + SWEPT, status=1).stderr)

    def test_the_command_line_overrides_them(self):
        self.assertEqual(self.points(MOVER + SWEPT, "--sweep", "frames=20 25"), ["20", "25"])
        self.assertEqual(self.points(MOVER + 'sweep "frames=30 60"', "--frames", 20), [""])
        self.headless(MOVER + SWEPT, "--frames", 20, status=2)
        self.headless(DAMPED + SWEPT, "--no-checks")
        self.headless(DAMPED + SWEPT, "--agree", "--within", 9)

    def test_a_bad_line_is_named(self):
        for line in ("sweep", 'sweep "frames=0 1"', 'sweep "speed=1 2"', 'sweep "hz=1..x"', "agree",
                     "agree within=-1%"):
            self.assertIn("test.scene:4:", self.headless(MOVER + line, status=2).stderr, line)

    def test_a_trace_and_a_recording_are_of_the_scene_as_written(self):
        self.headless(MOVER + 'sweep "hz=10 20"', "--trace", "a.csv", "--record", "run.scene")
        self.assertEqual(len(self.read("a.csv").splitlines()), 1 + 61)
        self.assertNotIn("sweep", self.read("run.scene"))
        self.ticklab("--headless", "--compare", "a.csv", "run.scene")

    def test_captures_are_values_and_are_compared_to_the_end_of_the_longest(self):
        self.write("t/short one.txt", "20\n" * 10)
        self.write("long.txt", "16\n" * 900 + "70\n")
        scene = DRIFTER + "sweep \"frames=@'short one.txt' @../long.txt\"\nagree\n"
        self.write("t/a.scene", scene)
        lines = self.ticklab("--json", "t").stdout.splitlines()
        self.assertEqual([json.loads(line)["ticks"] for line in lines], [870, 870])
        self.write("t/a.scene", scene + "each frame: if dt > 0.05: p.y += 1\n")
        self.ticklab("t", status=1)
        self.ticklab("--headless", "t/a.scene", "--trace", "long.txt", status=2)
        self.ticklab("--kiosk", "t", status=2)
        frames = self.lanes(DRIFTER, "--sweep", "frames=@long.txt 90", "--unit", "ms")
        self.assertEqual([line["frames"] for line in frames], [901, 900])

    def test_a_relative_tolerance(self):
        for check, status in (("p.x=4.08 within=2%", 0), ("p.x=4.09 within=2%", 1),
                              ("p.x>4.08 within=2 %", 0), ("p.x<3.9 within=2%", 1)):
            self.headless(f"{MOVER}expect always {check} from=1s", status=status)
        scene = MOVER + 'var k=1\neach tick: p.vx = 100 * k\nsweep "k=1 1.03"\nagree within='
        self.headless(scene + "3.1%")
        self.headless(scene + "2.9%", status=1)


class Shrinking(SuiteTest):
    def shrink(self, scene, *options, hitches=(4321,)):
        frames = [93.417 if i in hitches else 16 + i * 7 % 5 / 10 for i in range(6000)]
        self.write("player.txt", "\n".join(map(str, frames)))
        self.said = self.headless(scene, "--shrink", "small.scene", *options, status=1).stdout
        again = self.ticklab("--headless", "--json", "small.scene", status=1)
        return json.loads(again.stdout)["frames"], again.stderr

    def test_one_hitch_is_found_and_rounded(self):
        for check in ("always", "end"):
            frames, message = self.shrink(f"expect {check} cap-hits=0", "--frames", "@player.txt",
                                          "--max-steps", 3)
            self.assertEqual(frames, 1)
            self.assertIn("cap-hits is 1", message)
            self.assertIn("from frame 4322 of 6000, which took 93.417 ms", self.said)
            self.assertIn("max-steps=3 frames=90ms\n", self.read("small.scene"))

    def test_frames_that_fail_only_together_are_all_kept(self):
        scene = "var n=0\neach frame: n += dt > 0.05\nexpect always n<3\n"
        frames, _ = self.shrink(scene, "--frames", "@player.txt", hitches=(5, 2000, 5900))
        self.assertEqual(frames, 3)

    def test_only_the_lane_the_check_and_the_keys_that_matter_stay(self):
        scene = ('lane "safe" max-delta=20ms\nlane "bare"\nvar worst=0\nexpect 99s worst>1\n'
                 "each frame: if held(right): worst = max(worst, dt)\nexpect always worst<0.05\n")
        frames, message = self.shrink(scene, "--sweep", "frames=@player.txt",
                                      "--keys", "2s=up,69s=right:3s")
        self.assertEqual(frames, 1)
        self.assertIn("wanted less than 0.05", message)
        self.assertEqual(re.findall(r"(?m)^(?:at|lane|expect) .*", self.read("small.scene")),
                         ["at 0t hold right", "expect always worst<0.05"])

    def test_an_end_check_is_not_failed_by_ending_early(self):
        scene = DRIFTER + "run real:80s\nexpect end p.x>319.9\n"
        frames, _ = self.shrink(scene, "--frames", "@player.txt", "--max-steps", 3)
        self.assertGreater(frames, 79 * 60)

    def test_a_steady_rate_is_the_simplest(self):
        scene = DAMPED + "expect always p.vx>2\n"  # 0.99^69 is just below a half
        frames, _ = self.shrink(scene, "--frames", "7ms,6.9ms,7.1ms")
        self.assertEqual(frames, 69)
        self.assertIn("frames=143\n", self.read("small.scene"))

    def test_a_blow_up_is_shrunk(self):
        scene = "var x=0\neach frame: x = 1 / (dt < 0.05)\n"
        frames, message = self.shrink(scene, "--frames", "@player.txt")
        self.assertEqual(frames, 1)
        self.assertIn("divides by 0", message)

    def test_a_run_that_passes_writes_nothing(self):
        done = self.headless(MOVER, "--shrink", "small.scene")
        self.assertIn("not written", done.stderr)
        self.headless(MOVER + "expect 1s p.x=0", "--shrink", "test.scene", status=2)
        self.ticklab("--shrink", "test.scene", status=2)
        self.assertEqual(os.listdir(self.folder), ["test.scene"])
