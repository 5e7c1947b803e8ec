"""The real program on a terminal: keys, the mouse, saving, reloading, the tour and the kiosk."""

import json
import os
import re

from cli import DRIFTER, CliTest, rows_of
from support import PROGRAM
from support.pty_session import DOWN, ENTER, ESCAPE, LEFT, UP, PtySession, mouse
from support.tmux_session import TmuxSession

# At 80x24 this world has two columns and one row a metre, with 0,0 at the corner of cell (1, 20).
ROOM = "world size=39,18 gravity=0,0\ncircle ball pos=10.25,9.5 radius=1.5\n"


def cell(x, y):
    return int(1 + 2 * x), int(20 - y)


def click(x, y):
    return mouse("press", *cell(x, y)) + mouse("release", *cell(x, y))


def drag(start, end):
    return mouse("press", *cell(*start)) + mouse("drag", *cell(*end)) + mouse("release", *cell(*end))


def number_after(label, text):
    found = re.search(rf"{label} +(-?[\d.]+)", text)
    return float(found[1]) if found else float("nan")


class LiveTest(CliTest):
    def launch(self, *words, **more):
        session = PtySession([PROGRAM, *words], cwd=self.folder, **more)
        self.addCleanup(session.close)
        return session

    def start(self, *words, **more):
        session = self.launch(*words, **more)
        session.wait_for("q quit")
        return session

    def save(self, session, key, name):
        session.send(f"{key}{name}{ENTER}")
        session.wait_for(f"Saved {name}")
        return self.read(name)

    def quit(self, session, keys="q"):
        session.send(keys)
        self.assertEqual(session.wait_exit(), 0)


class FirstMinute(CliTest):
    def test_in_tmux(self):
        with TmuxSession([PROGRAM], cwd=self.folder) as session:
            session.wait_for("only 15 ticks")
            session.press("o")
            session.wait_for(lambda text: number_after("time lost", text) > 0)
            session.press("c")
            session.wait_for("SPIRAL OF DEATH")
            session.press("o", "i", "Space")
            game = number_after("game time", session.wait_for(re.compile("(?s)PAUSED.*NO INTERP")).string)
            real = number_after("real time", session.text())
            session.wait_for(lambda text: number_after("real time", text) > real)
            self.assertEqual(number_after("game time", session.text()), game)
            session.press("q")
            self.assertEqual(session.wait_exit(), 0)
            self.assertIn("cap hit at", session.text())


class Keys(LiveTest):
    def test_a_live_run_gives_the_headless_hash(self):
        session = self.launch("--ticks", 30, "--timescale", 4, "--json", "bounce", size=(300, 24))
        self.assertEqual(session.wait_exit(), 0)
        self.assertIn(json.loads(self.ticklab("--headless", "--ticks", 30, "--json").stdout)["hash"], session.text().replace("\n", ""))

    def test_keys_are_answered_in_a_frame_that_would_never_end(self):
        self.write("heavy.scene", "world sleep=off\ncircle pos=1,1 radius=0.3 grid=50x20\nloop hz=100000 timescale=64 max-steps=off")
        session = self.start("heavy.scene")
        session.wait_for(lambda text: number_after("real time", text) > 0.5)
        session.send("?")
        session.wait_for("Keys and mouse, page 1")
        session.send(" ")
        session.wait_for("PAUSED")
        self.quit(session)

    def test_keys_are_answered_during_an_hour_long_frame(self):
        session = self.start("--frames", "1h")
        session.send("i")
        session.wait_for("NO INTERP")
        self.quit(session)

    def test_a_pause_does_not_change_a_lessons_numbers(self):
        scene = self.ticklab("--print", "speed").stdout.replace("real:4s", "real:1s")
        session = self.start(self.write("speed.scene", re.sub(r"(?m)^expect .*", "", scene)))
        session.send("ff. ")
        session.wait_for(lambda text: number_after("distance", text) > 3)
        session.send(" ")
        session.wait_for("PAUSED")
        session.send("C;;;")
        session.wait_for("> if paused")
        session.send("C ")
        session.wait_for(re.compile("(?s)PAUSED.*distance 24 m.*distance 5 m"))
        self.quit(session)

    def test_a_clicker_goes_through_a_lesson_and_on_to_the_next(self):
        page_down, page_up = "\x1b[6~", "\x1b[5~"
        session = self.start("speed")
        session.wait_for(re.compile("(?s)PAUSED.*Make your prediction"))
        session.send(page_down)
        session.wait_for("the verdict")
        session.send(page_down)
        session.wait_for(re.compile(r"WRONG.*96 m ! \(true 20\)"))
        session.send(page_down)
        session.wait_for(re.compile("(?s)PAUSED.*Cause:"))
        session.send(page_down)
        session.wait_for("+  while accumulator >= dt:")
        session.send(page_up)
        session.wait_for("Cause:")
        session.send("r")
        session.wait_for(re.compile("(?s)PAUSED.*The answer has been shown"))
        session.send(page_down * 5)
        session.wait_for("Lesson 3:")
        session.send(f"l{DOWN}{DOWN}{UP}{ENTER}")
        session.wait_for("Lesson 4:")
        self.quit(session)

    def test_seconds_end_a_lesson_that_was_never_started(self):
        self.assertEqual(self.launch("--seconds", 1, "jump").wait_exit(), 0)

    def test_the_menu_switches_a_fault_and_puts_the_right_loop_beside_it(self):
        session = self.start()
        session.send(f"m{DOWN}{ENTER}")
        session.wait_for("[x] variable")
        session.send(UP + UP + ENTER)
        session.wait_for(re.compile("(?s)variable step.*1. right.*2. yours"))
        self.quit(session)


class Building(LiveTest):
    def test_a_thrown_ball_is_recorded_and_repeats(self):
        session = self.start("--record", "run.scene", "--trace", "run.csv", self.write("room.scene", ROOM))
        session.send("8" + mouse("press", *cell(10.25, 9.5)) + mouse("drag", *cell(30, 5)))
        session.wait_for(lambda text: number_after("pos", text) > 20)
        session.send(mouse("release", *cell(30, 5)) + " ")
        session.wait_for("PAUSED")
        session.send("..")
        session.wait_gone("pending")
        self.quit(session)
        self.assertRegex(self.read("run.scene"), r"(?s)t grab ball.*t drag to=30,4\.5.*t release")
        self.ticklab("--headless", "--frames", 23, "--compare", "run.csv", "run.scene")

    def test_what_is_built_while_paused_is_pending_and_saved(self):
        session = self.start("--paused", self.write("room.scene", ROOM))
        session.send(drag((10.25, 9.5), (20.25, 4.5)))
        session.wait_for("1 pending: teleport ball to=20,4.5")
        session.send(".")
        session.wait_gone("pending")
        session.send("tttt" + ENTER + "dd" + ENTER)
        session.wait_for("1 pending: spawn circle circle_1")
        session.send("t" * 9 + ENTER + "a" * 8 + ENTER)
        session.wait_for("2 pending: spring")
        saved = self.save(session, "M", "built.scene")
        self.assertRegex(saved, r"(?s)teleport ball to=20,4.5.*circle circle_1 .*spring a=circle_1@")
        self.assertEqual(self.summary(saved + "expect 2t links=1")["bodies"], 2)
        self.quit(session)

    def test_each_tool_by_mouse(self):
        session = self.start("--paused", self.write("room.scene", ROOM), size=(80, 27))
        session.send("t")
        rows = session.wait_for(re.compile(r"(?m)^(.*grab.*)\n(.*blast.*)$")).groups()
        uses = {"box": drag((24, 8), (28, 11)), "wall": drag((2, 2), (12, 3)), "rod": drag((10.25, 9.5), (26, 9.5)),
                "rope": drag((10.25, 9.5), (10, 16)), "hinge": click(27, 9), "pin": click(10.25, 9.5),
                "blast": click(20, 5), "teleport": drag((26, 9), (30, 12)), "delete": click(7, 2.5)}
        for count, (tool, use) in enumerate(uses.items(), 1):
            place = next((names.index(tool) + 1, row) for row, names in enumerate(rows, 23) if tool in names)
            session.send(mouse("press", *place) + mouse("release", *place) + use)
            session.wait_for(f"{count} pending")
        session.send(".")
        session.wait_gone("pending")
        recording = self.save(session, "K", "run.scene")
        self.assertEqual(re.findall(r"(?m)^at 0t (\w+)", recording), "spawn spawn rod rope hinge pin blast teleport remove select".split())
        self.assertEqual(self.summary(recording)["bodies"], 2)
        self.quit(session)

    def test_it_asks_before_it_overwrites_and_before_work_is_lost(self):
        self.write("old.scene", "old")
        session = self.start(self.write("room.scene", ROOM))
        session.send("tttt" + ENTER + ENTER + "q")
        session.wait_for("not saved")
        session.send(f"kold.scene{ENTER}")
        session.wait_for("Overwrite")
        session.send("n")
        session.wait_for("Save this moment as")
        self.assertEqual(self.read("old.scene"), "old")
        session.send(ESCAPE)
        session.wait_for("q quit")
        session.send(f"knowhere/x{ENTER}")
        session.wait_for("cannot write")
        session.send("\x7f" * len("nowhere/x.scene") + f"old.scene{ENTER}y")
        session.wait_for("Saved old.scene")
        self.assertIn("circle_1", self.read("old.scene"))
        self.quit(session, "xqq")


class Finding(LiveTest):
    def test_the_list_has_the_scenes_of_this_folder_and_typing_filters_it(self):
        self.write("quad.scene", 'title "Four wheels"\n' + ROOM)
        self.write("notes.txt", "")
        os.mkfifo(self.folder / "pipe.scene")
        session = self.start("sandbox")
        session.send("l")
        session.wait_for("quad.scene")
        self.assertNotRegex(session.text(), "notes|pipe")
        session.send("cata")
        session.wait_for(lambda text: "with: cata" in text and "quad" not in text and "catapult" in text)
        session.send("x" + ENTER)
        session.wait_for("Nothing matches")
        session.send("\x7f" * 5 + "QUA" + ENTER)
        session.wait_for("Four wheels")
        (self.folder / "quad.scene").rename(self.folder / "moved.scene")
        session.send("l")
        session.wait_for(lambda text: "moved.scene" in text and "quad" not in text)

    def test_a_kiosk_lists_only_its_own_scenes(self):
        self.write("secret.scene", ROOM)
        session = self.start("--kiosk", "sandbox")
        session.send("lsecret")
        session.wait_for("Nothing matches")

    def test_a_typed_name_gets_the_extension_that_it_lacks(self):
        session = self.start("sandbox")
        names = [("k", "car", "car.scene"), ("k", "v1.2", "v1.2.scene"), ("k", "a.txt", "a.txt"), ("P", "b", "b.svg")]
        for key, typed, name in names:
            session.send(key + typed + ENTER)
            session.wait_for(f"Saved {name}")
        self.assertEqual(sorted(os.listdir(self.folder)), sorted(name for _, _, name in names))


class Reloading(LiveTest):
    def test_a_scenes_own_restart_keeps_what_was_built(self):
        self.write("room.scene", ROOM + "at 0.5s restart\n")
        for kiosk in ((), ("--kiosk",)):
            session = self.start("--paused", "--json", *kiosk, "room.scene")
            session.send(f"tttt{ENTER}{ENTER} ")
            session.wait_for(lambda text: number_after("game time", text) > 0.7)
            self.quit(session, "q" if kiosk else "qy")
            self.assertIn(b'"bodies":2,', session.output)

    def test_a_kiosk_bounds_what_waits_and_what_overlaps(self):
        session = self.start("--kiosk", "--paused", self.write("room.scene", ROOM))
        session.send("ttt" + ENTER * 1000 + "i" * 2000)
        session.wait_for("limit of 2000 commands")
        session.send(" ")
        session.wait_for("limit of 30000 contacts")
        self.quit(session)

    def test_a_changed_file_reloads_and_a_broken_one_does_not(self):
        session = self.start(self.write("live.scene", 'title "First"\n' + DRIFTER))
        self.write("live.scene", 'title "Second"\n' + DRIFTER)
        session.wait_for("Second")
        self.write("live.scene", 'title "Third"\ncirle')
        game = number_after("game time", session.wait_for(re.compile("(?s)Second.*live.scene:2:1")).string)
        session.wait_for(lambda text: number_after("game time", text) > game)
        os.replace(self.folder / self.write("new", 'title "Fourth"\n' + DRIFTER), self.folder / "live.scene")
        session.wait_for(lambda text: "Fourth" in text and "live.scene:" not in text)
        self.quit(session)


class Unattended(LiveTest):
    def test_the_keys_in_the_bottom_line_can_be_clicked(self):
        session = self.start()
        for word, offset, sign in (("interp", 2, "NO INTERP"), ("+/-", 0, "timescale 2x"), ("+/-", 0, "timescale 4x"), ("+/-", 2, "timescale 2x"),
                                   ("pause", 0, "PAUSED"), ("lessons", 0, "Lessons and scenes")):
            col = session.text().split("\n")[23].index(word) + offset
            session.send(mouse("press", col, 23) + mouse("release", col, 23))
            session.wait_for(sign)

    def test_the_list_opens_at_this_scene_and_shows_titles(self):
        session = self.start("cradle")
        session.send("l")
        session.wait_for(re.compile("> +Newton's cradle +cradle"))
        session.send(LEFT * 3)
        session.wait_for(re.compile(r"9\* Stutter with more frames than ticks +stutter"))

    def test_the_opening_scene_leads_to_the_first_lesson(self):
        with PtySession([PROGRAM], cwd=self.folder) as session:
            session.wait_for("Press l for the lessons")
            session.send("l")
            session.wait_for("Lessons and scenes")
            session.send(ENTER)
            session.wait_for("Lesson 1:")

    def test_the_tour_moves_on_until_a_key_takes_over(self):
        session = self.start("--tour", self.write("a.scene", 'title "Alpha"\n' + DRIFTER), self.write("b.scene", 'title "Beta"\n' + DRIFTER))
        session.wait_for(re.compile("Alpha.*TOUR"))
        session.wait_for(re.compile("Beta.*TOUR"))
        session.send("1")
        session.wait_gone("TOUR")
        self.quit(session)

    def test_a_kiosk_saves_nothing_and_ends_when_idle(self):
        session = self.start("--kiosk", "--idle", 2)
        session.send(f"kK{ENTER}")
        session.wait_for("does not save")
        self.assertEqual(session.wait_exit(), 0)
        self.assertIn("without a key", session.text())
        self.assertEqual(os.listdir(self.folder), [])

    def test_a_kiosk_refuses_a_scene_past_its_limit(self):
        self.assertRegex(self.headless("particle grid=50x50", "--kiosk", status=2).stderr, "1,?500")

    def test_the_frame_log_tells_what_was_presented(self):
        session = self.launch("--max-fps", 5, "--seconds", 1, "--frame-log", "frames.csv")
        self.assertEqual(session.wait_exit(), 0)
        self.assertEqual({row["presented"] for row in rows_of(self.read("frames.csv"))}, {0, 1})
