"""Exit status 0 means that everything that was asked for was done, and held."""

import random
import subprocess

from cli import DRIFTER, GALLERY, LESSONS, CliTest
from support import PROGRAM

ALWAYS = DRIFTER + "expect always p.vx>0\n"


class Length(CliTest):
    def ticks(self, scene, *options):
        return [lane["ticks"] for lane in self.lanes(scene, *options)]

    def test_what_a_run_of_no_stated_length_covers(self):
        """At 60 Hz on 60 fps, a second is 60 ticks and 60 frames."""
        capture = "@" + self.write("capture", "20\n" * 700)
        for more, options, ticks in (
            ("", (), 600), ("expect 1s p.x=4", (), 60), ("expect real:2s p.x=8", (), 120),
            ("expect 1s p.x=4", ("--keys", "3s=up"), 180), ("", ("--keys", "11s=up"), 660),
            ("expect 1s p.x=4", ("--frames", capture), 840),
            ("expect 1s p.x=4\nat 5s up", (), 60),
            ('expect 1s p.x=4\nreadout "x" p.x until=3s', (), 180),
            ('readout "x" p.x until=12s', (), 720),
            ("expect 1t p.vx=4\nexpect always p.vx=4", (), 600),
            ("expect 1t p.vx=4\nexpect end p.vx=4", (), 600),
            ("expect 12s p.vx=4\nexpect end p.vx=4", (), 720),
            ("expect always p.vx=4 from=15s", (), 900),
            ("expect always p.vx=4", ("--keys", "11s=up"), 720),
            ("expect always p.vx=4\nat 11s up", (), 720),
            ("expect always p.vx=4\nat 700t up", ("--frames", 7, "--max-steps", "off"), 760),
            ("expect always p.vx=4\nat real:11s up", (), 720),
            ("expect always p.vx=4", ("--frames", "60x900,50ms,60x100000"), 904),
            ("expect always p.vx=4", ("--keys", "11s=pause"), 659),
            ("expect always p.vx=4\nat 2s restart", (), 120),
            ("expect always p.vx=4\nat 2s quit", (), 120),
            ("at 2s next", (), 120), ("at 2s sandbox", (), 120),
        ):
            with self.subTest(more, options=options):
                self.assertEqual(self.ticks(DRIFTER + more, *options), [ticks])

    def test_a_scene_that_restarts_itself_still_gets_its_keys_and_its_capture(self):
        capture = "@" + self.write("capture", "20\n" * 240 + "400\n")
        scene = DRIFTER + "at 1s restart\n"
        self.headless(scene + "expect always p.vy=0", "--keys", "4.5s=up", status=1)
        self.headless(scene + "expect always delta<0.1", "--frames", capture, status=1)

    def test_each_lane_goes_by_its_own_checks_or_else_by_the_others(self):
        lanes = DRIFTER + 'lane "a"\nlane "b"\nlane "c"\nexpect 1s p.vx=4 lane="a"\n'
        self.assertEqual(self.ticks(lanes + 'expect 2s p.vx=4 lane="b"'), [60, 120, 120])
        self.assertEqual(self.ticks(lanes + 'expect end p.vx=4 lane="b"'), [60, 600, 600])

    def test_a_run_line_states_it_and_an_option_overrides_that(self):
        for line, options, ticks in (("run 7t", (), 7), ("run 0.5s", ("--hz", 10), 5),
                                     ("run real:1s", ("--timescale", 2), 120), ("run 0t", (), 0),
                                     ("run 7t", ("--ticks", 9), 9), ("run 7t", ("--seconds", 1),
                                                                     60)):
            with self.subTest(line, options=options):
                self.assertEqual(self.ticks(ALWAYS + line, *options), [ticks])
        self.assertEqual(self.ticks(ALWAYS + 'lane a\nlane b\nrun 3t lane=a\nrun 5t lane=b'),
                         [3, 5])
        self.headless(ALWAYS + "run 1s\nexpect 2s p.x=8", status=1)
        for lines in ("run", "run 5", "run end", "run 1s\nrun 2s"):
            self.assertIn(": run", self.headless(ALWAYS + lines, status=2).stderr)

    def test_every_built_in_scene_passes(self):
        self.ticklab("--headless", *(path.stem for path in GALLERY + LESSONS))


class Undone(CliTest):
    def test_a_key_that_no_frame_samples(self):
        for options in (("--seconds", 1, "--keys", "2s=up"), ("--ticks", 60, "--keys", "1.01s=up"),
                        ("--seconds", 1, "--frames", "300ms", "--keys", "0.95s=up"),
                        ("--keys", "1s=quit,2s=up"), ("--ticks", 0, "--keys", "0s=up")):
            with self.subTest(options):
                done = self.headless(DRIFTER, "--tap", *options, status=1)
                self.assertRegex(done.stdout, "not ok 1 .*the key 'up' at .* was never pressed")
        self.headless(DRIFTER, "--seconds", 1, "--keys", "1s=up")
        self.headless(DRIFTER, "--ticks", 60, "--keys", "1s=up")

    def test_a_line_that_cannot_act(self):
        scene = DRIFTER + "circle q pos=0,9 life=0.5\nbox wall pos=0,-9 type=static\n"
        for action, cause in (("push q by=0,1", "is not there"),
                              ("teleport q to=1,1", "is not there"), ("remove q", "is not there"),
                              ("rod a=p b=q", "is not there"), ("push wall by=0,1",
                                                                "is not dynamic"),
                              ("grab wall", "is not dynamic"), ("drag to=1,1", "no body is held"),
                              ("up\nat 0s select q", "is not there"), ("delete\nat 0s select q",
                                                                       "is not there")):
            for keys in ((), ("--keys", "0.1s=interp")):
                with self.subTest(action, keys=keys):
                    done = self.headless(f"{scene}at 1s {action}", "--json", *keys, status=1)
                    self.assertRegex(done.stderr,
                                     f"test.scene:5: at tick 60, .* did nothing: .*{cause}")
                    self.assertIn('"failed":1', done.stdout)

    def test_but_not_in_a_recording_or_in_a_branch_that_is_gone(self):
        scene = DRIFTER + "at 2s push p by=1,0\n"
        self.headless(scene, "--keys", "1s=delete", "--record", "run.scene", status=1)
        self.headless(self.read("run.scene"))
        self.headless(scene, "--keys", "1s=delete,3s=undo,3.1s=pause")

    def test_a_quit_before_the_stated_end(self):
        for more, options in (("at 5t quit", ("--ticks", 600)), ("at 5t quit\nrun 1s", ()),
                              ("", ("--seconds", 2, "--keys", "1s=quit"))):
            with self.subTest(more, options=options):
                self.assertIn("quit at tick",
                              self.headless(ALWAYS + more, *options, status=1).stderr)
                self.headless(DRIFTER + more, *options)
        self.headless(ALWAYS + "at 5t quit", "--ticks", 5)

    def test_no_option_is_ignored(self):
        for words in ("--hz 30 --hz 60", "--ticks 1 --ticks 2", "--json --screen 40x10",
                      "--keys 1s=next", "--frames 30 --frames 60"):
            with self.subTest(words):
                self.headless(DRIFTER, *words.split(), status=2)
        self.headless(DRIFTER, "--hz", 30, "--hz", 30)
        scene = DRIFTER.replace("vel=4,0", "vel=4.4,0") + "expect 1t p.vx=4"
        self.headless(scene, "--bug", "round-velocity", "--bug", "no-snap")


class Additions(CliTest):
    """Each run fails late, in a way that nothing in ADDITIONS can mend."""

    BODIES = DRIFTER + "circle q pos=0,9 vel=1,0\nvar n=0\neach tick: n += 1\n"
    FAILING = [
        ("expect always n<500", ()), ("expect end n<500", ()), ("expect 9s n=0", ()),
        ("expect always max(n)<500 from=1s", ()),
        ("expect always q.vy=0\nat 14s push q by=0,1", ()),
        ("expect always pushes=0", ("--keys", "13s=up")),
        ("expect always delta<0.3", ("--frames", "@capture")),
        ("expect always n<500", ("--ticks", 600)), ("expect always n<500\nrun 10s", ()),
        ("at 3s remove q\nat 4s pin q\nexpect always n>-1", ()),
    ]
    ADDITIONS = [
        "expect {t}t n>-1", "expect {s}s q.x>-1", "expect real:{s}s frames>-1", "expect end n>-1",
        "expect always n>-1 from={t}t", "expect {t}t min(n)=0", "at {t}t interp", "at {s}s hitch",
        "at real:{s}s blast pos=-99,-99", "at {s}s set timescale=2", "--keys={s}s=trails",
        "--keys={s}s=faster", "--keys={s}s=hitch", "--keys={s}s=pause,{s}1s=pause", "--expect",
    ]

    def test_adding_a_check_a_key_or_a_line_never_makes_a_failing_run_pass(self):
        self.write("capture", "16\n" * 900 + "400\n" + "16\n" * 9)
        for seed in range(150):
            rng = random.Random(seed)
            lines, options = self.FAILING[seed % len(self.FAILING)]
            lines, options = [self.BODIES + lines], list(map(str, options))
            stated = "--ticks" in options or "run" in lines[0]
            for _ in range(rng.randint(0, 4)):
                added = rng.choice(self.ADDITIONS + ["at {t}t quit", "--keys={s}s=quit"] * stated)
                added = added.format(t=rng.choice((0, 1, 5, 90, 900)),
                                     s=f"{rng.uniform(0, 16):.2f}")
                if added == "--expect":
                    options += [added, self.write("early", "expect 0t n=0\n")]
                else:
                    (options if added.startswith("--") else lines).append(added)
            words = [PROGRAM, "--headless", *options, self.write("test.scene", "\n".join(lines))]
            done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True,
                                  check=False)
            self.assertEqual(done.returncode, 1, (seed, lines, options, done.stderr))


class Restarts(CliTest):
    def test_all_counts_begin_again_but_the_frame_log_goes_on(self):
        options = ("--seconds", 3, "--keys", "0.5s=hitch,2.001s=restart")
        found = self.summary(DRIFTER + "expect end frames=60\nexpect end dropped=0", *options)
        self.assertEqual([found[key] for key in ("ticks", "frames", "cap_hits", "dropped")],
                         [60, 60, 0, 0])
        numbers = [row["frame"] for row in self.frames(DRIFTER, *options)]
        self.assertEqual(numbers, list(range(1, len(numbers) + 1)))
