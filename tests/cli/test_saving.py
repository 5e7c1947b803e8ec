"""Saving on a terminal loses nothing: not the file's text, unsaved work, or the rest of a run."""

import json
import os
import signal

from cli import DRIFTER
from support.pty_session import ENTER
from test_live import LiveTest

BALL = "circle ball pos=3,5\n"
TEXT = f"""# Written by hand.
about "mine"
World size = 20,10
{BALL}box wall pos=12,0.5 grid=3x2   # the wall
lane "a"
lane "b" hz=30
var n=0
each tick lane="b": n += 1
expect 0t hash=0000000000000000 lane="a"
"""
EDITED = TEXT.replace(BALL, "")


class BuildingTest(LiveTest):
    def delete_the_ball(self, *words):
        session = self.start(*words)
        session.send("Bx")
        session.wait_for("BUILDING")
        session.send("6")
        session.wait_for("rotate")
        return session


class Edits(BuildingTest):
    def test_options_and_the_loops_keys_are_not_saved(self):
        options = ("--lane", "hz=20", "--bug", "round-velocity", "--integrator", "euler")
        session = self.delete_the_ball(*options, self.write("a.scene", TEXT))
        session.send("]")
        self.assertEqual(self.save(session, "k", "a.scene"), EDITED)
        session.send("uk" + ENTER + "q")
        self.assertEqual(session.wait_exit(), 0)
        self.assertEqual(self.read("a.scene"), TEXT)

    def test_a_change_made_elsewhere_is_not_overwritten(self):
        session = self.delete_the_ball(self.write("a.scene", TEXT))
        self.write("a.scene", TEXT + "# more\n")
        session.send("k" + ENTER)
        session.wait_for("a-2.scene_")
        session.wait_for("changed elsewhere")
        session.send(ENTER)
        session.wait_for("Saved a-2.scene")
        self.assertEqual((self.read("a.scene"), self.read("a-2.scene")),
                         (TEXT + "# more\n", EDITED))

    def test_a_recording_does_not_replace_the_scene_that_it_is_of(self):
        session = self.start(self.write("a.scene", TEXT))
        session.send("Ma.scene" + ENTER)
        session.wait_for("a-2.scene_")
        self.assertEqual(self.read("a.scene"), TEXT)

    def test_edits_do_not_replace_a_run_that_was_saved_in_the_open_file(self):
        self.headless(BALL, "--ticks", 3, "--record", "run.scene")
        session = self.start("run.scene")
        session.send("Krun.scene" + ENTER + "y")
        session.wait_for("Saved run.scene")
        session.send("Bk" + ENTER)
        session.wait_for("run-2.scene_")


class UnsavedWork(BuildingTest):
    def test_a_signal_leaves_it_beside_the_scene_and_replaces_no_earlier_one(self):
        self.write("a.scene", TEXT)
        for ending, name in ((signal.SIGHUP, "a.scene"), (signal.SIGINT, "a-2.scene"),
                             (signal.SIGTERM, "a-3.scene")):
            session = self.delete_the_ball("a.scene")
            os.kill(session.process.pid, ending)
            self.assertEqual(session.wait_exit(), -ending)
            self.assertIn(f"now in {name}.partial".encode(), session.output)
            self.assertEqual((self.read("a.scene"), self.read(name + ".partial")), (TEXT, EDITED))
        self.start("a.scene").wait_for("a.scene.partial has unfinished work")

    def test_what_was_thrown_in_while_it_ran_is_kept_as_a_moment(self):
        session = self.start("bounce")
        session.send("tttt" + ENTER * 2 + "q")
        session.wait_for("not saved")
        session.send("\x03")
        session.wait_exit()
        self.assertRegex(self.read("bounce.scene.partial"), r"(?s)spawn circle.*resume")

    def test_a_hang_up_replaces_no_log_but_ctrl_c_is_a_usual_end(self):
        for ending, is_kept in ((signal.SIGHUP, True), (signal.SIGINT, False)):
            session = self.start("--trace", self.write("t.csv", "old"), "bounce")
            os.kill(session.process.pid, ending)
            session.wait_exit()
            self.assertEqual(self.read("t.csv") == "old", is_kept)

    def test_nothing_is_written_by_a_kiosk_or_after_a_yes_or_without_work(self):
        self.write("a.scene", TEXT)
        self.quit(self.delete_the_ball("a.scene"), "qy")
        for session in (self.delete_the_ball("--kiosk", "a.scene"), self.start("a.scene")):
            os.kill(session.process.pid, signal.SIGHUP)
            session.wait_exit()
        self.assertEqual(os.listdir(self.folder), ["a.scene"])


class Moments(LiveTest):
    SCENE = """world gravity=0,-4
loop timescale=4 frames=50
lane "a"
lane "b" hz=25
chain deck from=5,8 to=35,8 count=14 link=hinge
box crate pos=18,10 grid=3x2
emitter rain rate=2 pos=20,18 vel-spread=3
var once=0 seen=0
each tick: if ticks == 20: once += 1
each frame: seen += 1
at 0.5s gravity
at 0.8s select crate_2
at 1s pause
at 1s up
at 1.6s gravity
at 2s push crate_1 by=3,3 repeat=3 every=0.4s
at 3s left
"""

    def hashes(self, *words):
        lines = self.ticklab("--headless", "--json", "--ticks", 240, *words).stdout.splitlines()
        return [json.loads(line)["hash"] for line in lines]

    def save_a_moment(self, scene):
        session = self.start(self.write("a.scene", scene))
        session.wait_for("PAUSED")
        self.save(session, "M", "moment.scene")
        self.quit(session)

    def test_it_goes_on_as_the_run_would_have(self):
        scene = self.SCENE.replace("each frame: seen += 1\n", "").replace('lane "b" hz=25\n', "")
        self.save_a_moment(scene)
        self.assertEqual(
            self.hashes("moment.scene"),
            self.hashes(self.write("straight.scene", scene.replace("at 1s pause\n", ""))))

    def test_it_opens_paused_in_the_very_state(self):
        self.save_a_moment(self.SCENE)
        wanted = self.ticklab("--headless", "--json", "moment.scene").stdout
        session = self.start("--json", "moment.scene")
        session.wait_for("PAUSED")
        self.quit(session)
        found = [
            json.loads(line[line.index("{"):]) for line in session.output.decode().splitlines()
            if '{"scene"' in line
        ]
        self.assertEqual([(lane["ticks"], lane["hash"], lane["failed"]) for lane in found],
                         [(lane["ticks"], lane["hash"], 0)
                          for lane in map(json.loads, wanted.splitlines())])
        self.assertEqual(found[0]["ticks"], 60)

    def moment_at_tick_30(self, more):
        """It was saved after 2 s, of which 1.5 s were a pause."""
        self.headless(DRIFTER + "loop frames=60x10,200ms,60x9999", "--ticks", 30, "--record",
                      "m.scene")
        return self.read("m.scene").replace("run 30t", "resume 30t real=2s frames=120") + more

    def test_the_time_of_its_pauses_counts_for_later_lines_which_must_act(self):
        rows = self.trace(self.moment_at_tick_30("at real:2.5s push p by=0,1"), "--ticks", 90)
        self.assertEqual(next(row["tick"] for row in rows if row["vy"]), 30 + 30 + 1)
        self.headless(self.moment_at_tick_30("at 40t remove p\nat 50t pin p"), "--ticks", 90,
                      status=1)

    def test_its_frames_go_on_from_where_they_were(self):
        text = self.moment_at_tick_30("expect always delta<0.1\nexpect 31t frames>120")
        session = self.start("--json", "--ticks", "50", self.write("m.scene", text))
        session.wait_for("PAUSED")
        self.quit(session, " ")

    def test_frame_rules_meet_the_same_ticks_as_in_the_run(self):
        scene = DRIFTER + "loop frames=25\neach frame: p.vx *= 0.9\n"
        wanted = self.summary(scene, "--ticks", 60)["hash"]
        for pause in ("0.12s", "0.16s"):
            session = self.start("--keys", f"{pause}=pause", self.write("a.scene", scene))
            session.wait_for("PAUSED")
            self.save(session, "M", f"{pause}.scene")
            self.quit(session)
            session = self.start("--json", "--ticks", "60", f"{pause}.scene")
            session.wait_for("PAUSED")
            self.quit(session, " ")
            self.assertIn(wanted.encode(), session.output)

    def test_its_readouts_show_at_once(self):
        text = self.moment_at_tick_30('readout "place" p.x')
        self.start(self.write("m.scene", text)).wait_for("place 2.00")
