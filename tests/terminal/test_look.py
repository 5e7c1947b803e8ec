"""TICKLAB_LOOK holds a user's defaults for a terminal, and changes nothing else."""

import re
import subprocess

from support import PROGRAM, terminal_environment
from support.pty_session import PtySession
from watching import TerminalTest

BRAILLE = re.compile("[\u2801-\u28ff]")
BLOCKS = re.compile("[\u2580-\u259f]")
COLOUR = re.compile(rb"\x1b\[(?:\d+;)*(?:38;5;\d+|3[0-7]|9[0-7])m")


class Look(TerminalTest):
    def show(self, look, *words):
        session = PtySession([PROGRAM, *words], env={"TICKLAB_LOOK": look}, cwd=self.folder)
        self.addCleanup(session.close)
        session.wait_for("q quit")
        return session

    def first_screen(self, look, *options):
        """Its characters and its colours."""
        session = self.show(look, "--paused", *options, self.scene)
        text = session.text()
        glyphs = "braille" if BRAILLE.search(text) else "blocks" if BLOCKS.search(text) else "ascii"
        return glyphs, set(COLOUR.findall(session.output))

    def run_without_terminal(self, look, *words):
        return subprocess.run([PROGRAM, *words], env=terminal_environment({"TICKLAB_LOOK": look}),
                              cwd=self.folder, capture_output=True, text=True, check=False,
                              stdin=subprocess.DEVNULL, start_new_session=True)

    def test_each_word_does_what_its_option_does(self):
        usual = self.first_screen(None)
        self.assertEqual(usual[0], "ascii")
        for look, options in {
            "braille": "--glyphs braille",
            "blocks,light": "--glyphs blocks --background light",
            " Light ,, ascii\tlight": "--background light",
            "no-color braille": "--no-color --glyphs braille",
            "no-colour": "--no-color",
        }.items():
            with self.subTest(look):
                found = self.first_screen(look)
                self.assertEqual(found, self.first_screen(None, *options.split()))
                self.assertNotEqual(found, usual)
        self.assertEqual(self.first_screen(""), usual)

    def test_an_option_wins_even_if_it_names_the_default(self):
        self.assertEqual(self.first_screen("braille light", "--glyphs=ascii", "--background=auto"),
                         self.first_screen(None))
        self.assertEqual(self.first_screen("braille light", "--glyphs=blocks"),
                         self.first_screen(None, "--glyphs=blocks", "--background=light"))

    def test_a_kiosk_and_a_viewer_each_have_their_own(self):
        host = self.show("blocks", "--kiosk", "--host", "socket", self.scene)
        self.show("braille", "--join", "socket").wait_for(BRAILLE)
        host.wait_for(BLOCKS)

    def test_a_headless_run_and_printed_text_never_depend_on_it(self):
        for words in ("--screen 80x24 --ticks 9 bounce", "--headless --ticks 9 --svg - bounce",
                      "--headless --ticks 9 --clip - bounce", "--ticks 9 --sweep hz=10..30:10 jump",
                      "--mark true", "--game true", "--print-loop", "--help", "--list"):
            plain = self.run_without_terminal(None, *words.split())
            for look in ("braille light no-color", "nonsense"):
                with self.subTest(words, look=look):
                    done = self.run_without_terminal(look, *words.split())
                    self.assertEqual((done.returncode, done.stdout, done.stderr),
                                     (plain.returncode, plain.stdout, plain.stderr))

    def test_a_mistake_names_the_variable_and_the_word(self):
        for look, cause in {"light brail": "'brail'; the choices are ascii, blocks, braille",
                            "dark,light": "both 'dark' and 'light'"}.items():
            for words in ([], ["--join", "socket"]):
                done = self.run_without_terminal(look, *words)
                self.assertEqual(done.returncode, 2)
                self.assertRegex(done.stderr, f"TICKLAB_LOOK .*{cause}")
