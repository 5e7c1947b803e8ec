"""drive.lua: unchanged LÖVE games, on the protocol and under --game."""

import json
import os
import shutil
import signal
import subprocess
import time
import unittest
import wave
import zipfile
from unittest import mock

from cli import column
from drivers import ProtocolTest, reported_values
from support import ROOT

DRIVER = ROOT / "scenes/loops/drive.lua"
LUA = shutil.which("lua") or shutil.which("luajit")
FIRST_DT = 1e-6

# It walks at 100 px/s, and a jump starts at 300 px/s, in steps of 1/120 s.
RIGHT = """
local player, owed = { x = 0, y = 0, vy = 0 }, 0
local function step(dt)
    if love.keyboard.isDown("right") then player.x = player.x + 100 * dt end
    player.vy = player.vy - 600 * dt
    player.y = math.max(0, player.y + player.vy * dt)
end
function love.load() math.randomseed(os.time()); prize = math.random() + love.math.random() end
function love.keypressed(key) if key == "space" then player.vy = 300 end end
function love.update(dt)
    owed = owed + dt
    while owed >= 1 / 120 do step(1 / 120); owed = owed - 1 / 120 end
end
function love.draw() love.graphics.circle("fill", player.x, 500 - player.y, 10) end
"""
# It walks 2 px a frame, and only its age uses dt.
WRONG = """
local x, age = 0, 0
function love.update(dt)
    if love.keyboard.isDown("right") then x = x + 2 end
    age = age + dt
end
"""
EVENTS = """
local function read_events()
    love.event.pump()
    for name, a, b in love.event.poll() do love.handlers[name](a, b) end
end
"""


def steady(count, fps=10):
    return [f"{frame / fps:.9f} 1" for frame in range(count)]


@unittest.skipUnless(shutil.which("love") and LUA, "needs love, and lua or luajit")
class LoveTest(ProtocolTest):
    patience = 60

    def setUp(self):
        super().setUp()
        for name in ("game", "home", "tmp"):
            (self.folder / name).mkdir()
        environment = mock.patch.dict(os.environ, HOME=str(self.folder / "home"),
                                      XDG_DATA_HOME=str(self.folder / "home"),
                                      TMPDIR=str(self.folder / "tmp"))
        environment.start()
        self.addCleanup(environment.stop)

    def drive(self, lines, *words, status=0):
        return self.feed([LUA, DRIVER, *words], lines, status)

    def play(self, main, lines, *expressions, buttons=(), game="game"):
        """Gives a list for each expression, with its value in each frame, or None."""
        self.write("game/main.lua", main)
        answers = self.drive(lines, *buttons, game, *expressions).stdout
        self.assertEqual(answers.splitlines().count("render 0"), len(lines))
        found = reported_values(answers)
        return [found.get(expression, []) for expression in expressions]


class Verdicts(LoveTest):
    def verdicts(self, main, expressions, status):
        self.write("game/main.lua", main)
        done = self.ticklab("--game", f"'{LUA}' '{DRIVER}' game {expressions}", "--json",
                            "--keys", "1s=right:1s,2s=fire:200ms", "--seconds", 4, status=status)
        return list(map(json.loads, done.stdout.splitlines()))

    def test_a_game_with_a_fixed_step_is_the_same_at_every_rate(self):
        rows = self.verdicts(RIGHT, "player.x player.y prize", status=0)
        self.assertEqual(column(rows, "verdict"), ["same"] * 3)

    def test_a_speed_in_pixels_a_frame_depends_on_the_rate_while_the_key_is_held(self):
        x, age = self.verdicts(WRONG, "x age", status=1)
        self.assertEqual((x["value"], x["verdict"], age["verdict"]), ("x", "depends", "same"))
        self.assertTrue(1 <= x["first"] <= 2, x)


class Protocol(LoveTest):
    def test_it_asks_for_keys_and_keeps_the_games_output_out_of_its_answers(self):
        self.write("game/main.lua", 'print("render 1") function love.draw() io.write("hi ") end')
        done = self.drive(steady(2), "game", "1 / 3", "1 < 2")
        answer = f"value 1 / 3 {1 / 3:.17g}\nvalue 1 < 2 1\nrender 0\n"
        self.assertEqual(done.stdout, "keys\n" + answer * 2)
        self.assertEqual(done.stderr, "render 1\nhi hi ")

    def test_every_clock_follows_the_lines_and_their_timescale(self):
        main = """age, drawn, start = 0, 0, os.time()
            function love.update(dt) age = age + dt; love.timer.sleep(1000) end
            function love.draw() drawn = drawn + 1 end"""
        *clocks, seconds, drawn = self.play(
            main, ["172800 1", "172801 1", "172803 0.25", "172809 0", "172810 2"],
            "age", "love.timer.getTime()", "os.clock()", "os.time() - start", "drawn")
        for clock in clocks:
            self.assert_near(clock, [FIRST_DT + t for t in (0, 1, 1.5, 1.5, 3.5)], 1e-9)
        self.assertEqual((seconds, drawn), ([0, 1, 1, 1, 3], [1, 2, 3, 4, 5]))

    def test_buttons_are_polled_and_sent_as_events_under_the_keys_that_they_are_given(self):
        main = """count = 0
            function love.keypressed(key) if key == "return" then count = count + 1 end end
            function love.keyreleased(key) if key == "return" then count = count + 10 end end
            function love.mousepressed(x, y) click = x + y end"""
        found = self.play(
            main, ["0 1", "1 1 fire", "2 1 fire up", "3 1 left"], "count", "click",
            "love.keyboard.isDown('a', 'w')", "love.keyboard.isScancodeDown('left')",
            "love.mouse.isDown(1)", buttons=("fire=return,mouse", "up=w"))
        self.assertEqual(found, [[0, 1, 1, 11], [None] + [800 / 2 + 600 / 2] * 3,
                                 [0, 0, 1, 0], [0, 0, 0, 1], [0, 1, 1, 0]])

    def test_a_missing_value_is_none_and_is_explained_once(self):
        self.write("game/main.lua", "function love.keypressed() player = { x = 5 } end")
        done = self.drive(["0 1", "1 1", "2 1 fire"], "game", "player.x", "0/0", "'text'")
        for line, count in (("player.x none", 2), ("player.x 5", 1), ("0/0 none", 3),
                            ("'text' none", 3)):
            self.assertEqual(done.stdout.count(f"value {line}\n"), count)
        self.assertEqual(len(done.stderr.splitlines()), 3)
        self.assertIn("'player' (a nil value)", done.stderr)

    def test_a_game_that_quits_keeps_its_last_values(self):
        for leave in ("love.event.quit()", "os.exit()"):
            main = f"n = 0 function love.update() n = n + 1; if n == 3 then {leave} end end"
            self.assertEqual(self.play(main, steady(6), "n"), [[1, 2, 3, 3, 3, 3]])

    def test_a_crash_shows_its_traceback_whatever_handler_the_game_has(self):
        self.write("game/main.lua", """function love.errorhandler() while true do end end
            function love.update() debug = true; error("no floor") end""")
        done = self.drive(steady(2), "game", "1", status=1)
        self.assertIn("main.lua:2: no floor\nstack traceback:", done.stderr)

    def test_bad_arguments_are_named(self):
        for words, message in ((["game"], "usage:"), (["jump=x", "game", "1"], "jump is not"),
                               (["fire=enter", "game", "1"], "enter is not"),
                               (["game", "x +"], "x +:1:"), (["game", "1"], "with main.lua")):
            self.assertIn(message, self.drive(steady(1), *words, status=1).stderr)


class Games(LoveTest):
    def test_expressions_see_locals_of_other_files_and_of_files_loaded_later(self):
        self.write("game/level.lua", """local lives, score, size = 3, 0, 0
            return { update = function() lives = lives - 1; return score, size end }""")
        main = """local score, level = 7; size, debug, type = 9, false, "hero"
            function love.keypressed() level = require("level") end
            function love.update() score = score + 1; if level then level.update() end end"""
        self.assertEqual(
            self.play(main, ["0 1", "1 1 fire", "2 1"], "lives", "score", "size", "frames"),
            [[None, 2, 1], [8, 9, 10], [9, 9, 9], [None] * 3])

    def test_a_games_own_loop_gets_a_frame_for_each_line_whether_it_returns_or_not(self):
        body = """read_events(); owed = owed + love.timer.step()
            while owed >= 1 / 50 do ticks = ticks + 1; owed = owed - 1 / 50 end
            love.graphics.present()"""
        for loop in (f"return function() {body} end", f"while true do {body} end"):
            main = EVENTS + f"""ticks = 0
                function love.run() local owed = 0; love.graphics.present(); {loop} end"""
            self.assertEqual(self.play(main, steady(5), "ticks"), [[0, 5, 10, 15, 20]])

    def test_a_game_that_waits_for_the_clock_gets_further_frames(self):
        for pause in ("", "love.timer.sleep(0.001)"):
            main = f"""n = 0 function love.update()
                while love.timer.getTime() < n / 4 do {pause} end n = n + 1 end"""
            (counts,) = self.play(main, steady(11), "n")
            self.assertEqual(counts, [1 + frame * 4 // 10 for frame in range(11)])

    def test_a_love_file_has_its_window_images_fonts_shaders_and_physics(self):
        main = """local g = love.graphics
            local image = g.newImage(love.image.newImageData(24, 16))
            local shader = g.newShader("vec4 effect(vec4 c, Image t, vec2 u, vec2 s) {return c;}")
            local canvas, font = g.newCanvas(4, 4), g.newFont(20)
            canvas:renderTo(function() g.rectangle("fill", 0, 0, 4, 4) end)
            red = canvas:newImageData():getPixel(1, 1)
            love.mouse.setCursor(love.mouse.getSystemCursor("hand"))
            local world = love.physics.newWorld(0, 100)
            body = love.physics.newBody(world, 0, 0, "dynamic")
            function love.update(dt) world:update(dt) end
            function love.draw() g.setShader(shader); g.draw(image); g.print("a", font) end"""
        with zipfile.ZipFile(self.folder / "it's a.love", "w") as archive:
            archive.writestr("main.lua", main)
            archive.writestr("conf.lua", "function love.conf(t) t.window.width = 320 end")
        *sizes, speed = self.play(
            "", steady(3), "love.graphics.getWidth()", "image:getWidth()", "red",
            "font:getWidth('aa') / font:getWidth('a')",
            "select(3, love.window.getMode()).refreshrate",
            "select(2, body:getLinearVelocity())", game="it's a.love")
        self.assertEqual(column(sizes, -1), [320, 24, 1, 2, 60])
        self.assert_near(speed, [0, 100 * 0.1, 100 * 0.2], 1e-3)

    def test_a_sound_lasts_its_length_on_the_games_clock(self):
        with wave.open(str(self.folder / "game/beep.wav"), "wb") as sound:
            sound.setparams((1, 2, 8000, 0, "NONE", ""))
            sound.writeframes(bytes(2 * 8000 // 4))
        main = 'beep = love.audio.newSource("beep.wav", "static"); love.audio.play(beep)'
        playing, position = self.play(main, steady(4), "beep:isPlaying()", "beep:tell()")
        self.assertEqual(playing, [1, 1, 1, 0])
        self.assert_near(position, [0, 0.1, 0.2, 0], 2 * FIRST_DT)


class Files(LoveTest):
    def test_a_run_reads_what_it_saved_and_leaves_every_real_file_as_it_was(self):
        (self.folder / "home/love/mine").mkdir(parents=True)
        self.write("game/conf.lua", 'function love.conf(t) t.identity = "mine" end')
        names = [self.write(name, "5") for name in ("home/love/mine/best", "best", "old")]
        main = """love.filesystem.append("best", "1")
            local file = io.open("best", "a"); file:write("2"); file:close()
            io.output("new"); io.write("3"); io.close(); os.rename("new", "newer")
            os.remove("old")"""
        for _ in range(2):
            found = self.play(main, steady(1), "love.filesystem.read('best') + 0",
                              "io.lines('best')() + 0", "io.open('newer'):read('*n')",
                              "not io.open('old')")
            self.assertEqual(found, [[1], [52], [3], [1]])
        self.assertEqual([self.read(name) for name in names], ["5"] * 3)
        self.assertEqual(sorted(os.listdir(self.folder)), ["best", "game", "home", "old", "tmp"])
        self.assertEqual(os.listdir(self.folder / "tmp"), [])

    def test_a_run_that_is_killed_leaves_no_temporary_folder_and_keeps_the_game(self):
        self.write("game/main.lua", WRONG)
        with subprocess.Popen([LUA, DRIVER, "game", "x"], cwd=self.folder, stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, start_new_session=True) as run:
            os.write(run.stdin.fileno(), b"0 1\n")
            self.assertEqual(run.stdout.readline(), b"keys\n")
            os.killpg(run.pid, signal.SIGKILL)
        deadline = time.monotonic() + 30
        while os.listdir(self.folder / "tmp") and time.monotonic() < deadline:
            time.sleep(0.02)
        self.assertEqual(os.listdir(self.folder / "tmp"), [])
        self.assertEqual(self.read("game/main.lua"), WRONG)
