"""scenes/loops/right.c does what the lab's loop does."""

import os
import re
import shlex
import subprocess

from cli import CliTest, column
from support import ROOT

EXHIBIT = ROOT / "scenes" / "loops" / "right.c"
MACHINE = ROOT / "tests" / "cli" / "scripted_machine.c"
FRAME = re.compile(r"x +([\d.]+) ( *)O")
# The exhibit's world. It ends when the ball has gone 60 m.
SCENE = "world gravity=0,0 walls=none\ncircle ball pos=0,0 vel=15,0\n"
METRES_PER_TICK = 15 / 60
LAST_TICK = 240


class Exhibit(CliTest):
    def compile(self, *words):
        compiler = shlex.split(os.environ.get("CC", "cc"))
        subprocess.run([*compiler, *words], cwd=self.folder, check=True)

    def build_on_a_scripted_machine(self):
        self.compile("-c", "-U_FORTIFY_SOURCE", "-Dclock_gettime=scripted_clock",
                     "-Dnanosleep=scripted_sleep", EXHIBIT)
        self.compile("right.o", MACHINE)

    def play(self, times=()):
        """Returns the ball's place and its column in each frame."""
        script = "".join(f"{round(time * 1e9)}\n" for time in times)
        done = subprocess.run(["./a.out"], cwd=self.folder, input=script, text=True,
                              capture_output=True, check=True, timeout=60)
        return [(float(x), len(indent)) for x, indent in FRAME.findall(done.stdout)]

    def test_it_fits_on_a_slide(self):
        lines = EXHIBIT.read_text().splitlines()
        self.assertLessEqual(len(lines), 28)
        self.assertLessEqual(max(map(len, lines)), 64)

    def test_print_gives_a_program_that_builds_and_ends_by_itself(self):
        printed = self.ticklab("--print", "right.c").stdout
        self.assertEqual(printed, EXHIBIT.read_text())
        self.compile(self.write("right.c", printed))
        columns = [place for _, place in self.play()]
        self.assertEqual(columns, sorted(columns))
        self.assertGreaterEqual(columns[-1], 59)

    def test_it_is_not_taken_for_a_scene(self):
        self.assertNotIn("right.c", self.ticklab("--list").stdout)
        self.assertIn("no such file", self.ticklab("--headless", "right.c", status=2).stderr)
        self.assertIn("'right.c'?", self.ticklab("--print", "right", status=2).stderr)

    def test_its_ticks_and_alpha_are_those_of_the_frame_log(self):
        """The ball is drawn alpha of the way into the last tick, so its place tells both."""
        self.build_on_a_scripted_machine()
        for machine in ("60", "144", "25", "59.94", "7", "1000", "60x30,250ms,144x50,3s",
                        "90 --jitter 5ms"):
            with self.subTest(machine):
                rows = self.frames(SCENE, "--seconds", 5, "--frames", *machine.split())
                frames = self.play(column(rows, "real"))
                begun = [row for row in rows if row["tick"] - row["steps"] < LAST_TICK]
                self.assert_near([x / METRES_PER_TICK for x, _ in frames],
                                 [max(0, row["tick"] - 1 + row["alpha"]) for row in begun], 0.00021)
