"""A class on one server: many kiosks at 80x24, each on a terminal that answers at once.

Usage: classroom.py SCENE...   Linux only, as memory and processor time are read from /proc.
"""

from __future__ import annotations

import csv
import fcntl
import os
import selectors
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from dataclasses import dataclass
from pathlib import Path

from support import PROGRAM, terminal_environment

VIEWERS = 30
WARM_UP, SECONDS = 2, 10


@dataclass
class Figures:
    speed: float  # the share of real time that reached the game
    fps: float
    megabytes: float
    core_share: float


class Viewer:
    """Lighter than the tests' sessions: emulating 30 screens would take most of the machine."""

    def __init__(self, options: list[str], log: Path) -> None:
        self.log, self.tail = log, b""
        self.fd, slave = os.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
        self.process = subprocess.Popen(
            [PROGRAM, "--kiosk", "--frame-log", str(log), *options], env=terminal_environment(),
            stdin=slave, stdout=slave, start_new_session=True,
        )
        os.close(slave)

    def answer(self) -> None:
        data = self.tail + os.read(self.fd, 1 << 16)
        self.tail = data[-3:]
        os.write(self.fd, b"\x1b[0n" * data.count(b"\x1b[5n") + b"\x1b[1;1R" * data.count(b"\x1b[6n"))

    def processor_seconds(self) -> float:
        return int(Path(f"/proc/{self.process.pid}/schedstat").read_text().split()[0]) / 1e9

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6

    def leave(self) -> None:
        os.close(self.fd)
        self.process.wait()

    def speed_and_fps(self) -> tuple[float, float]:
        rows = [row for row in csv.DictReader(self.log.read_text().splitlines())
                if float(row["real"]) > WARM_UP]
        real = sum(float(row["delta"]) for row in rows)
        dropped = sum(float(row["dropped"]) for row in rows)
        return 1 - dropped / real, sum(int(row["presented"]) for row in rows) / real


def serve(viewers: list[Viewer], seconds: float) -> None:
    with selectors.DefaultSelector() as selector:
        for viewer in viewers:
            selector.register(viewer.fd, selectors.EVENT_READ, viewer)
        end = time.monotonic() + seconds
        while (rest := end - time.monotonic()) > 0:
            for key, _ in selector.select(rest):
                key.data.answer()


def measure(count: int, options: list[str]) -> list[Figures]:
    with tempfile.TemporaryDirectory() as folder:
        viewers = [Viewer(options, Path(folder, f"{i}.csv")) for i in range(count)]
        try:
            serve(viewers, WARM_UP)
            before = [viewer.processor_seconds() for viewer in viewers]
            serve(viewers, SECONDS)
            costs = [(viewer.peak_megabytes(), (viewer.processor_seconds() - start) / SECONDS)
                     for viewer, start in zip(viewers, before)]
        finally:
            for viewer in viewers:
                viewer.leave()
        return [Figures(*viewer.speed_and_fps(), *cost) for viewer, cost in zip(viewers, costs)]


def main(scenes: list[str]) -> None:
    print(f"{VIEWERS} kiosks at 80x24 on {os.cpu_count()} cores, for {SECONDS} s")
    print(f"{'scene':24} {'least speed':>12} {'least fps':>10} {'most MB':>8} {'core each':>10}")
    for scene in scenes:
        seen = measure(VIEWERS, scene.split())
        print(f"{scene:24} {min(one.speed for one in seen):12.3f} {min(one.fps for one in seen):10.1f} "
              f"{max(one.megabytes for one in seen):8.1f} "
              f"{statistics.mean(one.core_share for one in seen):10.1%}", flush=True)
    print(f"one kiosk, paused: {measure(1, ['--paused', scenes[0]])[0].core_share:.2%} of a core")


if __name__ == "__main__":
    main(sys.argv[1:])
