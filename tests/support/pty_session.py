"""A program on a pseudo-terminal of its own, with an emulated screen that answers its queries.

    with PtySession([PROGRAM, "--paused", "bounce"]) as session:
        session.wait_for("paused")
        session.send("q")
        assert session.wait_exit() == 0
"""

import fcntl
import heapq
import itertools
import os
import resource
import select
import struct
import subprocess
import termios
import time
import tty

from . import PATIENCE, shows, terminal_environment
from .emulator import FIRST_MODES, Emulator
from .signals import restore_default_signals

UP, DOWN, RIGHT, LEFT, ESCAPE, ENTER = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b", "\r"


def mouse(action, col, row, button=0):
    """An SGR report of "press", "drag", "release", "wheel-up" or "wheel-down"; cells count from 0."""
    code = button + {"drag": 32, "wheel-up": 64, "wheel-down": 65}.get(action, 0)
    return f"\x1b[<{code};{col + 1};{row + 1}{'m' if action == 'release' else 'M'}"


def _become_terminal_owner():
    fcntl.ioctl(2, termios.TIOCSCTTY, 0)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    restore_default_signals()


class PtySession:
    """`env` holds changes to the environment. `stdin` and `stdout` replace the terminal there.
    Answers come after `delay` seconds, or never if it is None."""

    def __init__(self, command, size=(80, 24), env=None, delay=0.0, cwd=None, stdin=None, stdout=None):
        self.master, self.slave = os.openpty()
        os.set_blocking(self.master, False)
        self.screen = Emulator(*size)
        self.output = bytearray()  # all that the program has written
        self.delay = delay
        self.first_modes = termios.tcgetattr(self.slave)
        self._due, self._order = [], itertools.count()
        self.resize(*size)
        self.process = subprocess.Popen(
            [str(word) for word in command], env=terminal_environment(env), cwd=cwd,
            stdin=stdin or self.slave, stdout=stdout or self.slave, stderr=self.slave,
            start_new_session=True, preexec_fn=_become_terminal_owner,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.hang_up()
        if self.process.poll() is None:
            self.process.kill()
        self.process.wait()
        os.close(self.slave)

    def hang_up(self):
        """As when the connection drops."""
        if self.master is not None:
            os.close(self.master)
            self.master = None

    def send(self, keys):
        """Types a string, or raw bytes."""
        data = keys.encode() if isinstance(keys, str) else keys
        while data:
            self.wait_until(lambda: select.select([], [self.master], [], 0)[1], "room for input")
            data = data[os.write(self.master, data) :]

    def resize(self, cols, rows):
        self.screen.resize(max(cols, 1), max(rows, 1))
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, struct.pack("HHHH", rows, cols, 0, 0))

    def text(self):
        """The screen as it was last read, without trailing spaces."""
        return self.screen.text()

    def pump(self, timeout=0.01):
        """Reads what has come, and sends the answers that are due. Returns whether any came."""
        watched = [] if self.master is None else [self.master]
        came = bool(select.select(watched, [], [], timeout)[0])
        if came:
            data = os.read(self.master, 1 << 16)
            self.output += data
            answers = self.screen.feed(data)
            if answers and self.delay is not None:
                heapq.heappush(self._due, (time.monotonic() + self.delay, next(self._order), answers))
        while watched and self._due and self._due[0][0] <= time.monotonic():
            os.write(self.master, heapq.heappop(self._due)[2])
        return came

    def answers_under_way(self):
        return bool(self._due)

    def wait_until(self, condition, what="a condition"):
        """Keeps the terminal going until `condition()` is true, and returns its value."""
        deadline = time.monotonic() + PATIENCE
        while not (value := condition()):
            if time.monotonic() > deadline:
                status = self.process.poll()
                raise AssertionError(f"no sign of {what} (exit status {status}) in:\n{self.text()}")
            self.pump()
        return value

    def wait_for(self, wanted):
        """Waits for a string, a compiled pattern (and returns the match) or a test of the text."""
        return self.wait_until(lambda: shows(wanted, self.text()), repr(wanted))

    def wait_gone(self, unwanted):
        self.wait_until(lambda: not shows(unwanted, self.text()), f"the end of {unwanted!r}")

    def wait_exit(self):
        """Returns the exit status, which is negative for a signal."""
        self.wait_until(lambda: self.process.poll() is not None, "the program's end")
        while self.pump(0):
            pass
        return self.process.returncode

    def damage(self):
        """After the exit, a list of what a shell would find amiss."""
        found = [f"private mode {mode}" for mode in sorted(self.screen.modes ^ FIRST_MODES)]
        if self.screen.keyboard:
            found.append("keyboard protocol")
        if len(self.screen.region) != self.screen.rows:
            found.append("scrolling region")
        if termios.tcgetattr(self.slave) != self.first_modes:
            found.append("line modes")
        if not os.get_blocking(self.slave):
            found.append("non-blocking input")
        tty.setraw(self.slave, termios.TCSANOW)  # which makes an unfinished line readable
        if self.answers_under_way() or select.select([self.slave], [], [], 0)[0]:
            found.append("stray input")
        return found
