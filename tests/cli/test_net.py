"""Matches, desyncs, the sync test, and replays that part from their recordings."""

import re

from cli import GALLERY, PINBALL, CliTest, column
from support import PROGRAM
from support.pty_session import PtySession

# A held button moves its body by 1 m in each tick.
GAME = """world origin=-20,-20 size=200,60 gravity=0,0 walls=none
circle a pos=0,0 radius=6
circle b pos=0,20 radius=6
each tick: a.x += held(right, 1); b.x += held(right, 2)
"""
PRESSES = "at 30t hold right for=20t\nat 40t hold right for=30t player=2\n"
PEERS = 'lane "one" player=1\nlane "two" player=2\n'
MATCH = GAME + PRESSES + PEERS
ROLLBACK = ("--net", "rollback", "--latency", "100ms")
LOCKSTEP = ("--net", "lockstep", "--latency", "100ms")


class NetTest(CliTest):
    def values(self, scene, what, *options, status=0):
        lanes = self.lanes(f'{scene}\nreadout "it" {what}\n', *options, status=status)
        return [lane["readouts"]["it"] for lane in lanes]

    def said(self, scene, *options, status=1):
        return self.headless(scene, *options, status=status).stderr


class Timing(NetTest):
    def test_lockstep_runs_at_delay_plus_one_over_the_latency(self):
        for delay in (0, 2, 5, 11, 12):
            paces = self.values(
                MATCH,
                "pace",
                "--net",
                "lockstep",
                "--latency",
                "200ms",
                "--input-delay",
                delay,
                "--ticks",
                1200,
            )
            self.assert_near(paces, [min(1, (delay + 1) / 12)] * 2, 0.02)

    def test_lockstep_without_latency_needs_no_delay(self):
        self.assert_near(self.values(MATCH, "pace", "--net", "lockstep"), [1, 1], 0.005)
        self.assertLessEqual(max(self.values(MATCH, "stalls", "--net", "lockstep")), 1)

    def test_rollback_goes_back_by_the_latency_less_the_delay_at_each_change_of_a_button(self):
        for delay in (0, 2, 6):
            options = (*ROLLBACK, "--input-delay", delay)
            self.assertEqual(self.values(MATCH, "rollback-depth", *options), [6 - delay] * 2)
            self.assertEqual(self.values(MATCH, "rollbacks", *options), [2 * (delay < 6)] * 2)
            self.assertEqual(self.values(MATCH, "stalls", *options), [0, 0])

    def test_rollback_waits_at_its_limit_of_prediction(self):
        options = (
            "--net",
            "rollback",
            "--latency",
            "200ms",
            "--max-prediction",
            3,
            "--ticks",
            1200,
        )
        self.assert_near(self.values(MATCH, "pace", *options), [4 / 12] * 2, 0.02)
        self.assertEqual(max(self.values(MATCH, "rollback-depth", *options)), 3)

    def test_a_peer_with_a_fast_clock_is_held_back_before_it_reaches_that_limit(self):
        scene = (
            GAME + "at 0t right repeat=120 every=10t player=2\nlane player=1 timescale=1.05\nlane"
            " player=2\n"
        )
        options = (*ROLLBACK, "--max-prediction", 100, "--ticks", 1200)
        # Without time sync it would be 60 ticks ahead by the end.
        self.assertLessEqual(self.values(scene, "rollback-depth", *options)[0], 6 + 4)
        fast, slow = self.values(scene, "stalls", *options)
        self.assertAlmostEqual(fast, 0.05 * 1200, delta=4)
        self.assertEqual(slow, 0)

    def test_noise_alone_holds_no_peer_back(self):
        for hz in (60, 500):
            options = (
                *ROLLBACK,
                "--hz",
                hz,
                "--net-jitter",
                "60ms",
                "--loss",
                "20%",
                "--max-prediction",
                600,
                "--seconds",
                30,
            )
            self.assertEqual(
                self.values(MATCH + "frames 144 lane=two\n", "stalls", *options), [0, 0]
            )

    def test_a_rollback_takes_the_machines_time(self):
        rows = self.frames(MATCH, *ROLLBACK, "--step-cost", "5ms", "--ticks", 60)
        self.assertGreaterEqual(max(column(rows, "delta")), (6 + 1) * 0.005)

    def test_the_input_delay_applies_without_a_network_and_counts_as_lag(self):
        self.headless(
            GAME + PRESSES + "expect 33t a.x=0\nexpect 34t a.x=1\nexpect 99t a.x=20",
            "--input-delay",
            3,
        )
        lags = [
            self.value(GAME, "lag-tick", "--keys", "1s=right", "--input-delay", delay)
            for delay in (0, 3)
        ]
        self.assertAlmostEqual(lags[1] - lags[0], 3 / 60, delta=1e-6)

    def test_the_link_is_seeded(self):
        stalls = [
            self.values(MATCH, "stalls", *LOCKSTEP, "--loss", "40%", "--seed", seed)
            for seed in (1, 1, 2)
        ]
        self.assertEqual(stalls[0], stalls[1])
        self.assertNotEqual(stalls[0], stalls[2])


class Input(NetTest):
    def test_each_peer_has_its_own_delay_and_the_last_plays_for_absent_players(self):
        scene = GAME + PRESSES + "lane player=1 input-delay=1\nlane player=3 input-delay=4\n"
        self.headless(scene + "expect 35t a.x=4\nexpect 45t b.x=1", *ROLLBACK)

    def test_the_second_set_of_keys_and_tab_play_the_other_peer(self):
        for keys in ("1s=right-2:500ms", "0s=focus,0s=focus,1s=right:500ms"):
            self.headless(
                GAME + PEERS + "expect end b.x=30\nexpect end a.x=0", *ROLLBACK, "--keys", keys
            )

    def test_a_users_commands_and_lines_at_real_times_reach_both_peers(self):
        scene = (
            GAME
            + PEERS
            + "frames 25 lane=two\nat real:1s push b by=0,7\nexpect end b.vy=7\nexpect end a.vy=5"
        )
        self.headless(scene, *ROLLBACK, "--keys", "0.5s=up")

    def test_keys_change_the_link(self):
        screen = self.screen(
            MATCH, *ROLLBACK, "--seconds", 1, "--keys", "0s=latency-up,0s=loss-up,0s=loss-up"
        )
        self.assertIn("150 ms", screen)
        self.assertIn("10% lost", screen)

    def test_a_key_cannot_change_the_tick_rate(self):
        options = (*ROLLBACK, "--keys", "1s=hz-up", "--ticks", 120)
        self.assertEqual(self.values(MATCH, "game-time", *options, status=1), [2, 2])
        self.assertIn(
            "a key at 1.000 s was refused: a match cannot change its step",
            self.said(MATCH, *options),
        )

    def test_a_key_that_is_held_for_two_peers_in_turn_comes_up_for_both(self):
        keys = "0s=focus,0.1s=right:1s,0.2s=focus,0.6s=right:1s"
        options = ("--net", "rollback", "--keys", keys, "--seconds", 4)
        self.assertEqual(self.values(GAME + PEERS, "a.x", *options), [90, 90])
        self.assertEqual(self.values(GAME + PEERS, "b.x", *options), [60, 60])

    def test_a_line_for_the_wrong_peer_fails(self):
        self.assertIn(
            "its player belongs to another lane",
            self.said(MATCH + 'at 9t right player=2 lane="one"', *ROLLBACK),
        )

    def test_a_line_counts_as_missed_only_on_confirmed_states(self):
        removal = (
            GAME
            + PEERS
            + "each tick: if ticks == 20 and {}: remove a\nat 20t fire player=2\nat 22t push a"
            " by=1,0\n"
        )
        self.headless(removal.format("not pressed(fire, 2)"), *ROLLBACK)
        self.assertEqual(
            self.said(removal.format("pressed(fire, 2)"), *ROLLBACK).count("did nothing"), 2
        )

    def test_a_gravity_key_acts_on_the_gravity_that_it_meets(self):
        scene = MATCH.replace("gravity=0,0", "gravity=0,-6") + 'lane "alone" net=off\n'
        turns = scene + "at 30t gravity-turn\nat 33t gravity-turn player=2\n"
        speeds = self.values(turns, "a.vy", *ROLLBACK, "--ticks", 60)
        self.assert_near(speeds, [-6 * (30 - 27) / 60] * 3)
        twice = scene + "at 30t gravity\nat 32t gravity\n"
        speeds = self.values(twice, "a.vy", *ROLLBACK, "--input-delay", 6, "--ticks", 60)
        self.assert_near(speeds, [-6 * (60 - 2) / 60] * 3)

    def test_a_users_gravity_keys_are_recorded(self):
        keys = ("--keys", "0.5s=gravity,0.55s=gravity,0.6s=gravity")
        self.headless(MATCH, *ROLLBACK, *keys, "--ticks", 60, "--record", "r.scene")
        self.assert_near(self.values(self.read("r.scene"), "a.vy"), [-9.81 * 28 / 60] * 2)

    def test_a_rollback_corrects_steps_that_a_rules_timescale_stretched(self):
        scene = MATCH + "each tick: if held(right, 2): timescale = 0.5\n"
        times = self.values(scene, "game-time", *ROLLBACK, "--timescale-on", "dt", "--ticks", 100)
        self.assert_near(times, [(41 + 59 / 2) / 60] * 2)

    def test_a_line_that_such_a_rollback_would_move_is_refused(self):
        scene = MATCH + "each tick: if held(right, 2): timescale = 0.5\nat 1.1s push a by=1,0\n"
        self.headless(scene, *LOCKSTEP, "--timescale-on", "dt")
        said = self.said(scene, *ROLLBACK, "--timescale-on", "dt", status=2)
        self.assertRegex(said, "test.scene:10: .*give it in ticks")
        swap = (*LOCKSTEP, "--timescale-on", "dt", "--keys", "0.1s=netcode")
        self.assertEqual(self.values(scene, "rollbacks", *swap, status=1), [0, 0])
        screen = self.headless(scene, *swap, "--screen", "80x24", "--seconds", 0.5, status=1).stdout
        self.assertIn("rollback needs line 10 timed in ticks", screen)

    def test_a_key_cannot_stretch_the_steps(self):
        options = ("--timescale-on", "dt", "--keys", "600ms=slower", "--ticks", 120)
        self.assert_near(self.values(MATCH, "game-time", *ROLLBACK, *options, status=1), [2, 2])

    def test_undo_takes_back_only_the_last_input_of_all_players(self):
        for presses in ("0.5s=left-2,3s=up", "0.5s=left,3s=up-2"):
            keys = ("--keys", presses + ",3.5s=undo", "--seconds", 5)
            (alone,) = self.values(GAME, "ticks", *keys)
            self.assertAlmostEqual(alone, 180, delta=1)
            self.assertEqual(self.values(GAME + PEERS, "ticks", *ROLLBACK, *keys), [alone] * 2)

    def test_a_line_at_a_real_time_outlasts_the_tick_that_a_rewind_discards(self):
        scene = MATCH + 'at real:0.9s pause lane="one"\nat real:1s push b by=0,1 player=2\n'
        keys = ("--keys", "1.05s=scrub-forward,1.1s=pause", "--seconds", 3)
        self.assertEqual(
            self.values(scene, "b.vy", *ROLLBACK, "--max-prediction", 30, *keys), [1, 1]
        )


class Confirmed(NetTest):
    def test_a_window_of_real_time_has_the_same_ticks_on_any_link(self):
        scene = GAME + "each tick: a.y = ticks\n" + PEERS
        for what in ("max(a.y) until=real:1s", "min(a.y) from=real:1s"):
            alone = self.values(scene, what)
            self.assert_near(alone, [59, 59], 1)
            options = ("--net", "rollback", "--latency", "300ms", "--max-prediction", 30)
            self.assertEqual(self.values(scene, what, *options), alone)
        self.said(scene + "expect real:1s max(a.y)<55\n", *options)

    def test_a_run_lasts_until_delayed_input_has_acted(self):
        scene = GAME + "at 600t push a by=0,5 player=1\nexpect always a.vy<4\n"
        self.assertIn("at tick 671", self.said(scene, "--input-delay", 70))

    def test_the_summary_and_a_sweep_show_the_network(self):
        lanes = self.lanes(MATCH, *ROLLBACK)
        names = ("stalls", "rollbacks", "rollback_depth", "desync_tick")
        self.assertEqual([[lane[name] for name in names] for lane in lanes], [[0, 2, 6, None]] * 2)
        self.assertIn("rollbacks 2, at most 6 ticks deep", self.headless(MATCH, *ROLLBACK).stdout)
        table = self.headless(MATCH, "--net", "rollback", "--sweep", "latency=0 100ms").stdout
        self.assertRegex(table, r"latency +pace +ticks +stalls +rollbacks")
        self.assertRegex(table, r"100ms +1.000 +600 +0 +2 ")

    def test_checks_and_traces_never_see_a_guess_and_the_draw_log_does(self):
        checks = "expect always b.x<30.5\nexpect 41t b.x=1\nexpect end max(b.x)=30\n"
        self.headless(MATCH + checks, *ROLLBACK)
        alone = [row["x"] for row in self.trace(GAME + PRESSES, "--ticks", 90)]
        rows = self.trace(MATCH, *ROLLBACK, "--ticks", 90)
        self.assertEqual([row["x"] for row in rows if row["lane"] == "one"], alone)
        drawn = self.drawn(MATCH, *ROLLBACK, "--interp", "off", "--ticks", 90)
        self.assertEqual(max(row["x"] for row in drawn if row["lane"] == "one"), 30 + 6)

    def test_a_check_at_a_real_time_reads_what_the_peer_has(self):
        self.headless(
            MATCH + 'expect real:0.75s b.x=0 lane="one"\nexpect real:0.75s b.x=5 lane="two"',
            *ROLLBACK,
        )

    def test_a_blow_up_counts_only_when_it_is_confirmed(self):
        scene = (
            GAME + PEERS + "var n\neach tick: n = 1 / (ticks != 20 or {})\nat 20t fire player=2\n"
        )
        self.headless(scene.format("pressed(fire, 2)"), *ROLLBACK)
        self.assertEqual(
            self.values(scene.format("not pressed(fire, 2)"), "ticks", *ROLLBACK, status=1),
            [21, 21],
        )

    def test_peers_end_at_one_tick_whatever_their_checks_and_machines(self):
        scene = (
            MATCH + "frames 23 lane=one\nexpect 50t a.x=20 lane=one\nexpect 200t b.x=30 lane=two\n"
        )
        self.assertEqual([lane["ticks"] for lane in self.lanes(scene, *LOCKSTEP)], [200, 200])
        lanes = self.lanes(MATCH + "frames 23 lane=one\n", *ROLLBACK, "--seconds", 0.8)
        self.assertEqual(len({(lane["ticks"], lane["hash"]) for lane in lanes}), 1)

    def test_a_sweep_of_links_agrees_and_keeps_the_reference(self):
        scene = MATCH + "lane alone net=off\nloop latency=50ms\n"
        self.headless(
            scene, "--sweep", "net=lockstep rollback", "--sweep", "loss=0%..40%:20%", "--agree"
        )
        self.headless(scene, "--net", "rollback", "--sweep", "input-delay=0 1", "--agree", status=1)

    def test_a_rewind_and_a_new_course_keep_the_peers_together(self):
        keys = "1.5s=scrub-back,1.6s=pause,1.7s=right-2:50ms"
        # It goes back to tick 30. The new press lasts 3 ticks, and the scene's come again.
        self.headless(MATCH + "expect end b.x=33\nexpect end a.x=20", *ROLLBACK, "--keys", keys)


class Desyncs(NetTest):
    PUSHED = MATCH + 'at 100t push b by=0,6 lane="two"\n'

    def test_it_names_the_tick_the_body_and_both_values_and_stops_there(self):
        for options in (ROLLBACK, LOCKSTEP, (*ROLLBACK, "--loss", "50%", "--net-jitter", "90ms")):
            self.assertEqual(
                self.said(self.PUSHED, *options),
                'test.scene: desync at tick 101: b.y is 20 in lane "one", but 20.1 in lane "two"\n',
            )
            self.assertEqual(self.values(self.PUSHED, "ticks", *options, status=1), [101, 101])

    def test_one_in_the_last_tick_is_found(self):
        self.assertIn("desync at tick 101", self.said(self.PUSHED, *ROLLBACK, "--ticks", 101))
        self.headless(self.PUSHED, *ROLLBACK, "--ticks", 100)

    def test_of_three_peers_it_names_the_first_tick_of_any(self):
        scene = self.PUSHED + 'lane "three" player=3 latency=400ms\nat 98t remove a lane="three"\n'
        self.assertRegex(
            self.said(scene, *ROLLBACK),
            r'tick 99: a is there in lane "\w+", but missing in lane "three"',
        )

    def test_a_check_can_expect_it_and_the_match_then_goes_on(self):
        scene = (
            self.PUSHED
            + "expect 100t desynced=0\nexpect 101t desynced=yes\nexpect 300t desync-tick=101\n"
        )
        self.assertEqual(self.values(scene, "ticks", *ROLLBACK), [300, 300])
        self.headless(MATCH + "expect end desynced=1", *ROLLBACK, status=1)
        self.headless(self.PUSHED + "expect 50t desynced=0", *ROLLBACK, "--ticks", 200, status=1)

    def test_it_is_a_failed_test_point(self):
        self.assertIn(
            "not ok 1 - test.scene: desync at tick 101",
            self.headless(self.PUSHED, *ROLLBACK, "--tap", status=1).stdout,
        )

    def test_an_unsaved_variable_desyncs_only_where_there_is_a_rollback(self):
        scene = MATCH + "var held-for unsaved\neach tick: held-for += held(right, 1)\n"
        self.headless(scene, *LOCKSTEP)
        self.headless(scene, *ROLLBACK, "--input-delay", 6)
        # Lane one goes back from tick 46 to 40 for the other's press, and counts 6 ticks twice.
        self.assertIn(
            'tick 41: held-for is 17 in lane "one", but 11 in lane "two"; it is unsaved',
            self.said(scene, *ROLLBACK),
        )

    def test_random_numbers_in_a_frame_are_named(self):
        scene = MATCH + 'each frame lane="two": let pitch = random()\n'
        self.assertIn(
            'calls of random() is 0 in lane "one", but 1 in lane "two"', self.said(scene, *ROLLBACK)
        )

    def test_the_screen_marks_the_body(self):
        screen = self.headless(
            self.PUSHED + "view hide-code", *ROLLBACK, "--screen", "100x30", status=1
        ).stdout
        self.assertIn("DESYNC at tick 101", screen)
        self.assertIn("b.y is 20 in lane 1, but 20.1 in lane 2", screen)
        self.assertEqual(len(re.findall(r"\[.{2,12}\]", screen.split("next tick")[0])), 2)

    def test_it_names_the_odd_peer_and_the_setting_that_differs(self):
        scene = MATCH + 'lane "three" player=3 integrator=euler\n'
        said = self.said(scene.replace("gravity=0,0", "gravity=0,-6"), *LOCKSTEP)
        self.assertIn('differ in integrator; all peers agree but lane "three"', said)

    def test_only_a_scene_that_asks_for_it_passes_without_its_checks(self):
        scene = MATCH + "var n unsaved\neach tick: n += 1\nexpect end desynced=1\n"
        self.assertIn("(as the scene expects)", self.said(scene, *ROLLBACK, status=0))
        self.said(scene, *ROLLBACK, "--no-checks", status=0)
        self.said(scene.replace("desynced=1", "desynced=0"), *ROLLBACK, "--no-checks")

    def test_a_restart_forgets_it(self):
        scene = MATCH + "var n unsaved\neach tick: n += 1\nexpect 90t desynced=1\n"
        said = self.said(scene, *ROLLBACK, "--keys", "2s=netcode", "--seconds", 5, status=0)
        self.assertNotIn("desync", said)

    def test_unsaved_may_be_written_in_other_ways(self):
        for line in ("var unsaved n", "var n unsaved=on", "var n unsaved m=1"):
            self.assertIn(
                "it is unsaved", self.said(f"{MATCH}{line}\neach tick: n += 1", *ROLLBACK)
            )
        self.assertIn("did you mean 'unsaved'", self.said(GAME + "var n unsave", status=0))


class SyncTest(NetTest):
    def test_it_finds_what_is_not_saved_at_the_first_tick_that_it_goes_back_to(self):
        scene = "var n unsaved\neach tick: if ticks == 50: n += 1\n"
        # After tick 51, it goes back to 48. The next state already has the 1.
        self.assertIn(
            "desync at tick 49: n is 0 when the tick first runs, but 1 when the sync test runs it"
            " again",
            self.said(scene, "--sync-test", 3),
        )

    def test_it_finds_a_frame_rule_that_changes_the_game(self):
        self.assertIn(
            "desync at tick 2: a.x is 1 when",
            self.said(GAME + "each frame: a.x += 1", "--sync-test", 2),
        )

    def test_it_changes_no_result_of_any_gallery_scene(self):
        for path in GALLERY:
            with self.subTest(path.stem):
                hashes = [
                    self.lanes(
                        path.read_text(), "--no-checks", "--ticks", 90, "--sync-test", ticks
                    )[0]["hash"]
                    for ticks in (0, 3)
                ]
                self.assertEqual(hashes[0], hashes[1])

    def test_it_tests_a_recording_of_a_match(self):
        self.headless(
            MATCH + "var n unsaved\neach tick: n += 1\n",
            *ROLLBACK,
            "--ticks",
            20,
            "--record",
            "run.scene",
        )
        self.headless(self.read("run.scene"))
        self.assertIn("n is", self.said(self.read("run.scene"), "--sync-test", 1))


class Endings(NetTest):
    def test_a_match_that_loses_every_packet_ends_with_a_message(self):
        for options in (ROLLBACK, LOCKSTEP, (*ROLLBACK, "--seconds", 5)):
            self.assertRegex(
                self.said(MATCH, *options, "--loss", "100%", status=2),
                r"can never finish: at tick \d+ it waits for player \d, whose packets are all lost",
            )

    def test_so_does_one_that_loses_them_one_way_or_waits_for_a_paused_peer(self):
        self.assertIn(
            "player 2, whose",
            self.said(MATCH + "at 50t set loss=100% lane=two", *ROLLBACK, status=2),
        )
        self.assertIn(
            "no input has come", self.said(MATCH + "at 50t pause lane=two", *ROLLBACK, status=2)
        )

    def test_so_does_one_whose_peer_pauses_just_before_the_end(self):
        said = self.said(MATCH + 'at 597t pause lane="one"\n', *ROLLBACK, status=2)
        self.assertIn("can never finish", said)

    def test_a_link_without_a_match_gets_a_warning(self):
        self.assertIn("latency has no effect", self.said(MATCH, "--latency", "1s", status=0))
        self.assertEqual(self.said(MATCH, "--latency", "1s", "--net", "off", status=0), "")

    def test_a_paused_match_ends_at_its_last_real_time(self):
        scene = MATCH + "at 60t pause\nexpect real:2s max(a.x)=20\n"
        for options in (ROLLBACK, LOCKSTEP + ("--input-delay", 6)):
            self.assertEqual(self.values(scene, "ticks", *options), [60, 60])

    def test_an_outage_that_ends_is_waited_out(self):
        outage = "at real:0.5s set loss=100%\nat real:30s set loss=0\nexpect 200t b.x=30\n"
        self.headless(MATCH + outage, *ROLLBACK)

    def test_bad_settings_name_their_cause(self):
        cases = {
            "loop net=rollback": "a match needs two or more",
            "loop net=rollback\nlane x\nlane y": (
                'test.scene:3: the lanes "x" and "y" are both player 1'
            ),
            "loop loss=0.2": "needs its sign",
            "loop loss=101%": "loss",
            "loop latency=11s": "at most 10s",
            "loop input-delay=30ms": "a number of ticks",
            "loop max-prediction=601": "600",
            "at 1s set input-delay=2": "cannot change once the run has begun",
            "at 1s left-2": "left player=2",
        }
        for scene, cause in cases.items():
            with self.subTest(scene):
                self.assertIn(cause, self.said(scene, status=2))

    def test_a_peers_failure_is_not_shrunk(self):
        self.assertIn(
            "peer of a match",
            self.said(MATCH + "expect 9t a.x=5", *ROLLBACK, "--shrink", "small.scene"),
        )

    def test_an_older_scene_may_have_a_variable_named_unsaved(self):
        self.headless(
            "var n unsaved\neach tick: unsaved += 1\nexpect 5t unsaved=5", "--sync-test", 2
        )

    def test_or_set_and_sweep_a_variable_with_the_name_of_a_new_setting(self):
        for name in ("loss", "latency"):
            self.assertEqual(self.value(f"var {name}=5\nat 1t set {name}=0", name), 0)
            swept = self.values(f"var {name}", name, "--sweep", f"{name}=0 0.5")
            self.assertEqual(swept, [0, 0.5])
            self.assertEqual(self.values(f"var {name}", name, "--sweep", f"{name}=on off"), [1, 0])
        said = self.said("var input_delay", "--sweep", "input_delay=1 2", status=2)
        self.assertIn("write var.input_delay or", said)
        scene = MATCH + "var loss=5 latency=6\n"
        keys = "0.2s=loss-up,0.4s=loss-down,0.6s=latency-up,0.8s=latency-down"
        self.headless(scene, "--net", "rollback", "--keys", keys, "--record", "r.scene")
        self.assertIn("set loss=0%", self.read("r.scene"))
        self.ticklab("--headless", "r.scene")

    def test_or_a_lane_with_the_name_of_a_new_setting(self):
        self.assertEqual(
            [lane["lane"] for lane in self.lanes("lane player hz=30\nlane net")], ["player", "net"]
        )


class Screen(NetTest):
    QUIET = "view hide-code\n"

    def test_packets_fly_between_the_panes(self):
        scene = MATCH + "view hide-code layout=rows\n"
        wires = [
            line
            for line in self.screen(scene, *ROLLBACK, "--seconds", 0.55).splitlines()
            if " to " in line
        ]
        # Six frames' packets are on their way, and the one sent after tick 31 has the press.
        self.assertEqual(
            re.findall(r"\d\d[>O]", wires[0]), ["33>", "32>", "31O", "30>", "29>", "28>"]
        )
        self.assertEqual(len(re.findall(r"<\d\d", wires[1])), 6)

    def test_the_timeline_has_guesses_rollbacks_and_stalls(self):
        screen = self.screen(MATCH + self.QUIET, *ROLLBACK, "--seconds", 1, size="140x30")
        self.assertRegex(screen, r"net +=+R=+\?{6}\b|net +=+R=+\?{6}[ :\n]")
        self.assertIn("? 6 predicted", screen)
        self.assertIn("SSS", self.screen(MATCH + self.QUIET, *LOCKSTEP, "--seconds", 1))

    def test_a_wrong_guess_leaves_a_ghost_for_half_a_second(self):
        scene = (
            GAME
            + PEERS
            + "at 40t hold right player=2\nloop max-prediction=30\nview hide-code layout=rows\n"
        )
        for seconds, has_ghost in ((1.1, True), (1.5, False)):
            screen = self.screen(
                scene,
                "--net",
                "rollback",
                "--latency",
                "300ms",
                "--seconds",
                seconds,
                size="120x40",
            )
            world = screen.split(" net ")[0]
            self.assertEqual("???" in world, has_ghost)


class Recordings(NetTest):
    def test_a_match_replays_as_a_match_on_any_link(self):
        self.headless(
            MATCH,
            *ROLLBACK,
            "--input-delay",
            2,
            "--keys",
            "2s=right-2:100ms,3s=up",
            "--record",
            "run.scene",
        )
        recording = self.read("run.scene")
        self.assertEqual(self.values(recording, "rollback-depth"), [4, 4])
        self.headless(recording.replace("latency=100ms", "latency=30ms loss=40%"))

    def test_a_desync_is_recorded_and_repeats_on_any_link(self):
        scene = MATCH + "var held-for unsaved\neach tick: held-for += held(right, 1)\n"
        said = self.said(scene, *ROLLBACK, "--record", "run.scene")
        again = self.said(self.read("run.scene"), "--latency", 0, status=0)
        self.assertEqual(again, said.rstrip() + " (as the scene expects)\n")

    def test_options_change_the_link_of_a_replay(self):
        self.headless(MATCH, *ROLLBACK, "--record", "r.scene")
        depths = self.values(self.read("r.scene"), "rollback-depth", "--latency", "50ms")
        self.assertEqual(depths, [3, 3])

    def test_one_that_ends_between_ticks_after_a_wrong_guess_replays(self):
        scene = MATCH + "each frame: let seen = a.x\n"
        options = ("--frames", 144, "--seconds", 0.628, "--record", "r.scene")
        self.headless(scene, *ROLLBACK, *options)
        self.ticklab("--headless", "r.scene")

    def edited(self, scene, more, *options):
        self.headless(scene, *options, "--record", "run.scene")
        return self.read("run.scene") + more

    def test_a_replay_that_parts_names_the_tick_the_body_and_both_values(self):
        recording = self.edited(GAME + PRESSES, "at 44t push b by=0,6\n", "--ticks", 100)
        self.assertIn(
            "test.scene: the replay parts from its recording at tick 45: b.y is 20.1 now, but 20 in"
            " the recording\n",
            self.said(recording),
        )

    def test_in_a_crowd_it_names_the_one_body_that_differed_first(self):
        crowd = (
            "world size=30,20 gravity=0,0\ncircle b grid=20x10 pos=1,1 spacing=1.4 vel-spread=6"
            " bounce=1\n"
        )
        said = self.said(self.edited(crowd, "at 200t push b_137 by=1e-9,0\n"))
        self.assertRegex(
            said, r"at tick 201\. The next recorded values are of tick \d+: b_137\.x is "
        )
        self.assertLess(len(self.read("run.scene")), 200_000)

    def test_it_names_a_variable_or_an_edited_start(self):
        recording = self.edited(GAME + "var lives=3\n", "", "--ticks", 100)
        self.assertIn(
            "at tick 8: lives is 2 now, but 3", self.said(recording + "at 7t set lives=2")
        )
        self.assertIn(
            "at tick 0: b.y is 21 now, but 20", self.said(recording.replace("pos=0,20", "pos=0,21"))
        )

    def test_without_current_checksums_it_names_the_hashes_around_it(self):
        self.write("run.scene", self.edited(PINBALL, "at 10t push b_1 by=0,1\n"))
        self.ticklab("--update", "run.scene")
        self.headless(self.read("run.scene"))
        self.assertIn(
            "parts from its recording between ticks 91 and 120\n",
            self.said(self.read("run.scene") + "at 100t push b_2 by=0,1\n"),
        )


class Live(NetTest):
    def session(self, *words):
        session = PtySession([PROGRAM, *words], cwd=self.folder)
        self.addCleanup(session.close)
        return session

    def test_a_replay_stops_where_it_parted(self):
        self.headless(GAME + "view hide-code\n", "--ticks", 100, "--record", "run.scene")
        session = self.session(
            self.write("edited.scene", self.read("run.scene") + "at 14t push b by=0,6\n")
        )
        session.wait_for(re.compile(r"(?s)REPLAY DIFFERS at tick 15.*game time 0\.25s"))
        self.assertIn("b.y is 20.1 now, but 20", session.text())

    def test_a_kiosk_waits_out_a_dead_link_and_swaps_the_netcode(self):
        session = self.session("--kiosk", "duel")
        session.wait_for("ROLLBACK")
        session.send("y" * 8)
        session.wait_for("waiting for player 2")
        session.send("Y" * 8)
        session.wait_for(lambda text: "waiting" not in text and "lost" not in text)
        session.send("X")
        session.wait_for("LOCKSTEP")

    def test_a_saved_moment_of_a_match_opens_there_and_goes_on(self):
        session = self.session(
            self.write(
                "match.scene",
                MATCH + "loop net=rollback latency=100ms\n"
                'view hide-code small-readouts\nreadout "far" b.x decimals=0\n'
                "at 55t pause\n",
            )
        )
        session.wait_for("PAUSED")
        session.send("Mmoment.scene\r")
        session.wait_until(lambda: (self.folder / "moment.scene").exists(), "the file")
        session = self.session("moment.scene")
        session.wait_for(lambda text: "PAUSED" in text and text.count("far 15") == 2)
        session.send(" ")
        session.wait_for(lambda text: text.count("far 30") == 2)
        self.assertNotIn("DESYNC", session.text())
