"""Clamps, filters, displays, limiters and input lag, against arithmetic."""

import math
import re
from fractions import Fraction

from cli import DRIFTER, PINBALL, CliTest, column

POST = "world origin=0,-10 size=78,20 gravity=0,0 walls=wrap\nbox p pos=2,0 size=2,19 vel=300,0\n"
LEGS = ("lag-frame", "lag-tick", "lag-interp", "lag-display")


class Deltas(CliTest):
    def test_a_clamp_drops_the_excess_under_any_step_and_timescale(self):
        for step, game in (("fixed", 0.6), ("variable", 0.6), ("semi-fixed", 0.6)):
            result = self.summary(DRIFTER, "--frames", "1s,50ms", "--seconds", 2.1, "--step", step,
                                  "--max-delta", "100ms", "--timescale", 2, "--max-steps", "off")
            self.assert_near([result["game_time"], result["dropped"], result["cap_hits"]],
                             [game, 3.6, 0])

    def test_frames_as_long_as_the_clamp_lose_nothing(self):
        done = self.headless(DRIFTER, "--frames", 30, "--max-delta", "1/30s", "--seconds", 5)
        self.assertEqual(done.stderr, "")

    def test_frame_rules_get_the_clamped_length(self):
        scene = DRIFTER + "var sum\neach frame: sum += dt\nexpect real:2s sum=0.2 within=1e-9\n"
        self.assertEqual(self.summary(scene, "--frames", "1s", "--max-delta", "0.1s")["passed"], 1)

    def test_the_mean_is_of_the_last_ten(self):
        lengths = [10] * 3 + [110] + [10] * 12
        rows = self.trace(DRIFTER, "--frames", "10msx3,110ms,10msx99", "--step", "variable",
                          "--deltas", "mean", "--ticks", len(lengths))
        times = column(rows, "time")
        windows = [lengths[max(0, i - 9):i + 1] for i in range(len(lengths))]
        self.assert_near([b - a for a, b in zip(times, times[1:])],
                         [sum(window) / len(window) / 1000 for window in windows], 1e-12)

    def test_the_mean_leaves_out_a_pause(self):
        rows = self.frames(DRIFTER, "--frames", "60x30,1s,60x99", "--deltas", "mean",
                           "--keys", "0.4s=pause,1.52s=pause", "--seconds", 2)
        self.assertLessEqual(max(column(rows, "steps")), 2)

    def test_snapping_takes_only_what_is_near_whole_periods(self):
        rows = self.trace(DRIFTER, "--frames", "10.2ms,9.7ms,29.9ms,0.1ms", "--display", 100,
                          "--step", "variable", "--deltas", "snap", "--ticks", 4)
        self.assert_near(column(rows, "time"), [0, 0.01, 0.0197, 0.0497, 0.0498], 1e-12)

    def test_whole_milliseconds(self):
        for fps, speed in ((60, 0.96), (144, 0.864), (1200, 0), (100, 1)):
            result = self.summary(DRIFTER, "--frames", fps, "--seconds", 5, "--bug", "whole-ms",
                                  "--step", "variable")
            self.assertAlmostEqual(result["game_time"] / 5, speed)


class Displays(CliTest):
    def test_frames_end_and_show_as_each_kind_of_vsync_says(self):
        period = Fraction(1000, 75)
        work = [5, 13, 14, 40, 27, 2] * 3
        for vsync in ("off", "on", "vrr"):
            ends = [0]
            for each in work:
                done = ends[-1] + each
                ends.append({"off": done, "on": math.ceil(done / period) * period,
                             "vrr": max(done, ends[-1] + period)}[vsync])
            shown = [end if vsync == "vrr" else math.ceil(end / period) * period for end in ends]
            rows = self.frames(DRIFTER, "--frames", ",".join(f"{each}ms" for each in work),
                               "--display", 75, "--vsync", vsync, "--seconds", 1)[:len(work) - 1]
            self.assert_near(column(rows, "real"), [float(end) / 1000 for end in ends[1:-1]], 2e-9)
            self.assert_near(column(rows, "shown"), [float(at) / 1000 for at in shown[2:]], 2e-9)

    def test_without_frames_there_is_one_for_each_refresh_and_vsync_brings_a_display(self):
        self.assertEqual(self.summary(DRIFTER, "--display", 144, "--seconds", 1)["frames"], 144)
        result = self.summary(DRIFTER, "--vsync", "on", "--frames", "1ms", "--seconds", 1)
        self.assertEqual(result["frames"], 60)

    def test_the_cost_of_ticks_is_work_too(self):
        rows = self.frames(DRIFTER, "--vsync", "on", "--hz", 30, "--frames", "1ms",
                           "--step-cost", "20ms", "--seconds", 0.2)
        self.assert_near(column(rows, "delta")[:4], [1 / 60, 1 / 60, 2 / 60, 2 / 60])

    def test_a_picture_is_shown_when_its_ticks_are_paid_for(self):
        rows = self.frames(DRIFTER, "--step-cost", "20ms", "--max-steps", "off", "--seconds", 5)
        self.assert_near(column(rows, "shown"), [row["real"] + 0.02 * row["steps"] for row in rows])

    def test_the_spiral_is_no_faster_than_its_machine(self):
        scene = "world size=78,6 gravity=0,0\nparticle p pos=0,3 vel=6,0 glyph=@\n"
        screen = self.screen(scene, "--step-cost", "20ms", "--max-steps", "off", "--seconds", 10)
        self.assertIn("speed 0.83x", screen)
        rows = self.frames(scene, "--step-cost", "20ms", "--max-steps", "off", "--seconds", 10)
        seen = [row for row in rows if row["shown"] <= rows[-1]["real"] + 1e-9][-1]
        place = next(line.index("@") for line in screen.splitlines() if "@" in line)
        self.assertAlmostEqual(place - 1, (seen["tick"] - 1 + seen["alpha"]) / 10, delta=1)

    def test_a_limiter_keeps_to_deadlines_and_does_not_make_up_for_a_late_frame(self):
        rows = self.frames(DRIFTER, "--frames", "1ms,1ms,50ms", "--limit", 50, "--seconds", 0.2)
        self.assert_near(column(rows, "delta"), [0.02, 0.02, 0.05] * 2 + [0.02])
        for bug, count in (("none", 7000), ("whole-ms-sleep", 7142)):
            result = self.summary(DRIFTER, "--frames", "1ms", "--limit", 70, "--bug", bug,
                                  "--seconds", 100)
            self.assertEqual(result["frames"], count)

    def test_the_timeline_shows_work_waiting_and_refreshes(self):
        screen = self.screen(DRIFTER + "view show=timeline\n", "--vsync", "on", "--frames", "20ms",
                             "--seconds", 1)
        self.assertIn("========...|" * 5 + "\n", screen)
        self.assertIn("     x    2^" * 5 + "\n", screen)

    def test_a_pane_tears_at_the_row_that_the_beam_had_reached(self):
        # The frame that ends at 95 ms is flipped 70% of the way through the scan that ends at 100.
        for vsync, places in (("off", 2), ("on", 1), ("vrr", 1)):
            rows = self.screen(POST, "--display", 60, "--vsync", vsync, "--frames", "19ms",
                               "--seconds", 0.115, size="80x14").splitlines()[1:11]
            lefts = [re.search(r"[^: ]", row).start() for row in rows]
            self.assertEqual(len(set(lefts)), places, rows)
            if vsync == "off":
                self.assertEqual([i for i, row in enumerate(rows) if "<tear" in row], [7])
                self.assertAlmostEqual(lefts[7] - lefts[6], 300 * 0.019, delta=1)

    def test_two_frames_to_a_refresh_tear_in_the_middle(self):
        screen = self.screen(POST, "--display", 60, "--frames", 120, "--seconds", 0.11,
                             size="80x14")
        self.assertEqual([i for i, row in enumerate(screen.split("\n")) if "<tear" in row], [6])

    def test_a_recording_repeats_the_frames_of_a_display_and_a_limiter(self):
        for options in (("--vsync", "on", "--step", "variable"), ("--engine", "godot"),
                        ("--limit", 50, "--deltas", "mean", "--max-delta", "30ms"),
                        ("--engine", "monogame", "--vsync", "vrr", "--max-delta", "off")):
            rows = self.frames(PINBALL, "--frames", "7ms,23ms,41ms", "--jitter", "1ms", *options,
                               "--record", "run.scene", "--ticks", 200)
            self.assertEqual(self.frames(self.read("run.scene")), rows)

    def test_bad_values_are_refused(self):
        for option, value in (("--display", 0), ("--limit", "fast"), ("--max-delta", "0"),
                              ("--max-delta", 5), ("--vsync", "half"), ("--engine", "unty")):
            self.assertIn(option[2:], self.headless(DRIFTER, option, value, status=2).stderr)


class Lag(CliTest):
    def legs(self, press, *options):
        scene = DRIFTER + "".join(f'readout "{leg}" {leg}\n' for leg in LEGS)
        result = self.summary(scene, "--keys", f"{press}ms=right", "--seconds", 2, *options)
        return [result["readouts"][leg] for leg in LEGS]

    def test_each_leg(self):
        # Frames end every 10 ms and ticks are due every 50, so 1013 waits until 1020 and then 1050.
        machine = ("--frames", 100, "--hz", 20)
        for options, legs in ((("--interp", "off"), [7, 30, 0, 0]), ((), [7, 30, 50, 0]),
                              (("--interp", "extrapolate"), [7, 30, 0, 0]),
                              (("--step-cost", "4ms"), [7, 30, 50, 4]),
                              (("--display", 100, "--vsync", "on"), [7, 30, 50, 10]),
                              (("--display", 40), [7, 30, 50, 25]),
                              (("--step", "variable"), [7, 0, 0, 0])):
            self.assert_near(self.legs(1013, *machine, *options), [leg / 1000 for leg in legs])

    def test_interpolation_costs_one_tick(self):
        for hz in (15, 30, 120):
            self.assertAlmostEqual(self.legs(1001, "--frames", 120, "--hz", hz)[2], 1 / hz)

    def test_a_pause_is_no_lag(self):
        self.assertEqual(self.legs(1001, "--hz", 2, "--keys", "1.1s=pause,1.2s=pause"), [None] * 4)

    def test_the_instrument_and_the_sum(self):
        scene = DRIFTER + "view show=lag\nexpect end lag=0.087 within=1e-9\n"
        screen = self.screen(scene, "--frames", 100, "--hz", 20, "--keys", "1013ms=up",
                             "--seconds", 2)
        self.assertRegex(screen, "87 ms frame 7 +tick 30 interp 50 display 0 +ft{6}i{10}\n")
