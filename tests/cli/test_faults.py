"""Wrong loops and faults beyond what the lessons check."""

from cli import DRIFTER, PINBALL, CliTest, column


class Faults(CliTest):
    def test_faults_of_the_picture_leave_the_hash_alone(self):
        wrong = self.summary(PINBALL, "--bug", "no-snap,angle-wrap,early-camera,keep-debt,float-time")
        self.assertEqual(wrong["hash"], self.summary(PINBALL)["hash"])

    def test_without_snapping_a_spawn_sweeps_in_from_the_origin(self):
        scene = "world gravity=0,0 walls=none\nat 1s spawn circle q pos=12,0"
        rows = self.drawn(scene, "--seconds", 1.2, "--hz", 10, "--bug", "no-snap")
        self.assert_near(column(rows, "x"), [0, 2, 4, 6, 8, 10, 12])

    def test_a_tiny_remainder_joins_the_step_before(self):
        for frame, steps in (("20.0009ms", 2), ("20.001ms", 3)):
            rows = self.frames(DRIFTER, "--step", "semi-fixed", "--hz", 100, "--frames", frame, "--seconds", 0.1)
            self.assertEqual(set(column(rows, "steps")), {steps})

    def test_a_float_clock_after_four_days(self):
        rows = self.frames(DRIFTER, "--seconds", 1, "--bug", "float-time", "--uptime", "4d")
        self.assertEqual(set(column(rows, "delta")), {0, 0.03125})

    def test_the_right_loop_ignores_the_wall_clock(self):
        rows = self.frames(DRIFTER, "--seconds", 3, "--keys", "1s=clock-back,2s=clock-forward")
        self.assertEqual(set(column(rows, "steps")), {1})

    def test_a_clock_fault_is_switched_on_without_a_leap(self):
        rows = self.frames(DRIFTER + "at 1s set bug=wall-clock", "--seconds", 2, "--keys", "0.5s=clock-forward")
        self.assertEqual(set(column(rows, "steps")), {1})

    def test_wrong_steps_stand_still_in_a_pause(self):
        for step in ("variable", "semi-fixed", "per-frame"):
            found = self.summary(DRIFTER, "--step", step, "--seconds", 3, "--keys", "1.01s=pause")
            self.assertEqual(found["ticks"], 60, step)


class Lanes(CliTest):
    def test_a_lanes_key_wins_over_the_option_which_wins_over_the_scene(self):
        lanes = self.lanes(DRIFTER + 'loop hz=10\nlane "a"\nlane "b" hz=30', "--hz", 20, "--seconds", 1)
        self.assertEqual([(lane["lane"], lane["ticks"]) for lane in lanes], [("a", 20), ("b", 30)])

    def test_keys_go_to_the_focused_lane(self):
        rows = self.trace(DRIFTER + 'lane "a"\nlane "b"', "--ticks", 60, "--keys", "0s=up,0.2s=focus,0.2s=focus,0.5s=up")
        self.assertEqual([(row["lane"], row["vy"]) for row in rows[-2:]], [("a", 5), ("b", 10)])

    def test_a_blow_up_stops_only_its_lane(self):
        scene = DRIFTER + 'spring a=0,0 b=p length=0 stiffness=5000\nlane "a"\nlane "b" integrator=euler'
        sound, blown = self.lanes(scene, status=1)
        self.assertEqual((sound["ticks"], sound["blown_up"], blown["blown_up"]), (600, False, True))
        self.assertRegex(self.headless(scene, status=1).stderr, rf'lane "b": p blew up at tick {blown["ticks"]}\b')
        self.headless(scene + '\nexpect 9s blown-up=yes lane="b"')
