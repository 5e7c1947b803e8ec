"""--mark: right loops in many styles get no finding, and each mistake gets its own."""

import itertools
import sys

from marking import MISTAKES, MarkingTest, made
from support import ROOT

LOOPS = ROOT / "scenes" / "loops"
RIGHT = (
    "", "single", "digits=6", "digits=4", "count=ms", "count=us", "count=ns",
    "count=ms hz=1000 cap=40",
    "count=ms hz=500 cap=50", "count=ms hz=100 clamp=0.25", "hz=1", "hz=1/4 clamp=0.25",
    "hz=2 skip=0.25", "hz=10 cap=2", "hz=20 clamp=0.1", "hz=30", "hz=50", "hz=60000/1001", "hz=64",
    "hz=120", "hz=240 cap=8", "hz=1000 cap=34", "hz=2000 clamp=0.1", "cap=2", "cap=3", "cap=60",
    "clamp=0.04", "clamp=0.05", "clamp=1", "skip=0.5", "backlog=0.5", "backlog=0.5 cap=5 kept-debt",
    "clamp=0.25 cap=5 kept-debt", "snap", "mean", "mean snap clamp=0.2", "substeps=2",
    "hz=30 substeps=8 clamp=0.25", "hz=2 clamp=0.05", "mean=primed", "mean=primed hz=10 clamp=0.25",
    "cap=2 single", "cap=2 count=us", "clamp=0.033334", "skip=0.07")


class Verdicts(MarkingTest):
    def test_a_right_loop_gets_no_finding(self):
        self.assertEqual(self.findings(RIGHT, status=0), dict.fromkeys(RIGHT, []))

    def test_each_mistake_is_the_only_finding_in_any_style(self):
        wanted = {f"{mistake} {style}": [mistake] for mistake in MISTAKES
                  for style in ("", "hz=25 count=us", "hz=120 single")
                  if (mistake, "count" in style) != ("wrong-speed", True)}
        self.assertEqual(self.findings(wanted), wanted)

    def test_other_ways_to_make_them(self):
        wanted = {"semi-fixed": ["variable-step"], "variable-step clamp=0.034": ["variable-step"],
                  "lost-remainder=always": ["lost-remainder"], "one-step hz=10": ["one-step"],
                  "cap=1": ["one-step"], "wrong-speed=slow": ["wrong-speed"], "clamp=2": ["no-cap"],
                  "cap=240": ["no-cap"], "cap=240 kept-debt": ["kept-debt"],
                  "cap=2 pause-burst": ["pause-burst"], "bad-alpha=seconds": ["bad-alpha"],
                  "bad-alpha=ahead": ["bad-alpha"], "bad-alpha=squared": ["bad-alpha"],
                  "coarse-clock hz=4": ["coarse-clock"], "one-step hz=10 clamp=0.25": ["one-step"],
                  "bad-alpha=times-scale": ["bad-alpha"], "bad-alpha=by-scale": ["bad-alpha"],
                  "stale": ["wrong-speed"], "clock-alpha": ["bad-alpha"]}
        self.assertEqual(self.findings(wanted), wanted)

    def test_the_timescale_is_judged_in_a_loop_that_never_takes_two_steps(self):
        mistakes = {"no-timescale=but-pause": "no-timescale", "bad-alpha=times-scale": "bad-alpha",
                    "bad-alpha=by-scale": "bad-alpha"}
        for style, fps in (("hz=10 clamp=0.1", 30), ("hz=2 clamp=0.25", 30),
                           ("hz=10 clamp=0.02", 60)):
            self.findings([style], 0, ("--min-fps", fps))
            wanted = {f"{style} {words}": [name] for words, name in mistakes.items()}
            self.assertEqual(self.findings(wanted, 1, ("--min-fps", fps)), wanted)

    def test_a_lost_remainder_is_found_when_the_clamp_is_shorter_than_the_step(self):
        styles = [f"lost-remainder {style}" for style in (
            "hz=2 skip=0.25", "hz=2 clamp=0.25", "hz=1 clamp=0.25", "hz=4 clamp=0.1",
            "hz=10 clamp=0.05")]
        self.assertEqual(self.findings(styles), dict.fromkeys(styles, ["lost-remainder"]))

    def test_a_long_step_does_not_hide_a_wrong_speed(self):
        styles = [f"{mistake} hz={hz} clamp=0.25" for hz in ("1/2", 1, 4, 10)
                  for mistake in ("wrong-speed", "wrong-speed=slow")]
        self.assertEqual(self.findings(styles), dict.fromkeys(styles, ["wrong-speed"]))

    def test_a_timescale_that_cannot_be_judged_earns_nothing(self):
        # Two steps of 1/5000 s do not follow the fastest machine that tests the timescale.
        (marks,) = self.marks([made("hz=5000 cap=2")], 1)
        self.assertEqual((marks["findings"], marks["score"]), (["slow-motion"], 100 - 15 - 8))

    def test_a_program_that_is_slow_to_start_is_started_at_most_ten_times(self):
        self.marks([f"test -e starts || sleep 0.6; echo >> starts; {made('')}"], 0)
        self.assertLessEqual(len(self.read("starts")), 10)

    def test_a_right_loop_may_answer_slowly(self):
        first_is_slow = f"test -e again && exec {made('')}; touch again; {made('sleep=0.002')}"
        self.marks([first_is_slow], 0)

    def test_a_loop_that_cannot_follow_a_slow_machine_is_in_slow_motion(self):
        styles = ("clamp=0.02", "clamp=0.032", "hz=10 clamp=0.02", "hz=240", "hz=5000 cap=2",
                  "skip=0.04", "skip=0.06", "clamp=0.25 cooldown=120", "clamp=0.25 cooldown=20")
        self.assertEqual(self.findings(styles), dict.fromkeys(styles, ["slow-motion"]))

    def test_an_exercise_sets_the_slowest_machine(self):
        # Five steps of 1/60 s follow 12 fps, and five of 1/240 s follow 48.
        for style, fps, status in (("", 12, 0), ("", 11.5, 1), ("hz=240", 48, 0),
                                   ("hz=240", 47, 1)):
            found = self.findings([style], status, ("--min-fps", fps))
            self.assertEqual(found, {style: ["slow-motion"] * status})

    def test_an_exercise_sets_the_rate(self):
        right = ("", "digits=4", "single", "substeps=2", "hz=30 substeps=2")
        self.findings(right, 0, ("--hz", 60))
        wrong = ("hz=50", "hz=62.5", "count=ms")
        self.assertEqual(self.findings(wrong, 1, ("--hz", 60)),
                         dict.fromkeys(wrong, ["wrong-rate"]))

    def test_a_waived_finding_is_reported_and_does_not_fail(self):
        waive = ("--waive", "no-interpolation,no-cap")
        (marks,) = self.marks([made("no-interpolation")], 0, *waive)
        self.assertEqual((marks["findings"], marks["waived"], marks["score"]),
                         (["no-interpolation"], ["no-interpolation"], 85))
        (marks,) = self.marks([made("no-cap pause-burst")], 1, *waive)
        self.assertEqual((marks["findings"], marks["waived"]),
                         (["no-cap", "pause-burst"], ["no-cap"]))

    def test_a_loop_with_a_clock_of_its_own_is_told_so(self):
        styles = ("own-clock", "own-clock variable-step", "own-clock hz=20 clamp=0.25",
                  "own-clock sleep=0.01", "own-clock sleep=0.0009")
        self.assertEqual(self.findings(styles), dict.fromkeys(styles, ["own-clock"]))

    def test_the_range_in_which_it_kept_time_follows_from_its_limits(self):
        # A cap of n steps follows hz / n fps, and at 60 fps a timescale of 60 n / hz.
        wanted = {"": (12, 1000, 1 / 8, 4), "cap=2": (30, 1000, 1 / 8, 2),
                  "one-step": (60, 1000, 1 / 8, 1),
                  "clamp=0.25": (4, 1000, 1 / 8, 8), "clamp=0.02": (50, 1000, 1 / 8, 8),
                  "clamp=0.25 cooldown=120": (60, 1000, 1 / 8, 8), "no-timescale": (12, 1000, 1, 1),
                  "no-cap": (1, 1000, 1 / 8, 8), "per-frame": (None,) * 4,
                  "wrong-speed": (None,) * 4}
        limits = [(each["min_fps"], each["max_fps"], each["min_timescale"], each["max_timescale"])
                  for each in self.marks(map(made, wanted), 1)]
        self.assertEqual(dict(zip(wanted, limits, strict=True)), wanted)

    def test_two_mistakes_in_separate_parts_are_both_named(self):
        parts = (("lost-remainder", "wrong-speed"), ("no-cap", "kept-debt"), ("scaled-dt",),
                 ("pause-burst",), ("no-interpolation", "bad-alpha"), ("coarse-clock",))
        pairs = [pair for a, b in itertools.combinations(parts, 2)
                 for pair in itertools.product(a, b) if pair != ("lost-remainder", "kept-debt")]
        pairs += [("one-step", other) for other in MISTAKES[7:]]
        pairs += [("variable-step", other) for other in ("no-timescale", "pause-burst")]
        pairs += [("no-cap", "no-timescale"), ("lost-remainder", "no-timescale")]
        wanted = {" ".join(pair): list(pair) for pair in pairs}
        self.assertEqual(self.findings(wanted), wanted)

    def test_what_only_follows_is_left_out(self):
        wanted = {"variable-step no-cap no-interpolation": ["variable-step"],
                  "per-frame no-timescale no-interpolation": ["per-frame"],
                  "lost-remainder one-step": ["lost-remainder"]}
        self.assertEqual(self.findings(wanted), wanted)

    def test_a_loop_that_never_steps_or_that_takes_the_clock_to_start_at_zero(self):
        idle = "while read -r line; do echo render 0; done"
        self.write("zero.py", (LOOPS / "answer.py").read_text().replace("last = None", "last = 0")
                   .replace("accumulator %= DT", ""))
        marks = self.marks([idle, f"{sys.executable} zero.py"], 1)
        self.assertEqual([(each["score"], each["findings"]) for each in marks],
                         [(0, ["wrong-speed"]), (79, ["kept-debt", "coarse-clock"])])

    def test_a_timescale_that_is_not_followed_earns_nothing(self):
        answer = (LOOPS / "answer.py").read_text()
        feeds = {"creeps.py": "max(scale, 0.1)", "squares.py": "0.99 * scale**2"}
        for name, feed in feeds.items():
            self.write(name, answer.replace("(now - last) * scale", f"(now - last) * {feed}"))
        marks = self.marks([f"{sys.executable} {name}" for name in feeds], 1)
        self.assertEqual([(each["score"], each["findings"]) for each in marks],
                         [(100 - 8 - 6, ["no-timescale"]), (100 - 25 - 8, ["wrong-speed"])])
