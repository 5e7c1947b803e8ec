"""The README and the man pages tell the truth: their examples run, and they match the tables."""

import os
import re
import subprocess

from cli import LESSONS, CliTest
from figures import svg_screen
from support import PROGRAM, ROOT
from support.pty_session import PtySession

HEADLESS = re.compile(r"--(headless|screen|list|print|help|mark|sweep|update|shrink)"
                      r"|^ticklab tests")


def manual(name):
    source = (ROOT / "man" / name).read_text(encoding="utf-8")
    return source.replace("\\-", "-").replace("\\&", "").replace("\\e", "\\")


def examples(blocks):
    """Each command follows a `$ `, and goes on over indented lines."""
    return [command for block in blocks
            for command in re.findall(r"(?m)^\$ (.*(?:\n +.*)*)", block)]


class Examples(CliTest):
    def run_all(self, commands):
        self.assertGreater(len(commands), 3)
        path = {"PATH": os.path.dirname(PROGRAM) + os.pathsep + os.environ["PATH"]}
        for command in commands:
            with self.subTest(command):
                command = command.removeprefix("ssh -t server ")
                if command.startswith("ticklab") and not HEADLESS.search(command):
                    shell = ["sh", "-c", "exec " + command]
                    with PtySession(shell, cwd=self.folder, env=path) as session:
                        session.wait_for("q quit")
                        session.send("q")
                        self.assertEqual(session.wait_exit(), 0)
                else:
                    done = subprocess.run(["bash", "-o", "pipefail", "-c", command], check=False,
                                          cwd=self.folder, env=os.environ | path,
                                          capture_output=True, text=True)
                    self.assertEqual(done.returncode, 0, done.stderr)

    def test_readme(self):
        readme = (ROOT / "README.md").read_text()
        self.run_all(examples(re.findall(r"(?s)```console\n(.*?)```", readme)))

    def test_man_pages(self):
        for name in ("ticklab.1", "ticklab-lessons.7", "ticklab-rules.7", "ticklab-yours.7",
                     "ticklab-engines.7", "ticklab-sweeps.7", "ticklab-suites.7"):
            self.run_all(examples(re.findall(r"(?s)\.Bd -literal.*?\n(.*?)\.Ed", manual(name))))


class Tables(CliTest):
    def test_the_manual_has_the_options_of_help_and_no_others(self):
        in_help = set(re.findall(r"(?m)^  --([a-z-]+)", self.ticklab("--help").stdout))
        in_manual = {name for line in re.findall(r"(?m)^\.It .*", manual("ticklab.1"))
                     for name in re.findall(r"Fl -([a-z-]+)", line)}
        self.assertEqual(in_manual, in_help)

    def test_the_manual_has_the_fields_of_the_summary(self):
        entries = re.findall(r"(?m)^\.It Va (.*)", manual("ticklab.1"))
        documented = re.findall(r"\w+", " ".join(entries))
        self.assertEqual(sorted(documented), sorted(self.summary("circle")))

    def test_the_manual_has_the_columns_of_the_logs(self):
        for option in ("--trace", "--frame-log", "--draw-log"):
            header = self.headless("circle", option, "-").stdout.splitlines()[0]
            self.assertIn(f".Li {header}\n", manual("ticklab.1"))

    def test_the_manual_has_the_faults(self):
        faults = re.search(r"(?s)for --bug:\n(.*?)\n\n", self.ticklab("--help").stdout)[1].split()
        section = manual("ticklab-loop.7").partition(".Sh FAULTS")[2]
        self.assertEqual(re.findall(r"(?m)^\.It Cm (\S+)", section), faults)

    def test_the_course_has_the_lessons_in_their_order(self):
        numbered = sorted((int(re.search(r"(?m)^lesson (\d+)", path.read_text())[1]), path.stem)
                          for path in LESSONS)
        entries = re.findall(r"(?m)^\.It (\d+) Cm (\S+)", manual("ticklab-lessons.7"))
        self.assertEqual([(int(number), name) for number, name in entries], numbered)

    def test_the_course_has_the_chapters_and_the_short_path_of_the_list(self):
        listed, course = self.ticklab("--list").stdout, manual("ticklab-lessons.7")
        chapters = re.findall(r"(?m)^Lessons\. (.*):\n  (\S+)", listed)
        self.assertEqual(len(chapters), 7)
        self.assertEqual(re.findall(r"(?s)\.Ss ([\w ]+): \d+ min.*? Cm (\S+)", course), chapters)
        short = re.findall(r"(?m)^  (\S+) .* \*$", listed)
        self.assertEqual(re.findall(r"Cm (\S+) No \*", course), short)
        self.assertIn(f"$ ticklab {' '.join(short)}\n", course)

    def test_each_lesson_has_a_symptom(self):
        indexed = re.findall(r"(?m) Ta Cm (\S+)$", manual("ticklab-lessons.7"))
        self.assertEqual(sorted(indexed), sorted(path.stem for path in LESSONS))

    def test_the_readmes_picture_is_a_clip_of_the_opening_scene(self):
        path = re.search(r"!\[.*\]\((.*)\)", (ROOT / "README.md").read_text())[1]
        first_frame = self.ticklab("--screen", "80x24", "--seconds", 0, "welcome").stdout
        self.assertEqual(svg_screen(ROOT / path, 0), first_frame, "`make picture` renews it")


class SourceGuide(CliTest):
    quoted = set(re.findall(r"`([^`\s]+)`", (ROOT / "src/README.md").read_text()))

    def test_each_file_and_folder_that_it_names_exists(self):
        paths = [name for name in self.quoted if "/" in name]
        homes = [ROOT / home for home in (".", "src", "src/physics", "include/ticklab")]
        self.assertGreater(len(paths), 50)
        missing = [path for path in paths if not any((home / path).exists() for home in homes)]
        self.assertEqual(missing, [])

    def test_each_function_and_type_that_it_names_exists(self):
        names = {name for name in self.quoted if re.fullmatch(r"\w+_\w+|[A-Z][a-z]\w+", name)}
        source = " ".join(path.read_text() for top in ("src", "include")
                          for path in (ROOT / top).rglob("*.[ch]"))
        self.assertGreater(len(names), 20)
        self.assertEqual(names - set(re.findall(r"\w+", source)), set())
