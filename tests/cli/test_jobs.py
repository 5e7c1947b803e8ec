"""--jobs: the same output in the same order, and no process left behind."""

import os
import signal
import subprocess
import sys
import time
import unittest

from cli import DRIFTER, PINBALL, CliTest
from support import PROGRAM
from support.pty_session import PtySession
from support.signals import restore_default_signals

ENDLESS = ("--ticks", 10**12)


def children_of(pid):
    found = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, text=True, check=False)
    return [int(word) for word in found.stdout.split()]


def is_running(pid):
    found = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True,
                           check=False)
    return found.stdout.strip()[:1] not in ("", "Z")


class Jobs(CliTest):
    def wait_until(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def start(self, *words):
        process = subprocess.Popen([PROGRAM, *map(str, words)], cwd=self.folder, text=True,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                                   preexec_fn=restore_default_signals)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        self.wait_until(lambda: len(children_of(process.pid)) == 2)
        return process, children_of(process.pid)

    def test_scenes_come_out_as_if_run_in_turn(self):
        scenes = [self.write("long.scene", PINBALL + "expect 3000t bodies=8\n"),
                  self.write("fails.scene", DRIFTER + "expect 1t p.x=9\nexpect 1t bodies=1\n"),
                  self.write("bad.scene", "cirle"), self.write("short.scene", DRIFTER)]
        alone = [self.ticklab("--headless", scene, status=status)
                 for scene, status in zip(scenes, (0, 1, 2, 0))]
        for jobs in (1, 2, 7):
            done = self.ticklab("--headless", "--jobs", jobs, *scenes, status=2)
            self.assertEqual(done.stdout, "".join(run.stdout for run in alone))
            self.assertEqual(done.stderr, "".join(run.stderr for run in alone))
        tap = self.ticklab("--headless", "--tap", *scenes, status=2).stdout.splitlines()
        self.assertEqual([line.split(" - ")[0] for line in tap if line[0] != "#"],
                         ["ok 1", "not ok 2", "ok 3", "not ok 4", "ok 5", "1..5"])

    def test_a_grid_is_the_same_on_any_number(self):
        grid = ("--seconds", 1, "--sweep", "hz=900..100:200", "--sweep", "seed=1..4",
                "--table", "-")
        first, *others = (self.headless(PINBALL, *grid, "--jobs", jobs) for jobs in (1, 3, 64))
        self.assertEqual(first.stdout.count("\n"), 21)
        for other in others:
            self.assertEqual((other.stdout, other.stderr), (first.stdout, first.stderr))

    def allow_processors(self, count):
        """The programs that the test starts inherit this."""
        allowed = os.sched_getaffinity(0)
        if len(allowed) < count:
            self.skipTest(f"needs {count} processors")
        self.addCleanup(os.sched_setaffinity, 0, allowed)
        os.sched_setaffinity(0, sorted(allowed)[:count])

    @unittest.skipUnless(sys.platform == "linux", "needs Linux's processor affinity")
    def test_one_allowed_processor_runs_one_job_at_a_time(self):
        self.allow_processors(1)
        program = "echo begins >> log; sleep 0.2; echo ends >> log"
        self.ticklab("--mark", program, "--mark", program, status=2)
        self.assertEqual(self.read("log").split(), ["begins", "ends"] * 2)

    @unittest.skipUnless(sys.platform == "linux", "needs Linux's processor affinity")
    def test_two_allowed_processors_run_two_jobs(self):
        self.allow_processors(2)
        process, workers = self.start(*ENDLESS, "--sweep", "seed=1..9")
        self.assertCountEqual(children_of(process.pid), workers)

    def test_no_worker_outlives_a_signal(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            process, workers = self.start(*ENDLESS, "--jobs", 2, "--sweep", "seed=1..9")
            process.send_signal(number)
            self.assertEqual(process.wait(30), -number)
            if number != signal.SIGKILL:
                self.assertFalse(any(map(is_running, workers)))
            self.wait_until(lambda: not any(map(is_running, workers)))

    def test_a_worker_that_dies_takes_no_other_with_it(self):
        endless = self.write("endless.scene", PINBALL + "expect 1000000000000t bodies=8\n")
        process, workers = self.start("--headless", "--jobs", 2, endless, endless, "bounce")
        for worker in workers:
            os.kill(worker, signal.SIGKILL)
        out, errors = process.communicate(timeout=30)
        self.assertEqual(errors, "endless.scene: its run was lost: Killed\n" * 2)
        self.assertEqual((out.split()[0], process.returncode), ("bounce", 2))

    def test_a_terminal_shows_progress_and_ctrl_c_keeps_the_finished_points(self):
        scene = self.write("s.scene", PINBALL)
        words = ["--seconds", "500", "--frames", "1", "--max-steps", "off", "--sweep",
                 "hz=0.1 100000", "--table", "t.csv", scene]
        with PtySession([PROGRAM, *words], cwd=self.folder) as session:
            session.wait_for("running: 1 of 2 points done, 50%")
            session.send("\x03")
            self.assertEqual(session.wait_exit(), -signal.SIGINT)
        self.assertEqual([line.split(",")[0] for line in self.read("t.csv").splitlines()],
                         ["hz", "0.1"])
