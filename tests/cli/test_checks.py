"""`expect`, TAP, --compare, and the exit status."""

import json
import subprocess

from cli import DRIFTER, PINBALL, CliTest
from support import PROGRAM


class Checks(CliTest):
    def test_what_holds_and_what_does_not(self):
        cases = {
            "1s p.x=4": 0, "1s p.x=4.001": 1, "60t p.x=4.001 within=0.01": 0, "1s bodies<1": 1, "1s bodies<2": 0,
            "always p.x<39": 1, "always p.x>1 from=1s": 0, "end p.x=40": 0, "real:1s frames=60": 0,
            "1s max(p.x)=4": 0, "2s range(p.x)=4 from=1s": 0, "0t p.x=0": 0, "1s cap-hits=0": 0,
            "real:1s p.drawn-x=3.9333 within=0.0001": 0, "end blown-up=1": 1, "1s hash=0000000000000000": 1,
        }
        for line, status in cases.items():
            with self.subTest(line):
                self.headless(f"{DRIFTER}expect {line}", status=status)

    def test_a_failure_gives_the_line_the_tick_and_both_values(self):
        said = self.headless(DRIFTER + "expect always p.vx<6\nat 7t push p by=3,0", status=1).stderr
        self.assertEqual(said, "test.scene:3:1: at tick 8, p.vx is 7; wanted less than 6\n")

    def test_a_check_that_cannot_be_made_fails(self):
        self.assertIn("never reached", self.headless(DRIFTER + "expect 2s p.x=8", "--ticks", 5, status=1).stderr)
        self.assertIn("no value", self.headless(DRIFTER + "at 1s remove p\nexpect 2s p.vx=4", status=1).stderr)
        self.headless(DRIFTER + "at 99s spawn circle q\nexpect always q.x=0", "--ticks", 600, status=1)

    def test_the_run_ends_after_the_last_timed_check(self):
        self.write("more.txt", "expect 13s p.vx=4\n")
        found = self.summary(DRIFTER + "expect 1s p.vx=4", "--expect", "more.txt")
        self.assertEqual((found["ticks"], found["passed"]), (780, 2))

    def test_a_check_on_a_frame_sees_the_whole_frame_even_when_it_is_the_last(self):
        self.headless(DRIFTER + "loop frames=25\nexpect 3t steps=2\nexpect 3t p.drawn-x=0.253333 within=1e-5")
        self.assertEqual(self.summary(DRIFTER, "--frames", "1s", "--ticks", 5)["cap_hits"], 1)

    def test_checks_follow_the_branch_that_survives(self):
        keys = "--keys=1s=up,1.5s=scrub-back,1.6s=left,1.7s=pause"
        self.headless(DRIFTER + "expect 70t p.vy=0\nexpect always p.vy=0", keys, "--ticks", 200)
        self.headless(DRIFTER + "expect 70t p.vy=5", keys, "--ticks", 200, status=1)

    def test_always_begins_at_its_from_in_a_replay_too(self):
        """x is 4 m/s times the time. The rewind goes from 1.5 s to 0.5 s, and starts no branch."""
        options = ("--keys=1.5s=scrub-back,1.6s=pause", "--ticks", 200)
        for check in ("p.x>3.9 from=1s", "p.drawn-x>3.9 from=60t", "(p.x - 3.9)>0 from=1s"):
            with self.subTest(check):
                self.headless(f"{DRIFTER}expect always {check}", *options)
        done = self.headless(DRIFTER + "expect always p.x<10.03 from=1s", *options, status=1)
        self.assertIn("at tick 151,", done.stderr)

    def test_a_bad_scene_does_not_hide_the_others(self):
        names = [self.write("a.scene", DRIFTER + "expect 1s p.x=5"), self.write("b.scene", "cirle"), "gone.scene",
                 self.write("c.scene", DRIFTER)]
        lines = self.ticklab("--headless", "--json", *names, status=2).stdout.splitlines()
        self.assertEqual([(line["scene"], line["failed"]) for line in map(json.loads, lines)], [("a.scene", 1), ("c.scene", 0)])


class Tap(CliTest):
    def test_points_and_plan(self):
        self.write("a # TODO.scene", DRIFTER + "expect 1s p.vx=4\nexpect 1s p.vx=5")
        out = self.ticklab("--headless", "--tap", "a # TODO.scene", self.write("b.scene", DRIFTER), "gone", status=2).stdout
        self.assertEqual(out.splitlines(), [
            r"ok 1 - a \# TODO.scene:3: 1s p.vx=4",
            r"not ok 2 - a \# TODO.scene:4: 1s p.vx=5",
            "# at tick 60, p.vx is 4; wanted 5 within 1e-09",
            "ok 3 - b.scene # SKIP no checks",
            "not ok 4 - gone could not be run to its end",
            "1..4",
        ])

    def test_prove_passes_fails_and_shows_a_skip(self):
        def prove(*texts):
            names = [self.write(f"{i}.scene", DRIFTER + text) for i, text in enumerate(texts)]
            return subprocess.run(["prove", "-j2", "--exec", f"{PROGRAM} --headless --tap", *names],
                                  cwd=self.folder, capture_output=True, text=True, check=False)

        passing = prove("expect 1s p.x=4", "")
        self.assertEqual(passing.returncode, 0)
        self.assertIn("skipped: no checks", passing.stdout)
        self.assertEqual(prove("expect 1s p.x=4", "expect 1s p.x=5").returncode, 1)


class Compare(CliTest):
    def test_each_log_agrees_with_itself_and_not_with_another_run(self):
        for lanes in ("", 'lane "a" frames=25\nlane "=b, ""c""" frames=70\n'):
            for option, other, where in (("--trace", "--seed=2", "tick 0"), ("--frame-log", "--hz=59", "frame 1"),
                                         ("--draw-log", "--interp=off", "frame 1")):
                with self.subTest(option + lanes):
                    self.headless(PINBALL + lanes, "--seconds", 1, option, "log.csv", "--every", 7)
                    self.headless(PINBALL + lanes, "--seconds", 1, "--compare", "log.csv")
                    self.assertIn(where, self.headless(PINBALL + lanes, "--seconds", 1, "--compare", "log.csv", other, status=1).stderr)

    def test_within(self):
        self.headless(DRIFTER, "--trace", "log.csv")
        nudged = DRIFTER.replace("pos=0,0", "pos=0.001,0")
        self.assertEqual(self.summary(nudged, "--compare", "log.csv", "--within", 0.0011)["comparison"], "agrees")
        self.assertEqual(self.summary(nudged, "--compare", "log.csv", "--within", 0.0009, status=1)["comparison"], "differs")
