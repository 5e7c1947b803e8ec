"""A host and its viewers, each on a terminal of its own, and behind a real sshd."""

import csv
import os
import re
import signal
import socket
import stat
import subprocess
import threading
import unittest

from support import PATIENCE, PROGRAM, ROOT, sshd
from support.pty_session import ENTER, ESCAPE, RIGHT, UP, PtySession
from watching import GAME_TIME, ROUND_TRIP, TITLE, TerminalTest, wait_for_play

HEADER = "scene,viewer,vote,correct\n"
EAGER, PAID = "wrong: a tick in every frame", "right: a tick for every 1/30 s"
MATCH = """loop net=rollback latency=50ms
lane a player=1
lane b player=2
var one two
each tick: one += presses(up); two += presses(right, 2)
readout "first" one decimals=0
readout "second" two decimals=0
"""
ENDED = "The host has ended the class."


class ClassTest(TerminalTest):
    def setUp(self):
        super().setUp()
        self.socket, self.votes = self.folder / "socket", self.folder / "votes.csv"

    def launch(self, command, **settings):
        session = PtySession(command, cwd=self.folder, **settings)
        self.addCleanup(session.close)
        return session

    def host(self, *words, **settings):
        session = self.launch([PROGRAM, "--host", self.socket, *words], **settings)
        session.wait_for("q quit")
        return session

    def join(self, *words, **settings):
        session = self.launch([PROGRAM, "--kiosk", "--join", self.socket, *words], **settings)
        session.wait_for("q quit")
        return session

    def refusal(self, *words):
        session = self.launch([PROGRAM, *words], size=(200, 10))
        self.assertEqual(session.wait_exit(), 2)
        return session.text()

    def rows(self):
        with self.votes.open(newline="", encoding="utf-8") as file:
            return list(csv.reader(file))[1:]

    def assert_ends_with(self, viewer, status, words):
        self.assertEqual(viewer.wait_exit(), status)
        self.assertIn(words, viewer.text())
        self.assertEqual(viewer.damage(), [])


class Following(ClassTest):
    def test_a_viewer_waits_follows_at_its_own_size_and_look_and_ends_with_the_host(self):
        viewer = self.launch([PROGRAM, "--join", self.socket, "--glyphs", "braille"])
        viewer.wait_for("Waiting for the host")
        host = self.host(self.scene, "speed", size=(120, 36))
        viewer.wait_for(TITLE)
        wait_for_play(viewer)
        viewer.wait_for(re.compile("[\u2801-\u28ff]"))
        self.assertTrue(host.text().isascii())
        viewer.resize(50, 15)
        viewer.wait_for(lambda text: "q quit" in text.split("\n")[14])
        host.send("n")
        viewer.wait_for("Lesson 2")
        self.assert_quits_cleanly(host)
        self.assert_ends_with(viewer, 0, ENDED)
        self.assertFalse(self.socket.exists())

    def test_a_viewer_of_a_huge_terminal_gets_the_largest_screen(self):
        self.host(self.scene)
        viewer = self.join(size=(300, 100))
        self.assertIn("q quit", viewer.text().split("\n")[59])

    def test_a_viewers_keys_do_not_steer(self):
        host = self.host(self.scene)
        viewer = self.join()
        viewer.send(" ronlmkKPNB")
        viewer.wait_for("Only the host can do that")
        wait_for_play(viewer, 0.3)
        host.wait_for(re.compile(f"{TITLE} .* 1 viewer\n"))
        self.assert_quits_cleanly(viewer)
        host.wait_for("0 viewers")

    def test_the_others_go_on_when_a_viewer_is_stopped_killed_or_flooded(self):
        host = self.host(self.scene)
        stopped, killed, flooded, other = (self.join() for _ in range(4))
        stopped.process.send_signal(signal.SIGSTOP)
        killed.process.kill()
        flooded.send("z6C" * 1000)
        host.wait_for("3 viewers")
        wait_for_play(other, 0.5)
        now = float(other.wait_for(GAME_TIME)[1])
        stopped.process.send_signal(signal.SIGCONT)
        stopped.wait_for(lambda text: any(float(time) >= now for time in GAME_TIME.findall(text)))
        self.assert_quits_cleanly(host)
        self.assert_ends_with(other, 0, ENDED)

    def test_a_viewer_can_leave_a_host_that_is_stopped_and_notices_one_that_is_killed(self):
        host = self.host(self.scene)
        leaver, stayer = self.join(), self.join()
        host.process.send_signal(signal.SIGSTOP)
        leaver.wait_for("The host is not answering")
        self.assert_quits_cleanly(leaver)
        host.process.kill()
        self.assert_ends_with(stayer, 1, "The connection to the host was lost.")

    def test_a_signal_ends_the_class_as_q_does(self):
        host = self.host("--votes", self.votes, "speed")
        viewer = self.join()
        viewer.send("2")
        viewer.wait_for("2 VOTED")
        host.hang_up()
        self.assert_ends_with(viewer, 0, ENDED)
        host.process.wait(PATIENCE)
        self.assertEqual(self.rows(), [["speed", "viewer 1", PAID, "0"]])
        self.assertFalse(self.socket.exists())

    def test_idle_ends_a_viewer_that_waits(self):
        viewer = self.launch([PROGRAM, "--join", self.socket, "--idle", "0.2"])
        self.assert_ends_with(viewer, 0, "without a key")


class Socket(ClassTest):
    def test_only_the_owner_and_the_group_have_it_whatever_the_umask(self):
        for mask in ("000", "077"):
            command = f"umask {mask}; exec {PROGRAM} --host {self.socket}"
            host = self.launch(["sh", "-c", command])
            host.wait_for("q quit")
            self.assertEqual(stat.S_IMODE(self.socket.stat().st_mode), 0o660)
            self.assert_quits_cleanly(host)

    def test_a_stale_one_is_replaced(self):
        killed = self.host()
        killed.process.kill()
        killed.process.wait()
        self.assertTrue(self.socket.exists())
        viewer = self.launch([PROGRAM, "--join", self.socket])
        viewer.wait_for("Waiting for the host")
        self.host(self.scene)
        viewer.wait_for(TITLE)

    def test_a_live_one_is_left_alone_and_so_are_its_votes(self):
        host = self.host("--votes", self.votes, "speed")
        self.join()
        host.send(ENTER * 2)
        host.wait_until(self.votes.exists)
        before = self.socket.stat().st_ino, self.votes.stat().st_ino
        message = self.refusal("--host", self.socket, "--votes", self.votes)
        self.assertIn("another program is using this socket", message)
        self.assertEqual((self.socket.stat().st_ino, self.votes.stat().st_ino), before)
        self.join()

    def test_no_other_file_is_touched(self):
        with socket.socket(socket.AF_UNIX) as stale:
            stale.bind(str(self.folder / "stale"))
        (self.folder / "link").symlink_to("stale")
        (self.folder / "dangling").symlink_to("nowhere")
        os.mkfifo(self.folder / "pipe")
        for name in (self.scene, "link", "dangling", "pipe", "."):
            before = (self.folder / name).lstat()
            self.assertIn("is not a socket", self.refusal("--host", name))
            self.assertEqual((self.folder / name).lstat().st_ino, before.st_ino)
        self.assertIn("is not a socket", self.refusal("--join", self.scene))

    def test_a_file_that_has_taken_its_place_stays(self):
        host = self.host()
        self.scene.replace(self.socket)
        self.assert_quits_cleanly(host)
        self.assertIn(TITLE, self.socket.read_text())

    def test_a_path_that_cannot_be_used_is_explained(self):
        self.assertIn("give a shorter one", self.refusal("--host", "x" * 110))
        self.assertIn("give a shorter one", self.refusal("--join", "x" * 110))
        self.assertIn("No such file", self.refusal("--host", "missing/socket"))

    def test_a_viewer_shows_nothing_of_a_server_that_is_no_host(self):
        def answer():
            with server.accept()[0] as connection:
                connection.sendall(b"\x1b]0;not a host\x07")
                connection.recv(1000)

        with socket.socket(socket.AF_UNIX) as server:
            server.bind(str(self.socket))
            server.listen()
            threading.Thread(target=answer, daemon=True).start()
            self.assertIn("is not a ticklab host", self.refusal("--join", self.socket))

    def test_options_that_do_not_go_together_are_named(self):
        cases = {
            "--host s --headless": "this one is headless",
            "--votes v.csv": "give --host",
            "--name Ann": "give --join",
            "--join s speed": "takes no scene",
            "--join s --hz 30": "takes no --hz",
            "--join s --host t": "takes no --host",
            "--host s --votes missing/v.csv": "cannot write it",
            "--host s --votes gas.scene": "is CSV",
        }
        for words, message in cases.items():
            self.assertIn(message, self.refusal(*words.split()))
        self.assertEqual(os.listdir(self.folder), [self.scene.name])


class Votes(ClassTest):
    def test_the_file_has_each_vote_from_its_verdict_on_and_names_stay_text(self):
        host = self.host("--votes", self.votes, "speed", "jump")
        names = ['=1+1,"x"', "Zo\u00eb B"]
        first = self.join("--name", names[0])
        second = self.join(env={"SSH_ORIGINAL_COMMAND": names[1]})
        self.join()
        first.send("21")
        first.wait_for("1 VOTED")
        second.send("2")
        host.wait_for("2 of 3 voted")
        host.send(ENTER * 2)
        first.wait_for("Correct! Score: 1 of 1")
        second.wait_for("Incorrect. Score: 0 of 1")
        host.wait_until(self.votes.exists)
        rows = [["speed", "'" + names[0], EAGER, "1"], ["speed", names[1], PAID, "0"]]
        self.assertEqual(self.rows(), rows)
        host.send("n")
        second.wait_for("Lesson")
        second.send("2")
        second.wait_for("2 VOTED")
        self.assert_quits_cleanly(host)
        self.assert_ends_with(first, 0, f"{ENDED} Your score: 1 of 1 correct.")
        rows.append(["jump", rows[1][1], "wrong: one step for the frame", "1"])
        self.assertEqual(self.rows(), rows)

    def test_a_name_that_would_be_cut_or_altered_is_refused(self):
        """Two such names could become one, and the later viewer would get the other's votes."""
        for name in ("computer-science-2027-01", "\u5b66" * 11, "Ann\x1b[2J", "Zo\udceb"):
            with self.subTest(ascii(name)):
                message = self.refusal("--join", self.socket, "--name", name)
                self.assertIn("UTF-8 text of at most 20 columns", message)
                student = self.launch([PROGRAM, "--join", self.socket],
                                      env={"SSH_ORIGINAL_COMMAND": name})
                self.assert_ends_with(student, 2, "cannot join under the name")

    def test_two_viewers_with_one_name_keep_their_own_votes(self):
        name = "twenty-columns-long."
        host = self.host("--votes", self.votes, "speed")
        for vote in "12":
            self.join("--name", name).send(vote)
            host.wait_for(f"{vote} of {vote} voted")
        self.assert_quits_cleanly(host)
        self.assertEqual(self.rows(),
                         [["speed", name, EAGER, "1"], ["speed", f"{name} (2)", PAID, "0"]])

    def test_the_votes_of_earlier_classes_are_kept(self):
        for old, kept in (("a", "votes.csv.old"), ("b", "votes-2.csv.old")):
            self.votes.write_text(HEADER + old)
            host = self.host("--votes", self.votes, "speed", size=(200, 24))
            self.assert_quits_cleanly(host)
            self.assertIn(kept, host.text())
            self.assertEqual((self.folder / kept).read_text(), HEADER + old)
            self.assertEqual(self.votes.read_text(), HEADER)

    def test_votes_that_cannot_be_written_are_printed(self):
        (self.folder / "gone").mkdir()
        host = self.host("--votes", "gone/votes.csv", "speed")
        (self.folder / "gone").rmdir()
        self.join("--name", "Ann").send("1")
        host.wait_for("1 of 1 voted")
        host.send(ENTER * 2)
        host.wait_for("The votes could not be written")
        host.send("q")
        self.assert_ends_with(host, 2, f"speed,Ann,{EAGER},1")

    def test_a_lone_user_is_told_the_score_on_leaving(self):
        alone = self.launch([PROGRAM, "speed"])
        alone.wait_for("press 1 or 2")
        alone.send("1" + ENTER * 2)
        alone.wait_for("Correct!")
        alone.send("q")
        self.assert_ends_with(alone, 0, "Your score: 1 of 1 correct.")


@unittest.skipUnless(sshd.IS_AVAILABLE, sshd.UNAVAILABLE)
class Recipe(ClassTest):
    """As the manual has it, but in a temporary folder and with this account for both sides."""

    def setUp(self):
        super().setUp()
        shared = self.folder / "srv"
        manual = (ROOT / "man/ticklab-class.7").read_text().replace("/srv/ticklab", str(shared))
        make_folder = re.search(r"(?m)^install -d .*", manual)[0]
        owners = f"-o {os.getuid()} -g {os.getgid()}"
        subprocess.run(make_folder.replace("-o lecturer -g class", owners).split(), check=True)
        settings = sshd.recipe("ticklab-class.7").replace("/srv/ticklab", str(shared))
        self.server = sshd.Sshd(self.folder, settings)
        self.addCleanup(self.server.close)
        self.lecturer = re.search(rf"(?m)^ticklab (--host {shared}.*)", manual)[1].split()
        self.socket = self.lecturer[1]

    def student(self, *words, **settings):
        return self.launch(self.server.client("ssh", *words), **settings)

    def test_students_follow_and_vote(self):
        plain, named = self.student("kiosk"), self.student("-t", "kiosk", "touch mark")
        plain.wait_for("Waiting for the host")
        host = self.launch([PROGRAM, *self.lecturer], size=(120, 36))
        host.wait_for("2 viewers")
        host.send("n")
        for student, key in ((plain, "1"), (named, "2")):
            student.wait_for("Lesson 2")
            student.send(key)
        host.wait_for("2 of 2 voted")
        host.send(ENTER * 2)
        plain.wait_for("Correct!")
        self.assert_quits_cleanly(host)
        self.assert_ends_with(named, 0, "Your score: 0 of 1 correct.")
        self.assertIn(["speed", "touch mark", PAID, "0"], self.rows())

    def test_two_students_play_a_match_and_each_sees_its_own_peer(self):
        self.scene.write_text(MATCH)
        host = self.host(self.scene)
        students = []
        for name in ("Ann", "Bob"):
            students.append(self.student("-t", "kiosk", name))
            students[-1].wait_for(f"you: {name}")
        host.send(f"H{ENTER}j{ENTER}")
        host.wait_for(re.compile("Ann +player 1\n.*Bob +player 2"))
        host.send(ESCAPE)
        for number, student in enumerate(students, 1):
            student.wait_for(re.compile(rf"(?s)you are player {number}.* {number}\) game"))
            student.wait_for(ROUND_TRIP)
            student.wait_gone("packets")
        students[0].send(UP)
        students[1].send(RIGHT)
        for session in (host, *students):
            session.wait_for(re.compile("(?s)first 1.*second 1"))

    def test_a_student_cannot_reach_the_socket_except_through_the_viewer(self):
        host = self.host()
        tunnel = self.folder / "tunnel"
        student = self.student("-N", "-L", f"{tunnel}:{self.socket}", "kiosk")
        with socket.socket(socket.AF_UNIX) as end:
            student.wait_until(lambda: end.connect_ex(str(tunnel)) == 0)
            student.wait_for("open failed")
        self.assert_quits_cleanly(host)
