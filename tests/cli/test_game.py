"""--game: which values of a whole game depend on the frame rate; and values under --loop."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from xml.etree import ElementTree

from cli import DRIFTER, CliTest
from support import PROGRAM, ROOT

# `step(dt)` runs in each frame, with `keys` as the buttons that are down.
FRAME = """import math, random, sys
x = y = v = n = t = owed = before = alpha = 0
{setup}
def step(dt):
    global x, y, v, n, t, owed, before, alpha
{step}
print("keys")
last = None
for line in sys.stdin:
    now, scale, *keys = line.split()
    if last is not None:
        step((float(now) - last) * float(scale))
    last = float(now)
    for name in {names!r}:
        print("value", name, eval(name))
    print("render 0", flush=True)
"""
FIXED = """owed += dt
while owed >= 1 / {hz}:
    owed -= 1 / {hz}
    before = x
    x += 5 / {hz} * ("right" in keys)
    if y == 0 and "up" in keys: v = 6
    v -= 30 / {hz}
    y = max(0, y + v / {hz})
    n = y == 0
alpha = owed * {hz}"""
EACH_LINE = "while read -r now scale keys; do {}; echo render 0; done"


class GameTest(CliTest):
    def game(self, step, *names, setup=""):
        body = "\n".join("    " + line for line in step.splitlines())
        self.write("game.py", FRAME.format(setup=setup, step=body, names=names))
        return f"{sys.executable} -S game.py"

    def values(self, command, *options, status=0):
        lines = self.ticklab("--json", "--game", command, *options, status=status).stdout
        return {line["value"]: line for line in map(json.loads, lines.splitlines())}

    def error(self, command, *options):
        return self.ticklab("--game", command, *options, status=2).stderr


def on_each(value, field):
    return [machine[field] for machine in value["machines"]]


class RightGames(GameTest):
    def test_a_hold_moves_every_machine_equally_far(self):
        game = self.game('x += 4 * dt * ("right" in keys)', "x")
        for keys, seconds in (("1s=right:250ms", 0.25), ("0.51s=right:7ms,2s=right", 0.107)):
            value = self.values(game, "--keys", keys, "--seconds", 3)["x"]
            self.assert_near(on_each(value, "last"), [4 * seconds] * 3)

    def test_fixed_steps_with_interpolation_and_states_of_one_tick(self):
        keys = "1s=right:200ms,1.5s=up:2s,2.05s=right:50ms,4s=right"
        for hz in (20, 50, 60, 120):
            game = self.game(FIXED.format(hz=hz), "x", "y", "n", "before + (x - before) * alpha")
            self.values(game, "--keys", keys, "--seconds", 5, "--sweep", "frames=24 30 75 144 240")

    def test_timers_and_curves_with_sharp_peaks(self):
        game = self.game("t += dt\nx -= dt\nwhile x <= 0: x += 0.31; n += 1",
                         "t", "x", "n", "t % 0.07", "abs(math.sin(5 * t))", "math.sin(60 * t)",
                         "t > 4.99", "1e9 + t", "math.hypot(math.sin(t), math.cos(t))",
                         "200 + 2 ** -16 * int(t * 1e6 % 3)")
        self.values(game, "--seconds", 5)
        self.values(game, "--seconds", 5, "--sweep", "frames=5 60x50,400ms 500", "--jitter", "1ms")

    def test_a_position_in_whole_pixels(self):
        game = self.game('x += 100 * dt * ("right" in keys)', "int(x)")
        for hold in ("300ms", "400ms", "500ms"):
            self.values(game, "--keys", f"1s=right:{hold}", "--seconds", 2)

    def test_a_value_that_comes_and_goes(self):
        self.values(self.game("t += dt", "900 * t if 1 < t < 1.3 else None"), "--seconds", 2)

    def test_the_keys_of_the_timescale(self):
        game = self.game("t += dt", "t")
        keys = "1s=pause,2s=pause,2s=faster,3s=normal"
        value = self.values(game, "--keys", keys, "--seconds", 4)["t"]
        self.assert_near(on_each(value, "last"), [4] * 3)


class WrongGames(GameTest):
    def test_each_mistake_is_named(self):
        jump = 'if y == 0 and "up" in keys: v = {}\nv -= 30 * dt\ny = max(0, y + {})'
        cases = [
            ("y += 1", "per-frame"),
            ("n += 1\ny = n // 6 % 4", "per-frame"),
            ("y = min(y + 1, 100)", "per-frame"),
            (jump.format(9, "v"), "per-frame"),
            ("v += 1\ny += v", "per-frame"),
            ("y += (1 - y) * 0.02", "per-frame-factor"),
            ('if "up" in keys and not n: y = n = 500\ny *= 0.8', "per-frame-factor"),
            ('if "up" in keys and not n: y = n = 500\ny *= 0.99', "per-frame-factor"),
            ('if y == 0 and "up" in keys: v = 10\nv -= 0.5\ny = max(0, y + v)', "per-frame"),
            ('if y == 0 and "up" in keys: v = 600\nv -= 15\ny = max(0, y + v * dt)',
             "per-frame-brake"),
            ('if "up" in keys and not n: v = n = 500\nv *= 0.95\ny += v * dt', "per-frame-brake"),
            ("t += dt\nif t >= 0.25: y += 1; t = 0", "timer-rounding"),
            ("y += dt * dt", "extra-dt"),
            (jump.format("600 * dt", "v * dt"), "extra-dt"),
            ("y += min(dt, 1 / 60)", "slow-motion"),
            (jump.format(8, "v * dt"), "step-error"),
            ("t -= dt\nif t <= 0: y += 1; t = 0.11", "timer-rounding"),
            ("t += dt\ny = t > (2 if dt < 0.02 else 3)", None),
        ]
        listed = self.ticklab("--list").stdout
        for step, mistake in cases:
            with self.subTest(step):
                value = self.values(self.game(step, "y"), "--keys", "1s=up", status=1)["y"]
                self.assertEqual((value["verdict"], value["mistake"]), ("depends", mistake))
                if mistake:
                    self.assertIn(f"\n  {value['lesson']} ", listed)

    def test_the_moment_and_the_numbers_are_named(self):
        game = self.game("t += dt\nif t > 2: x += 1", "t", "x")
        values = self.values(game, "--seconds", 3, status=1)
        self.assertEqual((values["t"]["verdict"], values["t"]["first"]), ("same", None))
        self.assertTrue(2 < values["x"]["first"] < 2.3)
        self.assertEqual(on_each(values["x"], "machine"), ["30 fps", "60 fps", "144 fps"])
        self.assert_near(on_each(values["x"], "last"), [30, 60, 144], 1)

    def test_either_curve_may_be_the_one_that_leaves(self):
        for condition in ("dt < 0.02", "dt > 0.02", "dt > 0.01", "dt < 0.01"):
            game = self.game(f"t += dt\ny = 1 < t < 1.07 and {condition}", "y", "y or None")
            values = self.values(game, "--seconds", 2, status=1)
            self.assert_near([value["first"] for value in values.values()], [1.02] * 2, 0.02)

    def test_a_press_that_is_lost_in_a_frame_without_a_tick(self):
        game = self.game('v, x = "up" in keys and not x, "up" in keys\nowed += dt\n'
                         "while owed >= 1 / 60: owed -= 1 / 60; n += v; v = 0", "n")
        value = self.values(game, "--keys", "1s=up", "--seconds", 2, status=1)["n"]
        self.assertEqual(on_each(value, "last"), [1, 1, 0])

    def test_a_clamped_hitch_is_named(self):
        game = self.game("t += min(dt, 0.1)", "t")
        value = self.values(game, "--frames", "60x99,500ms", status=1)
        self.assertEqual(value["t"]["mistake"], "long-frame")

    def test_a_large_offset_and_a_flicker_hide_nothing(self):
        names = ("1.7e9 + n", "1.7e9 + n / 1000", "1.7e9 + n // 100", "x")
        game = self.game("n += 1\nx = dt < 0.01 and n % 3 > 0", *names)
        values = self.values(game, "--seconds", 2, status=1)
        self.assertEqual([values[name]["verdict"] for name in names], ["depends"] * 4)

    def test_the_tolerance(self):
        game = self.game("t += dt\nx = 10 * min(t, 1) + 0.3 * (t > 2 and dt > 0.02)", "x")
        for within, status in (((), 1), (("--within", "4%"), 0), (("--within", "2.5 %"), 1),
                               (("--within", 0.31), 0), (("--within", 0.29), 1)):
            self.values(game, "--seconds", 3, *within, status=status)

    def test_two_runs_that_differ(self):
        game = self.game("t += dt\nif t > 0.51: x = random.random()", "x")
        value = self.values(game, "--seconds", 1, status=1)["x"]
        self.assertEqual(value["verdict"], "unrepeatable")
        self.assertAlmostEqual(value["first"], 31 / 60)

    def test_a_capture_is_played_whole(self):
        self.write("a b.txt", "16\n" * 750 + "300\n" + "16\n" * 50)
        game = self.game("x += dt > 0.2", "x")
        for option in (("--frames", "@a b.txt"), ("--sweep", "frames=30 @'a b.txt'")):
            value = self.values(game, *option, status=1)["x"]
            self.assertAlmostEqual(value["first"], 12.3)
            self.assertEqual(on_each(value, "machine")[-1], "a b.txt")


class Outputs(GameTest):
    def test_the_report_has_the_table_the_advice_and_one_chart_of_all_machines(self):
        out = self.ticklab("--game", self.game("x += 1", "x", "y"), "--seconds", 2, status=1).stdout
        self.assertRegex(out, r"\n  x +depends +0\.\d+ s +2\.00 s +60 +120 +288\n")
        self.assertRegex(out, r"\n  y +same +- +end +0 +0 +0  constant\n")
        self.assertIn("lesson    ticklab speed\n", out)
        self.assertEqual(len(re.findall(r"1 30 fps +2 60 fps +3 144 fps", out)), 1)

    def test_a_game_in_which_nothing_changes_is_no_pass(self):
        game = self.game('x += "right" in keys', "x")
        done = self.ticklab("--tap", "--junit", "out.xml", "--game", game, "--seconds", 1, status=2)
        self.assertIn("no value ever changed", done.stderr)
        self.assertIn("not ok", done.stdout)
        self.assertRegex(self.read("out.xml"), "<error .*no value ever changed")
        self.assertNotIn("same on all", self.ticklab("--game", game, status=2).stdout)
        self.assertEqual(self.values(game, "--keys", "1s=right:1s", status=1)["x"]["verdict"],
                         "depends")

    def test_names_stay_text(self):
        program = EACH_LINE.format(r"""n=$((n+1)); printf 'value <a&"\033[2J#b> %s\n' $n""")
        name = '<a&"?[2J#b>'
        done = self.ticklab("--game", program, "--seconds", 1, "--svg", "a.svg", "--junit", "a.xml",
                            status=1)
        self.assertNotIn("\033", done.stdout)
        chart = ElementTree.parse(self.folder / "a.svg").getroot()
        self.assertIn(f"{name}: depends", list(chart.itertext()))
        (case,) = ElementTree.parse(self.folder / "a.xml").iter("testcase")
        self.assertTrue(case.get("name").endswith(f"[{name}]"))
        self.assertEqual(case.find("failure").get("message"), f"{name} depends on the frame rate")
        self.assertEqual(list(self.values(program, "--seconds", 1, status=1)), [name])
        tap = self.ticklab("--tap", "--game", program, "--seconds", 1, status=1).stdout
        self.assertTrue(tap.startswith('not ok 1 - <a&"?[2J\\#b>\n# '))

    def test_the_manuals_lines_for_c(self):
        page = (ROOT / "man/ticklab-game.7").read_text()
        lines = re.search(r"(?s)\n(char line.*?)\.Ed", page)[1].replace("\\e", "\\")
        self.write("game.c", "#include <stdio.h>\n#include <string.h>\n"
                   "struct { int right; } input; struct { double x; } player;\n"
                   "void update(double dt) { player.x += 3 * dt * input.right; }\n"
                   f"int main(void) {{ {lines} }}\n")
        subprocess.run(["cc", "-o", "game", "game.c"], cwd=self.folder, check=True)
        value = self.values("./game", "--keys", "1s=right:2s")["x"]
        self.assert_near(on_each(value, "last"), [6] * 3)


class Broken(GameTest):
    def test_the_message_names_the_cause(self):
        cases = {
            EACH_LINE.format(":"): "reported no value",
            EACH_LINE.format("echo value x nan"): "before frame 1: it wrote 'value x nan'",
            EACH_LINE.format("echo 'value   3'"): "`value` takes a name",
            EACH_LINE.format("echo value x none; echo no x >&2"):
                "'x' never had a number, so it cannot be compared\n  | no x",
            EACH_LINE.format("n=$((n+1)); echo value a$n 1"): "the limit of 1000 values",
            EACH_LINE.format("echo value x 1; [ $((n+=1)) = 700 ] && echo bang >&2 && exit 3"):
                "frame 699: it exited with status 3; its last line was 'bang' [144 fps]",
            "./nothing": "the shell could not find it",
        }
        for program, message in cases.items():
            with self.subTest(program):
                self.assertIn(message, self.error(program))

    def test_what_would_go_untested_is_refused(self):
        program = EACH_LINE.format("echo value x 1")
        cases = {
            ("--keys", "1s=up"): "must have the line `keys`",
            ("--keys", "3s=up", "--seconds", 2): "too late to be tested",
            ("--keys", "9.9s=up", "--seconds", 10): "too late to be tested",
            ("--keys", "1s=up:0"): "held for no time",
            ("--keys", "1s=restart"): "can press only",
            ("--seconds", 0.1): "too little to compare",
            ("--seconds", "9d"): "the limit of 2000000 frames",
            ("--frames", 60): "no machine to compare",
            ("--sweep", "frames=1..100"): "the limit is 64",
            ("--sweep", "hz=30 60"): "the game's own",
            ("--trace", "a.csv"): "no other output",
            ("--kiosk",): "starts no programs",
            ("bounce",): "runs no scene",
        }
        for options, message in cases.items():
            with self.subTest(options):
                self.assertIn(message, self.error(program, *options))

    def test_no_output_replaces_the_game(self):
        self.write("game.xml", "")
        self.assertIn("overwrite a program", self.error("./play game.xml", "--junit", "game.xml"))

    def test_nothing_that_it_started_outlives_ticklab(self):
        for end in (signal.SIGKILL, signal.SIGTERM):
            os.mkfifo(self.folder / "alive")
            with subprocess.Popen([PROGRAM, "--game", "sleep 300 > alive"], cwd=self.folder,
                                  stderr=subprocess.DEVNULL) as process:
                with open(self.folder / "alive", "rb") as alive:
                    time.sleep(0.1)
                    process.send_signal(end)
                    self.assertEqual(alive.read(), b"")
            os.remove(self.folder / "alive")


class UnderLoop(CliTest):
    # It takes one step of 0.1 s in each frame, and counts its frames.
    COUNTER = ("echo keys; read -r _; echo render 0; n=0; " + EACH_LINE.format(
        'echo update 0.1; echo "$keys" >> keys; echo value score $((n+=1)); '
        'echo value hero.x $((2*n)); echo value frames -$n; echo value lives 7'))
    OPTIONS = ("--loop", COUNTER, "--frames", 10, "--seconds", 1)

    def test_values_are_quantities(self):
        scene = DRIFTER + ('var lives=3\nreadout "a" max(hero.x)\n'
                           'readout "b" (hero.x - score + p.vx)\n'
                           'readout "c" frames\nreadout "d" (lives + 1)\n'
                           "expect real:0.5s score=5\nexpect always score<11\n")
        right, own = self.lanes(scene, *self.OPTIONS)
        self.assertEqual(own["readouts"], {"a": 20, "b": 14, "c": -10, "d": 8})
        self.assertEqual(right["readouts"], {"a": None, "b": None, "c": 10, "d": 4})
        self.assertEqual((right["passed"], own["passed"]), (0, 2))
        failed = self.headless(DRIFTER + "expect always score<10", *self.OPTIONS, status=1)
        self.assertIn("score is 10; wanted less than 10", failed.stderr)

    def test_a_value_can_be_plotted(self):
        screen = self.screen(DRIFTER + "view plot=hero.x", *self.OPTIONS, size="100x36")
        self.assertRegex(screen, r"hero\.x.* 20")

    def test_a_name_that_is_never_reported_fails(self):
        done = self.headless(DRIFTER + 'readout "a" scroe', *self.OPTIONS, status=1)
        self.assertRegex(done.stderr, "test.scene:3: .*'scroe'.*did you mean 'score'")
        self.headless(DRIFTER + 'readout "a" score', status=2)

    def test_a_recording_opens_without_the_program(self):
        scene = DRIFTER + 'readout "a" score\nreadout "b" (score + 1)\nview plot=score\n'
        self.headless(scene, *self.OPTIONS, "--keys", "0.3s=fire:0.2s", "--record", "run.scene")
        self.ticklab("--headless", "run.scene")

    def test_the_buttons_that_are_down_are_sent(self):
        self.headless(DRIFTER + "at real:0.75s hold down for=0.1s", *self.OPTIONS,
                      "--keys", "0s=left:150ms,0.25s=fire:0.2s,0.35s=right,0.55s=up:1ms")
        self.assertEqual(self.read("keys").splitlines(),
                         ["left", "", "fire", "right fire", "", "up", "", "", "down", ""])

    def test_a_program_without_values_may_say_value(self):
        program = EACH_LINE.format("echo value of it is odd; echo update 0.1")
        done = self.headless(DRIFTER, "--loop", program, "--ticks", 2)
        self.assertIn("value of it is odd", done.stderr)
        self.headless(DRIFTER, "--loop", "echo value x nan; " + program, "--ticks", 2, status=2)
        self.headless(DRIFTER + "expect end x=1", "--loop", "echo value x 1; " + program, status=2)

    def test_a_value_hides_a_variable_while_it_has_no_number(self):
        program = EACH_LINE.format("echo value n none; echo value N 5; echo update 0.1")
        scene = 'var n=1\nreadout "a" n\nreadout "b" (n + 1)\nreadout "c" (N + 1)\n'
        _, own = self.lanes(scene, "--loop", program, "--ticks", 2)
        self.assertEqual(own["readouts"], {"a": None, "b": None, "c": 6})
