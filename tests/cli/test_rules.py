"""Game logic in scenes: the language, what rules do to a world, and that their runs repeat."""

import math
import random
import re
import struct

from cli import ENGINES, CliTest, column
from support import PROGRAM, ROOT
from support.pty_session import PtySession

SPACE = "world walls=none gravity=0,0 integrator=semi-implicit\n"
POINT = SPACE + "particle p pos=0,0\n"
RATES = (30, 60, 144)


class RulesTest(CliTest):
    def at_rates(self, scene, what, rates=RATES, seconds=1):
        return [self.value(scene, what, "--frames", fps, "--seconds", seconds) for fps in rates]


# Python is the independent evaluator: it reads the very same text.
FUNCTIONS = {
    "min": (2, min), "max": (3, max), "abs": (1, abs), "floor": (1, math.floor),
    "round": (1, lambda x: math.copysign(math.floor(abs(x) + 0.5), x)),
    "sign": (1, lambda x: (x > 0) - (x < 0)), "ceil": (1, math.ceil),
    "float": (1, lambda x: struct.unpack("f", struct.pack("f", x))[0]),
    "approach": (3, lambda x, to, step: to if abs(to - x) <= step
                 else x + ((to > x) - (to < x)) * step),
    "sqrt": (1, math.sqrt), "lerp": (3, lambda a, b, t: a + (b - a) * t),
    "clamp": (3, lambda x, low, high: sorted((max(x, low), high))[0]),
}
VARIABLES = {"a": 7.0, "b": -2.5, "gap": 0.0, "x1": 3.0}


def random_expression(draw, depth, operand=False):
    """A `not` may not follow an arithmetic sign, so an `operand` has it only in brackets."""
    def inner(operand=False):
        return random_expression(draw, depth - 1, operand)

    kind = draw.randrange(8) if depth else 0
    if kind == 0:
        return draw.choice([*VARIABLES, "2.0", "0.5", "1e1", ".25", "0.0"])
    if kind == 1:
        return draw.choice("-+") + inner(True)
    if kind == 2:
        name = draw.choice(sorted(FUNCTIONS))
        return f"{name}({', '.join(inner() for _ in range(FUNCTIONS[name][0]))})"
    if kind == 3:
        return f"({inner()})" if operand else f"not {inner()}"
    if kind == 4:
        return f"{inner(operand)} {draw.choice(['and', 'or'])} {inner()}"
    signs = ["<", "<=", ">", ">=", "==", "!="] if kind == 5 else "+-*/%"
    space = draw.choice(["", " "])
    return f"{inner(operand)}{space}{draw.choice(signs)}{space}{inner(True)}"


def python_value(text):
    names = VARIABLES | {name: function for name, (_, function) in FUNCTIONS.items()}
    try:
        return float(eval(text, names))
    except (ZeroDivisionError, ValueError):
        return None


class Language(RulesTest):
    HEAD = "var out " + " ".join(f"{name}={value}" for name, value in VARIABLES.items())

    def test_random_expressions_give_what_python_gives(self):
        draw = random.Random(15)
        texts = [random_expression(draw, draw.randint(1, 6)) for _ in range(3000)]
        lines, broken = [self.HEAD], []
        for i, text in enumerate(texts):
            if python_value(text) is None:
                broken.append(text)
            else:
                lines += [f"var v{i}", f"each tick: v{i} = {text}",
                          f"expect 1t v{i}={python_value(text)!r} within=0",
                          f"expect 0t ({text})={python_value(text)!r} within=0"]
        self.assertEqual(self.summary("\n".join(lines))["passed"], 2 * (3000 - len(broken)))
        self.assertGreater(len(broken), 30)
        for text in broken[:30]:
            done = self.headless(f"{self.HEAD}\neach tick: out = {text}", status=1)
            self.assertIn("test.scene:2: the rule on line 2 blew up at tick 1", done.stderr)

    def test_functions_of_angles_and_powers(self):
        cases = {"sin(30)": 0.5, "cos(-180)": -1, "exp(2)": math.e ** 2, "pow(9, 1.5)": 27}
        for text, wanted in cases.items():
            self.assertAlmostEqual(self.value(POINT, f"({text})"), wanted, delta=1e-14)

    def test_the_functions_that_give_the_same_bits_everywhere_agree_with_python(self):
        draw, lines = random.Random(3), []
        for _ in range(500):
            x, y = (draw.uniform(-1, 1) * 10 ** draw.choice([0, 0, 3, -200, 200]) for _ in "xy")
            for text, wanted in ((f"atan2({y!r}, {x!r})", math.degrees(math.atan2(y, x))),
                                 (f"hypot({x!r}, {y!r})", math.hypot(x, y)),
                                 (f"log({abs(x)!r})", math.log(abs(x)))):
                lines.append(f"expect 0t ({text})={wanted!r} within={abs(wanted) * 1e-15 + 1e-300}")
        exact = {"0, 0": 0, "1, 1": 45, "2, 0": 90, "3, -3": 135, "-0, -1": 180, "-1, -1": -135}
        lines += [f"expect 0t (atan2({pair}))={angle} within=0" for pair, angle in exact.items()]
        self.assertEqual(self.summary("\n".join(lines))["passed"], len(lines))

    def test_the_longest_known_name_wins(self):
        scene = SPACE + "particle p-1.a pos=4,0\nvar gap=7 gap-2=100 steps=5 min=3"
        cases = {"gap-1": 6, "gap-2": 100, "gap-2-gap": 93, "p-1.a.drawn-x-1": 3, "steps": 5,
                 "min(min, 4)": 3, "game-time-gap": 3}
        for text, wanted in cases.items():
            self.assertEqual(self.value(scene, f"({text})"), wanted, text)

    def test_a_line_as_it_is_really_typed(self):
        clean = 'lane "a: b"\nvar n=1 é=2\neach tick lane="a: b": if n <= 9 and é: n *= 2; n -= 0.5'
        typed = ("lane “a: b”\nVAR n = 1, É = 2;\n"
                 "Each  Tick lane = “A: b” :if(N≤9&&é):\tn\u00a0*=2f ;n −= .5; # x: y")
        self.assertEqual(self.summary(typed)["hash"], self.summary(clean)["hash"])

    def test_each_mistake_has_its_place_and_cause(self):
        cases = {
            "each tick: p.vz = 1": (14, "did you mean 'vx'"),
            "each tick: q.x = 1": (12, "no body is named 'q'"),
            "each tick: shotz += 1": (12, "did you mean 'shots'"),
            "each tick: heat = 1": (12, "var heat=0"),
            "each tick: p.x = (1 +": (22, "found the end of the line"),
            "each tick: p.speed = 1": (12, "cannot be set"),
            "each tick: if shots = 1: p.x = 0": (21, "=="),
            "each tick: if shots p.x = 0": (21, "a colon"),
            "each tick: shots = 2 ^ 3": (22, "pow(a, b)"),
            "each tick: shots++": (17, "+= 1"),
            "each tick: shots = 1 // why": (22, "starts with #"),
            "each tick: shots = lerp(1, 2)": (20, "takes 3 arguments, not 2"),
            "each tick: shots = 5ms": (21, "no unit"),
            "each tick: emit p": (17, "no emitter"),
            "each tick: p.motor = 1": (12, "no motor"),
            "each tick: shots = pressed(space)": (28, "left, right, up"),
            "each tock: shots = 1": (6, "did you mean 'tick'"),
            "each tick shots = 1": (1, "a colon"),
            "var shots=2": (5, "already declared on line 3"),
            "var hash=2": (5, "meaning of its own"),
            'readout "x" (1 + dt)': (18, "only a rule"),
            "each tick: shots = " + "(" * 65 + "1" + ")" * 65: (85, "64 levels"),
            "each tick: shots = " + "-" * 60000 + "1": (85, "64 levels"),
        }
        for line, (place, cause) in cases.items():
            with self.subTest(line[:40]):
                done = self.headless(f"{POINT}var shots\n{line}", status=2)
                self.assertRegex(done.stderr, rf"^test.scene:4:{place}: .*{re.escape(cause)}")
                self.assertEqual(done.stderr.count("test.scene"), 1)

    def test_limits(self):
        deepest = "1 < 2 + 3 * clamp(1, 2, " * 64 + "1" + ")" * 64
        self.assertEqual(self.value(POINT, f"({deepest[24:-1]})"), 1)
        self.summary(f"var n\neach tick: n += {deepest}\nexpect 1t n=1")
        bodies = "+".join(f"b_{i + 1}.x" for i in range(257))
        for scene, cause in {"var n\n" + "each tick: n = 1\n" * 10001: "10000",
                             "".join(f"var v{i}\n" for i in range(10001)): "10000",
                             "var n\n" + ("each tick: n = 1" + "+1" * 9999 + "\n") * 26: "500000",
                             f"var n\nparticle b grid=257x1\neach tick: n={bodies}": "256"}.items():
            self.assertIn(f"limit of {cause}", self.headless(scene, status=2).stderr)


class Effects(RulesTest):
    def test_a_force_acts_through_one_tick_under_every_integrator(self):
        scene = POINT + "each tick: if ticks < 30: p.fx += 4; p.fx += 2"
        for method, way in (("euler", 29), ("semi-implicit", 31), ("verlet", 30), ("rk4", 30)):
            last = self.trace(scene, "--ticks", 60, "--integrator", method)[-1]
            self.assert_near([last["vx"], last["x"]], [3, 1.5 + 3 * way / 60 / 2], 1e-12)

    def test_a_force_wakes_a_body_and_works_against_friction(self):
        scene = "box b pos=5,0.5 mass=2\neach tick: if ticks >= 240: b.fx += 20"
        self.assertEqual(self.value(scene, "b.asleep", "--ticks", 240), 1)
        self.assertAlmostEqual(self.value(scene, "b.vx", "--ticks", 300), 10 - 0.6 * 9.81, 1)

    def test_a_place_is_interpolated_from_a_tick_and_shown_at_once_from_a_frame(self):
        options = ("--hz", 10, "--frames", 20, "--seconds", 0.3)
        for kind in ("dynamic", "static"):
            scene = f"{SPACE}circle c type={kind}\neach tick: c.x += 1"
            self.assertEqual(self.value(scene, "c.drawn-x", *options[:-1], 0.25), 1.5)
        rows = self.drawn(SPACE + "particle p vel=0,10\neach frame: p.x += 1", *options)
        self.assert_near(column(rows, "x"), [1, 2, 3, 4, 5, 6])
        self.assert_near(column(rows, "y"), [0, 0, 0.5, 1, 1.5, 2])

    def test_dt_under_each_loop_and_in_a_pause(self):
        scene = "var t f\neach tick: t += dt\neach frame: f += dt\nreadout t t\nreadout f f"
        for step in ("fixed", "variable", "semi-fixed", "per-frame"):
            result = self.summary(scene, "--step", step, "--frames", 25, "--seconds", 3,
                                  "--timescale", 0.5, "--keys", "1.01s=pause,2.01s=pause")
            self.assert_near(result["readouts"].values(), [result["game_time"], 1])

    def test_a_timer_in_ticks_takes_seven_for_six(self):
        scene = "var wait=0.1 n\neach tick: if wait > 0: wait -= dt; n += 1"
        self.assertEqual(self.value(scene, "n"), 7)

    def test_emitters_are_aimed_and_fired(self):
        scene = SPACE + ("emitter gun rate=off shape=particle count=3\n"
                         "each tick: if ticks % 10 == 0: gun.y = ticks; gun.vx += 6; emit gun")
        rows = [row for row in self.trace(scene, "--ticks", 60) if row["tick"] == 60]
        self.assert_near([value for row in rows for value in (row["x"], row["y"])],
                         [6, 0, 10, 10, 12, 20])

    def test_motors_of_one_name_are_driven_together(self):
        scene = ("circle a pos=5,5\ncircle b pos=9,5\ncircle c pos=13,5\nat 1t remove a\n"
                 "hinge axle a=a at=5,5 motor=0\nhinge axle a=b at=9,5 motor=0\n"
                 "hinge axle a=c at=13,5 motor=0\neach tick: if ticks == 200: axle.motor += 90")
        self.assertAlmostEqual(self.value(scene, "(b.spin + c.spin + axle.motor)"), 270, 6)

    def test_a_press_is_seen_once_and_pushes_nothing(self):
        scene = POINT + ("var t f\neach tick: t += pressed(up)\neach frame: f += pressed(up)\n"
                         "at real:0.1s up repeat=7 every=0.2s\nat 1s left")
        for fps in (13, 60, 500):
            self.assertEqual(self.value(scene, "(t + 10 * f + 100 * p.vy - 200 * p.vx)",
                                        "--frames", fps), 1077)

    def test_touching_sees_rest_and_each_bounce(self):
        ball = SPACE + ("circle b vel=7.3,0 bounce=1\n"
                        "box w grid=2x1 pos=-3,0 spacing=6 type=static\n")
        # It travels 2 m to the first wall, and 4 m between them: 73 m make 18 bounces.
        for hz in (3, 59):
            for other, hits in (("w", 18), ("w_2", 9), ("walls", 0)):
                scene = f"{ball}var n\neach tick: n += touching(b, {other})"
                self.assertEqual(self.value(scene, "n", "--ticks", 10 * hz + 1, "--hz", hz), hits)
        pile = "box a pos=5,0.5\nbox b pos=5,1.5\ncircle c pos=9,9 type=static"
        self.assertEqual(self.value(pile, "(touching(a, walls) + 2 * touching(b, walls) + "
                                          "4 * touching(b) + 8 * touching(c))"), 5)

    def test_a_line_without_its_body_does_nothing(self):
        scene = POINT + "at 10t remove p\nvar n\neach tick: n += 1; p.x = 1"
        self.assertEqual(self.value(scene, "n"), 10)
        self.assertIsNone(self.value(scene, "(p.x + n)"))

    def test_variables_are_hashed_and_summaries_see_frames(self):
        self.assertEqual(len({self.summary(POINT + more)["hash"]
                              for more in ("", "var a=0", "var a=1")}), 3)
        scene = "var n\neach tick: n = 0\neach frame: n += 1"
        self.assertEqual(self.value(scene, "max(n)", "--frames", 240), 4)

    def test_the_recipes_of_the_manual(self):
        page = (ROOT / "man" / "ticklab-rules.7").read_text().partition(".Sh RECIPES")[2]
        rules = re.findall(r"(?m)^each \w+:.*", page.partition(".Ss Presses")[0])
        self.assertEqual(len(rules), 20)
        scene = SPACE + ("particle ball vel=100,0\nvar gap=99 wait=0.05 shots was count stop=0.19\n"
                         "at real:0.1s hold up for=0.2s\n")
        taps = ",".join(f"{100 * i + 5}ms=fire:20ms" for i in range(7))
        for rule in rules:
            if "random" in rule:
                values = self.at_rates(scene + rule, "count", (60, 150), 400)
                # Each count has a standard deviation of under 2%.
                is_steady = abs(values[1] / values[0] - 1) < 0.1
            elif "timescale" in rule:
                values = self.at_rates(scene + rule, "game-time", (30, 60, 150))
                is_steady = all(abs(value - 0.81) < 0.04 for value in values)
            else:
                values = [self.value(scene + rule, "(ball.vx + ball.vy + gap + shots)", "--frames",
                                     fps, "--seconds", 0.8, "--keys", taps)
                          for fps in (30, 60, 150)]
                is_steady = max(values) - min(values) < 1e-6
            self.assertEqual(not is_steady, rule.endswith("# wrong"), rule)

    def test_the_recipe_for_presses_holds_in_every_engine(self):
        page = (ROOT / "man" / "ticklab-rules.7").read_text().partition(".Ss Presses")[2]
        wrong, *right = re.findall(r"(?m)^each \w+:.*", page)
        scene = "var wish jumps\n" + "".join(f"at real:{137 * i}ms up\n" for i in range(1, 11))
        for engine in ENGINES:
            start = f"{scene}loop engine={engine}\n"
            self.assertEqual(self.at_rates(start + "\n".join(right), "jumps", seconds=2), [10] * 3)
            self.assertEqual(self.at_rates(start + wrong, "jumps", seconds=2) != [10] * 3,
                             engine in ("unity", "bevy"), engine)


GAME = """world size=20,10
circle hero pos=5,1 bounce=0.5
box crate grid=1x2 pos=12,0.5 life=2s
emitter gun rate=off radius=0.2 vel=15,2 life=1s
var eye hits late
each tick: hits += touching(hero, crate) + touching(crate_1, gun); late += delta + alpha
each tick: if pressed(up): hero.vy += 6
each frame: eye = lerp(eye, hero.drawn-x, 0.1); hero.fx += 3 + touching(hero, crate)
each frame: if pressed(right): gun.x = hero.x + 1; gun.y = hero.y; emit gun
"""
PLAY = "0.2s=right,0.5s=up,0.8s=right,1s=slower,1.3s=normal,1.5s=pause,1.6s=frame,1.7s=pause"


class Repeats(RulesTest):
    def replay(self, *options):
        return self.lanes(self.read("run.scene"), *options)

    def test_a_recording_repeats_on_any_machine_under_every_loop(self):
        loops = ("step=fixed", "step=variable", "step=semi-fixed", "hz=7 bug=frame-input")
        lanes = [word for loop in loops for word in ("--lane", loop)]
        for end in (("--seconds", 3.01), ("--ticks", 40)):
            first = self.lanes(GAME, *lanes, *end, "--frames", "144x9,40ms", "--keys", PLAY,
                               "--record", "run.scene")
            for fps in (13, 1000):
                again = self.replay("--frames", fps)
                self.assertEqual(column(again, "hash"), column(first, "hash"))
                self.assertEqual(column(again, "failed"), [0] * 4)

    def test_a_recording_repeats_under_every_engine_and_a_change_of_engine(self):
        for engine, other in zip(ENGINES, ENGINES[3:] + ENGINES[:3]):
            for change in ("", f"at 0.3s set engine={other}", f"at real:0.3s set engine={other}"):
                for end in (("--seconds", 3.01), ("--ticks", 170)):
                    with self.subTest(engine=engine, change=change, end=end):
                        first = self.summary(GAME + change, "--engine", engine, *end,
                                             "--keys", PLAY, "--frames", "144x9,40ms",
                                             "--record", "run.scene")
                        for fps in (13, 1000):
                            self.assertEqual(self.replay("--frames", fps)[0]["hash"], first["hash"])

    def test_a_branch_after_a_rewind_is_what_is_recorded(self):
        keys = PLAY + ",2s=scrub-back,2.1s=pause,2.4s=up,2.6s=right,2.7s=back,2.8s=pause,3s=undo"
        for engine in ("none", *ENGINES):
            with self.subTest(engine):
                first = self.summary(GAME, "--frames", 170, "--seconds", 3.5, "--keys", keys,
                                     "--engine", engine, "--record", "run.scene")
                self.assertEqual(self.replay("--frames", 31)[0]["hash"], first["hash"])

    def test_a_replay_after_a_rewind_gives_each_tick_again(self):
        keys = "0.2s=right,1.2s=right,2s=scrub-back,2.1s=slower,2.2s=pause"
        for engine in ("none", *ENGINES):
            with self.subTest(engine):
                rows = self.trace(GAME, "--frames", "144x9,40ms", "--seconds", 5, "--keys", keys,
                                  "--engine", engine)
                seen = {}
                repeats = [seen.setdefault((row["tick"], row["body"]), row) == row for row in rows]
                self.assertTrue(all(repeats))
                self.assertGreater(len(rows) - len(seen), 150)

    def test_a_blow_up_in_a_frame_is_recorded(self):
        scene = "var n=20 q\neach frame: n -= 1; q = 1 / n"
        self.summary(scene, "--frames", 200, "--record", "run.scene", status=1)
        self.assertTrue(self.replay("--frames", 30)[0]["blown_up"])

    def test_a_saved_moment_keeps_its_rules_and_variables(self):
        self.write("game.scene", GAME + "each tick: if ticks == 149: eye = 77\nat 150t pause")
        with PtySession([PROGRAM, "--timescale", "8", "--frames", "61", "game.scene"],
                        cwd=self.folder) as session:
            session.wait_for("PAUSED")
            session.send("ksaved.scene\r")
            session.wait_for("Saved")
            session.send("q")
            self.assertEqual(session.wait_exit(), 0)
        saved = self.read("saved.scene")
        self.assertGreater(self.value(saved, "eye"), 69)
        before = self.value(saved, "bodies", "--seconds", 0.4)
        self.assertGreater(self.value(saved, "bodies", "--keys", "0.35s=right", "--seconds", 0.4),
                           before)


class Screen(RulesTest):
    def test_each_lane_shows_its_own_rules_and_values(self):
        scene = ('lane "a" frames=30\nlane "b" frames=90\nvar n\neach frame: n += 1\n'
                 'each tick lane="b": n *= 1 # \x1b[2J')
        screen = self.screen(scene, "--seconds", 1, size="100x30")
        self.assertEqual(re.findall(r"(>?) (n \S= 1)", screen).count(("", "n += 1")), 2)
        self.assertEqual(screen.count("> n *= 1 # ?[2J"), 1)
        self.assertEqual(sorted(re.findall(r"\bn (\d+)", screen)), ["30", "90"])
        self.assertNotIn("each", self.screen(scene, "--keys", "0s=code,0s=code,0s=code"))

    def test_functions_are_listed_for_the_lanes_that_call_them(self):
        scene = ('lane "a"\nlane "b"\nvar n\ndef both: n += 1\ndef only(x):\n  if x:\n    n -= x\n'
                 'def unused: n = 7\neach tick: both\neach tick lane="b": only(2)')
        screen = self.screen(scene, size="100x30")
        counts = [screen.count(text) for text in ("def both:", "def only(x):", ">     n -= x")]
        self.assertEqual((counts, "unused" in screen), ([2, 1, 1], False))

    def test_a_long_listing_is_shown_page_by_page(self):
        scene = "var n\neach tick:\n" + "".join(f"    n += {i}\n" for i in range(100, 150))
        seen = []
        for presses in range(2, 6):
            screen = self.screen(scene, "--keys", ",".join(["0s=code"] * presses))
            seen += map(int, re.findall(r"n \+= (\d+)", screen))
        self.assertEqual((seen, "each" in screen), (list(range(100, 150)), False))

    def test_a_note_with_a_condition_replaces_the_others(self):
        scene = 'var n\neach tick: n += 1\nnote "Go on"\nnote "Won" if=(10 <= n < 20)'
        notes = [self.screen(scene, "--ticks", ticks).splitlines()[1].strip()
                 for ticks in (5, 15, 25)]
        self.assertEqual(notes, ["Go on", "Won", "Go on"])
