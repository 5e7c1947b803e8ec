"""Recordings, rewinding and undo, under seeded random play."""

import hashlib
import itertools
import random
import re

from cli import DRIFTER, PHYSICS, PINBALL, CliTest, column
from support import ROOT

PLAY = ("left right up down select-next cursor-left cursor-right cursor-up cursor-down tool-next tool-previous "
        "use use use use delete gravity gravity-turn zoom-in pan-left cancel").split()
TIME = "pause tick frame back back scrub-back scrub-forward undo hz-up hz-down faster slower normal hitch overload cap".split()
LOOPS = ["", "loop step=variable jitter=4ms", "loop step=semi-fixed frames=47", "loop step=per-frame frames=90",
         "loop bug=round-velocity,frame-input,scale-dt,skip-pause,keep-debt frames=25",
         'lane "a" frames=30\nlane "b" step=variable frames=7ms,31ms\nlane "c" hz=25 integrator=rk4']
SCRIPT = "\nat 0.5s spawn box late pos=6,7\nat 1s set hz=45 drag=0.1\nat real:2s blast pos=6,0 speed=3\nemitter rain rate=2 life=2s pos=6,8 vel-spread=1\n"
SAMPLES = ROOT / "tests/formats"


def random_keys(seed, actions, count):
    generator = random.Random(seed)
    return ",".join(f"{generator.uniform(0, 6):.3f}s={generator.choice(actions)}" for _ in range(count))


def outcome(lanes):
    return [(lane["ticks"], lane["game_time"], lane["hash"]) for lane in lanes]


class Recordings(CliTest):
    def test_random_play_repeats_at_another_frame_rate(self):
        for seed in range(36):
            loop = LOOPS[seed % len(LOOPS)]
            keys = random_keys(seed, PLAY * 3 + TIME + ["focus"] + ["restart"] * (seed % 5 == 0), 150)
            with self.subTest(seed=seed):
                first = self.lanes(PINBALL + loop + SCRIPT, "--seconds", 7, "--keys", keys, "--record", "run.scene")
                again = self.lanes(self.read("run.scene"), "--frames", "144fps,13")
                self.assertEqual(outcome(again), outcome(first))
                self.assertTrue(all(lane["passed"] > 0 for lane in again))

    def test_a_timescale_that_changes_while_rewound_is_recorded(self):
        for faults, (first, second) in itertools.product(("none", "scale-dt"), (("faster", "normal"), ("slower", "slower"))):
            with self.subTest(faults=faults, first=first):
                keys = f"0.5s={first},1s=back,1.1s={second},1.2s=pause"
                self.headless(PINBALL, "--seconds", 2, "--bug", faults, "--keys", keys, "--record", "run.scene")
                self.headless(self.read("run.scene"))
                self.assertEqual(re.findall(r"set timescale=(\S+)", self.read("run.scene"))[-1], "1" if first == "faster" else "0.25")

    def test_it_states_its_revisions_and_times_commands_in_ticks(self):
        self.headless(DRIFTER + "at 1s push p by=1,0", "--keys", "2s=up", "--record", "run.scene")
        text = self.read("run.scene")
        self.assertRegex(text, r"(?m)^format 1\nphysics \d+$")
        self.assertEqual(re.findall(r"(?m)^at .*", text), ["at 60t push p by=1,0", "at 119t push p by=0,5"])

    def test_a_wrong_loop_replays_on_its_own_frames(self):
        options = ("--step", "per-frame", "--frames", "7ms,30ms", "--jitter", "1ms", "--seconds", 1, "--record", "run.scene")
        first = self.frames(DRIFTER, *options)
        self.assertEqual(self.frames(self.read("run.scene")), first)

    def test_single_steps_of_a_loop_that_stands_still_are_replayed(self):
        options = ("--bug", "whole-ms", "--frames", 2000, "--seconds", 1, "--record", "run.scene")
        first = self.lanes(DRIFTER, *options, "--keys", "0.1s=tick,0.2s=tick,0.3s=tick")
        self.assertEqual(first[0]["ticks"], 3)
        self.assertEqual(outcome(self.lanes(self.read("run.scene"))), outcome(first))
        self.assertIn("never end: at tick 3", self.headless(self.read("run.scene"), "--ticks", 4, status=2).stderr)

    def test_the_first_checkpoint_that_differs_is_named(self):
        self.headless(PINBALL, "--record", "run.scene")
        said = self.headless(self.read("run.scene") + "at 100t push b_1 by=0,1e-9\n", status=1).stderr
        self.assertRegex(said.splitlines()[0], r"parts from its recording at tick 101\. .*: b_1\.y is ")
        self.assertRegex(said.splitlines()[1], r"test.scene:\d+:\d+: at tick 120, hash is [0-9a-f]{16}; wanted")
        self.assertEqual(len(said.splitlines()), 3)

    def test_hashes_of_another_physics_are_checked_all_the_same(self):
        self.headless(PINBALL, "--ticks", 90, "--record", "run.scene")
        for revision, word in ((1, "an older"), (999, "a newer")):
            other = re.sub(r"physics \d+", f"physics {revision}", self.read("run.scene"))
            self.assertEqual(self.summary(other)["passed"], 4)
            other += "at 70t push b_1 by=0,1\n"
            self.assertRegex(self.headless(other, status=1).stderr, f"at tick 90, .* made with {word} engine .* --update")
            found = self.summary(other, "--allow-physics-change")
            self.assertEqual((found["ticks"], found["passed"], found["skipped"]), (90, 0, 4))

    def test_there_is_one_engine(self):
        self.assertEqual(self.summary("physics 1\n" + PINBALL), self.summary(PINBALL))
        self.assertIn("--update", self.headless(PINBALL, "--physics", 1, status=2).stderr)

    def test_a_recorded_blow_up_is_expected(self):
        scene = DRIFTER + "spring a=0,0 b=p length=0 stiffness=1e5"
        first = self.summary(scene, "--record", "run.scene", status=1)
        self.assertEqual(self.summary(self.read("run.scene"))["ticks"], first["ticks"])


class Samples(CliTest):
    """The files of tests/formats. What is expected of them here holds under any physics revision."""

    def renewed(self, name):
        self.ticklab("--update", self.write("old.scene", (SAMPLES / name).read_text()))
        return self.read("old.scene")

    def assert_replays(self, name, ticks, readouts, *options):
        """Its own hashes are checked if they are of this physics revision, and renewed ones always."""
        as_it_is = self.lanes((SAMPLES / name).read_text(), "--allow-physics-change", *options)
        renewed = self.lanes(self.renewed(name), *options)
        self.assertEqual(outcome(renewed), outcome(as_it_is))
        self.assertEqual(column(renewed, "ticks"), ticks)
        for lane in renewed:
            self.assertEqual(lane["readouts"], readouts)
            self.assertEqual((lane["passed"] > 0, lane["skipped"]), (True, 0))

    def test_no_line_of_a_sample_has_been_changed_or_removed(self):
        def entry(name, count=None):
            lines = (SAMPLES / name).read_bytes().splitlines(keepends=True)[:count]
            return f"{name} {len(lines)} {hashlib.sha256(b''.join(lines)).hexdigest()}"

        entries = [line for line in (SAMPLES / "checksums.txt").read_text().splitlines() if not line.startswith("#")]
        for line in entries:
            name, count, _ = line.split()
            self.assertEqual(entry(name, int(count)), line, "restore the sample; new lines go at its end")
        unlisted = [entry(path.name) for path in sorted(SAMPLES.glob("*.scene")) if entry(path.name) not in entries]
        self.assertEqual(unlisted, [], "add these lines to tests/formats/checksums.txt")

    def test_held_keys_are_replayed_at_any_frame_rate(self):
        # Recorded with --hz 20 --frames 40 --seconds 2 --keys 0.2s=up:250ms,0.5s=fire,1s=right:500ms
        seen = {"ticks held": 0.5 * 20, "presses": 101, "frames held": 0.25 * 40, "taps": 1}
        for options in ((), ("--frames", 7), ("--frames", 144)):
            self.assert_replays("recording-held.scene", [40], seen, *options)

    def test_the_held_keys_of_two_players_are_replayed_on_any_link(self):
        # Recorded at 20 Hz, with --seconds 2 --keys 0.25s=right:500ms,0.5s=left-2:750ms
        seen = {"player 1": 0.5 * 20, "player 2": 0.75 * 20}
        for options in ((), ("--latency", "300ms", "--loss", "30%"), ("--net", "lockstep")):
            self.assert_replays("recording-held-match.scene", [40, 40], seen, *options)

    def test_a_match_with_a_sync_test_beside_it_still_plays(self):
        self.assert_replays("recording-match.scene", [12] * 3, {})

    def test_a_recording_of_the_first_release_still_plays(self):
        self.write("old.scene", (SAMPLES / "recording-1.scene").read_text())
        self.assertIn("--update", self.ticklab("--headless", "old.scene", status=1).stderr)
        self.ticklab("--update", "old.scene")
        lanes = self.lanes(self.read("old.scene"))
        self.assertEqual([(lane["ticks"], lane["failed"], lane["skipped"], lane["physics"]) for lane in lanes], [(90, 0, 0, PHYSICS)] * 2)

    def test_a_recording_with_rules_and_parts_still_plays(self):
        self.write("old.scene", (SAMPLES / "recording-2.scene").read_text())
        self.assertIn("--update", self.ticklab("--headless", "old.scene", status=1).stderr)
        self.ticklab("--update", "old.scene")
        lanes = self.lanes(self.read("old.scene"))
        found = [[lane[key] for key in ("ticks", "passed", "skipped", "physics")] for lane in lanes]
        self.assertEqual(found, [[147, 6, 0, PHYSICS], [101, 5, 0, PHYSICS]])

    def test_a_recording_of_engines_as_they_were_modelled_plays_whole_and_is_renewed(self):
        self.write("old.scene", (SAMPLES / "recording-engines.scene").read_text())
        self.assertIn("--update", self.ticklab("--headless", "old.scene", status=1).stderr)
        self.ticklab("--update", "old.scene")
        lanes = self.lanes(self.read("old.scene"), "--frames", 144)
        self.assertEqual(column(lanes, "ticks"), [15, 12, 12, 12])

    def test_a_force_does_not_pile_up_on_an_old_tape_that_marks_no_frames(self):
        scene = (SAMPLES / "recording-forces.scene").read_text()
        speeds = [lane["readouts"]["v"] for lane in self.lanes(scene, "--allow-physics-change")]
        self.assert_near(speeds, [10 * 0.2] * 2)


class Rewinding(CliTest):
    def test_going_forward_again_gives_the_same_hashes(self):
        for loop in LOOPS[:3]:
            with self.subTest(loop):
                play = random_keys(1, PLAY, 40)
                straight = self.trace(PINBALL + loop + SCRIPT, "--seconds", 7, "--keys", play)
                keys = play + ",7.001s=scrub-back" * 5 + ",7.1s=back,7.2s=scrub-forward,7.3s=pause"
                rows = self.trace(PINBALL + loop + SCRIPT, "--seconds", 14, "--keys", keys)
                replayed = [row for row in rows[len(straight):] if row["tick"] <= straight[-1]["tick"]]
                self.assertGreater(len(replayed), 1000)
                self.assertEqual(replayed, straight[-len(replayed):])

    def test_back_is_one_tick_and_real_time_goes_on(self):
        found = self.summary(PINBALL, "--seconds", 3, "--keys", "2.001s=back,2.1s=back")
        self.assertEqual((found["ticks"], found["real_time"]), (118, 3))
        self.assertEqual(found["hash"], self.summary(PINBALL, "--ticks", 118)["hash"])

    def test_acting_starts_a_branch_and_the_scene_goes_on_in_it(self):
        keys = "1.5s=up,2.001s=scrub-back,2.1s=right,2.2s=pause"
        last = self.trace(DRIFTER + "at 1.8s push p by=100,0", "--ticks", 200, "--keys", keys)[-1]
        self.assertEqual((last["vx"], last["vy"]), (4 + 5 + 100, 0))

    def test_a_minute_is_kept(self):
        found = self.summary(DRIFTER, "--seconds", 101, "--keys", ",".join(["100.001s=scrub-back"] * 90))
        self.assertTrue(38 <= found["game_time"] <= 40, found["game_time"])

    def test_other_lanes_follow_the_game_time(self):
        lanes = self.lanes(DRIFTER + 'lane "a" hz=10\nlane "b" hz=50', "--seconds", 3, "--keys", "2.001s=back")
        self.assertEqual(column(lanes, "ticks"), [19, 95])

    def test_undo_takes_back_one_gesture_at_a_time(self):
        pour = "0s=tool-previous," * 3 + "1s=use,1.95s=use,3s=delete"
        self.assertEqual(self.summary(PINBALL, "--seconds", 4, "--keys", pour)["bodies"], 8 + 10 - 1)
        self.assertEqual(self.summary(PINBALL, "--seconds", 4, "--keys", pour + ",3.5s=undo")["bodies"], 8 + 10)
        undone = self.summary(PINBALL, "--ticks", 400, "--keys", pour + ",3.5s=undo,3.6s=undo,3.7s=pause")
        self.assertEqual(undone["hash"], self.summary(PINBALL, "--ticks", 400)["hash"])

    def test_undo_for_a_lane_that_has_finished_changes_no_lane(self):
        scene = DRIFTER + 'lane "fast" timescale=4\nlane "slow"'
        keys = "0.1s=up,0.2s=focus"
        self.assertEqual(outcome(self.lanes(scene, "--ticks", 120, "--keys", keys + ",1s=undo")),
                         outcome(self.lanes(scene, "--ticks", 120, "--keys", keys)))

    def test_a_change_of_rate_is_rewound_too(self):
        keys = "1s=hz-up,2.001s=scrub-back,2.1s=scrub-back,2.2s=up,2.3s=pause"
        self.assertEqual(self.summary(DRIFTER, "--ticks", 600, "--keys", keys)["game_time"], 10)


class RightRunsDoNotFail(CliTest):
    def test_a_recording_checks_the_frames_after_its_last_tick(self):
        for seconds in (0.4, 0.9):
            self.headless(DRIFTER + "loop hz=2\nvar n\neach frame: n += 0.5 * (frames > 60 * floor(real-time + 0.5) / 2)",
                          "--seconds", seconds, "--record", "run.scene")
            text = self.read("run.scene")
            for options in ((), ("--frames", 7), ("--ticks", 3)):
                self.headless(text, *options)
                said = self.headless(text.replace("+= 0.5", "+= 50"), *options, status=1).stderr
                self.assertIn("hash is", said)

    def test_a_recording_whose_only_frame_rule_went_with_a_deleted_body(self):
        scene = DRIFTER + "circle q pos=9,9\neach frame: p.y += 1\neach tick: q.vx += alpha + delta\n"
        first = self.summary(scene, "--frames", 47, "--seconds", 1, "--record", "run.scene",
                             "--keys", "0s=build,0.1s=delete,0.2s=pause")
        self.assertEqual((first["bodies"], "\nabsent body=p\n" in self.read("run.scene")), (1, True))
        self.assertEqual(self.summary(self.read("run.scene"), "--frames", 90)["hash"], first["hash"])

    def test_the_leap_of_a_rewind_is_no_speed(self):
        for fps, action in itertools.product((25, 60, 144), ("scrub-back", "back", "restart", "undo")):
            with self.subTest(fps=fps, action=action):
                self.headless(DRIFTER + "expect always p.drawn-speed<4.001\nexpect end max(p.drawn-speed)<4.001",
                              "--frames", fps, "--seconds", 4, "--keys", f"1s=gravity-turn,2s={action},2.51s=pause")

    def test_matching_rates_keep_their_ticks_a_frame_after_any_pause_or_change_of_speed(self):
        for start, frames in itertools.product(range(20, 23), range(1, 4)):
            times = ((start - 0.5) / 60, (start + frames - 0.5) / 60)
            for first, second, steps in (("pause", "pause", 1), ("back", "pause", 1), ("faster", "normal", 1),
                                         ("interp", "faster", 2), ("interp", "restart", 1), ("tick", "pause", 1)):
                with self.subTest(first, second=second, times=times):
                    rows = self.frames(DRIFTER, "--seconds", 1, "--keys", f"{times[0]:.4f}s={first},{times[1]:.4f}s={second}")
                    self.assertEqual(set(column(rows[start + frames:], "steps")), {steps})

    def test_no_lane_is_moved_against_the_direction_of_a_scrub(self):
        scene = DRIFTER + 'lane "slow"\nlane "fast" timescale=2'
        self.assertEqual(column(self.lanes(scene, "--seconds", 3, "--keys", "2.001s=scrub-forward"), "ticks"), [120, 240])
