"""The checks of the source's structure fail where they should, on small trees made for that."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from support import ROOT


class StructureTest(unittest.TestCase):
    def check(self, script, files):
        """Returns the complaints, which come with a failing status."""
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(ROOT / ".ci", Path(folder, ".ci"))
            for name, text in files.items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_text(text)
            done = subprocess.run([sys.executable, "-B", Path(folder, ".ci", script), folder],
                                  capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, int(done.stderr != ""))
        return done.stderr

    def test_a_ring_of_includes(self):
        files = {"src/ui/a.h": '#include "b.h"\n', "src/ui/b.h": "", "src/ui/b.c": ""}
        self.assertEqual(self.check("check_rings.py", files), "")
        files["src/ui/b.c"] = '#include "a.h"\n'
        self.assertIn("src/ui/a needs src/ui/b", self.check("check_rings.py", files))

    def test_a_ring_of_calls_behind_one_header(self):
        files = {"src/ui/a.c": "void a(void) {\n    b();\n}\n",
                 "src/ui/b.c": "void b(void) {\n    c();\n}\n",
                 "src/ui/c.c": "void c(void) {\n    /* a() */ table.a();\n}\n"}
        self.assertEqual(self.check("check_rings.py", files), "")
        files["src/ui/c.c"] = "void c(void) {\n    a();\n}\n"
        self.assertIn("src/ui/b needs src/ui/c", self.check("check_rings.py", files))

    def test_includes_between_folders(self):
        for file, line, complaint in [
            ("src/sim/a.c", '"ticklab/lane/lane.h"', ""),
            ("src/physics/joint/a.c", '"physics/contact/contacts.h"', ""),
            ("src/lane/a.c", '"ticklab/sim/sim.h"', "lane may not use sim/sim.h"),
            ("src/scene/read/a.c", '"ticklab/physics/world.h"', "scene may not use"),
            ("src/lane/a.c", '"physics/state.h"', "neither public nor"),
            ("include/ticklab/physics/a.h", '"physics/state.h"', "neither public nor"),
            ("src/lane/a.c", '"lane/../sim/events.h"', "neither public nor"),
            ("src/view/a.c", "<curses.h>", "only src/term"),
        ]:
            with self.subTest(file=file, line=line):
                said = self.check("check_includes.py", {file: f"#include {line}\n"})
                self.assertIn(complaint, said)
                self.assertEqual(bool(said), bool(complaint))
