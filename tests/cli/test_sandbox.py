"""Building on a terminal, from the empty world to the saved file; and the showpieces."""

import os
import re

from cli import CliTest
from support import ROOT
from support.pty_session import DOWN, ENTER, LEFT, RIGHT, UP, mouse
from test_live import LiveTest, number_after


# At 80x24 the sandbox has two columns and one row a metre. The floor is the bottom of row 18.
def cell(x, y):
    return int(1 + 2 * x), int(19 - y)


def drag(start, end):
    return (mouse("press", *cell(*start)) + mouse("drag", *cell(*end))
            + mouse("release", *cell(*end)))


def click(x, y):
    return drag((x, y), (x, y))


def click_on(session, word):
    found = session.wait_for(re.compile(word))
    before = found.string[:found.start()].split("\n")
    spot = len(before[-1]), len(before) - 1
    session.send(mouse("press", *spot) + mouse("release", *spot))


def parts_of(text):
    return [line for line in text.splitlines()[4:] if line]


CAR = ["box box_1 pos=8,3 size=10,2",
       "circle circle_1 pos=3,2 radius=1.5 friction=1.5",
       "circle circle_2 pos=13,2 radius=1.5 friction=1.5",
       "hinge a=box_1 b=circle_1 at=3,2 motor=-210 torque=162",
       "hinge a=box_1 b=circle_2 at=13,2 motor=-210 torque=162"]


class Cycle(LiveTest):
    def build_car(self, session):
        click_on(session, r"box(?= circle)")
        session.send(drag((3.2, 3.5), (12.7, 2.5)))
        click_on(session, r"wheel(?= hinge)")
        session.send(click(3.2, 2.5) + click(12.7, 2.5))

    def run_and_return(self, session):
        session.send(" ")
        session.wait_for(lambda text: number_after("game time", text) > 0.3)
        session.send("r")
        session.wait_for("BUILDING")

    def test_a_car_by_mouse(self):
        session = self.start("sandbox")
        self.build_car(session)
        click_on(session, r"run(?=  u undo)")
        session.wait_for(lambda text: number_after("game time", text) > 0.3)
        click_on(session, "back to the start")
        self.assertEqual(parts_of(self.save(session, "k", "car.scene")), CAR)
        session.wait_for(re.compile("^ car.scene"))
        click_on(session, "edit")
        session.send(click(13.2, 2.5))
        click_on(session, r"<(?= -210)")
        session.wait_for("-240 deg/s")
        self.run_and_return(session)
        session.wait_for("-240 deg/s")
        session.send("k" + ENTER)
        session.wait_until(lambda: "motor=-240" in self.read("car.scene"))
        self.quit(session)
        self.assertGreater(self.trace(self.read("car.scene"), "--ticks", 240)[-3]["x"], 20)

    def test_a_catapult_by_keys(self):
        session = self.start("bounce")
        session.send("N")
        session.wait_for("BUILDING")
        plank = "2" + LEFT * 17 + DOWN * 4 + ENTER + RIGHT * 11 + ENTER
        block = UP + ENTER + LEFT * 2 + UP + ENTER
        weld = "333" + RIGHT + ENTER + DOWN * 2 + ENTER
        hinge = "43" + "3" + LEFT * 2 + ENTER * 2
        stone = "2" + LEFT * 7 + UP + ENTER + RIGHT * 2 + UP + ENTER
        heavier = "5" + RIGHT * 7 + ENTER + "500" + ENTER
        session.send(plank + block + weld + hinge + stone + heavier)
        session.wait_for("500 kg")
        self.run_and_return(session)
        saved = self.save(session, "k", "catapult.scene")
        self.assertRegex(saved, r"(?s)box_2 .* mass=500\n.*weld a=box_2 b=box_1\nhinge a=box_1 at=")
        flight = [row for row in self.trace(saved, "--ticks", 300) if row["body"] == "box_3"]
        self.assertGreater(max(row["x"] for row in flight), 30)
        self.assertGreater(max(row["y"] for row in flight), 9)

    def test_undo_and_redo_go_by_edits_across_runs(self):
        session = self.start("sandbox")
        self.build_car(session)
        self.run_and_return(session)
        self.assertEqual(parts_of(self.save(session, "uuUk", "a.scene")), [CAR[0], CAR[1], CAR[3]])
        session.send("Uq")
        session.wait_for("not saved")
        self.quit(session, "nuq")

    def test_the_moment_can_be_saved_too(self):
        session = self.start("sandbox")
        self.build_car(session)
        session.send(" ")
        session.wait_for(lambda text: number_after("game time", text) > 0.5)
        self.assertRegex(self.save(session, "M", "moment.scene"), r"(?s)box box_1 .*resume [1-9]")
        session.send("q")
        session.wait_for("not saved")
        self.assertEqual(parts_of(self.save(session, "k", "start.scene")), CAR)

    def test_the_saved_file_is_the_one_that_reloads(self):
        session = self.start("sandbox")
        self.build_car(session)
        self.write("car.scene", 'title "Changed"\n' + self.save(session, "k", "car.scene"))
        session.wait_for("Changed")

    def test_a_restart_keeps_what_was_added_in_a_pause(self):
        session = self.start("bounce")
        session.send(" ")
        session.wait_for("PAUSED")
        session.send("ttt" + ENTER * 2 + "r")
        session.wait_for("with what you added")
        self.assertIn("box box_1", self.save(session, "k", "more.scene"))

    def test_building_asks_before_it_drops_what_was_thrown_in(self):
        session = self.start("bounce")
        session.send("ttt" + ENTER * 2 + "B")
        session.wait_for("Restart anyway?")
        session.send("y")
        session.wait_for("BUILDING")

    def test_a_kiosk_builds_but_saves_nothing(self):
        session = self.start("--kiosk")
        session.send("N")
        self.build_car(session)
        self.run_and_return(session)
        session.send("k")
        session.wait_for("does not save")
        session.send("n")
        session.wait_for("Leave anyway? (y or n)")
        self.quit(session, "kqy")
        self.assertEqual(os.listdir(self.folder), [])


class Scripts(CliTest):
    BOX = "0s=tool-next,0s=tool-next,0s=tool-next,0s=use,0s=use"

    def test_a_restart_keeps_what_a_script_added_in_a_pause_or_while_building(self):
        for first, bodies in (("0s=log", 1), ("0s=pause", 2), ("0s=build", 2)):
            keys = f"{first},{self.BOX.replace('0s', '0.2s')},0.5s=pause,1s=restart"
            summary = self.summary("circle", "--seconds", 2, "--keys", keys)
            self.assertEqual(summary["bodies"], bodies)

    def test_a_recording_starts_with_the_construction(self):
        self.ticklab("--headless", "--ticks", 90, "--keys", self.BOX + ",1s=pause", "--record",
                     "run.scene", "--trace", "run.csv", "sandbox")
        self.assertEqual(self.summary(self.read("run.scene"))["bodies"], 1)
        self.ticklab("--headless", "run.scene")

    def test_a_scene_cannot_edit_itself(self):
        self.assertIn("cannot edit itself", self.headless("box\nat 1s build", status=2).stderr)


class Showpieces(CliTest):
    def holds(self, name, checks, *options):
        for hz in (30, 60, 120):
            with self.subTest(hz=hz):
                self.ticklab("--headless", "--hz", hz, "--expect", self.write("e", checks),
                             *options, name)

    def test_the_castle_stands_until_it_is_hit(self):
        self.holds("catapult", "expect 3s bridge.y=8.5 within=0.02\nexpect 8s bridge.y<5")

    def test_the_ragdoll_hangs_from_its_rope_with_its_neck_in_range(self):
        # The rope is 12.9 m long, and ends 2.1 m from the head's centre.
        self.holds("ragdoll", "expect always head.y>14.99\n"
                              "expect always (abs(head.angle-chest.angle))<31")

    def test_the_cloth_parts_at_its_seam(self):
        self.holds("tear", "expect 0.5s (right_1.x - left_5.x)=2.5 within=0.01\n"
                           "expect 6s (right_1.x - left_5.x)>8")

    def test_the_arrows_drive_the_buggy(self):
        self.holds("buggy", "expect 1s body.vx>4\nexpect 4.9s body.speed<0.3\nexpect 6s body.vx<-2",
                   "--keys", "0s=right:1s,1s=down:4s,5s=left:1s")

    def test_the_contraption_runs_to_its_end(self):
        self.holds("contraption", "expect 8s flag.y=2 within=0.01\nexpect 14s flag.y>15.4")

    def test_they_replay_after_a_rewind_past_a_break(self):
        for name in ("catapult", "tear", "buggy", "contraption"):
            scene = (ROOT / "scenes" / f"{name}.scene").read_text()
            scene += "at 0s hold right for=7s\n" if name == "buggy" else ""
            back = ",".join(f"{4 + i / 10}s=scrub-back" for i in range(4)) + ",5s=pause"
            straight = self.summary(scene, "--ticks", 560)
            rewound = self.summary(scene, "--ticks", 560, "--keys", back, "--record", "run.scene")
            self.assertEqual(rewound["hash"], straight["hash"])
            self.assertEqual(self.summary(self.read("run.scene"))["hash"], straight["hash"])
