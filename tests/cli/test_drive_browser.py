"""drive.js: an unchanged browser game on the protocol, by itself and under --game."""

import json
import shlex
import shutil
import struct
import unittest

from drivers import ProtocolTest, reported_values
from support import ROOT

DRIVER = ROOT / "scenes/loops/drive.js"
PAGE = '<body><canvas id="view" width="640" height=360></canvas><script src="game.js"></script>'
GAME = """
const context = document.getElementById("view").getContext("2d");
const player = { x: 0 }, held = {};
let last, shots = 0;
addEventListener("keydown", (event) => { held[event.code] = true; });
addEventListener("keyup", (event) => { held[event.code] = false; });
setInterval(() => { if (held.Space) shots++; }, 100);
function frame(now) {
  const dt = (now - (last ?? now)) / 1000;
  last = now;
  if (held.ArrowRight) player.x += STEP;
  context.fillRect(player.x, 0, 10, 10);
  requestAnimationFrame(frame);
}
window.onload = () => requestAnimationFrame(frame);
"""
RIGHT_GAME = GAME.replace("STEP", "120 * dt")
WRONG_GAME = GAME.replace("STEP", "2")
COUNTER = "let count = 0; (function frame() { count++; requestAnimationFrame(frame); })();"


def tenths(*buttons):
    """The first line, and a frame of 0.1 s for each string of buttons, on a clock 20 days old."""
    return [f"{1728000 + index / 10:.9f} 1 {held}" for index, held in enumerate(("", *buttons))]


@unittest.skipUnless(shutil.which("node"), "node is not on PATH")
class DriverTest(ProtocolTest):
    def drive(self, lines, *words, status=0, driver=DRIVER):
        return self.feed(["node", driver, *words], lines, status)

    def values(self, lines, *words):
        """For each expression, its value in each frame."""
        return list(reported_values(self.drive(lines, *words).stdout).values())

    def logged(self, game, lines, *buttons, name="game.js"):
        return self.drive(lines, *buttons, self.write(name, game), "0").stderr.splitlines()


class Protocol(DriverTest):
    def test_every_line_is_answered_and_the_log_stays_out_of_it(self):
        self.write("game.js", COUNTER + "console.log('render 1');")
        done = self.drive(tenths(""), "game.js", "count", "count > 2")
        self.assertEqual(done.stdout.splitlines(), [
            "keys", "value count 2", "value count > 2 0", "render 0",
            "value count 3", "value count > 2 1", "render 0"])
        self.assertEqual(done.stderr, "render 1\n")

    def test_a_missing_value_is_none_and_its_reason_is_given_once(self):
        self.write("game.js", "var shots = []; setTimeout(() => shots.push({ x: 7 }), 150);")
        done = self.drive(tenths("", ""), "game.js", "shots[0].x", "1 / 0", "view")
        self.assertEqual(done.stdout.count("value shots[0].x none\n"), 2)
        self.assertIn("value shots[0].x 7\nvalue 1 / 0 none\nvalue view none\n", done.stdout)
        self.assertEqual(len(done.stderr.splitlines()), 3)
        self.assertIn("view is not defined", done.stderr)

    def test_a_game_that_throws_shows_its_stack(self):
        for kind in ("", "async"):
            self.write("game.js", f"setTimeout({kind} function land() {{\nnull.x; }}, 150);")
            done = self.drive(tenths("", "", ""), "game.js", "0", status=1)
            self.assertRegex(done.stderr, r"at 0\.150 s: TypeError.*\n +at land .*game\.js:2:")
            self.assertEqual(done.stdout.count("render"), 2)

    def test_a_game_that_is_over_is_still_answered(self):
        self.write("game.js", COUNTER + "setTimeout(() => location.reload(), 150);")
        self.assertEqual(self.values(tenths("", "", ""), "game.js", "count"), [[2, 3, 3, 3]])

    def test_bad_arguments_are_named(self):
        self.write("game.js", "")
        for words, message in (("game.js", "usage:"), ("gone.js x", "gone.js"),
                               ("jump=w game.js x", 'no button is called "jump"'),
                               ("up=wheel game.js x", 'no key is called "wheel"'),
                               ("game.js x+", "x+ is not an expression")):
            self.assertIn(message, self.drive([], *words.split(), status=2).stderr)

    def test_it_runs_in_a_package_of_modules(self):
        self.write("package.json", '{"type": "module"}')
        copy = shutil.copy(DRIVER, self.folder)
        done = self.drive(tenths(), self.write("game.js", COUNTER), "count", driver=copy)
        self.assertIn("value count 2\n", done.stdout)


class Time(DriverTest):
    def test_every_clock_follows_the_timescale_and_the_pause(self):
        self.write("game.js", """
            const start = performance.now(), born = Date.now();
            let stamp;
            requestAnimationFrame(function frame(now) {
              stamp = now;
              requestAnimationFrame(frame);
            });""")
        clocks = self.values(["5 1", "6 1", "7 0.5", "8 0", "9 2"], "game.js", "stamp - start",
                             "performance.now() - start", "Date.now() - born", "new Date() - born")
        self.assertEqual(clocks, [[0, 1000, 1500, 1500, 3500]] * 4)

    def test_keys_come_first_then_each_timer_at_its_own_time_then_the_frame(self):
        log = self.logged("""
            const start = performance.now();
            const say = (what) => () => console.log(what, performance.now() - start);
            onkeydown = say("key");
            setInterval(say("interval"), 40.9);
            setTimeout(() => Promise.resolve().then(say("promise")), 50);
            setTimeout(say("timeout"), 50);
            clearTimeout(setTimeout(say("cleared"), 1));
            requestAnimationFrame(() => {
              requestAnimationFrame(() => cancelAnimationFrame(id));
              const id = requestAnimationFrame(say("cancelled"));
              requestAnimationFrame(say("frame"));
            });""", tenths("up"))
        self.assertEqual(log, ["key 0", "interval 40", "promise 50", "timeout 50", "interval 80",
                               "frame 100"])

    def test_a_chain_of_timers_without_a_delay_takes_4_ms_from_its_seventh(self):
        self.write("game.js", "let calls = -1; (function next() { calls++; setTimeout(next); })();")
        self.assertEqual(self.values(tenths(""), "game.js", "calls"), [[6, 6 + 100 / 4]])

    def test_random_numbers_are_uniform_and_the_same_in_every_run(self):
        self.write("game.js", "let sum = 0; for (let i = 0; i < 1e4; i++) sum += Math.random();")
        first, second = (self.values(tenths(), "game.js", "sum") for _ in range(2))
        self.assertEqual(first, second)
        self.assertAlmostEqual(first[0][0], 1e4 / 2, delta=4 * (1e4 / 12) ** 0.5)


class Keys(DriverTest):
    REPORTER = """
        for (const type of ["keydown", "keypress", "keyup"]) document.addEventListener(type, (e) =>
          console.log([type, e.key, e.code, e.keyCode, e.which].join()));"""

    def test_the_buttons_are_the_arrows_and_the_space_bar(self):
        self.assertEqual(self.logged(self.REPORTER, tenths("left", "left fire", "down")), [
            "keydown,ArrowLeft,ArrowLeft,37,37", "keydown, ,Space,32,32", "keypress, ,Space,32,32",
            "keyup,ArrowLeft,ArrowLeft,37,37", "keydown,ArrowDown,ArrowDown,40,40",
            "keyup, ,Space,32,32"])

    def test_a_button_can_be_other_keys(self):
        log = self.logged(self.REPORTER, tenths("up", "up fire"), "UP=W", "fire=Return,1,shift")
        self.assertEqual(log, [
            "keydown,w,KeyW,87,87", "keypress,w,KeyW,119,119", "keydown,Enter,Enter,13,13",
            "keypress,Enter,Enter,13,13", "keydown,1,Digit1,49,49", "keypress,1,Digit1,49,49",
            "keydown,Shift,ShiftLeft,16,16"])

    def test_a_canvas_that_listens_for_keys_gets_them(self):
        game = """document.getElementById("score").textContent = 0;
            const canvas = document.getElementById("view");
            canvas.getContext("2d");
            canvas.addEventListener("keydown", (event) => console.log(event.key));"""
        self.assertEqual(self.logged(game, tenths("up"))[-1], "ArrowUp")

    def test_a_button_can_click_the_canvas_or_an_element(self):
        page = """<canvas width=640 height=360 onmousedown="console.log(event.offsetX, event.y)">
            </canvas><button id="Start" onclick="console.log(this.id)">Play</button>"""
        log = self.logged(page, tenths("fire", "up", ""), "fire=mouse", "up=#Start", name="a.html")
        self.assertEqual(log, [f"{640 // 2} {360 // 2}", "Start"])


class Page(DriverTest):
    def test_scripts_and_load_events_come_in_the_order_of_a_browser(self):
        self.write("later.js", "console.log('deferred');")
        log = self.logged("""<script defer src="later.js?v=2"></script>
            <body onload="console.log('load')"><!-- <script>console.log("comment")</script> -->
            <script type="module">console.log("module");</script>
            <script type="x-shader/x-vertex">void main() {}</script>
            <script>console.log("<b>inline</b>");
              document.addEventListener("DOMContentLoaded", () => console.log("ready"));</script>
            """, tenths(), name="index.html")
        self.assertEqual(log, ["<b>inline</b>", "deferred", "module", "ready", "load"])

    def test_a_script_on_the_network_is_named_and_a_copy_takes_its_place(self):
        page = '<script src="https://cdn.invalid/v3/engine.js"></script>'
        (message,) = self.logged(page, tenths(), name="index.html")
        self.assertIn("https://cdn.invalid/v3/engine.js is not fetched", message)
        self.write("engine.js", "console.log('the copy');")
        self.assertEqual(self.logged(page, tenths(), name="index.html"), ["the copy"])

    def test_local_files_are_loaded_before_the_first_frame(self):
        self.write("level.json", '{"gravity": 9}')
        for name, header in (("a.png", b"\x89PNG" + bytes(12) + struct.pack(">II", 34, 24)),
                             ("a.gif", b"GIF89a" + struct.pack("<HH", 5, 6)),
                             ("a.jpg", b"\xff\xd8\xff\xe0\0\2\xff\xc0\0\x11\x08\0\x08\0\x07")):
            (self.folder / name).write_bytes(header + bytes(24))
        self.write("game.js", """
            const got = {};
            for (const kind of ["png", "gif", "jpg"]) {
              const image = new Image();
              image.src = `a.${kind}`;
              image.onload = () => { got[kind] = 100 * image.width + image.height; };
            }
            new Audio("a.ogg").addEventListener("canplaythrough", () => { got.sound = true; });
            fetch("/level.json").then((it) => it.json()).then((it) => { got.fetch = it.gravity; });
            const request = new XMLHttpRequest();
            request.open("GET", "level.json");
            request.send();
            request.onload = () => { got.request = JSON.parse(request.responseText).gravity; };""")
        names = [f"got.{name}" for name in ("png", "gif", "jpg", "sound", "fetch", "request")]
        self.assertEqual(self.values(tenths(), self.write("a.html", PAGE), "view.height", *names),
                         [[360], [3424], [506], [708], [1], [9], [9]])

    def test_what_is_drawn_played_or_stored_does_not_stop_the_game(self):
        self.write("game.js", """
            class Map {}
            var Set = null, Event = null, done = false;
            const canvas = document.querySelector("#made-up"), audio = new AudioContext();
            canvas.getContext("2d").createLinearGradient(0, 0, 1, 1).addColorStop(0, "red");
            audio.createGain().gain.setValueAtTime(1, audio.currentTime);
            document.body.appendChild(document.createElement("p")).classList.add("score");
            while (document.body.firstChild) document.body.removeChild(document.body.firstChild);
            localStorage.setItem("best", (localStorage.getItem("best") ?? 4) + 1);
            (async () => { await new Audio().play(); done = !canvas.ownFlag; })();""")
        self.assertEqual(self.values(tenths(), "game.js", "done", "+localStorage.best"), [[1], [5]])


class Layout(DriverTest):
    PAGE = """<div id="frame"><canvas id="view"></canvas></div><div id="bird"></div>
        <script>const context = view.getContext("2d"); %s</script>"""

    def run_page(self, script, status):
        page = self.write("a.html", self.PAGE % script)
        return self.drive(tenths("", ""), page, "0", status=status).stderr

    def test_a_position_or_a_pixel_may_be_read_while_the_page_loads_but_not_in_play(self):
        for read, what in (("bird.getBoundingClientRect()", "the position of #bird"),
                           ("bird.offsetTop", "the position of #bird"),
                           ("getComputedStyle(bird).left", "the position of #bird"),
                           ("context.getImageData(0, 0, 1, 1)", "pixels")):
            self.assertEqual(self.run_page(read, status=0), "")
            caught = f"setTimeout(() => {{ try {{ {read}; }} catch {{}} }}, 150);"
            self.assertIn(f"it reads {what} at 0.150 s", self.run_page(caught, status=2))

    def test_the_pixels_of_an_image_may_never_be_read(self):
        script = """const level = new Image(); level.src = "level.png";
            context.drawImage(level, 0, 0); context.getImageData(0, 0, 1, 1);"""
        self.assertIn("it reads pixels at 0.000 s", self.run_page(script, status=2))

    def test_the_canvas_what_holds_it_and_a_style_that_the_game_set_may_always_be_read(self):
        script = """bird.style.left = "7px";
            setTimeout(() => console.log(view.getBoundingClientRect().width, frame.offsetLeft,
              getComputedStyle(bird).getPropertyValue("left")), 150);"""
        self.assertEqual(self.run_page(script, status=0), "300 0 7px\n")


class Variables(DriverTest):
    def test_a_closure_is_seen_and_so_is_the_one_that_replaces_it(self):
        self.write("game.js", """(function () {
            let games = 0, id;
            function start() {
              let view = 100 * ++games;
              cancelAnimationFrame(id);
              (function frame() { view++; id = requestAnimationFrame(frame.bind(null)); })();
            }
            onload = onkeydown = start;
            })();""")
        found = self.values(tenths("", "up", ""), self.write("a.html", PAGE), "view", "games")
        self.assertEqual(found, [[102, 103, 202, 203], [1, 1, 2, 2]])

    def test_the_variables_of_every_module_are_seen(self):
        self.write("ball.js", "let height = 10; export function fall() { height--; }")
        self.write("game.js", """import { fall } from "./ball.js";
            const unused = await new Promise((resolve) => setTimeout(resolve, 50, 7));
            setInterval(() => fall(), 100);""")
        self.assertEqual(self.values(tenths("", "", ""), "game.js", "height", "unused"),
                         [[10, 10, 9, 8], [None, 7, 7, 7]])

    def test_an_object_that_no_variable_holds_is_found_by_its_class(self):
        self.write("game.js", """
            class Game { score = 0; constructor() { setInterval(() => this.score++, 50); } }
            new Game();""")
        self.assertEqual(self.values(tenths("", ""), "game.js", "instance(Game).score"),
                         [[0, 2, 4]])


class Verdicts(DriverTest):
    def verdicts(self, game, status):
        self.write("game.js", game)
        command = shlex.join(["node", str(DRIVER), self.write("a.html", PAGE), "player.x", "shots"])
        done = self.ticklab("--json", "--game", command, "--seconds", 4,
                            "--keys", "1s=right:2s,2s=fire:1s", status=status)
        return {line["value"]: line for line in map(json.loads, done.stdout.splitlines())}

    def test_a_right_game_moves_by_its_speed_times_the_time_that_the_key_is_held(self):
        self.write("game.js", RIGHT_GAME)
        x, shots = self.values(tenths("", "right", "right fire", ""), self.write("a.html", PAGE),
                               "player.x", "shots")
        self.assert_near(x, [120 * held for held in (0, 0, 0.1, 0.2, 0.2)])
        self.assertEqual(shots, [0, 0, 0, 1, 1])

    def test_a_right_game_is_the_same_at_every_frame_rate(self):
        found = self.verdicts(RIGHT_GAME, status=0)
        self.assertEqual([found[name]["verdict"] for name in ("player.x", "shots")], ["same"] * 2)

    def test_a_step_for_each_frame_depends_on_the_frame_rate_once_the_key_is_down(self):
        found = self.verdicts(WRONG_GAME, status=1)
        self.assertEqual([found[name]["verdict"] for name in ("player.x", "shots")],
                         ["depends", "same"])
        self.assertTrue(1 < found["player.x"]["first"] < 1.5, found)
