"""What the lessons say, held against runs. Their own `expect` lines cover the main numbers. These
tests cover the other claims and what each `try` promises, and each quotes the phrase that it
verifies."""

import json
import math
import re
import statistics

from cli import LESSONS, CliTest, rows_of
from support import PROGRAM, ROOT
from support.pty_session import ENTER, PtySession

# The steps after the run, by the number of presses that lead to them.
VERDICT, CAUSE, FIX = 1, 2, 3


class Lesson:
    """What a lesson's file states."""

    def __init__(self, path):
        self.name, self.text = path.stem, path.read_text()
        self.labels = re.findall(r'(?m)^lane "(.*?)"', self.text)
        self.judgements = [label.partition(":")[0] for label in self.labels]
        self.evidence = float(re.search(r"(?m)^reveal real:(\S+)s ", self.text)[1])
        opening, *answer = re.split(r"(?m)^(?=reveal )", self.text)
        self.question = texts_after("note", opening)
        self.remarks = texts_after(r"note \S+", opening)
        self.reveals = [texts_after(r"(?:reveal|note) +\S+", step) for step in answer]
        self.intro = texts_after("intro", self.text)
        (self.trial,) = texts_after("try", self.text)

    def lanes_judged(self, judgement):
        return [number for number, word in enumerate(self.judgements, 1) if word == judgement]

    def with_try_applied(self):
        """The file, with the settings of its `try` line written into its `lane` lines."""
        rest = re.search(r'(?m)^try "(?:[^"]|"")*"(.*)', self.text)[1]
        changes = dict(re.findall(r'(\S+)=(".*?"|\S+)', rest))
        only = changes.pop("lane", None)

        def changed(line):
            keys = dict(re.findall(r"(\S+)=(\S+)", line[2]))
            keys |= changes if only in (None, line[1]) else {}
            return " ".join(["lane", line[1], *map("=".join, keys.items())])

        return re.sub(r'(?m)^lane (".*?")(.*)', changed, self.text)

    def prose(self):
        return " ".join(self.intro + self.question + self.remarks + sum(self.reveals, []))


def texts_after(start, text):
    found = re.findall(rf'(?m)^{start} "((?:[^"]|"")*)"', text)
    return [line.replace('""', '"') for line in found]


COURSE = {path.stem: Lesson(path) for path in LESSONS}


def presses(time, *actions):
    return "--keys", ",".join(f"{time}s={action}" for action in actions)


TO_THE_FIX = ["next-step"] * FIX
TRY = presses(0, *TO_THE_FIX, "use")


def stripped(screen):
    return [line.strip() for line in screen.splitlines()]


def differences(values):
    return [b - a for a, b in zip(values, values[1:])]


class LessonTest(CliTest):
    """Runs `self.lesson` up to its evidence, with its `try` once `tries` has been called."""

    is_trying = False

    def says(self, name, *phrases):
        self.lesson, self.is_trying = COURSE[name], False
        for phrase in phrases:
            self.assertIn(phrase, self.lesson.prose())

    def tries(self, *phrases):
        self.is_trying = True
        for phrase in phrases:
            self.assertIn(phrase, self.lesson.trial)

    def each_lesson(self, check):
        for self.lesson in COURSE.values():
            with self.subTest(self.lesson.name):
                check(self.lesson)

    def scene_text(self):
        return self.lesson.with_try_applied() if self.is_trying else self.lesson.text

    def output(self, *options, seconds=None):
        length = self.lesson.evidence if seconds is None else seconds
        return self.headless(self.scene_text(), "--no-checks", "--seconds", length, *options).stdout

    def picture(self, *options, **length):
        return self.output("--screen", "80x24", *options, **length)

    def at_step(self, step):
        """The screen at the evidence, after so many presses."""
        return self.picture(*presses(0, *["next-step"] * step))

    def run_at_evidence(self):
        """A press on and one back keep the lesson from giving its verdict by itself."""
        return self.picture(*presses(0, "next-step", "previous-step"))

    def fields(self, field, *options, **length):
        lines = self.output("--json", *options, **length).splitlines()
        return [json.loads(line)[field] for line in lines]

    def readouts(self, *options, **length):
        return [next(iter(lane.values())) for lane in self.fields("readouts", *options, **length)]

    def log(self, option, *options, **length):
        rows = rows_of(self.output(option, "-", *options, **length))
        return [[row for row in rows if row["lane"] == label] for label in self.lesson.labels]

    def of_frames(self, key, *options, since=0, **length):
        lanes = self.log("--frame-log", *options, **length)
        return [[row[key] for row in lane if row["real"] > since] for lane in lanes]

    def of_body(self, option, body, key, *options, **length):
        lanes = self.log(option, *options, **length)
        return [[row[key] for row in lane if row["body"] == body] for lane in lanes]

    def path(self, key, *options, body="ball", **length):
        return self.of_body("--trace", body, key, *options, **length)

    def places(self, key, *options, body="ball", **length):
        return self.of_body("--draw-log", body, key, *options, **length)

    def ends(self, key, *options, **more):
        return [lane[-1] for lane in self.path(key, *options, **more)]

    def finish(self):
        return float(re.search(r"finish-[xy]=(\S+)", self.lesson.text)[1])

    def assert_at_the_line(self, lanes, places, tolerance):
        """Those lanes are at the finish line, and the others are well away from it."""
        gaps = [abs(place - self.finish()) for place in places]
        self.assertEqual([n for n, gap in enumerate(gaps, 1) if gap <= tolerance], lanes, places)
        self.assertEqual([gap for gap in gaps if tolerance < gap < 3 * tolerance], [])

    def on_the_ledge(self, **length):
        """On the ledge, the ball's centre is 1.1 m high."""
        return [height > 1.05 for height in self.ends("y", **length)]


class Course(LessonTest):
    def test_each_lane_of_each_lesson_has_checks_that_hold(self):
        lines = self.ticklab("--headless", "--json", *LESSONS).stdout.splitlines()
        lanes = list(map(json.loads, lines))
        self.assertEqual(len(lanes), sum(len(lesson.labels) for lesson in COURSE.values()))
        unchecked = [(lane["scene"], lane["lane"]) for lane in lanes if not lane["passed"]]
        self.assertEqual(unchecked, [])

    def test_it_is_numbered_without_gaps_and_starts_with_the_loop(self):
        listed = re.findall(r"(?m)^  (\S+) +(\d+)\. ", self.ticklab("--list").stdout)
        self.assertEqual([int(number) for _, number in listed], list(range(1, len(LESSONS) + 1)))
        self.assertEqual(listed[0][0], "loop")

    def test_the_correct_vote_is_the_lane_that_the_question_asks_for(self):
        asks_for_success = "is at the line|stops at the line|stops there|just as high|smoothly"
        for path in LESSONS:
            text = path.read_text()
            question = re.search(r'(?m)^note ".*?([Ww]hich .*\?)"$', text)[1]
            labels = re.findall(r'(?m)^lane "(\w*)', text)
            wanted = "right" if re.search(asks_for_success, question) else "wrong"
            wanted = "answer" if "answer" in labels else wanted
            for number, label in enumerate(labels, 1):
                keys = f"0s=vote-{number},0.1s=next-step"
                words = ("--screen", "80x24", "--seconds", 0.3, "--no-checks", "--keys", keys)
                screen = self.ticklab(*words, path).stdout
                self.assertIn("Correct!" if label == wanted else "Incorrect.", screen, path.stem)

    def test_every_fault_has_a_lesson(self):
        faults = re.search(r"(?s)for --bug:\n(.*?)\n\n", self.ticklab("--help").stdout)[1].split()
        taught = re.findall(r"bug=([a-z-]+)", "".join(each.text for each in COURSE.values()))
        self.assertEqual(set(faults), set(taught))

    def test_every_lesson_has_a_test_of_its_own(self):
        tested = {name for chapter in LessonTest.__subclasses__() for name in vars(chapter)}
        self.assertEqual([name for name in COURSE if not any(
            test.startswith(f"test_{name.replace('-', '_')}_") for test in tested)], [])

    def test_the_first_lesson_defines_the_terms(self):
        first = COURSE["loop"]
        self.assertEqual(re.findall(r"[A-Z]{4,}", " ".join(first.intro)),
                         ["FRAME", "TICK", "ACCUMULATOR", "ALPHA"])
        self.assertIn("A LANE is", first.question[0])

    def test_every_text_stands_whole_at_its_step(self):
        def check(lesson):
            cause, fix = lesson.reveals
            start = stripped(self.picture(seconds=0))
            self.assertEqual(start[1:len(lesson.question) + 1], lesson.question)
            run = stripped(self.picture(seconds=lesson.evidence - 0.1))
            self.assertEqual([line for line in lesson.remarks
                              if line not in run + stripped(self.run_at_evidence())], [])
            self.assertEqual(stripped(self.at_step(CAUSE))[1:len(cause) + 1], cause)
            last = stripped(self.at_step(FIX))
            self.assertEqual(last[1:len(fix) + 1], fix)
            self.assertIn(f"Try: {lesson.trial}", last)
            self.assertEqual(stripped(self.picture(*TRY))[1], f"Trying: {lesson.trial}")
        self.each_lesson(check)

    def test_every_step_of_the_intro_stands_whole(self):
        self.lesson, shown = COURSE["loop"], []
        for back in (3, 2, 1):
            shown += stripped(self.picture(*presses(0, *["previous-step"] * back), seconds=1))[1:5]
        self.assertEqual([line for line in shown if line in self.lesson.intro], self.lesson.intro)

    def test_nothing_before_the_verdict_says_which_lane_is_wrong(self):
        def check(lesson):
            for screen in (self.picture(seconds=0), self.run_at_evidence()):
                rest = [line for line in stripped(screen) if line not in lesson.prose()]
                self.assertNotRegex("\n".join(rest), r"(?i)\b(right|wrong|lucky|answer)\b|bug=|!")
                self.assertNotRegex(screen, r"(?i)\((true|ref)|wrong|Cause:|Fix:")
        self.each_lesson(check)

    def test_the_question_is_still_on_the_screen_at_the_evidence(self):
        def check(lesson):
            self.assertRegex(lesson.question[-1], r"\?$")
            self.assertIn(lesson.question[-1], stripped(self.run_at_evidence()))
        self.each_lesson(check)

    def test_every_label_is_shown_whole(self):
        def check(lesson):
            screen = self.run_at_evidence()
            for number, label in enumerate(lesson.labels, 1):
                self.assertIn(f"{number}) {label.split(': ', 1)[-1]} ", screen)
        self.each_lesson(check)

    def test_no_step_has_status_rows_or_distances_between_lanes(self):
        status = r"ticks/s|ticks this frame|fps, speed|m from 1"
        self.lesson = COURSE["speed"]
        self.assertRegex(self.picture(*presses(0, "focus"), seconds=1), status)

        def check(_):
            screens = [self.run_at_evidence(), self.picture(*TRY)]
            for screen in screens + [self.at_step(step) for step in (VERDICT, CAUSE, FIX)]:
                self.assertNotRegex(screen, status)
        self.each_lesson(check)

    def test_the_right_lane_is_not_always_in_the_same_place(self):
        places = [number for each in COURSE.values() for number in each.lanes_judged("right")]
        self.assertEqual(set(places), {1, 2, 3})
        self.assertLessEqual(max(map(places.count, places)), len(COURSE) / 2)

    def test_the_verdict_is_in_large_characters_and_marks_the_lanes(self):
        def check(lesson):
            screen = self.at_step(VERDICT)
            for row in screen.splitlines()[:5]:
                self.assertRegex(row, r"^ *(#+ +){4,}#+$")
            marked = re.findall(r"(\d)\) (?:(?!\d\) ).)*?WRONG", screen)
            self.assertEqual(list(map(int, marked)), lesson.lanes_judged("wrong"))
        self.each_lesson(check)

    def test_each_lesson_with_a_wrong_lane_shows_its_fix_as_changed_lines(self):
        def check(lesson):
            screen, wrong = self.at_step(FIX), lesson.lanes_judged("wrong")
            self.assertRegex(lesson.reveals[0][0], "^Cause: ")
            self.assertEqual(bool(re.search(r"(?m)^ {6}[+-]  +\w", screen)), bool(wrong))
            if wrong:
                right = lesson.lanes_judged("right")
                self.assertRegex(lesson.reveals[1][0], "^Fix: ")
                self.assertIn(f"lane {wrong[0]} (-) to that of lane {right[0]} (+)", screen)
        self.each_lesson(check)

    def test_the_settings_of_each_try_change_what_is_drawn(self):
        def check(_):
            logs = [self.output("--draw-log", "-") for self.is_trying in (False, True)]
            self.assertEqual(len(set(logs)), 2)
        self.each_lesson(check)

    def test_enter_applies_each_try_and_enter_again_undoes_it(self):
        def check(lesson):
            written, tried, undone = (
                self.output("--draw-log", "-", *presses(0, *TO_THE_FIX, *["use"] * times))
                for times in range(3))
            self.assertTrue(undone == written)
            self.assertTrue(tried != written)
        self.each_lesson(check)

    def test_a_headless_try_starts_the_machine_again(self):
        keys = presses(5, *TO_THE_FIX[1:], "use")
        rows = self.frames(COURSE["debt"].text, "--no-checks", "--seconds", 9, *keys)
        freezes = [row["lane"] for row in rows if row["delta"] > 1]
        self.assertEqual(freezes, COURSE["debt"].labels * 2)

    def test_on_a_terminal_a_try_starts_from_the_first_frame(self):
        path = self.write("lesson.scene", COURSE["first-frame"].text)
        with PtySession([PROGRAM, path], cwd=self.folder) as session:
            session.wait_for("Enter run it")
            session.send(ENTER)
            session.wait_for("height -6 m")
            for step in ("the verdict", "the cause", "the fix", "try it"):
                session.wait_for(f"Enter {step}")
                session.send(ENTER)
            session.wait_for(re.compile(r"(?s)PAUSED.*Trying: .*height 1 m +: height 1 m"))

    def test_a_frame_rate_in_a_label_is_true_also_during_the_try(self):
        rates = {(each.name, lane): int(found[1]) for each in COURSE.values()
                 for lane, label in enumerate(each.labels)
                 if (found := re.search(r"(\d+) fps", label))}
        self.assertGreater(len(rates), 20)
        for (name, lane), rate in rates.items():
            self.lesson = COURSE[name]
            for self.is_trying in (False, True):
                usual = statistics.median(self.of_frames("delta")[lane])
                self.assertAlmostEqual(1 / usual, rate, delta=0.01, msg=name)

    def test_a_readout_shows_its_true_value_in_the_right_lanes_and_not_in_all(self):
        def check(lesson):
            if re.search(r"(?m)^readout .* true=", lesson.text):
                screen = self.output("--screen", "200x50", *presses(0, "next-step"),
                                     seconds=lesson.evidence + 0.3)
                self.assertIn("! (true ", screen)
                true = float(re.search(r"(?m)^readout .* true=(\S+)", lesson.text)[1])
                decimals = int(re.search(r"(?m)^readout .* decimals=(\d)", lesson.text)[1])
                values = self.readouts()
                for number in lesson.lanes_judged("right") + lesson.lanes_judged("lucky"):
                    self.assertAlmostEqual(values[number - 1], true, delta=0.5 / 10 ** decimals)
        self.each_lesson(check)

    def test_a_lesson_that_stops_has_its_answer_ready(self):
        stops = {name: re.findall(r" stop=real:(\S+)s", each.text) for name, each in COURSE.items()}
        self.assertEqual({name: float(stop[0]) for name, stop in stops.items() if stop},
                         {name: each.evidence for name, each in COURSE.items()
                          if " stop=" in each.text})

    def test_an_option_that_changes_the_lanes_takes_the_verdict_back(self):
        screen = self.screen(COURSE["speed"].text, "--no-checks", "--frames", 30, "--seconds", 5)
        self.assertIn("Before the changes, lane 1 was the answer.", screen)
        self.assertNotIn("WRONG", screen)

    def test_a_step_that_could_never_be_reached_is_refused(self):
        for scene, advice in (('intro "a"', "add a line such as: lesson 1"),
                              ('lesson 1\ntry "a" hz=5', "add a reveal line"),
                              ('lesson 1\nreveal "a"\ntry "b"', "needs a setting"),
                              ('lesson 1\nintro "a" lane=b', "no lane is labelled")):
            self.assertIn(advice, self.headless(scene, status=2).stderr)

    def test_a_readout_has_a_true_value_or_a_reference_but_not_both(self):
        done = self.headless('readout "e" energy true=1 reference=2', status=2)
        self.assertIn("1:37: reference: a readout has either", done.stderr)


def semi_implicit_apex(speed, gravity, dt):
    height = 0
    while (speed := speed - gravity * dt) > 0:
        height += speed * dt
    return height


def orbit(step, hz, seconds):
    """The states (place, velocity) of the planet, as complex numbers."""
    states = [(3, 6j * math.pi)]
    for _ in range(round(hz * seconds)):
        states.append(step(*states[-1], 1 / hz))
    return states


def pull(place):
    return -(2 * math.pi) ** 2 * 27 * place / abs(place) ** 3


def verlet(x, v, dt):
    end = x + v * dt + pull(x) * dt * dt / 2
    return end, v + (pull(x) + pull(end)) * dt / 2


def runge_kutta(x, v, dt):
    slopes = [(v, pull(x))]
    for share in (0.5, 0.5, 1):
        dx, dv = slopes[-1]
        slopes.append((v + share * dt * dv, pull(x + share * dt * dx)))
    return [s + dt * (a + 2 * b + 2 * c + d) / 6 for s, a, b, c, d in zip((x, v), *slopes)]


class TheStep(LessonTest):
    def test_loop_is_too_fast_then_jumpy_then_smooth(self):
        self.says("loop", "runs five times too fast", "the speed is right, but the ball moves in",
                  "four of every five frames have no new tick", "The ticks are the same")
        self.assert_near(self.readouts(), [5 * 20, 20, 20])
        _, jumpy, smooth = self.of_frames("steps")
        self.assertEqual((jumpy, smooth), ([0, 0, 0, 0, 1] * 16,) * 2)
        _, jumpy, smooth = self.places("x", seconds=3)
        self.assertEqual({round(move, 4) for move in differences(jumpy)}, {0, 20 / 4})
        self.assertEqual({round(move, 4) for move in differences(smooth[5:])}, {20 / 20})
        self.tries("4 frames per second", "lane 1 keeps time")
        self.assert_near(self.readouts(), [20] * 3)

    def test_speed_follows_the_machine(self):
        self.says("speed", "takes 4 s to reach the finish line", "runs 4.8 times too fast")
        self.assert_near(self.readouts(), [4.8 * self.finish(), self.finish()])
        self.tries("15 frames per second", "lane 1 falls behind")
        self.assert_near(self.readouts(), [self.finish() * 15 / 30, self.finish()])

    def test_jump_falls_short_with_long_steps(self):
        self.says("jump", "The exact height is 1.25 m", "2 cm short", "lane 2 is 31",
                  "just reaches it at 60 fps")
        exact = 2.5 ** 2 / 2 / 2.5
        self.assert_near([exact - height for height in self.readouts()], [0.02, 0.31], 0.005)
        self.assertEqual(self.on_the_ledge(), [True, False])
        self.assertGreater(self.readouts("--frames", 60)[1], 1.1)
        self.tries("Verlet", "exact here", "Both balls make it")
        self.assertEqual(self.on_the_ledge(), [True, True])
        self.assert_near(self.readouts(), [exact, exact])

    def test_ceiling_lets_a_replay_drift(self):
        self.says("ceiling", "Neither lane ever takes a step longer than 1/30 s",
                  "ends each frame with a short step", "by a hair")
        self.assert_at_the_line([2], self.ends("x"), 0.1)
        self.assertEqual(set(self.of_frames("steps")[0]), {2})
        self.assertLess(abs(differences(self.ends("y", seconds=0.4))[0]), 0.05)
        self.tries("30 frames per second", "Both balls end at the line")
        self.assert_at_the_line([1, 2], self.ends("x"), 0.1)

    def test_rounding_changes_gravity(self):
        self.says("rounding", "takes 2.4 from the speed", "gravity is 667", "a fifth higher")
        self.assertEqual((800 * 0.003, round(2 / 0.003)), (2.4, 667))
        self.assert_near(self.readouts(), [self.finish(), 1.2 * self.finish()], 0.1)
        self.tries("450 frames per second", "1.8 rounds up", "lane 2 jumps too low")
        self.assertEqual(round(800 / 450, 1), 1.8)
        # A step moves by its first speed less half of gravity's 1.8. Rounding then takes off 2.
        rounded = sum(speed - 800 / 450 / 2 for speed in range(270, 0, -2)) / 450
        self.assert_near(self.readouts(), [self.finish(), rounded], 0.01)
        self.assertLess(rounded, 0.9 * self.finish())

    def test_tunnel_steps_over_the_wall(self):
        self.says("tunnel", "lasts half a second", "one step of 2 m", "clear of the wall before")
        before, after = self.path("x", seconds=2)[0][-2:]
        self.assertAlmostEqual(after - before, 2)
        self.assertGreater(min(8 - before, after - 8), 0.8 + 0.25 / 2)
        self.assert_near(self.readouts(), [4, -4], 0.01)
        self.tries("Both bounce")
        self.assert_near(self.readouts(), [-4, -4], 0.01)

    def test_spring_gains_energy_under_euler(self):
        self.says("spring", "swings once a second", "Each step adds 1.1% to the energy")
        self.assertAlmostEqual(self.readouts(seconds=0.02)[0], 1.011, delta=1e-4)
        self.assertEqual([x + 2.2 > 5.7 for x in self.ends("x", body="weight")], [True, False])
        self.tries("twice as many ticks", "still gains energy, but more slowly")
        self.assert_near(self.readouts(), [(1 + (2 * math.pi / 120) ** 2) ** 480, 1], 0.01)

    def test_orbit_decays_under_the_more_exact_formula(self):
        self.says("orbit", "10 steps for each turn", "RK4 is far more exact", "falls into the sun",
                  "each RK4 step loses a little energy")
        exact = 3 * complex(math.cos(math.tau / 10), math.sin(math.tau / 10))
        xs, ys = (self.ends(key, body="planet", seconds=0.1) for key in "xy")
        coarse, fine = (abs(complex(x, y) - exact) for x, y in zip(xs, ys))
        self.assertGreater(coarse, 10 * fine)
        states = orbit(runge_kutta, 10, 6.2)
        energies = [abs(v) ** 2 / 2 - abs(pull(x) * x) for x, v in states]
        self.assertLess(max(differences(energies)), 0)
        wanted = [abs(orbit(step, 10, 6.2)[-1][0]) for step in (verlet, runge_kutta)]
        self.assert_near(self.readouts(), wanted, 0.01)
        self.assertLess(wanted[1], 1.2)
        self.tries("four times as many steps", "keeps the orbit for much longer")
        self.assert_near(self.readouts(seconds=60), [3, 3], 0.1)


class ThePicture(LessonTest):
    def test_stutter_repeats_pictures(self):
        self.says("stutter", "The physics is the same", "five of every six frames",
                  "a delay of one tick")
        self.assertEqual(len(set(self.fields("hash"))), 1)
        self.assertEqual(self.of_frames("steps", seconds=1)[1].count(0), 50)
        self.assertAlmostEqual(self.places("x", seconds=1.05)[0][-1], 8 + 60 * 0.95, delta=1e-4)
        self.tries("60 ticks per second", "hides it, as long as every frame gets one")
        self.assert_near(self.readouts(), [60, 60], 0.001)

    def test_guess_goes_into_the_floor(self):
        self.says("guess", "drawn where it has never been", "until the next tick finds the floor")
        self.assertGreaterEqual(min(self.path("y")[0]), 0)
        self.assertLess(self.places("y")[0][-1], -1)
        self.assertGreater(self.places("y", seconds=5)[0][-1], 0)
        self.tries("60 Hz", "The guess is shorter, and so is its error")
        self.assertTrue(-16 / 60 < self.readouts()[0] < 0)  # it lands at 16 m/s

    def test_ghosts_fly_through_the_wall(self):
        self.says("ghosts", "seen in places where it never was")
        self.assertEqual([set(lane) for lane in self.path("x")], [{0, 80}] * 2)
        right, wrong = self.places("x")
        self.assertEqual((set(right), len({round(x) for x in wrong})), ({0, 80}, 60 // 10 + 1))
        self.tries("2 ticks per second", "the flight through the wall")
        right, wrong = self.places("x")
        self.assertEqual((set(right), len({round(x) for x in wrong})), ({0, 80}, 60 // 2 + 1))

    def backward_frames(self):
        lanes = self.places("angle", body="arrow", seconds=2.5)
        return [sum(turn < -1 for turn in differences(lane)) for lane in lanes]

    def test_long_way_turns_backwards(self):
        self.says("long-way", "both should point to the right", "from 330 to 30", "through 180")
        angles = self.path("angle", body="arrow", seconds=1.5)[0][-2:]
        self.assert_near([angle % 360 for angle in angles], [330, 30])
        self.assert_near(self.readouts(), [180, 0], 1e-4)
        self.assertEqual(self.backward_frames(), [60 // 2, 0])
        self.tries("20 ticks per second", "shrinks to a flicker")
        self.assertEqual(self.backward_frames(), [60 // 20, 0])

    def camera_places(self):
        return [len(set(lane[30:90])) for lane in self.places("camera_x")]

    def test_camera_shakes_the_ball(self):
        self.says("camera", "The camera jumps with each tick")
        self.assertEqual(self.camera_places(), [60, 11])
        self.assert_near(self.readouts(), [0, 36 / 10 * 5 / 6], 1e-4)
        self.tries("Both balls stand still, and the dots jump instead")
        self.assertEqual((self.readouts(), self.camera_places()), ([0, 0], [11, 11]))


class TheCap(LessonTest):
    def test_spiral_makes_each_frame_longer(self):
        self.says("spiral", "takes 25 ms", "no loop can keep up", "1.5 times as long")
        lengths = self.of_frames("delta")[0]
        self.assertAlmostEqual(lengths[-1] / lengths[-2], 1.5, delta=0.02)
        for steps, deltas in zip(self.of_frames("steps"), self.of_frames("delta")):
            self.assertAlmostEqual(deltas[-1], steps[-2] * 0.025)
        wrong, right = self.readouts()
        self.assertLess(wrong, 1)
        self.assertAlmostEqual(right, 1 / (5 * 0.025), delta=1e-4)
        self.tries("half as many ticks", "Both keep up, and need no cap")
        self.assert_near(self.fields("game_time"), [6 / 2] * 2, 0.02)
        self.assertEqual(self.fields("cap_hits"), [0, 0])

    def test_debt_is_paid_in_a_rush(self):
        self.says("debt", "owed 115 more ticks", "runs 5 in each frame until they are paid")
        right, wrong = self.of_frames("steps", since=3.501, seconds=6)
        self.assertEqual((sum(wrong) - sum(right), wrong.count(5)), (115, 115 // 4))
        self.assertEqual(self.readouts(), [1, 5])
        self.assert_at_the_line([1], self.ends("x"), 0.5)
        self.tries("a cap of 2 ticks", "slower, and lasts longer")
        wrong = self.of_frames("steps", since=3.501, seconds=6)[1]
        self.assertEqual((max(wrong), wrong.count(2)), (2, 120 - 2))

    def test_fast_forward_meets_the_cap(self):
        self.says("fast-forward", "reach the line in 4 s", "each frame owes 8 ticks", "drops 3")
        self.assertEqual([set(lane) for lane in self.of_frames("steps")], [{8 - 3}, {8}])
        self.assert_at_the_line([2], self.ends("x"), 0.01)
        self.tries("a timescale of 4", "The lanes agree")
        self.assertEqual(self.fields("ticks"), [4 * 4 * 60] * 2)


class TimeAndInput(LessonTest):
    def test_timescale_must_leave_dt_alone(self):
        self.says("timescale", "just reaches the ledge", "steps that are four times as long")
        apexes = [semi_implicit_apex(5 / 8, 5 / 32, dt) for dt in (1, 1 / 4)]
        self.assert_near(self.readouts(), apexes)
        self.assertEqual(self.on_the_ledge(), [False, True])
        self.tries("normal speed, at which the lanes agree")
        self.assertEqual(self.on_the_ledge(seconds=12), [True, True])
        self.assertEqual(len(set(self.fields("hash"))), 1)

    def test_pause_collects_time(self):
        self.says("pause", "for two seconds", "owed 121 ticks, and ran them all in one frame")
        self.assertEqual(self.readouts(), [1, 2 * 60 + 1])
        self.tries("at most 5 ticks a frame", "hides most of the leap, but not all")
        self.assertEqual(self.readouts(), [1, 5])
        self.assertEqual(differences(self.fields("ticks")), [5 - 1])

    def test_presses_are_lost_or_doubled(self):
        self.says("presses", "pressed 40 times", "three frames of four have no tick",
                  "each frame has two ticks")
        lost, _, doubled = self.of_frames("steps")
        self.assertEqual((lost.count(0) / len(lost), set(doubled)), (3 / 4, {2}))
        self.assertEqual(self.readouts(), [40 / 4, 40, 40 * 2])
        self.assert_at_the_line([2], self.ends("x"), 0.1)
        self.tries("lane 3 is right by luck")
        self.assertEqual(self.readouts()[1:], [40, 40])
        self.assert_at_the_line([2, 3], self.ends("x"), 1)  # within one press

    def test_taps_fall_between_frames(self):
        def seen(frames):
            """The taps, in ms, that are down at the end of some frame."""
            ends = [sum(frames[:i]) for i in range(len(frames))]
            return sum(any(0 < end - start <= 40 for end in ends)
                       for start in range(205, 205 + 20 * 170, 170))

        self.says("taps", "20 times, for 40 ms each", "most taps begin and end inside one")
        self.assertEqual(self.readouts(), [seen([100] * 41), 20, 20])
        self.assertLess(seen([100] * 41), 20 / 2)
        self.assert_at_the_line([2, 3], self.ends("x"), 0.01)
        self.tries("long frames in lane 2", "it loses taps as well")
        left = seen(([1000 / 60] * 21 + [150]) * 9)
        self.assertEqual(self.readouts()[1:], [left, 20])
        self.assertLess(left, 20)

    def test_wall_clock_is_set_back(self):
        self.says("wall-clock", "a frame of minus 2 s", "set forward makes it leap")
        self.assertAlmostEqual(min(self.of_frames("delta")[0]), 1 / 60 - 2)
        self.assert_near(self.readouts(), [4 - 2, 4])
        self.assert_at_the_line([2], self.ends("x"), 0.01)
        steps = self.of_frames("steps", *presses(0.5, "clock-forward"), seconds=1)
        self.assertEqual(list(map(max, steps)), [2 * 60 + 1, 1])
        self.tries("Lane 1 loses one frame")
        late, on_time = (lane[-1] for lane in self.places("x"))
        self.assertAlmostEqual(on_time - late, 20 / 60, delta=1e-4)

    def test_old_clock_grows_coarse(self):
        def float_step(days):
            return 2 ** (math.floor(math.log2(days * 86400)) - 23)

        self.says("old-clock", "60 even frames per second", "in steps of 1/4 s")
        for times in self.of_frames("real"):
            self.assert_near(differences(times), [1 / 60] * (len(times) - 1))
        self.assertEqual(set(self.of_frames("delta")[1]), {0, float_step(30)})
        self.assert_near(self.readouts(), [1000 / 60, 1000 / 4, 1000 / 60], 0.25)
        self.tries("60 days", "in steps of 1/2 s")
        self.assertEqual(set(self.of_frames("delta")[1]), {0, float_step(60)})
        self.assertEqual(self.readouts()[1], 1000 / 2)


class GameCode(LessonTest):
    def test_callback_adds_a_force_too_often(self):
        self.says("callback", "to the line in 3 s", "60 ticks share 144 pushes", "24 N on average")
        # A frame's force acts in the next tick, so the first tick of lane 1 has none.
        self.assert_near(self.readouts(), [10 * (3 - 1 / 60), 3 * 24, 3 * 10], 24 / 60)
        self.assert_at_the_line([1, 3], self.ends("x", body="rocket"), 0.5)
        self.tries("120 ticks per second", "Lane 1 is no longer lucky")
        self.assert_near(self.readouts(), [30 * 60 / 120, 30 * 144 / 120, 30], 24 / 120)

    def speeds(self):
        """After one real second, with the rule of its last frame."""
        lanes = self.lanes(f'{self.scene_text()}readout "v" puck.vx until=real:1s', "--no-checks",
                           "--seconds", 1)
        return [lane["readouts"]["v"] for lane in lanes]

    def test_damping_counts_frames(self):
        self.says("damping", "At 60 fps, 0.98 stops it at the line", "0.98^30", "0.98^144")
        self.assertAlmostEqual(100 / 60 * 0.98 / (1 - 0.98), self.finish(), delta=0.5)
        self.assert_near(self.speeds(), [100 * 0.98 ** n for n in (60, 30, 144)], 0.01)
        self.assert_at_the_line([1], self.readouts(), 1.5)
        self.tries("half speed", "lane 2 now brakes just as lane 1 does")
        self.assert_near(self.speeds()[:2], [100 * 0.98 ** 30] * 2, 0.01)
        self.assertAlmostEqual(*self.readouts()[:2], delta=100 / 60)  # the move of one tick

    def test_smoothing_counts_frames(self):
        self.says("smoothing", "0.99 takes it to the line in 2 s", "288 frames", "only 60")
        self.assert_near(self.readouts(), [100 * 0.99 ** n for n in (288, 120, 60)], 0.001)
        self.assert_at_the_line([2], [100 - gap for gap in self.readouts()], 0.1)
        self.tries("half speed", "Only lane 2 slows down")
        self.assert_near(self.readouts(), [100 * 0.99 ** n for n in (288, 60, 60)], 0.001)

    def test_overshoot_comes_of_one_long_frame(self):
        self.says("overshoot", "a dt of 0.3 s", "covers the gap one and a half times")
        self.assert_near(self.readouts(), [100 * math.exp(-1.5), 100 - 150], 0.001)
        self.tries("no long frame", "The lanes look alike")
        self.assert_near(self.readouts(), [100 * math.exp(-1.5), 100 * (11 / 12) ** 18], 0.001)

    def test_cooldown_rounds_each_wait_up(self):
        def shots(fps, scale):
            return math.ceil(math.ceil(3.9 * fps) / math.ceil(0.1 * fps / scale))

        self.says("cooldown", "40 shots take it to the line", "91 ms", "two frames, or 182 ms")
        self.assertEqual((round(1000 / 11), round(2000 / 11)), (91, 182))
        usual = self.readouts()
        self.assertEqual(usual, [shots(11, 1), shots(31, 1), 40])
        self.assert_at_the_line([3], [2 * count for count in usual], 0)
        self.tries("20 shots are due", "lanes 1 and 2 lose a smaller share")
        slow = self.readouts()
        self.assertEqual(slow, [shots(11, 0.5), shots(31, 0.5), 20])
        self.assertEqual([a / 20 > b / 40 for a, b in zip(slow, usual)], [True, True, False])

    def test_impulse_depends_on_the_step(self):
        self.says("impulse", "Twice the step gives twice the speed", "Lane 2 is still rising",
                  "will reach four times the height")
        self.assert_at_the_line([1], self.readouts(), 0.1)
        self.assertGreater(self.ends("vy")[1], 10)
        right, wrong, _ = map(max, self.path("y", seconds=4.3))
        self.assertAlmostEqual(wrong / right, 4, delta=0.05)
        self.tries("a fixed step of 1/60 s", "hides the mistake")
        self.assert_near(self.readouts(), [semi_implicit_apex(1250 / 60, 9.8, 1 / 60)] * 3, 0.02)

    def test_held_jump_counts_frames(self):
        def height(additions):
            lift = 0.4 * additions / 0.5
            return 4 + (lift - 20) / 8 + (8 + (lift - 20) / 2) ** 2 / 40

        self.says("held-jump", "just reaches the line", "15 times at 30", "45 times at 90")
        self.assertEqual(height(30), self.finish())
        heights = list(map(max, self.path("y", seconds=3)))
        self.assert_near(heights, [height(45), height(30), height(15)], 0.2)
        self.assert_at_the_line([2], self.readouts(), 0.3)
        self.tries("1.5 times the speed", "adds 0.4 only 30 times, and is lucky")
        self.assert_at_the_line([1, 2], self.readouts(), 0.3)

    def test_chance_is_rolled_in_each_frame(self):
        self.says("chance", "about 6 enemies per second", "gets 8 times as many")
        for count, mean in zip(self.readouts(), (4 * 6, 4 * 6 * 8)):
            self.assertAlmostEqual(count, mean, delta=3 * math.sqrt(mean))
        self.tries("60 frames per second, where the two are the same")
        right, wrong = self.readouts()
        self.assertEqual(right, wrong)
        self.assertAlmostEqual(right, 4 * 6, delta=3 * math.sqrt(4 * 6))

    def test_hit_stop_freezes_its_own_timer(self):
        self.says("hit-stop", "end that after 0.3 s", "stays stuck at the wall")
        impact = (24.7 - 1 - 2.6) / 10
        self.assert_near(self.fields("game_time", seconds=10), [impact, 10 - 0.3], 1 / 50)
        self.tries("12 frames per second", "still freezes for about 0.3 s")
        self.assert_near(self.readouts(), [math.ceil(impact * 12) / 12, 4 - 4 / 12], 1e-6)


class RealMachines(LessonTest):
    def test_whole_ms_loses_time(self):
        self.says("whole-ms", "a frame lasts 2.78 ms, and lane 2 counts it as 2")
        self.assert_near(self.readouts(), [4, 4 * 2 / 2.78], 0.02)
        self.assert_at_the_line([1], self.ends("x"), 0.01)
        self.tries("1200 frames per second", "lane 2 stands still")
        self.assertEqual(self.fields("ticks"), [4 * 60, 0])

    def test_limiter_is_no_clock(self):
        self.says("limiter", "cut to 6 ms", "167 frames per second", "16% too fast")
        self.assert_near(self.fields("frames"), [4 * 167] * 2, 2)
        self.assert_near([time / 4 for time in self.readouts()], [1.16, 1], 0.005)
        self.assert_at_the_line([2], self.ends("x"), 0.2)
        self.tries("100 frames per second", "Lane 1 is now slow")
        self.assert_near(self.readouts(), [4 * 100 / 144, 4], 0.01)

    def test_first_frame_takes_the_loading_time(self):
        self.says("first-frame", "one step of 1 s moves the ball 4.9 m")
        self.assertAlmostEqual(self.ends("y", seconds=1)[1], 1.2 - 4.9, delta=0.01)
        self.assertAlmostEqual(self.readouts()[0], 1, delta=0.01)
        self.tries("both balls land")
        self.assert_near(self.readouts(), [1, 1], 0.01)

    def test_vsync_halves_the_frame_rate(self):
        self.says("vsync", "The work grows after 2 s", "loses half of its frames", "by 0.3 ms")
        self.assertEqual(round(17 - 1000 / 60, 1), 0.3)
        self.assert_near(self.readouts(seconds=1.95), [60, 60], 0.01)
        self.assert_near(self.readouts(), [60 / 2, 1000 / 17], 0.01)
        self.assertNotIn("<tear", self.picture())
        self.tries("Lane 1 keeps up, but tears")
        self.assert_near(self.readouts(), [1000 / 17] * 2, 0.01)
        self.assertEqual(["<tear" in half for half in self.picture().split(" 2) ")], [True, False])

    def test_noise_gives_frames_of_no_tick_and_of_two(self):
        self.says("noise", "off by up to 0.05 ms", "some frames run no tick and others run two")
        times = self.of_frames("real")[1]
        self.assert_near(times, [n / 4 for n in range(1, len(times) + 1)], 0.05e-3)
        self.assertEqual([set(lane) for lane in self.of_frames("steps")], [{1}, {0, 1, 2}])
        self.tries("The ticks stay uneven, but the motion is even")
        self.assertEqual(set(self.of_frames("steps")[1]), {0, 1, 2})
        moves = differences(self.places("x")[1][2:])
        self.assert_near(moves, [42 / 4] * len(moves), 0.01)

    def moves(self):
        return {round(move, 3) for move in differences(self.places("x")[1])}

    def test_lag_is_two_ticks(self):
        self.says("lag", "both balls move smoothly", "adds up to a whole second")
        self.assert_near(self.readouts(), [2 / 60, 2 / 2])
        self.assertEqual(self.moves(), {0, round(53 / 120, 3)})
        self.tries("answers a tick sooner, but moves in jumps")
        self.assert_near(self.readouts(), [1 / 60, 1 / 2])
        self.assertEqual(self.moves(), {0, 53 / 2})

    def test_engines_limit_what_a_frame_makes_up_for(self):
        self.says("engines", "lasts 450 ms", "A ball that loses no time reaches the line",
                  "Godot runs at most 8 ticks, Bevy at most 250 ms, and MonoGame at most 500 ms")
        self.assert_near(self.readouts(), [4 * (0.55 + t) for t in (8 / 60, 0.45, 0.25)], 0.04)
        self.assertEqual(self.fields("dropped")[1], 0)
        self.assert_at_the_line([2], self.ends("x"), 1)
        longest = self.of_frames("steps", "--frames", "2s")
        self.assertEqual(list(map(max, longest)), [8, int(500 / 16.6667), 0.25 * 64])
        self.tries("100 ms, which are within all three limits")
        self.assertEqual(self.fields("dropped"), [0, 0, 0])


class NetworkedGames(LessonTest):
    def quantity(self, what, *options, **length):
        """A quantity of each lane at the end of the run."""
        seconds = length.get("seconds", self.lesson.evidence)
        lanes = self.lanes(f'{self.scene_text()}readout "it" {what}\n', "--no-checks",
                           "--seconds", seconds, *options)
        return [lane["readouts"]["it"] for lane in lanes]

    def test_each_term_is_defined_before_a_lesson_uses_it(self):
        chapter = [COURSE[name] for name in ("replay", "lockstep", "rollback", "dice", "unsaved")]
        prose = " ".join(lesson.prose() for lesson in chapter)
        for term in ("REPLAY", "PEER", "LOCKSTEP", "INPUT DELAY", "ROLLBACK", "DESYNC"):
            self.assertEqual(re.search(f"(?i){term}", prose)[0], term)

    def test_replay_goes_by_ticks(self):
        self.says("replay", "after 3 s, at tick 180", "freezes once, for a second",
                  "the cap drops 55 ticks", "only at tick 125", "repeats at any frame rate")
        self.assertEqual([delta for delta in self.of_frames("delta")[0] if delta > 0.02], [1])
        self.assert_near(self.fields("dropped"), [55 / 60] * 2)
        self.assertEqual(self.fields("ticks", seconds=3), [125] * 2)
        self.assert_near(self.readouts(), [27 * 125 / 60, self.finish()])
        for frames in (7, 25, 144):
            self.assertAlmostEqual(self.ends("x", "--frames", frames, seconds=6)[1], self.finish())
        self.tries("does not freeze", "Both balls stop at the line")
        self.assert_at_the_line([1, 2], self.ends("x"), 1e-6)

    def test_lockstep_waits_for_input(self):
        self.says("lockstep", "take 12 ticks to arrive", "here 5 ticks", "in half of their frames",
                  "as long as the trip", "every key acts 200 ms late, even on its own")
        self.assertIn(f"latency={12 * 1000 // 60}ms", self.lesson.text)
        alone, *peers = self.of_frames("steps", since=0.21)
        self.assertEqual(set(alone), {1})
        self.assertEqual(peers, [([1] * 6 + [0] * 6) * 19] * 2)
        self.assert_at_the_line([1], self.ends("y"), 0.01)
        self.tries("an input delay of 12 ticks", "No peer waits", "all reach the line")
        self.assertEqual(self.quantity("stalls"), [0] * 3)
        self.assert_at_the_line([1, 2, 3], self.ends("y"), 0.01)
        keyed = self.scene_text() + "var t\nat 60t fire\neach tick: if pressed(fire): t = ticks\n"
        self.headless(f"{keyed}expect 2s t={60 + 200 * 60 // 1000}\n".replace("expect real", "#"))

    def starts_and_leaps(self):
        """For each lane, the first frame that draws the ball moved, and its longest move."""
        lanes = self.places("x", seconds=4)
        return ([sum(x == 0 for x in lane) for lane in lanes],
                [max(differences(lane)) for lane in lanes])

    def test_rollback_leaps_on_the_other_screen(self):
        self.says("rollback", "takes 0.5 s to arrive", "After 2 s", "30 ticks late",
                  "runs those ticks again in one frame", "Lockstep never leaps",
                  "needs an input delay of 0.5 s", "answers a player's own keys at once")
        step = 40 / 60
        starts, leaps = self.starts_and_leaps()
        self.assert_near(starts, [120 + 30, 120 + 30, 120, 120 + 30], 1)
        self.assert_near(leaps, [step, step, step, 30 * step], 1e-4)
        self.assertEqual(self.readouts(), [0, 0, 0, 1])
        worlds = [row for row in self.run_at_evidence().splitlines() if " net " not in row]
        self.assertEqual(sum("?????" in row for row in worlds), 3)  # the rows of one ghost
        self.tries("an input delay of 15 ticks", "The leap is half as long", "lockstep slows")
        self.assert_near(self.starts_and_leaps()[1], [step, step, step, 15 * step], 1e-4)
        self.assert_near(self.quantity("pace"), [(15 + 1) / 30] * 2 + [1] * 2, 0.05)

    def test_dice_are_shared_with_the_frames(self):
        self.says("dice", "the same sequence of numbers", "a new height each second",
                  "its ball gets later ones", "nothing brings the games together again")
        clock, fixed, shared = self.path("y", seconds=20)
        self.assertEqual(clock, fixed)
        self.assertEqual(clock[:31], shared[:31])
        rests = [(clock[tick], shared[tick]) for tick in range(60, 1200, 60)]
        self.assertEqual(len(set(sum(rests, ()))), 2 * len(rests))
        # Before the first new height, 30 frames have each taken a number.
        later = self.value("var n\neach tick: n = random()", "n", "--ticks", 30 + 1)
        self.assertAlmostEqual(shared[60], 20 * later, delta=1e-6)
        *others, usual = self.readouts()
        self.assertGreater(abs(usual - others[0]), 5)
        self.tries("144 frames per second", "Only lane 3's ball ends at a new height")
        *same, new = self.readouts()
        self.assertEqual(same, others)
        self.assertGreater(min(abs(new - usual), abs(new - others[0])), 5)

    def test_unsaved_flag_refuses_the_kick(self):
        self.says("unsaved", "Both players kick in the same tick", "0.5 s later, and rolls back",
                  "puts the ball back, but leaves the flag set", "the kick is refused")
        self.assertEqual(self.quantity("rollback-depth"), [30, 30])
        self.assert_near(list(map(max, self.places("y"))), [33 * 0.5, self.finish()], 2 * 33 / 60)
        self.assertEqual(self.ends("global-kicked")[0], 1)
        self.assertEqual(self.ends("state-kicked")[0], 0)
        self.assert_at_the_line([2], self.ends("y"), 1e-6)
        self.tries("lockstep, which never goes back", "hides the mistake")
        self.assertEqual((self.readouts(), self.quantity("desynced")), ([0, 0], [0, 0]))
        self.assert_at_the_line([1, 2], self.ends("y"), 1e-6)


class Duel(CliTest):
    """The game that goes with the lessons on networks."""

    SCENE = (ROOT / "scenes" / "duel.scene").read_text()

    def test_every_kind_of_network_gives_the_same_game(self):
        bad_link = ("--loss", "20%", "--net-jitter", "60ms")
        hashes = {lane["hash"] for options in ((), bad_link, ("--net", "lockstep", *bad_link),
                                               ("--sync-test", 8), ("--net", "off"))
                  for lane in self.lanes(self.SCENE, "--ticks", 3600, *options)}
        self.assertEqual(len(hashes), 1)

    def test_lockstep_is_slow_and_rollback_corrects(self):
        checks = "expect end pace={} within=0.01\nexpect end rollback-depth={} lane=\"player 1\""
        for net, pace, depth in (("lockstep", (3 + 1) / 9, 0), ("rollback", 1, 9 - 3)):
            self.headless(self.SCENE + checks.format(pace, depth), "--net", net, "--seconds", 20)

    def test_left_alone_it_has_rounds_in_each_of_ten_minutes(self):
        rows = self.trace(self.SCENE, "--ticks", 36000, "--every", 3600)
        rounds = {row["tick"]: row["one-score"] + row["two-score"] for row in rows}
        self.assertEqual(len(rounds), 1 + 10)
        self.assertGreaterEqual(min(differences(list(rounds.values()))), 3)

    def test_a_key_ends_the_script_and_a_tap_moves_its_player(self):
        taps = "at 1t fire\nat 1t fire player=2\nat 60t up\nat 60t down player=2\n"
        one, two = self.trace(self.SCENE + taps, "--ticks", 600, "--every", 600)[-2:]
        self.assertEqual((one["x"], two["x"]), (-5, 5))
        self.assertGreater(min(one["y"], -two["y"]), 0.5)
