"""tests/run.py, on a test that is made for the purpose."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from support import ROOT

PROBE = """import os, unittest
class Probe(unittest.TestCase):
    def test_it(self):
        self.assertEqual((os.getenv("TICKLAB_LOOK"), os.getenv("OTHER")), (None, "kept"))
"""


class RunnerTest(unittest.TestCase):
    def test_a_developers_look_does_not_reach_the_tests(self):
        with tempfile.TemporaryDirectory() as folder:
            probe = Path(folder, "test_probe.py")
            probe.write_text(PROBE)
            done = subprocess.run([sys.executable, "-B", ROOT / "tests/run.py", probe],
                                  env=os.environ | {"TICKLAB_LOOK": "braille", "OTHER": "kept"},
                                  capture_output=True, text=True, check=False)
        self.assertIn("1 passed, 0 failed", done.stdout)
