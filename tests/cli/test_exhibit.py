"""scenes/loops/right.c does what the lab's loop does."""

import os
import re
import shlex
import subprocess

from cli import DRIFTER, CliTest, column
from support import ROOT

EXHIBIT = ROOT / "scenes" / "loops" / "right.c"
MACHINE = ROOT / "tests" / "cli" / "scripted_machine.c"
FRAME = re.compile(r"steps (\d+)  alpha ([\d.]+) ( *O)")


class Exhibit(CliTest):
    def compile(self, *words):
        compiler = shlex.split(os.environ.get("CC", "cc"))
        subprocess.run([*compiler, *words], cwd=self.folder, check=True)

    def build_on_a_scripted_machine(self):
        self.compile("-c", "-U_FORTIFY_SOURCE", "-Dclock_gettime=scripted_clock",
                     "-Dpoll=scripted_poll", EXHIBIT)
        self.compile("right.o", MACHINE)

    def play(self, ends, presses=()):
        """Returns (steps, alpha, the ball's column) of each frame, and the log."""
        script = "".join(f"{round(end * 1e9)} {int(frame in presses)}\n"
                         for frame, end in enumerate(ends))
        done = subprocess.run(["./a.out"], cwd=self.folder, input=script, text=True,
                              capture_output=True, check=True, timeout=60)
        found = FRAME.findall(done.stdout)
        return [(int(n), float(alpha), len(ball)) for n, alpha, ball in found], done.stderr

    def test_print_gives_a_program_that_builds_and_ends_with_its_input(self):
        printed = self.ticklab("--print", "right.c").stdout
        self.assertEqual(printed, EXHIBIT.read_text())
        self.assertLessEqual(len(printed.splitlines()), 45)
        self.compile("-std=c17", self.write("right.c", printed))
        done = subprocess.run(["./a.out"], cwd=self.folder, input="\n\n", text=True,
                              capture_output=True, check=True, timeout=60)
        self.assertEqual(len(FRAME.findall(done.stdout)), 3)

    def test_it_is_not_taken_for_a_scene(self):
        self.assertNotIn("right.c", self.ticklab("--list").stdout)
        self.assertIn("no such file", self.ticklab("--headless", "right.c", status=2).stderr)
        self.assertIn("'right.c'?", self.ticklab("--print", "right", status=2).stderr)

    def test_its_steps_alpha_and_drops_are_those_of_the_frame_log(self):
        self.build_on_a_scripted_machine()
        for machine in ("60", "144", "25", "59.94", "7", "1000", "60x30,250ms,144x50,3s",
                        "90 --jitter 5ms"):
            with self.subTest(machine):
                rows = self.frames(DRIFTER, "--seconds", 5, "--frames", *machine.split())
                frames, log = self.play(column(rows, "real"))
                self.assertEqual([frame[0] for frame in frames], column(rows, "steps"))
                self.assert_near([frame[1] for frame in frames], column(rows, "alpha"), 0.00051)
                self.assertEqual([int(ticks) for ticks in re.findall(r"dropped (\d+)", log)],
                                 [round(row["dropped"] * 60) for row in rows if row["dropped"]])

    def test_a_press_acts_once_whether_its_frame_has_no_tick_or_four(self):
        """Each press is made between the ticks 60 and 61."""
        self.build_on_a_scripted_machine()

        def ball_at_two_seconds(fps, presses):
            ends = [frame / fps + 1e-6 for frame in range(1, 2 * fps + 1)]
            return self.play(ends, presses)[0][-1][2]

        places = {ball_at_two_seconds(fps, {fps}) for fps in (15, 60, 240)}
        self.assertEqual(len(places), 1)
        self.assertNotIn(ball_at_two_seconds(60, ()), places)
        self.assertNotIn(ball_at_two_seconds(240, {240, 241}), places)
