"""--sweep: its values, its outputs, and --agree."""

import csv
import re
from xml.etree import ElementTree

from cli import DRIFTER, PINBALL, CliTest
from figures import SVG

HOP = """world gravity=0,-10 walls=none integrator=semi-implicit
particle p pos=0,0 vel=0,5
readout "apex" max(p.y) true=1.25 decimals=4
"""
TWO_LOOPS = HOP + 'lane "fixed"\nlane "variable" step=variable\n'


def apex(rate):
    """Of semi-implicit Euler: each step takes the velocity after it."""
    return max(sum((5 - 10 * k / rate) / rate for k in range(1, n + 1)) for n in range(rate))


class SweepTest(CliTest):
    def values(self, sweep, scene=DRIFTER + "var v\n"):
        points = self.lanes(scene, "--ticks", 0, "--sweep", sweep)
        return [value for point in points for value in point["sweep"].values()]

    def table(self, scene, *options, status=0):
        (self.folder / "t.csv").unlink(missing_ok=True)
        self.headless(scene, "--table", "t.csv", *options, status=status)
        return list(csv.DictReader(self.read("t.csv").splitlines()))


class Values(SweepTest):
    def test_lists_and_ranges_as_people_type_them(self):
        for sweep, wanted in (
            ("hz=10..60:25", "10 35 60"), ("hz=10..59:25", "10 35"), ("seed=3..1", "3 2 1"),
            ("v=0.1..0.4:0.1", "0.1 0.2 0.3 0.4"), ("v=1..-1:-0.5", "1 0.5 0 -0.5 -1"),
            ("timescale=1/3..1:1/3", "1/3 2/3 1"), ("hz=1e2..3e2:1e2 7", "100 200 300 7"),
            ("jitter=0..1ms:500us", "0us 500us 1000us"), ("step-cost=1..2ms", "1ms 2ms"),
            ("seed=18446744073709551614..18446744073709551615",
             "18446744073709551614 18446744073709551615"),
            (" HZ = 10,\u00a020, 30 ", "10 20 30"), ("hz=10 .. 30 : 10", "10 20 30"),
            ("v=\u22121\u20261", "-1 0 1"), ("max_steps=1 off", "1 off"),
            ("frames=60 60x2,250ms", "60 60x2,250ms"), ("jitter=1 ms 2 ms", "1ms 2ms"),
            ("delta-range=off 1ms..20ms 1 ms .. 1 s", "off 1ms..20ms 1ms..1s"),
        ):
            with self.subTest(sweep):
                self.assertEqual(self.values(sweep), wanted.split())

    def test_mistakes_are_named_before_any_run(self):
        for words, message in (
            (["hz"], "give 'KEY=A B C'"), (["hz="], "hz has no values"),
            (["hz=10 fast"], "hz: "), (["v=1 x"], "v: "), (["hz=1..x"], "is no range"),
            (["v=0.1..0.5"], "needs a step"), (["v=1..2:0"], "needs a step"),
            (["v=1m..2s"], "mixes units"), (["v=0..1e50"], "too many digits"),
            (["v=0...5:.1"], "can be read two ways"), (["hz=30", "60"], "values in quotes"),
            (["hz=1 2", "--table", "b.scene"], "before the scene's"),
            (["hz=1 2", "--svg", "c.png"], "ends in .svg"),
            (["frams=1 2"], "did you mean 'frames'"),
            (["seed=1..1000000000"], "1e+09 points, and the limit is 10000"),
            (["seed=1..101", "--sweep", "hz=1..100"], "10100 points, and the limit is 10000"),
            (["hz=1 2", "--sweep", "HZ=3"], "swept twice"),
            (["hz=1 2", "--hz", 5], "--hz is given and swept too"),
            (["hz=1 2", "--trace", "t.csv"], "--sweep makes many runs"),
            (["hz=1", "--agree"], "needs two or more"),
            (["frames=30,60"], "put spaces between several"),
            (["hz=1 2", "--keys", "1s=hz-up"], "the key 'hz-up' in --keys changes hz"),
            (["hz=1 2", "--table", "no/t.csv"], "cannot write it"),
        ):
            with self.subTest(words):
                done = self.headless(DRIFTER + "var v\n", "--sweep", *words, status=2)
                self.assertIn(message, done.stderr)
                self.assertEqual(done.stdout, "")

    def test_a_point_is_the_run_that_the_value_would_give_in_the_file(self):
        scene = "world {}\ncircle c scatter=9 vel-spread=5\nvar {}\neach tick: c_1.fx += push\n"
        for key, value in (("size", "9,9"), ("gravity", "3,1"), ("seed", "7"), ("push", "-4")):
            written = ("", f"push={value}") if key == "push" else (f"{key}={value}", "push=1")
            swept = self.summary(scene.format("", "push=1"), "--sweep", f"{key}={value}")
            self.assertEqual(swept["hash"], self.summary(scene.format(*written))["hash"])

    def test_a_swept_key_replaces_a_lanes_own(self):
        scene = DRIFTER + 'lane "slow" frames=10\n'
        done = self.headless(scene, "--json", "--seconds", 1, "--sweep", "frames=20 30")
        self.assertEqual(re.findall(r'"frames":(\d+)', done.stdout), ["20", "30"])
        self.assertEqual(done.stderr.count('replaces the frames of lane "slow"'), 1)

    def test_a_scene_that_sets_the_key_itself_cannot_agree_unnoticed(self):
        sweep = ("--sweep", "hz=30 60", "--agree", "--ticks", 9)
        for change in ("0s set hz=50", "1t set hz=50", "1t set engine=unity", "real:1s hz-down"):
            done = self.headless(DRIFTER + f"at {change}", *sweep, status=2)
            self.assertIn("test.scene:3: --sweep: this line changes hz", done.stderr)
        self.headless(DRIFTER, "--step", "variable", "--ticks", 9, "--record", "run.scene")
        for values in ("hz=30 60", "frames=30 60", "seed=1 2"):
            done = self.ticklab("--sweep", values, "run.scene", status=2)
            self.assertIn("this recording repeats", done.stderr)

    def test_a_name_of_both_a_setting_and_a_variable_needs_a_prefix(self):
        scene = DRIFTER + 'var limit=5\nreadout "v" limit\n'
        self.assertIn("var.limit", self.headless(scene, "--sweep", "limit=10", status=2).stderr)
        for prefix, wanted in (("var", (10, 60)), ("setting", (5, 10))):
            found = self.summary(scene, "--seconds", 1, "--sweep", f"{prefix}.limit=10")
            self.assertEqual((found["readouts"]["v"], found["frames"]), wanted)

    def test_a_point_whose_clock_stands_still_is_an_error_and_no_hang(self):
        done = self.headless(DRIFTER, "--ticks", 9, "--bug", "whole-ms", "--sweep",
                             "frames=2000 60", status=2)
        self.assertRegex(done.stderr, r"would never end.*length as 0.*\[frames=2000\]")

    def test_a_scene_from_standard_input_serves_all_points(self):
        done = self.ticklab("--json", "--ticks", 1, "--sweep", "hz=1..4", "-", input=DRIFTER)
        self.assertEqual(done.stdout.count('"bodies":1'), 4)


class Results(SweepTest):
    def test_the_table_has_each_point_and_lane(self):
        rows = self.table(TWO_LOOPS, "--seconds", 1, "--sweep", "frames=15 30", "--sweep",
                          "hz=20 60")
        wanted = [(frames, hz, lane) for frames in (15, 30) for hz in (20, 60)
                  for lane in ("fixed", "variable")]
        self.assertEqual([(int(r["frames"]), int(r["hz"]), r["lane"]) for r in rows], wanted)
        self.assert_near([float(row["apex"]) for row in rows],
                         [apex(hz if lane == "fixed" else frames) for frames, hz, lane in wanted])
        self.assertEqual([row["frames (2)"] for row in rows], [row["frames"] for row in rows])

    def test_without_a_sweep_it_has_the_numbers_of_the_summary(self):
        summary = self.summary(PINBALL)
        (row,) = self.table(PINBALL)
        numbers = {name for name, value in summary.items() if isinstance(value, (int, float))}
        self.assertEqual({name: float(row[name]) for name in numbers},
                         {name: summary[name] for name in numbers})
        self.assertEqual(row["hash"], summary["hash"])

    def test_text_stays_text_and_numbers_stay_numbers(self):
        scene = DRIFTER + 'var v\nlane "=A1"\nreadout "<a>,b" v\n'
        (row,) = self.table(scene, "--sweep", "v=-2", "--svg", "c.svg")
        self.assertEqual([row["v"], row["lane"], row["<a>,b"]], ["-2", "'=A1", "-2"])
        chart = ElementTree.parse(self.folder / "c.svg").getroot()
        self.assertIn("<a>,b", "".join(chart.itertext()))

    def test_people_get_a_table_and_a_chart_with_the_true_value(self):
        text = self.headless(TWO_LOOPS, "--seconds", 1, "--sweep", "frames=15 30 60 120").stdout
        self.assertRegex(text, rf'lane "variable"\n.*apex \(m\).*\n +15 +{apex(15):.4f} ')
        self.assertRegex(text, r"\n +1\.25 \+=+ true\n")
        self.assertRegex(text, r"15 +30 +60 +120\n +frames, log scale\n +1 fixed +2 variable")
        chart = text.partition("apex in m\n")[2].partition("frames, log")[0].splitlines()[:-2]
        marks = sorted((found.start(), -row) for row, line in enumerate(chart)
                       for found in re.finditer("[2*]", line[9:]))
        heights = [height for _, height in marks]
        self.assertEqual((len(marks), heights), (4, sorted(set(heights))))

    def test_a_reference_is_not_called_true(self):
        scene = DRIFTER + 'readout "x" p.x reference=41\nreadout "vx" p.vx true=4\n'
        text = self.headless(scene, "--sweep", "hz=30 60", "--svg", "c.svg").stdout
        self.assertRegex(text, r"\n +true {10,}4\.00\n +reference +41\.00\n")
        self.assertEqual(re.findall(r"(?m)^ +\d+ \+.* (ref|true)$", text), ["ref", "true"])
        for legend in (text, self.read("c.svg")):
            self.assertEqual(re.findall(r"[=>] ?(true|reference) ([\d.]+)", legend),
                             [("reference", "41.00"), ("true", "4.00")])

    def test_axes_tell_large_and_small_values_apart(self):
        scene = DRIFTER + 'var v\nreadout "v" v true=0\n'
        for values, labels in (("1201000 1210000", r"\n120[1-9]000 \+"), ("1e-8 1e-7", r" 1e-7 \+"),
                               ("3 1e-3 3e-9", r"log scale(.*\n)+ +1e-[4-8] \+")):
            without = scene.replace(" true=0", "") if "1201" in values else scene
            self.assertRegex(self.headless(without, "--sweep", f"v={values}").stdout, labels)

    def test_an_axis_of_one_value_many_times_names_it(self):
        text = self.headless(DRIFTER + "var v\n", "--sweep", "v=" + "7 " * 13).stdout
        self.assertRegex(text, r"\n +7\n +v\n")

    def test_the_svg_chart_is_to_scale(self):
        rates = (10, 20, 30, 40)
        self.headless(HOP, "--seconds", 1, "--sweep", "hz=40 10 30 20", "--svg", "c.svg")
        root = ElementTree.parse(self.folder / "c.svg").getroot()
        xs, ys = ([float(dot.get(name)) for dot in root.iter(SVG + "circle")]
                  for name in ("cx", "cy"))
        dashed = root.find(f"{SVG}path[@stroke-dasharray='.7 .4']").get("d")
        truth = float(re.match(r"M\S+ ([\d.]+)", dashed)[1])
        self.assert_near([(x - xs[0]) / (xs[1] - xs[0]) for x in xs], [0, 1, 2, 3], 0.01)
        self.assert_near([(y - truth) / (ys[0] - truth) for y in ys],
                         [(1.25 - apex(rate)) / (1.25 - apex(10)) for rate in rates], 0.01)

    def test_the_table_says_why_a_lesson_fails_at_other_settings(self):
        for frames, status in ((4, 0), (30, 1)):
            text = self.ticklab("--sweep", f"frames={frames}", "jump", status=status).stdout
            self.assertEqual(text.count("each expect line is checked at every point"), status)

    def test_a_point_that_fails_hides_no_other(self):
        scene = DRIFTER + "var v\neach tick: p.vx = 4 / v\nexpect 1s p.x=4 within=0.001\n"
        done = self.headless(scene, "--tap", "--sweep", "v=2 0 1", "--table", "t.csv", status=1)
        self.assertRegex(done.stdout, r"(?s)^not ok 1 .*\[v=2\]\n.*\nok 4 .*\[v=1\]\n1\.\.4\n$")
        self.assertRegex(done.stderr, r"test.scene:5:1: .* is 2\S*; wanted 4 .*\[v=2\]\n")
        rows = self.table(DRIFTER, "--sweep", "timescale=1 2", "--sweep", "frames=60 1ns", status=2)
        self.assertEqual([(row["status"], row["ticks"]) for row in rows],
                         [("0", "600"), ("2", "")] * 2)


class Agreement(SweepTest):
    def test_it_names_the_lane_and_the_first_points_that_differ(self):
        options = ("--ticks", 40, "--sweep", "frames=25 25fps 60 144", "--agree")
        done = self.headless(TWO_LOOPS, *options, status=1)
        self.assertRegex(done.stderr, r'^test.scene: the points do not agree: lane "variable": at '
                         r"tick 1, p.y is 0.184 at frames=25, but 0.0805\d+ at frames=60; .*\n$")
        self.assertIn('lane "fixed": all 4 points have the same bodies and variables', done.stdout)
        tap = self.headless(TWO_LOOPS, *options, "--tap", status=1).stdout
        self.assertRegex(tap, r'\nok 5 - .*"fixed".*\nnot ok 6 - .*"variable".*\n1\.\.6\n$')

    def test_a_difference_that_is_over_by_the_end_is_found(self):
        """A jump at 300 dt m/s is 10 m/s at 30 fps. The first frame after the press moves by dt."""
        hop = ("var y=0 vy=0\nat real:0.1s up\neach frame: if pressed(up): vy = 300 * dt\n"
               "each frame: vy -= 10 * dt; y += vy * dt; if y <= 0: y = 0; vy = 0\n")
        sweep = ("--sweep", "frames=30 60", "--agree")
        for more, options in (("", ()), ("expect 0t y=0", ()), ("", ("--within", 0.05)),
                              ('readout "y" y', ("--within", 0.05))):
            with self.subTest(more, options=options):
                said = self.headless(hop + more, *sweep, *options, status=1).stderr
                value = float(
                    re.search(r"at tick 8, y is 0 at frames=30, but (\S+) at frames=60", said)[1])
                self.assertAlmostEqual(value, (5 - 10 / 60) / 60, places=6)

    def test_a_readout_of_where_a_body_is_drawn_is_compared_all_along(self):
        scene = 'circle p pos=20,0.5\neach frame: if pressed(up): p.vy += 300 * dt\n'
        self.headless(scene + 'readout "y" p.drawn-y', "--keys", "1s=up", "--sweep",
                      "frames=30 60", "--agree", "--within", 0.5, status=1)

    def test_bodies_that_come_and_frames_after_the_last_tick_count_too(self):
        sweep = ("--sweep", "frames=30 60", "--agree")
        gun = "emitter gun shape=particle rate=off\neach frame: emit gun\n"
        self.assertIn("at tick 2, the number of bodies is 0 at frames=30, but 1 at",
                      self.headless(gun, *sweep, status=1).stderr)
        said = self.headless("loop hz=2\nvar n\neach frame: n += 1", *sweep, "--seconds", 0.2,
                             status=1).stderr
        self.assertIn("at the end, after tick 0, n is 6 at frames=30, but 12 at", said)

    def test_a_run_that_ends_sooner_stands_still(self):
        for values in ("timescale=1 2", "timescale=2 1"):
            sweep = ("--sweep", values, "--agree", "--seconds", 1)
            self.assertRegex(
                self.headless(DRIFTER, *sweep, status=1).stderr,
                "at tick 61, p.x is .* they end after")
            self.headless("circle type=static", *sweep)

    def test_a_tolerance_matches_other_rates_by_game_time(self):
        """Verlet is exact in free flight. Semi-implicit Euler is off by g t dt / 2."""
        scene = "world walls=none gravity=0,-10\ncircle p vel=1,2\n"
        for values in ("hz=50 60 144", "hz=144 50"):
            self.headless(scene, "--sweep", values, "--agree", "--seconds", 1, "--within", 1e-9)
        self.headless("circle p pos=5,2 bounce=1", "--sweep", "hz=10 144", "--agree", "--seconds",
                      3, "--within", 1e-6)
        sweep = ("--sweep", "hz=50 100", "--agree", "--seconds", 1, "--integrator", "semi-implicit")
        self.headless(scene, *sweep, "--within", 0.0501)
        self.headless(scene, *sweep, "--within", 0.0499, status=1)

    def test_the_order_of_the_points_does_not_hide_a_tick(self):
        scene = "var s\neach tick: s = 100 * ((ticks + 1) % 2) * (dt < 0.02)"
        for values in ("hz=30 60", "hz=60 30"):
            self.headless(scene, "--sweep", values, "--agree", "--seconds", 2, "--within", 1,
                          status=1)

    def test_a_swept_variable_is_not_compared_but_what_it_does_is(self):
        sweep = ("--sweep", "v=1 2", "--agree")
        self.headless(DRIFTER + "var v", *sweep)
        self.headless(DRIFTER + "var v\neach tick: p.vy = v", *sweep, status=1)

    def test_the_tolerance_holds_between_any_two_points(self):
        scene = DRIFTER + 'var v\nreadout "v" v\n'
        self.headless(scene, "--sweep", "v=0 1 -1", "--agree", "--within", 2)
        self.headless(scene, "--sweep", "v=1 1.1", "--agree", "--within", 0.1)
        done = self.headless(scene, "--sweep", "v=0 1 -1", "--agree", "--within", 1.5, status=1)
        self.assertIn("v is 1 at v=1, but -1 at v=-1", done.stderr)

    def test_nothing_agrees_for_lack_of_values(self):
        scene = DRIFTER + 'readout "late" max(p.x) from=100s\n'
        done = self.headless(scene, "--sweep", "hz=30 60", "--agree", "--within", 9, status=1)
        self.assertIn("late has no value at hz=30", done.stderr)
        scene = DRIFTER + 'readout "one" (1)\neach tick: p.vx *= 9\n'
        done = self.headless(scene, "--sweep", "hz=30 60", "--agree", "--within", 9, status=1)
        self.assertIn("the world blew up at hz=30", done.stderr)
        done = self.headless(DRIFTER, "--paused", "--sweep", "hz=30 60", "--agree", status=2)
        self.assertIn("did not finish at hz=30", done.stderr)
