"""Runs the program headless in a folder of its own, and reads what it writes."""

import csv
import io
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import PROGRAM, ROOT

DRIFTER = "world gravity=0,0 walls=none\ncircle p pos=0,0 vel=4,0\n"
PINBALL = "world size=12,9\ncircle b pos=2,3 grid=4x2 spacing=2.3 vel-spread=6 bounce=0.85\n"
LESSONS = sorted((ROOT / "scenes" / "lessons").glob("*.scene"))
GALLERY = sorted((ROOT / "scenes").glob("*.scene"))
ENGINES = ("unity", "unreal", "godot", "bevy", "monogame", "love", "phaser", "bullet")
PHYSICS = 5  # the revision that results are stated for


def rows_of(text):
    def value(name, cell):
        return cell if name in ("body", "lane") or cell == "" else float(cell)

    return [{name: value(name, cell) for name, cell in row.items()} for row in csv.DictReader(io.StringIO(text))]


def column(rows, name):
    return [row[name] for row in rows]


class CliTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="ticklab-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def ticklab(self, *words, status=0, **more):
        """Runs it without TERM, and holds it to an exit status."""
        environment = {name: value for name, value in os.environ.items() if name != "TERM"}
        more = {"stdout": subprocess.PIPE, **({} if "input" in more else {"stdin": subprocess.DEVNULL}), **more}
        done = subprocess.run([PROGRAM, *map(str, words)], cwd=self.folder, env=environment, check=False,
                              stderr=subprocess.PIPE, encoding="utf-8", timeout=120, **more)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def headless(self, scene, *options, status=0):
        return self.ticklab("--headless", *options, self.write("test.scene", scene), status=status)

    def lanes(self, scene, *options, status=0):
        return list(map(json.loads, self.headless(scene, "--json", *options, status=status).stdout.splitlines()))

    def summary(self, scene, *options, status=0):
        (only,) = self.lanes(scene, *options, status=status)
        return only

    def value(self, scene, what, *options):
        return self.summary(f'{scene}\nreadout "it" {what}\n', *options)["readouts"]["it"]

    def trace(self, scene, *options):
        return rows_of(self.headless(scene, "--trace", "-", *options).stdout)

    def frames(self, scene, *options):
        return rows_of(self.headless(scene, "--frame-log", "-", *options).stdout)

    def drawn(self, scene, *options):
        return rows_of(self.headless(scene, "--draw-log", "-", *options).stdout)

    def screen(self, scene, *options, size="80x24"):
        return self.headless(scene, "--screen", size, *options).stdout

    def assert_near(self, found, wanted, tolerance=1e-6):
        self.assertEqual(len(found), len(wanted))
        for index, (a, b) in enumerate(zip(found, wanted)):
            self.assertAlmostEqual(a, b, delta=tolerance, msg=f"at index {index}")
