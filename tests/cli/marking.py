"""Makes loops to order, and has them marked."""

import atexit
import functools
import json
import os
import shlex
import shutil
import subprocess
import tempfile

from cli import CliTest
from support import ROOT

MISTAKES = ("variable-step per-frame lost-remainder one-step wrong-speed no-cap kept-debt "
            "scaled-dt no-timescale pause-burst no-interpolation bad-alpha coarse-clock").split()


def compile_c(source, program):
    compiler = shlex.split(os.environ.get("CC", "cc"))
    subprocess.run([*compiler, "-O1", "-o", program, source, "-lm"], check=True)
    return shlex.quote(str(program))


@functools.cache
def made_loop():
    folder = tempfile.mkdtemp(prefix="ticklab-")
    atexit.register(shutil.rmtree, folder)
    return compile_c(ROOT / "tests/cli/made_loop.c", f"{folder}/made_loop")


def made(words):
    return f"{made_loop()} {words}"


class MarkingTest(CliTest):
    def marks(self, commands, status, *options):
        words = [word for command in commands for word in ("--mark", command)]
        # Some markings sleep, to look for a clock of the loop's own. Several jobs overlap that.
        done = self.ticklab("--json", "--jobs", 4, *words, *options, status=status)
        return list(map(json.loads, done.stdout.splitlines()))

    def findings(self, styles, status=1, options=()):
        marks = self.marks(map(made, styles), status, *options)
        self.assertEqual([each["score"] == 100 for each in marks], [status == 0] * len(marks))
        return {style: each["findings"] for style, each in zip(styles, marks, strict=True)}
