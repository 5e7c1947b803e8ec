"""--loop: someone else's program as a lane, whether it behaves or not."""

import os
import signal
import subprocess
import sys
import time

from cli import DRIFTER, PINBALL, CliTest, column
from marking import made
from support import PROGRAM, ROOT
from support.pty_session import PtySession

ANSWER = f"{sys.executable} {ROOT / 'scenes/loops/answer.py'}"
EACH_LINE = "while read -r now scale; do {}; done"
# It leaves a grandchild, which holds the FIFO open for as long as it lives.
LINGERER = "sleep 300 > alive & trap '' TERM HUP; " + EACH_LINE.format("echo render 0") + "; wait"


def yours(rows):
    return [row for row in rows if row["lane"] == "yours"]


class Lane(CliTest):
    def test_a_right_loop_has_the_hash_of_the_right_lane(self):
        right, own = self.lanes(PINBALL, "--frames", "7ms,23ms,41ms", "--loop", ANSWER)
        self.assertEqual((right["lane"], own["lane"]), ("right", "yours"))
        self.assertEqual((own["ticks"], own["hash"]), (600, right["hash"]))

    def test_the_lines_tell_the_clock_the_timescale_the_pause_and_the_cost(self):
        program = EACH_LINE.format("echo $now $scale >> lines; echo update 0.01; echo render 0")
        self.headless(DRIFTER, "--loop", program, "--frames", "100ms", "--uptime", "2d",
                      "--keys", "0.2s=slower,0.3s=pause,0.4s=pause,0.4s=hitch", "--seconds", 0.7)
        self.assertEqual(self.read("lines").split("\n")[:-1], [
            "172800.000000000 1", "172800.100000000 1", "172800.200000000 0.5",
            "172800.300000000 0", "172800.400000000 0.5", "172800.650000000 0.5"])
        rows = yours(self.frames(DRIFTER, "--loop", made("no-cap hz=100"), "--frames", "45ms",
                                 "--step-cost", "20ms", "--seconds", 0.3))
        self.assert_near(column(rows, "delta"), [0.045, 0.08, 0.16])

    def test_its_steps_and_its_alpha_are_drawn_as_they_are_given(self):
        program = "read -r start; echo render 0; " + EACH_LINE.format(
            r"printf 'UPDATE 0,25\r\n update\t1/4 \nupdate 0\rrender 1.5e0\r\n'")
        rows = yours(self.drawn(DRIFTER, "--loop", program, "--frames", 10, "--seconds", 0.3))
        self.assert_near(column(rows, "x"), [4 * (0.5 * frame + 0.125) for frame in (1, 2, 3)])

    def test_a_single_step_is_one_tick(self):
        keys = "0.01s=pause,0.1s=tick,0.2s=tick,0.3s=tick"
        lanes = self.lanes(DRIFTER, "--loop", ANSWER, "--frames", 144, "--keys", keys,
                           "--seconds", 1)
        self.assertEqual(column(lanes, "ticks"), [3, 3])

    def test_a_restart_starts_it_afresh(self):
        self.headless(DRIFTER, "--loop", f"echo started >> starts; {ANSWER}", "--seconds", 1,
                      "--keys", "0.3s=restart,0.6s=restart")
        self.assertEqual(self.read("starts").split(), ["started"] * 3)

    def test_it_joins_the_lanes_that_there_are(self):
        lanes = self.lanes(DRIFTER + "lane yours\nlane b hz=30\n", "--loop", ANSWER, "--ticks", 1)
        self.assertEqual(column(lanes, "lane"), ["yours", "b", "yours (2)"])
        done = self.headless(DRIFTER + "lane\n" * 4, "--loop", ANSWER, status=2)
        self.assertIn("--loop needs a lane", done.stderr)

    def test_its_recording_draws_the_same_without_it(self):
        for style in ("bad-alpha", "variable-step", "hz=50 kept-debt", "scaled-dt"):
            options = ("--frames", "7ms,23ms,130ms", "--jitter", "1ms", "--keys", "1s=up,2s=slower")
            drawn = yours(self.drawn(PINBALL, "--loop", made(style), "--record", "run.scene",
                                     "--ticks", 200, *options))
            self.assertNotIn("made_loop", self.read("run.scene"))
            self.assertEqual(yours(self.drawn(self.read("run.scene"))), drawn)

    def test_a_recording_holds_after_a_pause_and_a_rewind(self):
        self.headless(PINBALL, "--loop", made("no-timescale hz=45"), "--record", "run.scene",
                      "--keys", "1s=pause,1.5s=pause,2s=scrub-back,2.2s=up,2.4s=pause",
                      "--seconds", 4)
        for frames in ((), ("--frames", 23)):
            lanes = self.lanes(self.read("run.scene"), *frames)
            self.assertTrue(all(lane["passed"] > 3 for lane in lanes))

    def test_its_other_lines_are_events_and_stay_text(self):
        program = r"printf 'hello \033[2J\n'; printf 'careful\nrender 9\n' >&2; " + ANSWER
        done = self.headless(DRIFTER, "--loop", program, "--screen", "80x30", "--keys", "0s=log",
                             "--seconds", 0.5)
        for text in (done.stdout, done.stderr):
            self.assertIn("hello ?[2J", text)
            self.assertIn("careful", text)
            self.assertIn("render 9", text)
        chatty = self.headless(DRIFTER, "--loop", EACH_LINE.format("echo x; echo render 0"),
                               "--seconds", 10)
        self.assertEqual(len(chatty.stderr.splitlines()), 21)


class Failures(CliTest):
    def test_the_message_names_the_cause_and_the_frame(self):
        thrice = "for i in 0 1 2; do read -r line; echo render 0; done; read -r line; "
        cases = {
            "no-such-program": "before frame 1: the shell could not find it",
            thrice + "echo oops >&2; exit 7":
                "frame 3: it exited with status 7; its last line was 'oops'",
            thrice + "kill -s SEGV $$": "frame 3: it crashed with signal 11",
            thrice + "exec sleep 60 >&-": "frame 3: it closed its output",
            thrice + "sleep 60": "frame 3: it hangs, or does not flush",
            thrice + "printf 'render 0'; sleep 60": "frame 3: it did not end its line",
            thrice + "yes": "frame 3: it floods",
            thrice + "yes >&2": "frame 3: it floods",
            thrice + "yes update 0.01": "frame 3: it floods: 1006 steps in one frame",
            thrice + "echo update 16.7": "frame 3: it asked for a step of 16.7 s",
            thrice + "echo update -1": "frame 3: it asked for a step of -1 s",
            thrice + "echo render nan": "frame 3: it wrote 'render nan'",
            thrice + "echo update 1e999": "frame 3: it wrote 'update 1e999'",
            thrice + "echo update": "frame 3: it wrote 'update'",
            "yes render 0": "more than once",
            "cat > /dev/null; echo render 0":
                "before frame 1: its answer came only when its input ended",
        }
        for program, message in cases.items():
            with self.subTest(program):
                done = self.headless(DRIFTER, "--loop", program, "--seconds", 1, status=2)
                self.assertIn(message, done.stderr)

    def assert_nothing_is_left(self, end, *words):
        os.mkfifo(self.folder / "alive")
        with subprocess.Popen([PROGRAM, *words], cwd=self.folder, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL) as process:
            with open(self.folder / "alive", "rb") as alive:
                if end:
                    time.sleep(0.1)
                    process.send_signal(end)
                self.assertEqual(alive.read(), b"")
        os.remove(self.folder / "alive")

    def test_nothing_that_it_started_outlives_ticklab(self):
        self.assert_nothing_is_left(None, "--headless", "--seconds", "1", "--loop", LINGERER)
        for end in (signal.SIGKILL, signal.SIGTERM):
            self.assert_nothing_is_left(end, "--headless", "--seconds", "9d", "--loop", LINGERER)
            self.assert_nothing_is_left(end, "--mark", "sleep 300 > alive")


class Watching(CliTest):
    def start(self, program):
        session = PtySession([PROGRAM, "track", "--loop", program], cwd=self.folder)
        self.addCleanup(session.close)
        return session

    def test_keys_work_while_it_hangs(self):
        session = self.start("sleep 300")
        session.wait_for("q quit")
        session.send("l")
        session.wait_for("Lessons and scenes")
        session.send("\x1b")
        session.wait_gone("Lessons and scenes")
        session.send("q")
        self.assertEqual(session.wait_exit(), 0)

    def test_a_failure_stays_on_the_screen_until_a_restart_mends_it(self):
        session = self.start(f"test -e mended && exec {ANSWER}")
        session.wait_for(lambda text: "HALTED" in text and "status 1" in text)
        self.write("mended", "")
        session.send("r")
        session.wait_gone("HALTED")
        session.wait_for(lambda text: text.count("speed 1.00x") >= 2)
