"""--svg, --clip and the picture key: what they show is what the screen showed."""

import math
import os
import signal
from xml.etree import ElementTree

from cli import PINBALL, CliTest
from figures import SVG, cast_screen, read_cast, svg_area, svg_screen
from support.pty_session import ENTER
from test_live import LiveTest

TITLE = "<script>&amp; ]]> \u7269\u7406 'x'"
DISC = "world walls=none\ncircle pos=20,10 radius=8 type=static color=red"
KEYS = ("--keys", "0.5s=interp,0.9s=hitch,1s=plot,1.5s=up")


class Pictures(CliTest):
    def test_a_picture_has_the_characters_of_the_screen(self):
        for size in ("80x24", "131x40"):
            screen = self.screen(f'title "{TITLE}"\n' + PINBALL, "--seconds", 1, "--svg", "p.svg",
                                 size=size)
            self.assertIn(TITLE, screen)
            self.assertEqual(svg_screen(self.folder / "p.svg"), screen)

    def test_it_stands_alone_and_users_text_stays_text(self):
        for option in ("--svg", "--clip"):
            self.headless(f'title "{TITLE} \uffff"\n' + PINBALL, "--ticks", 9, option, "p.svg")
            root = ElementTree.parse(self.folder / "p.svg").getroot()
            self.assertEqual(root.find(SVG + "title").text, TITLE + " ?")
            self.assertLessEqual({node.tag.removeprefix(SVG) for node in root.iter()},
                                 {"svg", "title", "style", "rect", "g", "set", "path", "text"})
            self.assertNotRegex(self.read("p.svg"), r"href|url\(|@import")

    def test_blocks_are_shapes_that_cover_what_the_body_does(self):
        options = ("--ticks", 0, "--glyphs", "blocks", "--no-color", "--svg", "p.svg")
        areas = []
        for radius in (8, 4):
            self.headless(DISC.replace("8", str(radius)), *options)
            areas.append(svg_area(self.folder / "p.svg"))
        rows_a_metre = 20 / 20  # the pane's rows, and the world's height
        wanted = math.pi * (8**2 - 4**2) * 2 * rows_a_metre**2
        self.assertAlmostEqual((areas[0] - areas[1]) / wanted, 1, delta=0.06)
        self.assertNotRegex(self.read("p.svg"), "[\u2500-\u259f]")

    def test_colours_are_xterms_for_either_background(self):
        for background, paper, red in (("dark", "111111", "ff5f5f"), ("light", "ffffff", "d70000")):
            self.headless("circle radius=3 color=red", "--background", background, "--svg", "p.svg")
            self.assertRegex(self.read("p.svg"), f'(?s)<rect [^>]*#{paper}.*fill="#{red}"')
        self.headless("circle radius=3 color=red", "--no-color", "--svg", "p.svg")
        self.assertNotIn("ff5f5f", self.read("p.svg"))


class Clips(CliTest):
    def test_each_moment_is_the_screen_at_that_time(self):
        for name, read_back in (("c.cast", cast_screen), ("c.svg", svg_screen)):
            self.headless(PINBALL, *KEYS, "--seconds", 2.5, "--clip", name)
            for time in (0.1, 0.7, 1.2, 1.3, 1.7, 2.1, 2.4):
                with self.subTest(name=name, time=time):
                    keys = [key for key in KEYS[1].split(",") if float(key.split("s=")[0]) < time]
                    later = self.screen(PINBALL, "--seconds", 2.5, "--clip", "other.cast",
                                        "--keys", ",".join([*keys, f"{time + 0.001}s=quit"]))
                    self.assertEqual(read_back(self.folder / name, time), later)

    def test_a_cast_has_its_size_title_and_thirty_frames_a_second(self):
        self.screen(f'title "{TITLE}"\n' + PINBALL, "--seconds", 2, "--clip", "c.cast",
                    size="100x30")
        header, events = read_cast(self.folder / "c.cast")
        self.assertEqual([header[key] for key in ("version", "width", "height", "title")],
                         [2, 100, 30, TITLE])
        self.assert_near([event[0] for event in events[:-1]], [i / 30 for i in range(61)], 0.001)

    def test_max_fps_sets_the_rate(self):
        self.headless(PINBALL, "--seconds", 1, "--max-fps", 10, "--clip", "c.cast")
        times = [event[0] for event in read_cast(self.folder / "c.cast")[1]]
        self.assert_near(times[:-1], [i / 10 for i in range(11)], 0.001)

    def test_filming_changes_no_result(self):
        options = ("--frames", "7,41ms", "--seconds", 3, "--step", "variable", "--keys",
                   "0s=tool-previous,0s=tool-previous,0s=tool-previous,0.2s=use,1s=use")
        plain = self.summary(PINBALL, *options)
        self.assertGreater(plain["bodies"], 8)
        self.assertEqual(self.summary(PINBALL, *options, "--clip", "c.svg"), plain)

    def test_only_changes_take_room(self):
        for name in ("c.cast", "c.svg"):
            self.ticklab("--headless", "--seconds", 10, "--clip", name, "welcome")
            self.assertLess((self.folder / name).stat().st_size, 500_000)
            self.assertEqual(self.read(name).count("The mouse can throw things."), 1)


class Files(CliTest):
    def test_they_are_refused_before_the_run(self):
        self.write("same.svg", "circle")
        for words, message in (
            (("--svg", "same.svg"), "would overwrite the scene"),
            (("--clip", "same.svg"), "would overwrite the scene"),
            (("--table", "same.svg"), "would overwrite the scene"),
            (("--svg", "a.svg", "--clip", "./a.svg"), "the picture goes to this file too"),
            (("--svg", "no/a.svg"), "no/a.svg: cannot write it"),
            (("--clip", "no/a.cast", "--trace", "t.csv"), "no/a.cast: cannot write it"),
            (("--clip", "a.gif"), r"a.gif: --clip goes by the name's end"),
            (("--svg", "a.svg", "bounce"), "take one scene"),
        ):
            with self.subTest(words):
                done = self.ticklab("--headless", "--ticks", 10**12, *words, "same.svg", status=2)
                self.assertIn(message, done.stderr)
                self.assertEqual(os.listdir(self.folder), ["same.svg"])

    def test_no_table_replaces_a_marked_program(self):
        self.write("loop.py", "mine")
        done = self.ticklab("--mark", "python3 'loop.py'", "--table", "./loop.py", status=2)
        self.assertIn("would overwrite a program", done.stderr)

    def test_a_refused_run_leaves_the_old_figures(self):
        self.write("a.svg", "old")
        self.write("a.cast", "old")
        self.headless("circle", "--paused", "--svg", "a.svg", "--clip", "a.cast", status=2)
        self.assertEqual([self.read("a.svg"), self.read("a.cast")], ["old", "old"])

    def test_a_full_disk_ends_the_run(self):
        (self.folder / "full.cast").symlink_to("/dev/full")
        done = self.headless(PINBALL, "--ticks", 10**12, "--clip", "full.cast", status=2)
        self.assertIn("full.cast: cannot write it: No space", done.stderr)


class Live(LiveTest):
    def streamed_screen(self, name):
        """What a cast shows so far. It may be empty, or end in the middle of a line."""
        written = (self.folder / name).read_bytes()
        whole_lines = written[:written.rfind(b"\n") + 1]
        copy = self.folder / "so-far.cast"
        copy.write_bytes(whole_lines)
        return cast_screen(copy, math.inf) if whole_lines else ""

    def test_a_clip_follows_scenes_and_sizes_and_survives_a_signal(self):
        session = self.start("--clip", "c.cast", "--svg", "last.svg", "bounce")
        session.resize(100, 30)
        session.send("l")
        session.wait_until(lambda: "Lessons and scenes" in self.streamed_screen("c.cast"))
        session.process.send_signal(signal.SIGTERM)
        self.assertEqual(session.wait_exit(), -signal.SIGTERM)
        self.assertIn("100x30", [event[2] for event in read_cast(self.folder / "c.cast")[1]])
        self.assertEqual(cast_screen(self.folder / "c.cast", math.inf),
                         svg_screen(self.folder / "last.svg"))

    def test_the_key_keeps_the_screen_without_its_question(self):
        session = self.start(self.write("s.scene", 'title "Mine"\ncircle'))
        self.save(session, "P", "p.svg")
        self.assertRegex(svg_screen(self.folder / "p.svg"), "(?s)Mine.*q quit")
        session.send(f"Ps.scene{ENTER}y")
        session.wait_for("would overwrite the scene")

    def test_a_kiosk_refuses_the_key(self):
        session = self.start("--kiosk")
        session.send(f"P{ENTER}")
        session.wait_for("does not save")
        self.assertEqual(os.listdir(self.folder), [])
