"""Measures the engine beside Box2D 2.4, and prints the tables of README.md.

usage: physics.py TICKLAB PEER [RUNS]
"""

import os
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

SCENES = Path(__file__).with_name("scenes")
TICKS = 300
# Box2D 3's time over that of 2.4 on each kind of workload: see README.md.
BOX2D_3 = {
    "balls-1k": 0.37,
    "bouncy-1k": 0.32,
    "mixed-2k": 0.21,
    "pyramid-820": 0.24,
    "gas-1k": 0.65,
    "cloth-900": 0.94,
}


class Cost(NamedTuple):
    ms: float  # of processor time, for the whole process
    kilobytes: float


def cost_of(command: list[str]) -> Cost:
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return Cost(1000 * (usage.ru_utime + usage.ru_stime), usage.ru_maxrss)


class Bench:
    def __init__(self, program: str, peer: str, runs: int) -> None:
        self.program, self.peer, self.runs = program, peer, runs

    def ours(self, name: str, ticks: int = TICKS) -> Cost:
        return cost_of([self.program, "--headless", f"--ticks={ticks}", f"{SCENES / name}.scene"])

    def median(self, measure: Callable[[], float]) -> float:
        return statistics.median(measure() for _ in range(self.runs))

    def beside_box2d(self, name: str) -> str:
        """The two take turns, so that a busy machine slows both."""
        peer = [self.peer, f"{SCENES / name}.scene", str(TICKS)]
        pairs = [(self.ours(name).ms, cost_of(peer).ms) for _ in range(self.runs)]
        ours, theirs = (statistics.median(times) / TICKS for times in zip(*pairs))
        ratio = statistics.median(a / b for a, b in pairs)
        return f"| {name} | {ours:.2f} | {theirs:.2f} | {ratio:.3f} | {ratio / BOX2D_3[name]:.2f} |"

    def growth(self, small: str, large: str) -> str:
        return f"{self.median(lambda: self.ours(large).ms / self.ours(small).ms):.1f} times"

    def tick_ms(self, name: str, ticks: int = TICKS, after: int = 0) -> float:
        """Leaves out starting, loading and the first `after` ticks."""
        spent = self.median(lambda: self.ours(name, after + ticks).ms - self.ours(name, after).ms)
        return spent / ticks

    def memory(self, name: str, bodies: int, ticks: int) -> str:
        return f"{self.ours(name, ticks).kilobytes / bodies:.2f} kB a body"

    def other_figures(self) -> Iterator[tuple[str, str]]:
        yield "balls-10k", f"{self.tick_ms('balls-10k'):.1f} ms a tick"
        yield "balls, 1,000 to 10,000", self.growth("balls-1k", "balls-10k")
        yield "gas, 1,000 to 10,000", self.growth("gas-1k", "gas-10k")
        yield "gas, 10,000 to 100,000", self.growth("gas-10k", "gas-100k")
        yield "chain-1k", f"{self.tick_ms('chain-1k'):.1f} ms a tick"
        yield "chain, 100 to 1,000", self.growth("chain-100", "chain-1k")
        yield "memory, gas-100k", self.memory("gas-100k", 100_000, 60)
        yield "memory, balls-10k", self.memory("balls-10k", 10_000, TICKS)
        asleep = self.tick_ms("pyramid-asleep", 60_000, after=TICKS)
        yield "pyramid, asleep", f"1/{self.tick_ms('pyramid-820') / asleep:.0f} of awake"
        yield "stars-2k", f"{self.tick_ms('stars-2k', 100):.1f} ms a tick"
        yield "ten-bodies", f"{1000 / self.tick_ms('ten-bodies', 100_000):,.0f} ticks a second"
        whole_run = self.median(lambda: self.ours("ten-bodies", 1).ms)
        yield "ten-bodies, start to end", f"{whole_run:.1f} ms"


def main() -> None:
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    bench = Bench(sys.argv[1], sys.argv[2], int(sys.argv[3]) if sys.argv[3:] else 5)
    print("| workload | ticklab, ms a tick | Box2D 2.4, ms a tick |", end=" ")
    print("share of 2.4 | share of 3, converted |")
    print("| --- | --- | --- | --- | --- |")
    for name in BOX2D_3:
        print(bench.beside_box2d(name), flush=True)
    print("\n| what | figure |\n| --- | --- |")
    for what, figure in bench.other_figures():
        print(f"| {what} | {figure} |", flush=True)


if __name__ == "__main__":
    main()
