"""Buttons that scenes and --keys hold, and the two games that are played with them."""

import random

from cli import ENGINES, CliTest, column
from support import PROGRAM, ROOT
from support.pty_session import PtySession

COUNT = """var down presses releases
each {}: down += held(right); presses += presses(right); releases += released(right)
readout down down
readout presses presses
readout releases releases
"""
TICKS, FRAMES = COUNT.format("tick"), COUNT.format("frame")


class ButtonTest(CliTest):
    def counts(self, scene, *options):
        return list(self.summary(scene, *options)["readouts"].values())


class Holds(ButtonTest):
    def test_a_hold_lasts_its_ticks_at_any_frame_rate_and_in_any_engine(self):
        for hold in ("at 10t hold right for=25t", "at 10t hold right\nat 35t release right",
                     "at 0.1s hold right for=25t", "at 10t hold right for=0.41s"):
            for fps in (7, 60, 144):
                self.assertEqual(self.counts(TICKS + hold, "--frames", fps), [25, 1, 1], hold)
        for engine in ENGINES:
            scene = TICKS + "at 10t hold right for=25t"
            self.assertEqual(self.counts(scene, "--frames", 23, "--engine", engine), [25, 1, 1])

    def test_holds_that_overlap_are_one_press_and_those_that_meet_are_two(self):
        overlapping = "at 0t hold right for=30t\nat 10t hold right for=5t\nat 20t right"
        self.assertEqual(self.counts(TICKS + overlapping), [30, 1, 1])
        self.assertEqual(self.counts(TICKS + "at 0t hold right for=5t repeat=3 every=5t"),
                         [15, 3, 3])
        self.assertEqual(self.counts(TICKS, "--keys", "1s=right:1s,1.5s=right:1s"), [90, 1, 1])

    def test_the_end_of_a_hold_in_one_lane_does_not_end_a_hold_in_another(self):
        keys = "0s=focus,0.1s=right:1s,0.2s=focus,0.6s=right:1s"
        lanes = self.lanes(TICKS + 'lane "a"\nlane "b"', "--keys", keys)
        found = [list(lane["readouts"].values()) for lane in lanes]
        self.assertEqual(found, [[90, 1, 1], [60, 1, 1]])

    def test_taps_are_counted_but_never_held(self):
        scene = "at real:0.11s right repeat=4 every=10ms"
        self.assertEqual(self.counts(TICKS + scene, "--hz", 2, "--ticks", 4), [0, 4, 1])
        keys = ",".join(f"{100 * i + 10}ms=right:20ms" for i in range(9))
        self.assertEqual(self.counts(FRAMES, "--frames", 10, "--keys", keys), [0, 9, 9])
        self.assertEqual(self.counts(FRAMES, "--frames", 50, "--keys", keys), [9, 9, 9])

    def test_a_loop_that_polls_loses_or_repeats_edges_but_knows_what_is_held(self):
        options = ("--press-lasts", "frame", "--keys", "0.505s=right:1s", "--seconds", 2)
        self.assertEqual(self.counts(TICKS, *options, "--frames", 120, "--hz", 30), [30, 0, 0])
        self.assertEqual(self.counts(TICKS, *options, "--frames", 30), [60, 2, 2])

    def test_each_player_has_buttons_of_their_own(self):
        scene = ("var n\neach tick: n += held(fire) + 100 * held(fire, 4)\n"
                 "at 0t hold fire for=2t\nat 1t hold fire for=3t player=4")
        self.assertEqual(self.value(scene, "n"), 302)

    def test_a_hold_may_outlast_the_run(self):
        self.assertEqual(self.counts(TICKS, "--keys", "0s=right:9s", "--ticks", 30), [30, 1, 0])

    def test_a_button_that_no_rule_reads(self):
        scene = "world gravity=0,0 walls=none\nparticle p\nat 1t hold right for=9t"
        self.assertEqual(self.value(scene, "p.vx", "--keys", "1s=right:1s"), 10)
        self.assertIn("no rule asks", self.headless("at 1t hold fire", status=1).stderr)

    def test_each_mistake_is_named(self):
        for line, cause in {"at 1t hold space for=1t": "left, right, up, down",
                            "at real:1s hold up for=5t": "must count as the time does",
                            "at 1s hold up for=5t\nloop step=variable": "must count as the time",
                            "at 1s hold up for=real:1s": "only if the start is one"}.items():
            self.assertIn(cause, self.headless(line, status=2).stderr)
        done = self.headless("world", "--keys", "1s=pause:1s", status=2)
        self.assertIn("cannot be held", done.stderr)


class Repeats(ButtonTest):
    def test_a_rewind_replays_a_hold_and_a_release_does_not_cut_it_short(self):
        keys = "0.5s=right:2s,2s=scrub-back,3s=pause"
        self.assertEqual(self.counts(TICKS, "--keys", keys, "--ticks", 300), [90, 1, 1])

    def test_a_branch_in_the_middle_of_a_hold_lets_go_of_it(self):
        scene = TICKS + "each tick: down += 0 * pressed(up)"
        keys = "0.51s=right:1s,2.01s=scrub-back,2.1s=up,2.2s=pause"
        self.assertEqual(self.counts(scene, "--keys", keys, "--ticks", 300), [30, 1, 1])

    def test_a_scenes_hold_goes_on_after_a_branch(self):
        scene = TICKS + "each tick: down += 0 * pressed(up)\nat 40t hold right for=50t"
        scene += "\nat 9t release right"
        for back in ("2s=scrub-back", "2s=scrub-back,2.05s=scrub-back"):
            keys = back + ",2.1s=up,2.2s=pause"
            self.assertEqual(self.counts(scene, "--keys", keys, "--ticks", 300), [50, 1, 1])

    def test_a_held_key_stays_down_through_a_restart(self):
        keys = "0.5s=right:2s,1.501s=restart"
        self.assertEqual(self.counts(TICKS, "--keys", keys, "--seconds", 4), [59, 0, 1])

    def test_a_recording_of_any_keys_repeats_on_any_machine(self):
        draw = random.Random(5)
        scene = ("var n\nat 20t hold up for=70t\nat real:1s hold right for=1s\n" + "".join(
            f"each {callback}: n = (3 * n + held({key}) + 2 * presses({key})"
            f" + released({key})) % 9973\n"
            for callback in ("tick", "frame") for key in ("up", "right")))
        actions = ["up:300ms", "right:40ms", "right:2s", "up", "scrub-back", "back", "undo",
                   "pause", "pause", "tick", "slower", "normal", "scrub-forward"]
        for _ in range(40):
            times = sorted(draw.sample(range(3000), 12))
            keys = ",".join(f"{time}ms={draw.choice(actions)}" for time in times)
            options = ("--seconds", 3.5, "--keys", keys, "--frames", draw.choice([17, 60, 200]))
            with self.subTest(options):
                first = self.lanes(scene, *options, "--record", "run.scene",
                                   "--lane", "hz=60", "--lane", "hz=25 press-lasts=frame")
                again = self.lanes(self.read("run.scene"), "--frames", 41)
                self.assertEqual(column(again, "hash"), column(first, "hash"))

    def test_a_recording_ends_with_no_button_down(self):
        self.summary(TICKS, "--keys", "0s=right:9s", "--ticks", 30, "--record", "run.scene")
        self.assertEqual(self.counts(self.read("run.scene"), "--ticks", 99), [30, 1, 1])

    def test_a_saved_moment_keeps_the_scenes_holds_and_not_the_users(self):
        scene = (TICKS + "var up\neach tick: up += held(up)\nreadout up up\nat 20t pause\n"
                 "at 10t hold right for=50t\nat 15t hold right for=9t\n")
        with PtySession([PROGRAM, "--frames", "60", "--keys", "0s=up:99s",
                         self.write("game.scene", scene)], cwd=self.folder) as session:
            session.wait_for("PAUSED")
            session.send("ksaved.scene\r")
            session.wait_for("Saved")
            session.send("q")
            self.assertEqual(session.wait_exit(), 0)
        self.assertEqual(self.counts(self.read("saved.scene"), "--ticks", 200), [50, 1, 1, 20])


PLATFORMER = (ROOT / "scenes" / "platformer.scene").read_text()
BUGGY = (ROOT / "scenes" / "buggy.scene").read_text()
# A first key ends the self-play, and the hero has landed a second later.
PLAYED = PLATFORMER + "at 0t down\n"


class Games(CliTest):
    def test_the_platformer_plays_itself_to_the_flag_at_any_rate(self):
        for options in ((), ("--frames", 24), ("--hz", 30), ("--hz", 240)):
            # 144 m at 11 m/s, without a fall.
            self.assertAlmostEqual(self.value(PLATFORMER, "max(time)", "--seconds", 40, *options),
                                   144 / 11, delta=0.2)

    def test_its_self_play_stops_at_the_first_key(self):
        scene = PLATFORMER + "expect 9s hero.x=0\nexpect 9s time=0\nexpect 9s demo=0"
        self.assertEqual(self.summary(scene, "--keys", "3s=up")["passed"], 3)

    def test_the_hero_stops_when_the_key_comes_up(self):
        # It takes as long to reach 11 m/s as to stop.
        self.assertAlmostEqual(self.value(PLAYED + "at 1s hold right for=0.5s", "hero.x"), 5.5, 1)

    def test_a_longer_hold_jumps_higher(self):
        heights = [self.value(PLAYED + f"at 1s hold up for={ticks}t", "max(hero.y) from=1s") - 1.5
                   for ticks in (1, 12, 40)]
        # From 25 m/s, under a gravity of 60 while the key is held and of 180 afterwards.
        wanted = [25 * t - 30 * t * t + (25 - 60 * t) ** 2 / 360 for t in (1 / 60, 0.2)]
        wanted.append(25 ** 2 / 120)
        self.assert_near(heights, wanted, 0.2)

    def test_a_jump_works_just_after_an_edge_and_not_later(self):
        scene = PLAYED + "at 60t teleport hero to=30.5,1.5\nat {}t hold up for=1s"
        heights = [self.value(scene.format(60 + late), "max(hero.y) from=60t", "--ticks", 85)
                   for late in (4, 8)]
        self.assertEqual([height > 4 for height in heights], [True, False])

    def test_a_player_can_finish_the_platformer_and_start_again(self):
        jumps = "".join(f"at {1 + (x + 0.7) / 11:.2f}s hold up for=0.5s\n"
                        for x in (9, 27, 44, 62, 79, 97, 122))
        scene = PLAYED + "at 1s hold right for=14s\nat 16s down\n" + jumps + (
            "expect 15.9s done=1\nexpect 17s best=13.15 within=0.1\nexpect 17s hero.x=0")
        self.assertIn("You reached the flag!", self.screen(scene, "--no-checks", "--seconds", 15))
        self.assertEqual(self.summary(scene)["passed"], 3)

    def test_the_buggy_reaches_its_flag_and_stops(self):
        scene = BUGGY + "at 1s hold right\nexpect 30s done=1\nexpect 30s body.speed<0.1"
        times = [self.summary(scene, "--hz", hz)["readouts"]["time"] for hz in (60, 120)]
        # Its wheels of 1.6 m turn at 750 degrees a second at most.
        self.assertTrue(all(290 / 20.95 < time < 22 for time in times), times)

    def test_the_buggy_cannot_climb_through_the_air(self):
        scene = BUGGY + "at 0t up repeat=900 every=2t"
        self.assertLess(self.value(scene, "max(body.y)", "--ticks", 1800), 12)

    def test_a_buggy_on_its_roof_gets_up(self):
        scene = BUGGY + "each tick: if ticks == 30: body.vy = 25; body.spin = 420\n"
        angles = [self.value(scene, what, "--ticks", 900)
                  for what in ("min(cos(body.angle))", "(cos(body.angle))")]
        self.assert_near(angles, [-1, 1], 0.1)
