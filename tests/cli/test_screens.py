"""What is on the screen. Golden screens only guard against change: `make golden` rewrites them."""

import os
import re
from pathlib import Path

from cli import DRIFTER, GALLERY, LESSONS, PINBALL, CliTest

GOLDEN = Path(__file__).with_name("golden")
SHAPES = """world size=40,16 gravity=0,0
circle pos=5,11 radius=3.5 angle=30
circle pos=12,13 radius=1.5
circle pos=12,9 radius=0.6
particle pos=12,6
box pos=18,12 size=6,4
box pos=27,11 size=5,5 angle=35
polygon pos=35,9 points=-3,0,3,0,0,6
segment from=2,2 to=14,4
segment from=18,3 to=27,4.5 radius=1.3 type=dynamic
box post pos=37,3 size=3,4 type=static
spring a=30,6 b=post stiffness=1
"""


def at_once(*actions, time="0s"):
    return "--keys=" + ",".join(f"{time}={action}" for action in actions)


def unchecked(name):
    """A built-in scene without its checks, which fail when a run ends before their time."""
    (path,) = (path for path in GALLERY + LESSONS if path.stem == name)
    return re.sub(r"(?m)^expect .*", "", path.read_text())


class Golden(CliTest):
    def assert_golden(self, name, text):
        path = GOLDEN / f"{name}.txt"
        if os.environ.get("TICKLAB_UPDATE_GOLDEN"):
            path.write_text(text, encoding="utf-8")
        self.assertEqual(text, path.read_text(encoding="utf-8"))

    def test_each_lesson_at_its_question_its_verdict_and_its_fix(self):
        for path in LESSONS:
            with self.subTest(path.stem):
                scene = path.read_text()
                evidence = float(re.search(r"(?m)^reveal real:([\d.]+)s", scene)[1])
                to_the_fix = at_once(*["next-step"] * 3, time="0s")
                screens = [self.screen(scene, "--no-checks", "--ticks", 0),
                           self.screen(scene, "--no-checks", "--seconds", evidence + 0.1),
                           self.screen(scene, "--no-checks", "--ticks", 1, to_the_fix)]
                self.assertIn("Enter run it", screens[0])
                self.assertIn("Enter the cause", screens[1])
                self.assertIn("Try:", screens[2])
                self.assert_golden(f"lesson-{path.stem}", "".join(screens))

    def test_the_interface(self):
        swing = "world size=40,12 gravity=0,0 walls=none\nloop hz=5\ncircle p pos=4,6 radius=1.5 mass=1\nspring a=20,6 b=p length=0 stiffness=2"
        cases = {
            "shapes": (SHAPES, "--ticks=0"),
            "shapes-braille": (SHAPES, "--ticks=0", "--glyphs=braille"),
            "shapes-blocks": (SHAPES, "--ticks=0", "--glyphs=blocks"),
            "welcome": (unchecked("welcome"), "--ticks=0"),
            "overload": (swing, "--seconds=6", at_once("overload", "log")),
            "instruments": (swing, "--seconds=3.1", at_once("timeline", "alpha", "markers", "trails"), at_once("hitch", time="2s")),
            "plot": (swing, "--seconds=7", at_once(*["plot"] * 4, "inspect")),
            "pending": (swing, "--seconds=1", "--paused", at_once(*["tool-next"] * 4, "use", "use", "up")),
            "loop": (swing, "--seconds=1.1", at_once("code"), at_once("interp", time="1s")),
            "help": (swing, "--seconds=1", at_once("help")),
            "help-2": (swing, "--seconds=1", at_once("help", "help")),
            "faults": (swing, "--seconds=1", "--bug=no-snap", at_once("faults")),
        }
        for name, (scene, *options) in cases.items():
            with self.subTest(name):
                self.assert_golden(name, self.screen(scene, *options))

    def test_big_numbers_for_the_back_of_the_room(self):
        self.assert_golden("lesson-jump-large", self.screen(unchecked("jump"), "--seconds", 1.2, size="160x48"))


class Layout(CliTest):
    def test_any_size_with_everything_shown(self):
        everything = at_once("timeline", "alpha", "markers", "trails", "strobe", "plot", "log", "inspect", "tool-next")
        for cols, rows in [(1, 1), (29, 30), (30, 8), (31, 9), (47, 13), (80, 24), (30, 150), (500, 8), (500, 150)]:
            for scene, more in (("bounce", "glyphs"), ("orbit", "layout"), ("presses", "help"), ("ceiling", "faults")):
                with self.subTest(size=(cols, rows), scene=scene):
                    lines = self.screen(unchecked(scene), "--seconds=0.5", everything, at_once(more), size=f"{cols}x{rows}").split("\n")
                    self.assertEqual(len(lines), rows + 1)
                    self.assertLessEqual(max(map(len, lines)), cols)

    def test_every_built_in_scene_draws_in_ascii(self):
        screens = "".join(self.screen(unchecked(path.stem), "--ticks", 5) for path in GALLERY)
        self.assertTrue(screens.isascii())
        self.assertEqual(screens.count("q quit"), len(GALLERY))

    def test_the_size_never_changes_the_physics(self):
        traces = [self.headless(PINBALL, "--screen", size, "--trace", "-", "--ticks", 99).stdout for size in ("40x10", "200x60")]
        self.assertEqual(traces[0], traces[1])

    def test_far_and_huge_bodies_cost_nothing(self):
        scene = DRIFTER + "circle pos=0,-1e9 radius=999999999 type=static\nsegment from=-1e11,5 to=1e11,6\nparticle pos=9e11,9e11\n"
        self.assertIn("game time 0.17s", self.screen(scene, "--ticks", 10, at_once(*["zoom-in"] * 30)))

    def test_wide_and_control_characters_keep_the_columns(self):
        top = self.screen('title "球a\x1bb"\n' + DRIFTER, "--ticks", 0).splitlines()[0]
        self.assertTrue(top.startswith(" 球a?b "))
        self.assertEqual(len(top), 80 - 2)

    def test_something_moves_while_paused(self):
        first, second = (self.screen(DRIFTER, "--paused", "--seconds", seconds) for seconds in (1, 1.25))
        self.assertNotEqual(first, second)
        self.assertEqual(first.splitlines()[:21], second.splitlines()[:21])


class Instruments(CliTest):
    def test_overlaid_lanes_have_the_inspector_of_the_focused_one(self):
        scene = DRIFTER + "lane a\nlane b timescale=2\nview layout=overlaid show=inspect\n"
        self.assertRegex(self.screen(scene, "--seconds", 1), r"pos +4.00 ")
        second = at_once("focus", "focus")
        self.assertRegex(self.screen(scene, "--seconds", 1, second), r"pos +8.00 ")

    def test_the_inspector_keeps_large_numbers_apart(self):
        scene = "circle pos=5,5 vel=5,-6 mass=3000\nview show=inspect\n"
        self.assertRegex(self.screen(scene, "--ticks", 0), r"momentum +15000 +-18000 N s")

    def test_each_line_of_a_chart_has_a_colour_of_its_own(self):
        self.headless(DRIFTER + 'readout "x" p.x\n', "--ticks", 1, "--sweep", "hz=10 20",
                      "--sweep", "seed=1 2 3 4 5 6 7 8", "--svg", "c.svg")
        colours = re.findall(r'stroke="(#\w+)"[^>]*stroke-linejoin', self.read("c.svg"))
        self.assertEqual(len(set(colours)), 8)

    def test_a_frame_of_one_tick_that_still_owes_some_is_marked(self):
        options = ("--bug=keep-debt", "--max-steps=1", "--frames=30", "--seconds=1")
        self.assertIn(" 1! 1! ", self.screen(DRIFTER, *options, at_once("timeline")))

    def test_the_toolbar_shows_only_whole_names(self):
        def names(presses, size):
            keys = at_once("build", *["tool-next"] * presses, "pause")
            screen = self.screen(DRIFTER, "--seconds=0.1", keys, size=size)
            return set(re.findall(r"\w+", screen.splitlines()[-2]))

        every = names(0, "200x24")
        for presses in range(len(every)):
            self.assertLess(names(presses, "80x24"), every)

    def test_a_readout_is_never_cut_into_another_number(self):
        scene = 'world gravity=0,0 walls=none\ncircle p pos=123456,0\n'
        scene += 'readout "a label that is as long as a narrow screen" p.x\n'
        for size in ("45x24", "80x24"):
            self.assertIn(" 123456.00", self.screen(scene, "--ticks", 1, size=size))

    def top_line(self, *options):
        return self.screen(DRIFTER, "--ticks", 1, *options).splitlines()[0]

    def test_the_top_line_says_how_an_engine_has_been_changed(self):
        top = self.top_line("--engine=unity", "--bug=no-snap", "--integrator=euler", "--vsync=on")
        self.assertIn("Unity: FixedUpdate 50 Hz, euler, bug no-snap, vsync on", top)
        self.assertTrue(self.top_line("--engine=phaser").endswith("Phaser: worldstep 60 Hz"))

    def test_the_top_line_keeps_the_settings_that_it_has_room_for(self):
        top = self.top_line("--bug=no-snap,keep-debt", "--max-delta=50ms", "--deltas=snap",
                            "--display=144", "--vsync=on")
        self.assertIn("60 Hz fixed step, bug ", top)

    def test_the_top_line_has_a_cost_of_less_than_a_millisecond(self):
        self.assertIn("a tick costs 0.2 ms", self.top_line("--step-cost=0.2ms"))

    def test_a_plot_keeps_the_line_of_a_body_that_is_gone(self):
        scene = "world gravity=0,0 walls=none\nparticle p pos=0,7 life=2s\nview plot=p.y\n"
        self.assertRegex(self.screen(scene, "--seconds", 3), r"\n +7 \+\S{13,14}\n")

    def test_a_plot_that_is_opened_in_a_pause_has_the_present_value(self):
        scene = "world gravity=0,0 walls=none\nparticle vel=4,0 mass=3\n"
        screen = self.screen(scene, "--seconds", 2, at_once("pause", "plot", time="1s"))
        self.assertIn(f"energy in J;  now {3 * 4 ** 2 / 2:.2f}", screen)
        self.assertIn("The line starts when time goes on.", screen)

    def test_a_plot_of_frame_times_reaches_back_before_it_was_opened(self):
        keys = at_once("pause", "plot", "plot", time="2s")
        screen = self.screen(DRIFTER, "--frames=20msx50,100ms", "--seconds=3", keys)
        self.assertIn("frame time in ms;  now 20.00", screen)
        self.assertRegex(screen, r"\n +100 \+ +\S")

    def test_the_value_of_a_plot_follows_a_rewind(self):
        keys = at_once("scrub-back", time="3.001s")
        screen = self.screen(DRIFTER + "view plot=p.x\n", "--seconds=4", keys)
        self.assertIn("game time 2.00s", screen)
        self.assertIn("now 8.00", screen)

    def test_the_listing_offers_more_only_where_its_key_gives_more(self):
        scene = DRIFTER + "each tick: p.vx += 0\n" * 40
        self.assertIn("C twice for more", self.screen(scene, "--ticks", 1))
        self.assertIn("page 1 of", self.screen(scene, "--ticks", 1, at_once("code", "code")))
