"""One host and its viewers at 80x24, each on a pseudo-terminal that answers at once.

Usage: hosting.py VIEWERS [ssh] SCENE [OPTION...]
With `ssh`, they come in through a real sshd. Linux only, as processor time is read from /proc.
"""

import bisect
import csv
import fcntl
import os
import re
import selectors
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

from support import PROGRAM, sshd, terminal_environment
from support.emulator import Emulator

WARM_UP, SECONDS = 3, 6
QUERY = b"\x1b[5n"  # It ends each frame that changes anything.
GAME_TIME = re.compile(r"game time (\d+\.\d+)s")


class Terminal:
    """It only keeps what arrives, since emulating all screens meanwhile would take a core."""

    def __init__(self, command):
        self.received, self.tail = [], b""
        self.fd, slave = os.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
        self.process = subprocess.Popen(
            command,
            env=terminal_environment(),
            stdin=slave,
            stdout=slave,
            stderr=slave,
            start_new_session=True,
        )
        os.close(slave)

    def answer(self):
        data = os.read(self.fd, 1 << 16)
        self.received.append((time.monotonic(), data))
        data, self.tail = self.tail + data, data[-3:]
        os.write(self.fd, b"\x1b[0n" * data.count(QUERY) + b"\x1b[1;1R" * data.count(b"\x1b[6n"))

    def processor_seconds(self):
        return int(Path(f"/proc/{self.process.pid}/schedstat").read_text().split()[0]) / 1e9

    def peak_megabytes(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6

    def leave(self):
        self.process.terminate()
        os.close(self.fd)
        self.process.wait()

    def frames(self):
        """When each frame arrived, and the game time on the screen then."""
        screen, frames = Emulator(80, 24), []
        for arrival, data in self.received:
            screen.feed(data)
            shown = GAME_TIME.search("".join(screen.grid[-3]))
            frames += [(arrival, float(shown[1]))] * data.count(QUERY) if shown else []
        return frames


def serve(terminals, seconds):
    with selectors.DefaultSelector() as selector:
        for terminal in terminals:
            selector.register(terminal.fd, selectors.EVENT_READ, terminal)
        end = time.monotonic() + seconds
        while (rest := end - time.monotonic()) > 0:
            for key, _ in selector.select(rest):
                key.data.answer()


def delays(hosts_frames, frames, start):
    """How long after the host the viewer showed each game time, or a later one."""
    times = [game_time for _, game_time in frames]
    firsts = {game_time: arrival for arrival, game_time in reversed(hosts_frames)}
    for game_time, arrival in firsts.items():
        if start <= arrival < start + SECONDS:
            index = bisect.bisect_left(times, game_time)
            yield frames[index][0] - arrival if index < len(frames) else float("inf")


def speed(log):
    rows = [row for row in csv.DictReader(log.open()) if float(row["real"]) > WARM_UP]
    return 1 - sum(float(row["dropped"]) for row in rows) / sum(float(row["delta"]) for row in rows)


def measure(folder, count, viewer_command, options):
    log = folder / "frames.csv"
    terminals = [Terminal([PROGRAM, "--host", folder / "socket", "--frame-log", log, *options])]
    host = terminals[0]
    try:
        for _ in range(count):
            terminals.append(Terminal(viewer_command))
            serve(terminals, 0.02)
        os.write(host.fd, b"\t")  # A lesson then shows the game time.
        os.write(host.fd, b" " if b"PAUSED" in b"".join(data for _, data in host.received) else b"")
        serve(terminals, WARM_UP + count / 30)
        start, before = time.monotonic(), [one.processor_seconds() for one in terminals]
        serve(terminals, SECONDS)
        shares = [(one.processor_seconds() - was) / SECONDS for one, was in zip(terminals, before)]
        serve(terminals, 1)
        megabytes = host.peak_megabytes()
    finally:
        for terminal in reversed(terminals):
            terminal.leave()
    hosts_frames, *all_frames = (terminal.frames() for terminal in terminals)
    rates = [
        sum(start <= arrival < start + SECONDS for arrival, _ in frames) / SECONDS
        for frames in all_frames
    ]
    waits = [delay for frames in all_frames for delay in delays(hosts_frames, frames, start)]
    return (
        f"speed {speed(log):.3f}, least fps {min(rates):.1f}, "
        f"behind the host {statistics.median(waits) * 1000:.0f} ms (median) "
        f"and {max(waits) * 1000:.0f} ms (most), host {shares[0]:.0%} of a core "
        f"and {megabytes:.0f} MB, each viewer {statistics.mean(shares[1:]):.2%}"
    )


def main(count, *options):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if options[0] == "ssh":
            recipe = sshd.recipe("ticklab-class.7").replace("/srv/ticklab", name)
            server = sshd.Sshd(folder, f"MaxStartups 200\n{recipe}")
            try:
                figures = measure(folder, int(count), server.client("ssh", "kiosk"), options[1:])
            finally:
                server.close()
        else:
            join = [PROGRAM, "--kiosk", "--join", folder / "socket"]
            figures = measure(folder, int(count), join, options)
    print(f"{count} viewers, {' '.join(options)}: {figures}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
