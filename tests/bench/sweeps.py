"""Times a sweep of short runs, and long ones on one core and on two. Usage: sweeps.py PROGRAM"""

import statistics
import subprocess
import sys
import time
from pathlib import Path

SCENES = Path(__file__).parent / "scenes"
RUNS = 5


def seconds(program, *options):
    def once():
        start = time.monotonic()
        subprocess.run([program, *options, SCENES / "ten-bodies.scene"], check=True,
                       stdout=subprocess.DEVNULL)
        return time.monotonic() - start

    return statistics.median(once() for _ in range(RUNS))


def main(program):
    short = seconds(program, "--ticks", "600", "--sweep", "frames=21..120")
    one, two = (seconds(program, "--ticks", "100000", "--sweep", "frames=61..68", "--jobs", jobs)
                for jobs in "12")
    print("| what | figure | target |\n| --- | --- | --- |")
    print(f"| 100 points of 600 ticks | {short:.2f} s | 0.5 |")
    print(f"| 8 points of 100,000 ticks, on two cores | {one / two:.2f} times as fast | 1.7 |")


if __name__ == "__main__":
    main(sys.argv[1])
