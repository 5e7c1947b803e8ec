"""Measures the engine, and prints the tables of README.md.

usage: physics.py TICKLAB RUNS [PEER]
"""

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from typing import NamedTuple

from workloads import SCENES, WORKLOADS

TICKS = 300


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
    def __init__(self, program: str, runs: int) -> None:
        self.program, self.runs = program, runs

    def ours(self, name: str, ticks: int = TICKS) -> Cost:
        return cost_of([self.program, "--headless", f"--ticks={ticks}", f"{SCENES / name}.scene"])

    def median(self, measure: Callable[[], float]) -> float:
        return statistics.median(measure() for _ in range(self.runs))

    def workload_ms(self, name: str, peer: str | None) -> list[float]:
        """Ours, and the peer's if there is one. They take turns, so a busy machine slows both."""
        with tempfile.NamedTemporaryFile("w", suffix=".scene") as scene:
            print(*WORKLOADS[name](), sep="\n", file=scene, flush=True)
            commands = [[self.program, "--headless", f"--ticks={TICKS}", scene.name]]
            commands += [[peer, scene.name, str(TICKS)]] if peer else []
            runs = [[cost_of(command).ms for command in commands] for _ in range(self.runs)]
        return [statistics.median(times) / TICKS for times in zip(*runs)]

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


def print_workloads(bench: Bench, peer: str | None) -> None:
    print("| workload | ticklab, ms a tick | Box2D 3, ms a tick | share |")
    print("| --- | --- | --- | --- |")
    shares = []
    for name in WORKLOADS:
        ours, *theirs = bench.workload_ms(name, peer)
        shares += [ours / ms for ms in theirs]
        beside = f"{theirs[0]:.2f} | {shares[-1]:.2f}" if peer else "|"
        print(f"| {name} | {ours:.2f} | {beside} |", flush=True)
    if peer:
        print(f"| geometric mean | | | {statistics.geometric_mean(shares):.2f} |")
    else:
        print("\nTo compare with Box2D 3, give the prefix that it is installed in: BOX2D=PREFIX")


def main() -> None:
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    bench = Bench(sys.argv[1], int(sys.argv[2]))
    print_workloads(bench, sys.argv[3] if sys.argv[3:] else None)
    print("\n| what | figure |\n| --- | --- |")
    for what, figure in bench.other_figures():
        print(f"| {what} | {figure} |", flush=True)


if __name__ == "__main__":
    main()
