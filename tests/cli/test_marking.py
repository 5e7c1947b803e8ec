"""--mark: right loops in many styles get no finding, and each mistake gets its own."""

import itertools
import sys

from marking import MISTAKES, MarkingTest
from support import ROOT

LOOPS = ROOT / "scenes" / "loops"
RIGHT = (
    "", "single", "digits=6", "digits=4", "count=ms", "count=us", "count=ns", "count=ms hz=1000",
    "count=ms hz=500 cap=50", "count=ms hz=100 clamp=0.25", "hz=1", "hz=1/4 clamp=0.25",
    "hz=2 skip=0.25", "hz=10 cap=2", "hz=20 clamp=0.1", "hz=30", "hz=50", "hz=60000/1001", "hz=64",
    "hz=120", "hz=240", "hz=1000", "hz=5000 cap=2", "hz=2000 clamp=0.1", "cap=2", "cap=3", "cap=60",
    "clamp=0.04", "clamp=0.05", "clamp=1", "skip=0.5", "backlog=0.5", "backlog=0.5 cap=5 kept-debt",
    "clamp=0.25 cap=5 kept-debt", "snap", "mean", "mean snap clamp=0.2", "substeps=2",
    "hz=30 substeps=8 clamp=0.25", "hz=2 clamp=0.05")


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
                  "stale": ["wrong-speed"], "clock-alpha": ["bad-alpha"]}
        self.assertEqual(self.findings(wanted), wanted)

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
