"""What the terminal tests share: a scene, and ways to read the status area and the frame log."""

import csv
import re
import tempfile
import unittest
from pathlib import Path

from support import PROGRAM
from support.pty_session import PtySession

TITLE = "Gas"
SCENE = f'title "{TITLE}"\nworld size=40,20 gravity=0,0\n' + "".join(
    f"circle pos={3 + 3 * i},{3 + i} vel={9 - 2 * i},{14 + i} radius=1 bounce=1 friction=0 color=red\n"
    for i in range(12)
)
GAME_TIME = re.compile(r"game time (\d+\.\d+)s")
ROUND_TRIP = re.compile(r"ping (\d+)ms")
LAST_WORDS = "q quit"  # of a whole frame


def number(pattern, text):
    found = pattern.search(text)
    return float(found[1]) if found else -1


def wait_for_play(session, seconds=0.1):
    """Waits until the game is seen to go on for this long."""
    start = float(session.wait_for(GAME_TIME)[1])
    session.wait_for(lambda text: number(GAME_TIME, text) >= start + seconds and LAST_WORDS in text)


class TerminalTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="ticklab-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.scene, self.log = self.folder / "gas.scene", self.folder / "frames.csv"
        self.scene.write_text(SCENE)
        self.command = [PROGRAM, "--frame-log", str(self.log), str(self.scene)]

    def start(self, *options, **settings):
        session = PtySession([*self.command, *options], **settings)
        self.addCleanup(session.close)
        return session

    def assert_quits_cleanly(self, session):
        session.send("q")
        self.assertEqual(session.wait_exit(), 0, session.text())
        self.assertEqual(session.damage(), [])

    def frames(self):
        """The frame log's rows, which must be whole."""
        text = self.log.read_text()
        self.assertTrue(text.endswith("\n"))
        rows = list(csv.DictReader(text.splitlines()))
        self.assertEqual([int(row["frame"]) for row in rows], list(range(1, len(rows) + 1)))
        self.assertGreater(len(rows), 0)
        return rows
