"""Times traces, suites, --game and --shrink at two sizes. Usage: testing.py PROGRAM"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 5
DRIFT = "world walls=none gravity=0,0 sleep=off\ncircle b grid=40x25 spacing=3 vel-spread={}\n"
GAME = """import sys
for line in sys.stdin:
    now = float(line.split()[0])
    print("".join(f"value v{i} {now * i}\\n" for i in range(10)) + "render 0", flush=True)
"""


def seconds(folder, *words, status=0):
    def once():
        start = time.monotonic()
        done = subprocess.run([sys.argv[1], *map(str, words)], cwd=folder, check=False,
                              stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        assert done.returncode == status, words
        return time.monotonic() - start

    return statistics.median(once() for _ in range(RUNS))


def measure(folder, scale):
    figures = {}
    for name, spread in (("", 0.2), (", with speeds near 1e-9", 1e-9)):
        (folder / "drift.scene").write_text(DRIFT.format(spread))
        run = ("--headless", "--ticks", 100 * scale, "drift.scene")
        figures[f"write a trace of 100,000 rows{name}"] = seconds(folder, *run, "--trace", "a.csv")
        figures[f"compare a run with it{name}"] = seconds(folder, *run, "--compare", "a.csv")
    (folder / "suite").mkdir()
    for number in range(200 * scale):
        (folder / f"suite/{number}.scene").write_text('circle\nsweep "frames=30 144"\nagree\n')
    figures["a suite of 200 scenes, each with two points"] = seconds(folder, "suite")
    (folder / "game.py").write_text(GAME)
    figures["10 s of a Python game with 10 values"] = seconds(
        folder, "--game", f"{sys.executable} game.py", "--seconds", 10 * scale)
    frames = [90 if i == 4321 * scale else 16 + i % 7 / 5 for i in range(6000 * scale)]
    (folder / "player.txt").write_text("\n".join(map(str, frames)))
    (folder / "hitch.scene").write_text("circle\nloop max-steps=3\nexpect always dropped=0\n")
    figures["shrink 6,000 frames to one"] = seconds(
        folder, "hitch.scene", "--frames", "@player.txt", "--shrink", "small.scene", status=1)
    return figures


def main():
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as ten:
        small, large = measure(Path(one), 1), measure(Path(ten), 10)
    print("| what | seconds | ten times as much |\n| --- | --- | --- |")
    for name, figure in small.items():
        print(f"| {name} | {figure:.2f} | {large[name]:.2f} |")


if __name__ == "__main__":
    main()
