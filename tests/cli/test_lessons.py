"""What the lessons say, held against runs. Their own `expect` lines cover the main numbers; these
are the claims beside those, and what each "Try" promises."""

import json
import math
import re

from cli import LESSONS, CliTest, column

TEXTS = {path.stem: path.read_text() for path in LESSONS}


def notes_of(text):
    """Each text's time, with its lines."""
    texts = {}
    for time, line in re.findall(r'(?m)^(?:note|reveal) +(?:([^"\s]+) )?"(.*)"$', text):
        texts.setdefault(time, []).append(line.replace('""', '"'))
    return texts


def unchecked(name):
    return re.sub(r"(?m)^expect .*", "", TEXTS[name])


def until(name, time):
    first_lane = re.search(r'(?m)^lane (".*?")', TEXTS[name])[1]
    return f"{unchecked(name)}expect {time} ticks>-1 lane={first_lane}\n"


class Course(CliTest):
    def test_each_lane_of_each_lesson_has_checks_that_hold(self):
        lines = self.ticklab("--headless", "--json", *LESSONS).stdout.splitlines()
        lanes = list(map(json.loads, lines))
        self.assertGreaterEqual(len(lanes), 2 * len(LESSONS))
        unchecked_lanes = [(lane["scene"], lane["lane"]) for lane in lanes if not lane["passed"]]
        self.assertEqual(unchecked_lanes, [])

    def test_it_is_numbered_without_gaps(self):
        numbers = re.findall(r"(?m)^  \S+ +(\d+)\. ", self.ticklab("--list").stdout)
        self.assertEqual(list(map(int, numbers)), list(range(1, len(LESSONS) + 1)))

    def test_every_fault_has_a_lesson(self):
        faults = re.search(r"(?s)for --bug:\n(.*?)\n\n", self.ticklab("--help").stdout)[1].split()
        taught = "".join(TEXTS.values())
        self.assertEqual([fault for fault in faults if f"bug={fault}" not in taught], [])

    def test_every_note_stands_whole_on_a_line_of_its_own_at_80x24(self):
        for name, text in TEXTS.items():
            for time, lines in notes_of(text).items():
                with self.subTest(name, time=time):
                    shown = self.screen(until(name, time or "0t")).splitlines()
                    self.assertEqual([line[1:] for line in shown[1:len(lines) + 1]], lines)

    def test_no_question_says_which_lane_is_wrong(self):
        for name in TEXTS:
            with self.subTest(name):
                question = self.screen(until(name, "0t")).partition("\n")[2]
                self.assertIn("Predict", question)
                self.assertNotRegex(question, r"\) right|wrong|bug=|\((true|ref)|Cause:|Fix:")

    def test_each_answer_comes_in_steps_and_ends_on_something_to_try(self):
        for name, text in TEXTS.items():
            with self.subTest(name):
                steps = re.findall(r'(?m)^reveal \S+ "(\w+):', text)
                self.assertEqual(steps, ["Cause", "Verdict" if name == "engines" else "Fix"])
                self.assertIn("Try: ", list(notes_of(text).values())[-1][-1])

    def test_a_lesson_that_stops_has_its_answer_ready(self):
        for name, text in TEXTS.items():
            for stop in re.findall(r" stop=(\S+)", text):
                self.assertEqual(re.search(r"(?m)^reveal (\S+)", text)[1], stop, name)

    def test_a_readout_has_a_true_value_or_a_reference_but_not_both(self):
        done = self.headless('readout "e" energy true=1 reference=2', status=2)
        self.assertIn("1:37: reference: a readout has either", done.stderr)

    def test_the_switches_that_it_names_are_in_the_menu(self):
        menu = self.screen("circle", "--keys", "0s=faults", "--ticks", 1, size="80x150")
        named = re.findall(r'\bm, "*([a-z -]+?)"* (?:on|off)\b', "".join(TEXTS.values()))
        self.assertGreaterEqual(len(named), 5)
        self.assertEqual([name for name in named if f"[ ] {name} " not in menu], [])


class LessonTest(CliTest):
    def says(self, name, *phrases):
        """Makes that the lesson under test, which must still claim what the test shows."""
        self.scene = unchecked(name)
        text = " ".join(line for lines in notes_of(self.scene).values() for line in lines)
        for phrase in phrases:
            self.assertIn(phrase, text)

    def change(self, old, new=""):
        self.assertIn(old, self.scene)
        self.scene = self.scene.replace(old, new)

    def by_lane(self, rows):
        labels = re.findall(r'(?m)^lane "(.*?)"', self.scene)
        return [[row for row in rows if row["lane"] == label] for label in labels]

    def readouts(self, *options):
        return [next(iter(lane["readouts"].values())) for lane in self.lanes(self.scene, *options)]

    def fields(self, field, *options):
        return column(self.lanes(self.scene, *options), field)

    def ends(self, body, *options):
        rows = [row for row in self.trace(self.scene, *options) if row["body"] == body]
        return [lane[-1] for lane in self.by_lane(rows)]

    def steps(self, since, *options):
        rows = [row for row in self.frames(self.scene, *options) if row["real"] > since]
        return [column(lane, "steps") for lane in self.by_lane(rows)]

    def on_the_ledge(self, *options):
        return [end["y"] > 1.1 for end in self.ends("ball", *options)]


class TheStep(LessonTest):
    def test_speed(self):
        self.says("speed", "Lane 2 has nothing that a timescale could scale")
        self.assertEqual(self.fields("ticks", "--seconds", 1, "--keys", "0s=faster"), [60, 144])

    def test_jump(self):
        self.says("jump", "about v dt / 2 short of the exact 1.25 m", "Under Verlet both make")
        self.assert_near(self.readouts("--seconds", 1), [1.25 - 5 / 120, 1.25 - 5 / 30], 0.01)
        self.assertEqual(self.on_the_ledge("--seconds", 1.5), [True, False])
        self.assertEqual(self.on_the_ledge("--seconds", 1.5, "--integrator", "verlet"), [True] * 2)

    def test_ceiling(self):
        self.says("ceiling", "the true x is 0.06 m", "are 8 m off", "now find 0.06 too")
        exact = comet_x_by_runge_kutta()
        self.assertAlmostEqual(exact, 0.06, delta=0.005)
        errors = [abs(x - exact) for x in self.readouts("--seconds", 3)]
        self.assert_near([errors[0], errors[1], errors[3]], [8, 8, 0], 0.02)
        faster = self.readouts("--seconds", 3, "--keys", "0s=hz-up,0s=hz-up")
        self.assert_near(faster[:2], [0.06, 0.06], 0.005)
        self.assertNotRegex(self.screen(self.scene, "--seconds", 3), r"!|\(true")
        self.assertIn("0.05 m (reference -7.94)", self.headless(self.scene, "--seconds", 3).stdout)

    def test_rounding(self):
        self.says("rounding", "gravity is 750 or 667", "both jump too low")
        apexes = [270 ** 2 / 2 / gravity for gravity in (800, 6 / 0.008, 2 / 0.003)]
        self.assert_near(self.readouts("--seconds", 1), apexes, 0.1)
        apexes = [270 ** 2 / 2 / gravity for gravity in (800, 2 / 0.002, 1 / 0.00075)]
        self.assert_near(self.readouts("--seconds", 3, "--timescale", "1/4"), apexes, 0.1)

    def test_tunnel(self):
        self.says("tunnel", "one step of 1.25 m", "15 steps", "Sweeping saves lane 2")
        self.assertEqual([max(lane) for lane in self.steps(0, "--seconds", 2)], [15, 1])
        self.assertRegex(self.screen(self.scene, "--seconds", 2.3), r"(?s)1 +15 111.*1 +1 111")
        self.change(" ccd=off")
        self.assert_near(self.readouts("--seconds", 2), [-5, -5], 0.01)

    def test_spring(self):
        self.says("spring", "Each step adds 1.1% of energy", "3 Hz", "blows up even Verlet")
        self.assertAlmostEqual(self.readouts("--ticks", 1)[1], 1.011, delta=1e-4)
        self.assertLess(self.readouts("--hz", 5, "--seconds", 6)[0], 2)
        self.assertGreater(self.readouts("--hz", 3, "--seconds", 6)[0], 1000)

    def turns(self, *options):
        """How far the long axis of each orbit has turned, by the Laplace-Runge-Lenz vector."""
        turns = []
        for end in self.ends("planet", "--seconds", 10, *options):
            x, y, vx, vy = (end[key] for key in ("x", "y", "vx", "vy"))
            spin, pull = x * vy - y * vx, 20 / math.hypot(x, y)
            turns.append(abs(math.degrees(math.atan2(vx * spin + pull * y, pull * x - vy * spin))))
        return turns

    def test_orbit(self):
        self.says("orbit", "five turns", "turned by 66 degrees", "turn a tenth as far")
        self.assertAlmostEqual(20 / (2 * math.pi * math.sqrt(2 ** 3 / 20)), 5, delta=0.05)
        self.assert_near(self.turns()[:2], [66, 66], 0.5)
        keys = ",".join(["0s=hz-up"] * 5)
        self.assertIn("20, 240 Hz", self.screen(self.scene, "--keys", keys, "--seconds", 1))
        self.assert_near(self.turns("--keys", keys)[:2], [6.6, 6.6], 0.5)

    def test_the_ellipse_of_orbit_is_where_short_steps_go(self):
        self.says("orbit", "the rim of the grey ellipse")
        numbers = list(map(float, re.search(r"pos=1,0 points=(\S+)", self.scene)[1].split(",")))
        path = self.by_lane(self.trace(self.scene, "--hz", 1000, "--seconds", 2))[0]
        for x, y in zip(numbers[::2], numbers[1::2]):
            self.assertLess(min(math.hypot(row["x"] - 1 - x, row["y"] - y) for row in path), 0.03)


def comet_x_by_runge_kutta(steps=6000):
    def rates(x, y, vx, vy):
        pulls = [(sx - x, sy - y) for sx, sy in ((-6, -1.5), (6, -1.5), (0, 2))]
        pulls = [(dx, dy, 260 / (dx * dx + dy * dy + 0.5 ** 2) ** 1.5) for dx, dy in pulls]
        return vx, vy, sum(dx * k for dx, _, k in pulls), sum(dy * k for _, dy, k in pulls)

    state, dt = (-9, 0.5, 0, 0), 3 / steps
    for _ in range(steps):
        slopes = [rates(*state)]
        for share in (0.5, 0.5, 1):
            slopes.append(rates(*(s + share * dt * k for s, k in zip(state, slopes[-1]))))
        state = [s + dt * (a + 2 * b + 2 * c + d) / 6 for s, a, b, c, d in zip(state, *slopes)]
    return state[0]


class ThePicture(LessonTest):
    def places(self, key, *options):
        return [column(lane, key) for lane in self.by_lane(self.drawn(self.scene, *options))]

    def test_stutter(self):
        self.says("stutter", "five frames in six have no new tick", "lane 1 is one tick late")
        self.assertEqual(self.steps(0, "--seconds", 1)[1].count(0), 50)
        self.assertAlmostEqual(self.places("x", "--seconds", 1.05)[0][-1], 20 * 0.95, delta=1e-4)

    def test_guess(self):
        self.says("guess", "The next tick pulls the ball back out")
        *_, at_the_stop, after = self.places("y", "--seconds", 5)[1]
        self.assertLess(at_the_stop, -1.4)
        self.assertGreater(after, 0)

    def test_ghosts(self):
        self.says("ghosts", "watch lane 2 fly through the wall")
        right, wrong = self.places("x", "--seconds", 5, "--timescale", "1/4")
        self.assertEqual(set(right), {0, 60})
        self.assertTrue(any(abs(x - 35) < 1.5 for x in wrong))

    def test_long_way(self):
        self.says("long-way", "run backwards", "At high rates it shrinks to a flicker")
        for hz, frames in ((2, 30), (20, 3)):
            right, wrong = self.places("angle", "--seconds", 2.5, "--hz", hz)
            self.assertEqual(right, sorted(right))
            self.assertEqual(sum(b < a - 1 for a, b in zip(wrong, wrong[1:])), frames)

    def test_camera(self):
        self.says("camera", "the ball is steady in both lanes, and the dots jump")
        self.assertEqual(self.readouts("--seconds", 3, "--keys", "0s=interp"), [0, 0])
        cameras = self.places("camera_x", "--seconds", 1, "--keys", "0s=interp")
        self.assertEqual([len(set(lane)) for lane in cameras], [11, 11])


class TheCap(LessonTest):
    def test_spiral(self):
        self.says("spiral", "1.2 times as long", "Both lanes run a sixth slow", "keeps 10 fps")
        lengths = column(self.by_lane(self.frames(self.scene, "--seconds", 8))[1], "delta")
        self.assertAlmostEqual(lengths[-1] / lengths[-2], 1.2, delta=0.02)
        screen = self.screen(self.scene, "--seconds", 8)
        right, _, wrong = screen.partition("2) wrong")
        self.assertIn("10 fps, speed 0.83x", right)
        self.assertNotRegex(right, "!|SPIRAL")
        self.assertRegex(wrong, r"(?s)SPIRAL.*speed 0.8[34]x.*\d\d!")

    def test_spiral_with_the_caps_exchanged(self):
        self.says("spiral", "The lanes swap caps")
        first, second = self.steps(12, "--seconds", 16, "--keys", "8s=cap")
        self.assertGreater(min(first), 20)
        self.assertEqual(set(second), {5})

    def test_debt(self):
        self.says("debt", "still owed 115 ticks", "runs 5 a frame until they are paid")
        right, wrong = self.steps(3.001, "--seconds", 4)
        self.assertEqual((sum(wrong) - sum(right), set(right)), (115, {1}))
        right, _, wrong = self.screen(until("debt", "real:3.27s")).partition("2) wrong")
        self.assertRegex(right, r"(?s)60 fps, speed 1.00x.*2000ms")
        self.assertNotIn("!", right)
        self.assertRegex(wrong, r"(?s)speed 5.00x.*2000ms.*5! 5!")

    def test_fast_forward(self):
        self.says("fast-forward", "each frame owes 8 ticks", "drops 3")
        self.assert_near(self.fields("dropped", "--seconds", 1), [0, 3])
        for scale, ticks in ((4, [240, 240]), (5, [300, 300]), (6, [360, 300])):
            self.assertEqual(self.fields("ticks", "--seconds", 1, "--timescale", scale), ticks)


class TimeAndInput(LessonTest):
    def test_timescale(self):
        self.says("timescale", "just makes the ledge", "normal speed, where they agree")
        self.assertEqual(self.on_the_ledge("--seconds", 0.4), [True, False])
        self.assertEqual(self.on_the_ledge("--seconds", 1.6, "--timescale", 1), [True, True])

    def test_pause(self):
        self.says("pause", "pause with space yourself, wait, and resume")
        for first in range(3):
            for length in range(30, 33):
                keys = f"{3.11 + first / 60:.3f}s=pause,{3.11 + (first + length) / 60:.3f}s=pause"
                right, wrong = self.steps(3.5, "--seconds", 4.5, "--keys", keys)
                self.assertEqual(set(right[right.index(1):]), {1})
                self.assertEqual(max(wrong), length + 1)

    def test_presses(self):
        self.says("presses", "Which ball ends at the flag", "press the left arrow ten times")
        self.assertAlmostEqual(self.ends("ball", "--seconds", 5)[0]["x"], 38.3, delta=0.1)
        keys = ",".join(f"{5000 + 325 * i}ms=left" for i in range(10))
        queued, lost, doubled = self.readouts("--seconds", 9, "--keys", keys)
        self.assertEqual((queued, doubled), (50, 100))
        self.assertIn(lost, (12, 13))

    def test_wall_clock(self):
        self.says("wall-clock", "a frame of -2 s took 2 s to pay back, and one of +2 s")
        lengths = column(self.by_lane(self.frames(self.scene, "--seconds", 4.6))[1], "delta")
        self.assert_near([min(lengths), max(lengths)], [1 / 60 - 2, 1 / 60 + 2])
        self.assertRegex(self.screen(until("wall-clock", "real:4.6s")), r"\n +-2 \+ +\S*---")

    def test_old_clock(self):
        self.says("old-clock", "a gap is a jump", "moves in one frame of seven or eight")
        moves = [i for i, steps in enumerate(self.steps(1, "--seconds", 3)[2]) if steps]
        self.assertEqual({b - a for a, b in zip(moves, moves[1:])}, {7, 8})
        for size in ("80x24", "100x30", "120x36", "211x55"):
            screen = self.screen(self.scene, "--seconds", 4.9, size=size)
            right, wrong, *_ = re.findall(r"(?m)\|[| -]{50,}\|", re.sub(r" frames .*", "", screen))
            self.assertEqual((" " in right, " " in wrong), (False, True), size)


class GameCode(LessonTest):
    def test_callback(self):
        self.says("callback", "Lane 1 gains the same, and the others half")
        self.assert_near(self.readouts("--seconds", 2, "--hz", 120), [10, 2.5, 5, 12], 0.1)

    def test_damping(self):
        self.says("damping", "stop it at the flag", "the rest go half as far")
        usual = column(self.ends("puck", "--seconds", 30), "x")
        slow = column(self.ends("puck", "--seconds", 30, "--timescale", "1/2"), "x")
        self.assertAlmostEqual(usual[2], 167, delta=1)
        self.assert_near([b / a for a, b in zip(usual, slow)], [1, 0.5, 0.5, 0.5], 0.02)

    def test_smoothing(self):
        self.says("smoothing", "783 ms", "47 frames", "Lanes 3 and 4 do not slow down")
        self.assertEqual((math.ceil(math.log(10 / 500, 0.92)), round(47000 / 60)), (47, 783))
        usual = self.readouts("--seconds", 3)
        slow = self.readouts("--seconds", 3, "--timescale", "1/2")
        self.assert_near([b / a for a, b in zip(usual, slow)], [2, 2, 1, 1], 0.05)

    def test_overshoot(self):
        self.says("overshoot", "one and a half times", "come back from beyond the flag")
        places = column(self.by_lane(self.drawn(self.scene, "--seconds", 4))[3], "x")
        self.assert_near([max(places), places[-1]], [-100 + 1.5 * 100, 0], 0.01)

    def test_cooldown(self):
        self.says("cooldown", "91 ms", "182 ms", "waits 3 frames or 4, and lane 3 always 4")
        lanes = self.by_lane(self.drawn(self.scene, "--seconds", 5))
        spaces = []
        for lane in lanes[:3]:
            times = sorted({row["body"]: row["real"] for row in reversed(lane)}.values())
            spaces.append({round(1000 * (b - a)) for a, b in zip(times[1:], times[2:])})
        three, four = round(3000 / 31), round(4000 / 31)
        self.assertEqual(spaces, [{three, four}, {182}, {four}])
        self.assertEqual(self.screen(until("cooldown", "real:10s")).count("! (true 100)"), 3)

    def test_taps(self):
        self.says("taps", "loses a tap even at 60 fps")
        shots = self.readouts("--seconds", 6, "--keys", "2s=hitch")
        self.assertLess(shots[2], 30)

    def test_held_jump(self):
        self.says("held-jump", "15 times at 30 fps, and 45 at 90", "and so the wrong lifts")
        # Lane 1 is as before. The others have a lift of 24 and 72, in the scene's formula.
        self.assert_near(self.readouts("--seconds", 8, "--timescale", 0.5), [7, 7, 39.4], 0.5)

    def test_chance(self):
        self.says("chance", "only lane 1 gets no more crowded")
        self.change(" until=real:10s")
        usual = self.readouts("--seconds", 200)
        slow = self.readouts("--seconds", 400, "--timescale", 0.5)
        self.assert_near([b / a for a, b in zip(usual, slow)], [1, 2, 2], 0.2)

    def test_hit_stop(self):
        self.says("hit-stop", "0.3 s of it takes 3 s, or for ever", "It frees lane 2")
        self.assert_near(self.fields("game_time", "--seconds", 10), [9.7, 2.117, 7.3], 0.03)
        self.assert_near(self.fields("game_time", "--seconds", 10, "--keys", "6s=normal"),
                         [9.7, 6.117, 7.3], 0.03)

    def test_impulse(self):
        self.says("impulse", "Twice the step is four times the height", "lane 1 now flies too")
        usual, slow = self.readouts("--seconds", 5), self.readouts("--seconds", 5, "--hz", 30)
        self.assert_near([usual[1] / usual[0], slow[0] / usual[0]], [4, 4], 0.01)


class RealMachines(LessonTest):
    def test_whole_ms(self):
        self.says("whole-ms", "All four keep time")
        self.change(" bug=whole-ms")
        self.assert_near(self.readouts("--seconds", 5), [1] * 4, 0.01)

    def test_limiter(self):
        self.says("limiter", "the game is 4% fast", "Lane 2 keeps time")
        self.assertEqual(self.fields("ticks", "--seconds", 10), [600, 625])
        self.assertEqual(self.fields("ticks", "--seconds", 10, "--step", "fixed"), [600, 600])

    def test_first_frame(self):
        self.says("first-frame", "moves the ball 4.9 m", "neither falls through")
        self.assert_near(self.readouts("--seconds", 2), [0, 9.81 / 2], 0.01)
        ends = self.ends("ball", "--seconds", 2, "--max-delta", "50ms")
        self.assert_near(column(ends, "y"), [0.5, 0.5], 0.01)

    def test_vsync(self):
        self.says("vsync", "frames are 0.3 ms late", "to see lane 3 tear")
        late = self.by_lane(self.frames(self.scene, "--seconds", 3))[1][-1]
        self.assertAlmostEqual(late["delta"], 2 / 60)
        first, _, third = self.screen(self.scene, "--seconds", 5).partition("3) no vsync")
        self.assertEqual(("<tear" in first, "<tear" in third), (False, True))

    def test_noise(self):
        self.says("noise", "The counts stay uneven, but the motion is smooth")
        options = ("--seconds", 2, "--keys", "0s=interp")
        self.assertEqual(set(self.steps(0, *options)[1]), {0, 1, 2})
        self.assert_near(self.readouts(*options), [30, 30], 0.2)

    def test_lag(self):
        self.says("lag", "its interpolation costs one more: 67 ms", "Vsync costs lane 2 one")
        legs = re.findall(r"interp (\d+) +display (\d+)", self.screen(self.scene, "--seconds", 5))
        self.assertEqual(legs, [("8", "0"), ("8", "8"), ("67", "0"), ("0", "0")])

    def test_engines(self):
        self.says("engines", "give up 0.48, 0.38, 0.25 and 0 s", "four more engines")
        self.assert_near(self.fields("dropped", "--seconds", 5), [0.48, 0.38, 0.25, 0], 0.005)
