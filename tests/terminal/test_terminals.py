"""Every kind and size of terminal."""

import random
import re
import subprocess

from support import PROGRAM
from support.pty_session import PtySession
from watching import LAST_WORDS, SCENE, TITLE, TerminalTest, wait_for_play

DIRECT_COLOR = r"8:2::%p1%{65536}%/%d:%p1%{256}%/%{255}%&%d:%p1%{255}%&%dm"
DIRECT_ENTRY = ("test-direct|xterm with direct colour,\n\tRGB, colors#0x1000000, pairs#0x10000,\n"
                f"\tsetaf=\\E[3{DIRECT_COLOR}, setab=\\E[4{DIRECT_COLOR}, use=xterm,\n")


def has_braille(text):
    return any("\u2801" <= character <= "\u28ff" for character in text)


def is_laid_out(cols, rows):
    """A test of the screen: the keys are on the last row, and the title bar reaches the edge."""
    def test(text):
        lines = text.split("\n")
        return LAST_WORDS in lines[rows - 1] and cols - 2 <= len(lines[0]) <= cols
    return test


class KindTest(TerminalTest):
    def assert_updates_add_up(self, session, rows):
        """The picture that many small updates have left is the one that a fresh start draws."""
        wait_for_play(session, 0.3)
        session.send(" ")
        session.wait_for("space play")
        patched = session.text().split("\n")[: rows - 3]
        self.assertGreater(len("".join(patched).replace(" ", "")), 150)
        session.screen.feed(b"\x1b[2J")
        session.send("\f")
        session.wait_for(lambda text: text.split("\n")[: rows - 3] == patched)

    def test_the_common_kinds(self):
        for kind, colors in [
            ("xterm-256color", 256), ("tmux-256color", 256), ("xterm", 8), ("screen", 8), ("linux", 8),
            ("vt100", 0),
        ]:
            with self.subTest(kind):
                session = self.start(env={"TERM": kind})
                self.assert_updates_add_up(session, 24)
                highest = max(session.screen.colors, default=-1)
                self.assertEqual(256 if highest > 7 else 8 if highest >= 0 else 0, colors)
                self.assert_quits_cleanly(session)

    def test_direct_color_gets_the_palette_as_red_green_and_blue(self):
        entry = self.folder / "direct.ti"
        entry.write_text(DIRECT_ENTRY)
        # Builds of ncurses name an entry's folder by its first letter, or by that letter in hex.
        (self.folder / "t").mkdir()
        (self.folder / "74").symlink_to("t")
        subprocess.run(["tic", "-x", "-o", self.folder, entry], check=True, capture_output=True)
        session = self.start("--background", "dark", env={"TERM": "test-direct", "TERMINFO": str(self.folder)})
        self.assert_updates_add_up(session, 24)
        self.assertIn(b"38:2::255:95:95m", session.output)  # red, which is xterm's colour 203
        self.assert_quits_cleanly(session)

    def test_frames_are_synchronized_only_if_the_terminal_can(self):
        for can_synchronize in (False, True):
            with self.subTest(can_synchronize):
                session = self.start()
                session.screen.can_synchronize = can_synchronize
                wait_for_play(session, 0.3)
                self.assert_quits_cleanly(session)
                switches = b"".join(re.findall(rb"\x1b\[\?2026([hl])", session.output))
                self.assertRegex(switches, rb"^(hl)+l$" if can_synchronize else rb"^l$")

    def test_kinds_whose_entries_state_no_size(self):
        for kind in ("linux", "putty"):
            with self.subTest(kind):
                session = self.start(env={"TERM": kind})
                session.wait_for(LAST_WORDS)
                self.assert_quits_cleanly(session)

    def test_an_unknown_kind_is_replaced(self):
        session = self.start(env={"TERM": "xterm-new\x1b[31m"})
        session.wait_for("TERM=xterm-new?[31m is unknown here; using xterm-256color")
        self.assert_quits_cleanly(session)

    def test_an_unusable_kind_is_refused(self):
        for kind, message in [("dumb", "TERM=dumb cannot"), ("", "TERM is not set"), (None, "TERM is not set")]:
            with self.subTest(kind):
                session = self.start(env={"TERM": kind})
                self.assertEqual(session.wait_exit(), 2)
                self.assertIn(message, session.text())
                self.assertNotIn(b"\x1b", session.output)
                self.assertEqual(session.damage(), [])

    def test_no_terminal_is_refused(self):
        done = subprocess.run(self.command, stdin=subprocess.DEVNULL, capture_output=True, check=False,
                              start_new_session=True)
        self.assertEqual((done.returncode, done.stdout), (2, b""))
        self.assertIn(b"--headless", done.stderr)

    def test_standard_input_and_output_may_carry_data(self):
        with self.scene.open() as scene, self.log.open("w") as log:
            with PtySession([PROGRAM, "--frame-log", "-", "-"], stdin=scene, stdout=log) as session:
                wait_for_play(session)
                self.assert_quits_cleanly(session)
        self.frames()

    def test_braille_and_wide_characters_under_utf_8(self):
        self.scene.write_text(SCENE.replace(TITLE, "気体 é"), encoding="utf-8")
        session = self.start("--glyphs", "braille")
        session.wait_for(lambda text: has_braille(text) and "気体 é" in text)
        self.assert_updates_add_up(session, 24)

    def test_other_locales_get_ascii_and_a_reason(self):
        self.scene.write_text(SCENE.replace(TITLE, "Café"), encoding="utf-8")
        for locale in ("C", "xx_XX.UTF-8"):
            with self.subTest(locale):
                session = self.start("--glyphs", "braille", env={"LC_ALL": None, "LANG": locale})
                session.wait_for(lambda text: "Caf?" in text and "UTF-8" in text)
                self.assert_quits_cleanly(session)
                self.assertTrue(session.output.isascii())

    def test_colour_can_be_declined(self):
        for options, value, colored in [((), "1", False), (("--no-color",), None, False), ((), "", True)]:
            with self.subTest(options=options, value=value):
                session = self.start(*options, env={"NO_COLOR": value})
                wait_for_play(session)
                self.assertEqual(bool(session.screen.colors), colored)
                self.assert_quits_cleanly(session)

    def test_pasted_text_and_strange_sequences_are_not_keys(self):
        session = self.start()
        wait_for_play(session)
        session.send("\x1b[200~" + "q" * 20000 + "\x1b[201~\x1b]0;q\x07\x1b[2 q ")
        session.wait_for("PAUSED")
        self.assert_quits_cleanly(session)

    def test_a_kiosk_keeps_to_its_part_of_a_large_screen(self):
        session = self.start("--kiosk", size=(500, 150))
        session.wait_for(LAST_WORDS)
        lines = session.text().rstrip().split("\n")
        self.assertLess(len(lines), 150)
        self.assertLess(max(map(len, lines)), 500)
        self.assert_updates_add_up(session, len(lines))
        self.assert_quits_cleanly(session)


class SizeTest(TerminalTest):
    def test_small_sizes_get_a_note(self):
        for size, note in [((1, 1), "t"), ((2, 100), "to"), ((200, 1), "too small"), ((29, 7), "too small")]:
            with self.subTest(size):
                session = self.start(size=size)
                session.wait_for(note)
                self.assert_quits_cleanly(session)

    def test_other_sizes_are_filled(self):
        for size in [(60, 8), (80, 24), (500, 150)]:
            with self.subTest(size):
                session = self.start(size=size)
                session.wait_for(is_laid_out(*size))
                self.assert_quits_cleanly(session)

    def test_a_line_without_a_size_is_taken_for_80_by_24(self):
        session = self.start(size=(0, 0))
        session.screen.resize(80, 24)
        session.wait_for(is_laid_out(80, 24))

    def test_a_storm_of_resizes_ends_on_the_last(self):
        session = self.start(env={"COLUMNS": "70", "LINES": "20"})
        session.wait_for(is_laid_out(80, 24))
        sizes = random.Random(1)
        for _ in range(150):
            session.resize(sizes.choice([1, 30, 81, 250]), sizes.choice([1, 8, 25, 70]))
            session.pump(0.003)
        session.resize(101, 33)
        session.wait_for(is_laid_out(101, 33))
        self.assert_quits_cleanly(session)
