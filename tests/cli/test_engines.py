"""Each engine's loop does what ticklab-engines(7) says of it."""

from cli import DRIFTER, CliTest, column

HITCH = "60x150,500ms,60x30"


class Engines(CliTest):
    def steps(self, engine, frames, seconds, *options):
        rows = self.frames(DRIFTER, "--engine", engine, "--frames", frames, "--seconds", seconds,
                           *options)
        return [int(steps) for steps in column(rows, "steps")]

    def test_the_steps_of_a_long_frame(self):
        wanted = {"unity": 16, "unreal": 1, "godot": 8, "bevy": 16, "monogame": 29, "love": 1,
                  "phaser": 1, "bullet": 1}
        self.assertEqual({name: max(self.steps(name, HITCH, 3.4)) for name in wanted}, wanted)

    def test_the_speed_at_30_and_at_10_frames_a_second(self):
        wanted = {"unity": (1, 1), "unreal": (1, 1 / 3), "godot": (1, 1), "bevy": (1, 1),
                  "monogame": (1, 1), "love": (1, 1), "phaser": (0.5, 1 / 6),
                  "bullet": (0.5, 1 / 6)}
        for name, speeds in wanted.items():
            times = [self.summary(DRIFTER, "--engine", name, "--frames", fps, "--seconds", 4)
                     ["game_time"] for fps in (30, 10)]
            self.assert_near(times, [4 * speed for speed in speeds], 0.02)

    def test_monogame_waits_for_a_step(self):
        self.assertEqual(self.steps("monogame", 1000, 10), [1] * 599)
        self.assertEqual(self.steps("monogame", 1000, 3, "--hz", 1), [1] * 3)

    def test_phaser_after_its_cooldown(self):
        # The mean of ten frames rises from 1/60 s to 1/30 in equal parts: 15.5 steps in all.
        steps = self.steps("phaser", 30, 5)
        self.assertEqual((sum(steps[:120]), sum(steps[120:130]), set(steps[130:])), (120, 15, {2}))

    def test_godot_evens_out_noise_unless_it_interpolates(self):
        noise = ("--jitter", "1ms")
        bent = self.steps("godot", 60, 10, *noise)
        raw = self.steps("godot", 60, 10, *noise, "--interp", "on")
        self.assertLess(600 - bent.count(1), 10)
        self.assertGreater(600 - raw.count(1), 100)
        self.assert_near([sum(bent), sum(raw)], [600, 600], 2)

    def test_godot_puts_the_timescale_on_dt_and_bevy_clamps_before_it(self):
        result = self.summary(DRIFTER, "--engine", "godot", "--timescale", 0.5, "--ticks", 120)
        self.assert_near([result["game_time"], result["real_time"]], [1, 2], 0.02)
        self.assertEqual(self.steps("bevy", "1s", 1, "--timescale", 2), [32])

    def test_what_is_run_and_what_is_dropped_add_up_however_the_timescale_acts(self):
        for loop in ("", "--bug scale-dt", "--engine godot", "--engine godot --max-delta 300ms"):
            result = self.summary(DRIFTER, *loop.split(), "--timescale", 0.5, "--frames", HITCH,
                                  "--seconds", 3.5)
            self.assertAlmostEqual(result["game_time"] + result["dropped"], 3.5 / 2, delta=0.01)

    def test_godot_tells_a_frame_only_of_the_steps_that_its_cap_allows(self):
        scene = "world gravity=0,0 walls=none\ncircle p pos=0,0\neach frame: p.x += dt\n"
        for clamp in ((), ("--max-delta", "300ms")):
            last = self.trace(scene, "--engine", "godot", "--frames", "500ms", "--ticks", 9, *clamp)
            self.assertAlmostEqual(last[-1]["x"], 8 / 60, delta=1 / 60 + 1e-6)

    def test_bullet_draws_back_along_the_velocity(self):
        scene = "world gravity=0,-10 walls=none\nparticle p pos=0,0\n"
        rows = self.drawn(scene, "--engine", "bullet", "--hz", 10, "--frames", 40,
                          "--seconds", 0.125)
        self.assertAlmostEqual(rows[-1]["y"], -0.05 + 1 * 0.075)

    def test_what_is_given_with_an_engine_wins_over_it(self):
        def rates(scene, *options):
            return column(self.lanes(DRIFTER + scene, "--seconds", 1, *options), "ticks")

        self.assertEqual(rates("loop hz=20 engine=unity\n"), [20])
        self.assertEqual(rates("loop hz=20\nloop engine=unity\n"), [20])
        self.assertEqual(rates("loop hz=20\n", "--engine", "unity"), [50])
        self.assertEqual(rates("", "--hz", 30, "--engine", "Unity"), [30])
        lanes = "loop hz=20\nlane engine=bevy\nlane hz=10 engine=bevy\nlane\n"
        self.assertEqual(rates(lanes), [64, 10, 20])
        self.assertEqual(rates(lanes, "--hz", 30), [30, 10, 30])
        self.assertEqual(rates("at 30t set engine=unity\n"), [55])

    def test_a_recording_keeps_a_default_that_differs_from_the_engines(self):
        self.headless(DRIFTER, "--engine", "unity", "--hz", 60, "--interp", "on", "--ticks", 60,
                      "--record", "run.scene")
        self.assertIn("loop engine=unity hz=60 interp=on\n", self.read("run.scene"))

    def test_the_screen_has_the_engines_own_words(self):
        scene = DRIFTER + "lane a engine=unity\nlane b engine=godot\neach frame: p.vx *= 0.99\n"
        screen = self.screen(scene + "view layout=rows\n", "--seconds", 1, size="120x40")
        for words in ("FixedUpdate 50 Hz, maximumDeltaTime 0.333 s", "each frame: Update",
                      "_physics_process 60 Hz, max_physics_steps_per_frame 8", "frame: _process"):
            self.assertIn(words, screen)
        menu = self.screen(DRIFTER, "--engine", "bullet", "--keys", "0s=faults", "--seconds", 1)
        self.assertIn("maxSubSteps: runs every tick", menu)
