"""drive.py: an unchanged pygame game, fed the protocol directly and under --game."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import textwrap
import time
import unittest
from unittest import mock

from drivers import ProtocolTest, reported_values
from support import PATIENCE, PROGRAM, ROOT


def has_pygame(python):
    try:
        done = subprocess.run([python, "-c", "import pygame"], capture_output=True, check=False)
    except OSError:
        return False
    return done.returncode == 0


PYTHON = next(filter(has_pygame, (sys.executable, "/usr/bin/python3")), None)
DRIVER = str(ROOT / "scenes/loops/drive.py")
START = """import random, sys, time, pygame
pygame.init()
screen = pygame.display.set_mode((64, 48))
clock = pygame.time.Clock()
"""
RIGHT = """
def main():
    x = shots = dt = 0
    while True:
        for event in pygame.event.get():
            shots += event.type == pygame.KEYDOWN and event.key == pygame.K_SPACE
        x += 200 * dt * pygame.key.get_pressed()[pygame.K_RIGHT]
        pygame.display.flip()
        dt = clock.tick(60) / 1000

if __name__ == "__main__":
    main()
"""
WRONG = """
import os
x, luck = 0, int.from_bytes(os.urandom(6), "big")
while True:
    pygame.event.pump()
    x += 3
    pygame.display.flip()
    clock.tick(60)
"""
STEPS = {
    "events": "pygame.event.pump(); held = pygame.key.get_pressed()[pygame.K_RIGHT]",
    "time": "dt = time.perf_counter() - last; last += dt",
    "move": "x += 1000 * dt * held; passes += 1",
    "flip": "pygame.display.flip()",
    "rects": "[pygame.display.update((i, 0, 1, 1)) for i in range(9)]",
    "tick": "dt = clock.tick() / 1000",
    "cap": "dt = clock.tick(60) / 1000",
    "slow": "clock.tick_busy_loop(10)",
    "nap": "pygame.time.wait(10)",
    "delay": "pygame.time.delay(100)",
    "spin": "while time.perf_counter() < last + 0.1: pass",
}


def loop(steps):
    """A game whose loop has these steps in this order."""
    body = "".join(f"    {STEPS[step]}\n" for step in steps.split())
    return "x = dt = passes = 0\nlast = time.perf_counter()\nwhile True:\n" + body


def frames(fps, *spans):
    """Lines for spans of (seconds, buttons), on an old clock. A frame ends with each span."""
    lines, now = ["5000.000000000 1"], 5000
    for seconds, buttons in spans:
        end = now + seconds
        while now < end - 1e-7:
            now = min(end, now + 1 / fps)
            lines.append(f"{now:.9f} 1 {buttons}")
    return lines


@unittest.skipUnless(PYTHON, "no Python with pygame was found")
class DriverTest(ProtocolTest):
    def game(self, text, name="game.py"):
        return self.write(name, START + textwrap.dedent(text))

    def drive(self, lines, *words, status=0):
        return self.feed([PYTHON, DRIVER, *words], lines, status)

    def series(self, lines, *words):
        """For each expression, its value in the answer to each line."""
        found = reported_values(self.drive(lines, *words).stdout)
        self.assertEqual({len(values) for values in found.values()}, {len(lines)})
        return list(found.values())

    def last(self, lines, *words):
        return [values[-1] for values in self.series(lines, *words)]


class Protocol(DriverTest):
    def test_it_answers_each_line_and_keeps_the_prints_of_the_game_out(self):
        game = self.game("import os\nprint('render 1')\nos.system('echo child')\n" + RIGHT)
        done = self.drive(frames(10, (0.1, "")), game, "x + 2", "x == 0")
        answer = "value x + 2 2.0\nvalue x == 0 1.0\nrender 0\n"
        self.assertEqual(done.stdout, "keys\n" + answer * 2)
        self.assertIn("render 1\nchild\n", done.stderr)

    def test_an_expression_without_a_value_is_none_and_the_reason_is_given_once(self):
        done = self.drive(frames(10, (0.2, "")), self.game(RIGHT), "y", "None", "1e999", "'3'")
        self.assertEqual(done.stdout.count(" none\n"), 4 * 3)
        self.assertEqual(done.stderr.count("y has no value: name 'y' is not defined"), 1)

    def test_a_game_that_quits_keeps_its_last_values(self):
        game = self.game("""
            def main():
                for lives in (3, 2, 1):
                    pygame.display.flip()
                    clock.tick()
                lives = 0
                pygame.quit()
                sys.exit()
            main()""")
        self.assertEqual(self.series(frames(10, (0.3, ""), (0.2, "fire")), game, "lives"),
                         [[3, 2, 1, 0, 0, 0]])

    def test_a_game_that_fails_says_why(self):
        for text, reason in (("clock.tick()\n1 / 0", "ZeroDivisionError"),
                             ("sys.exit('no joystick')", "no joystick"),
                             ("open('missing.png')", "FileNotFoundError"),
                             ("", "ended before its first frame")):
            done = self.drive(frames(10, (1, "")), self.game(text), "1", status=1)
            self.assertIn(reason, done.stderr)

    def test_bad_arguments_are_refused(self):
        game = self.game(RIGHT)
        for words, reason in (((game,), "GAME.py EXPRESSION"), ((game, "x +"), "invalid syntax"),
                              (("jump=w", game, "x"), "neither a file nor a button"),
                              (("up=nokey", game, "x"), "no key K_nokey")):
            self.assertIn(reason, self.drive([], *words, status=2).stderr)


class Time(DriverTest):
    def test_every_clock_follows_the_scaled_time_without_drift(self):
        game = self.game("""
            from time import monotonic, time as wall
            from pygame.time import get_ticks
            total, began = 0, monotonic() + wall()
            while True:
                total += clock.tick()
                ticks, seconds = get_ticks(), (monotonic() + wall() - began) / 2""")
        lines = frames(144, (1, "")) + ["5003 0", "5004 0.5", "5005 1"]
        self.assert_near(self.last(lines, game, "total", "ticks", "seconds", "clock.get_time()"),
                         [2500, 2500, 2.5, 1000])

    def test_a_key_is_held_for_the_same_time_in_any_order_of_the_loop(self):
        for steps in ("events move flip cap", "cap events move flip", "events cap move flip",
                      "events move tick flip", "time events move flip",
                      "events time move flip nap"):
            for fps in (30, 144):
                with self.subTest(steps=steps, fps=fps):
                    lines = frames(fps, (0.105, ""), (0.257, "right"), (0.2, ""))
                    self.assert_near(self.last(lines, self.game(loop(steps)), "x"), [257], 1.001)

    def test_a_pass_lasts_as_long_as_the_frame_or_its_own_wait_if_that_is_longer(self):
        for steps, fps, rate in (("cap", 144, 60), ("cap", 30, 30), ("tick", 144, 144),
                                 ("", 144, 144), ("rects flip", 30, 30), ("rects cap", 60, 60),
                                 ("slow", 144, 10), ("delay", 30, 10), ("spin", 144, 10)):
            with self.subTest(steps=steps, fps=fps):
                game = self.game(loop("events time move flip " + steps))
                (passes,) = self.series(frames(fps, (2.05, "")), game, "passes")
                self.assertEqual(passes[-1] - passes[-1 - fps], rate)

    def test_timers_fire_on_simulated_time(self):
        game = self.game("""
            pygame.time.set_timer(pygame.USEREVENT, 100)
            pygame.time.set_timer(pygame.event.Event(pygame.USEREVENT + 1), 70, loops=3)
            seen = []
            while True:
                seen.append(pygame.event.wait().type - pygame.USEREVENT)""")
        self.assertEqual(self.last(frames(30, (1.05, "")), game, "seen.count(0)", "seen.count(1)"),
                         [10, 3])

    def test_a_coroutine_sleeps_on_simulated_time_and_its_locals_are_seen(self):
        game = self.game("""
            import asyncio
            async def main():
                for minutes in range(99):
                    pygame.display.flip()
                    await asyncio.sleep(60)
            asyncio.run(main())""")
        self.assertEqual(self.last(frames(1, (200, "")), game, "minutes"), [3])


class Game(DriverTest):
    def test_buttons_can_be_other_keys_and_the_mouse(self):
        game = self.game("""
            seen = []
            while True:
                seen += pygame.event.get()
                clock.tick()""")
        found = self.series(
            frames(10, (0.1, "fire"), (0.2, "up")), "fire=return,mouse", "up=w", game,
            "pygame.key.get_pressed()[pygame.K_w]", "pygame.mouse.get_pressed()[0]",
            "sum(e.type == pygame.KEYUP and e.key == pygame.K_RETURN for e in seen)",
            "sum(e.pos[0] for e in seen if e.type == pygame.MOUSEBUTTONDOWN)")
        self.assertEqual(found, [[0, 0, 1, 1], [0, 1, 0, 0], [0, 0, 1, 1], [0, 32, 32, 32]])

    def test_a_menu_that_spins_leads_to_the_play_and_each_self_is_tried(self):
        game = self.game("""
            class Level:
                def play(self):
                    self.x = 7
                    while True:
                        clock.tick(60)
            class App:
                def run(self):
                    self.score = 5
                    while not pygame.event.get(pygame.KEYDOWN):
                        pass
                    Level().play()
            App().run()""")
        self.assertEqual(self.series(frames(10, (0.2, ""), (0.1, "fire")), game, "self.x",
                                     "self.score"), [[None, None, None, 7], [5] * 4])

    def test_a_held_key_repeats_if_the_game_asks_for_that(self):
        game = self.game("""
            pygame.key.set_repeat(200, 100)
            downs = 0
            while True:
                downs += len(pygame.event.get(pygame.KEYDOWN))
                clock.tick()""")
        self.assertEqual(self.last(frames(100, (0.55, "left"), (0.5, "")), game, "downs"),
                         [1 + len(range(200, 550, 100))])

    def test_the_game_can_read_what_it_has_drawn(self):
        game = self.game("""
            image = pygame.Surface((2, 2), pygame.SRCALPHA)
            image.fill((200, 0, 50, 255))
            pygame.image.save(image, "red.png")
            area = screen.blit(pygame.image.load("red.png"), (5, 5))
            clock.tick()""")
        self.assertEqual(self.last(["0 1"], game, "screen.get_at((6, 6)).r", "area.right"),
                         [200, 7])

    def test_random_numbers_and_the_order_of_sets_repeat(self):
        game = self.game("random.seed()\na, b = random.random(), random.Random().random()" + RIGHT)
        first, second = (self.last(["0 1"], game, "a", "b", "hash('a')") for _ in range(2))
        self.assertEqual(first, second)
        self.assertNotEqual(first[0], first[1])

    def test_files_are_found_beside_the_game_or_else_from_where_it_was_started(self):
        (self.folder / "code").mkdir()
        self.write("code/settings.py", "SPEED = 4")
        self.write("code/near.txt", "1")
        self.write("far.txt", "2")
        for name, number in (("near.txt", 1), ("far.txt", 2)):
            game = self.game(f"from settings import *\nn = int(open('{name}').read())" + RIGHT,
                             "code/main.py")
            self.assertEqual(self.last(["0 1"], game, "SPEED", "n"), [4, number])


class Files(DriverTest):
    def setUp(self):
        super().setUp()
        (self.folder / "tmp").mkdir()
        environment = mock.patch.dict(os.environ, TMPDIR=str(self.folder / "tmp"))
        environment.start()
        self.addCleanup(environment.stop)

    def assert_only_these_are_left(self, *names):
        deadline = time.monotonic() + PATIENCE
        while os.listdir(self.folder / "tmp") and time.monotonic() < deadline:
            time.sleep(0.02)
        left = [str(path.relative_to(self.folder)) for path in self.folder.rglob("*")]
        self.assertCountEqual(left, ["tmp", "game.py", *names])

    def test_a_run_reads_what_it_saved_and_leaves_every_real_file_as_it_was(self):
        (self.folder / "slots").mkdir()
        names = [self.write(name, "5") for name in ("best", "old", "moved", "slots/a", "level")]
        game = self.game("""
            import os, pathlib, shutil, sqlite3, tempfile
            with open("best", "a") as file:
                file.write("2")
            os.remove("old")
            os.rename("moved", "there")
            os.makedirs("new/saves", exist_ok=True)
            pathlib.Path("new/saves/one").write_text("3")
            shutil.copy2("new/saves/one", "new/saves/two")
            with tempfile.NamedTemporaryFile("w", dir=".", delete=False) as file:
                file.write("4")
            os.replace(file.name, "level")
            os.makedirs("slots", exist_ok=True)
            shutil.rmtree("slots")
            sqlite3.connect("scores.db").execute("create table scores (points)")
            clock.tick()""")
        expected = {"int(open('./best').read())": 52, "os.path.exists('old')": 0,
                    "os.path.exists('moved')": 0, "int(open('there').read())": 5,
                    "len(os.listdir('new/saves'))": 2, "int(open('new/saves/two').read())": 3,
                    "int(open('level').read())": 4, "os.path.exists('slots/a')": 0}
        for _ in range(2):
            self.assertEqual(self.last(["0 1"], game, *expected), list(expected.values()))
        self.assertEqual([self.read(name) for name in names], ["5"] * len(names))
        self.assert_only_these_are_left("slots", *names)

    def test_databases_in_memory_are_separate_and_a_file_may_be_given_by_keyword(self):
        game = self.game("""
            import sqlite3
            for name in (":memory:", ":memory:", "", "", "scores.db"):
                sqlite3.connect(database=name).execute("create table scores (points)")
            tables = sqlite3.connect("scores.db").execute("select * from sqlite_master").fetchall()
            clock.tick()""")
        self.assertEqual(self.last(["0 1"], game, "len(tables)"), [1])
        self.assert_only_these_are_left()

    def test_a_run_that_is_killed_leaves_nothing(self):
        game = self.game("open('best', 'w').write('1')" + RIGHT)
        with subprocess.Popen([PYTHON, DRIVER, game, "x"], cwd=self.folder, stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, start_new_session=True) as run:
            os.write(run.stdin.fileno(), b"0 1\n")
            self.assertEqual(run.stdout.readline(), b"keys\n")
            os.killpg(run.pid, signal.SIGKILL)
        self.assert_only_these_are_left()


class Verdicts(DriverTest):
    def verdicts(self, text, *expressions, status):
        command = shlex.join([PYTHON, DRIVER, self.game(text), *expressions])
        done = self.ticklab("--game", command, "--json", "--seconds", 3,
                            "--keys", "0.51s=right:130ms,2s=fire,2.3s=fire", status=status)
        return [json.loads(line)["verdict"] for line in done.stdout.splitlines()]

    def test_a_right_game_is_the_same_on_every_machine(self):
        self.assertEqual(self.verdicts(RIGHT, "x", "shots", status=0), ["same", "same"])

    def test_a_wrong_game_depends_on_the_frame_rate_or_does_not_repeat(self):
        self.assertEqual(self.verdicts(WRONG, "x", "luck", status=1), ["depends", "unrepeatable"])


class Manual(DriverTest):
    def test_three_commands_go_from_a_game_to_a_check(self):
        page = (ROOT / "man/ticklab-game.7").read_text()
        commands = re.search(r"(?s)\.Bd -literal.*?\n(.*?)\.Ed", page)[1].replace("\\e", "\\")
        path = os.pathsep.join([*map(os.path.dirname, (PROGRAM, PYTHON)), os.environ["PATH"]])
        for step, status in (("0.2 * dt", 0), ("3", 1)):
            self.game(f"""
                player = pygame.Vector2()
                while True:
                    dt = clock.tick(60)
                    pygame.event.pump()
                    player.x += {step} * pygame.key.get_pressed()[pygame.K_RIGHT]
                """)
            done = subprocess.run(["sh", "-c", commands], cwd=self.folder, capture_output=True,
                                  env={**os.environ, "PATH": path}, check=False)
            self.assertEqual(done.returncode, status, done.stderr)
            self.assertIn(f'tests="2" failures="{status}"', self.read("game.xml"))
