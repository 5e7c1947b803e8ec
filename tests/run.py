"""Runs cmocka programs and Python test files, a process each, and counts their tests together.

Usage: run.py TEST...   A Python test can import its neighbours and the package `support`.
"""

import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TESTS = Path(__file__).resolve().parent
HANG_SECONDS = 300


@dataclass
class Outcome:
    output: str
    passed: int = 0
    failed: int = 0
    skipped: int = 0
    seconds: float = 0


def count_cmocka(output: str) -> Outcome:
    started, passed = output.count("[ RUN      ]"), output.count("[       OK ]")
    skipped = sum(map(int, re.findall(r"\[  SKIPPED \] (\d+) test", output)))
    return Outcome(output, passed, started - passed - skipped, skipped)


def count_unittest(output: str) -> Outcome:
    ran, _, verdict = output.rpartition("\nRan ")[2].partition(" ")
    if not ran.isdigit():
        return Outcome(output)
    skipped = sum(map(int, re.findall(r"skipped=(\d+)", verdict)))
    # A test whose subtests fail is reported once for each of them.
    failed = len(set(re.findall(r"^(?:FAIL|ERROR): (\S+ \S+)", output, re.MULTILINE)))
    return Outcome(output, max(0, int(ran) - failed - skipped), failed, skipped)


def run(test: str) -> Outcome:
    command, count = [os.path.abspath(test)], count_cmocka
    if test.endswith(".py"):
        folder, name = os.path.split(test)
        command = [sys.executable, "-B", "-m", "unittest", "discover", "-v",
                   "-s", folder, "-p", name]
        count = count_unittest
    environment = {**os.environ, "PYTHONPATH": str(TESTS), "CMOCKA_MESSAGE_OUTPUT": "STDOUT"}
    # A developer's own look would change the screens that the tests read.
    environment.pop("TICKLAB_LOOK", None)
    started = time.monotonic()
    try:
        done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, check=False,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              timeout=HANG_SECONDS)
        output, clean = done.stdout, done.returncode == 0
    except subprocess.TimeoutExpired as hang:
        output, clean = (hang.stdout or b"") + b"\ntimed out", False
    outcome = count(output.decode(errors="replace"))
    # A crash, a leak found at exit and a file without tests are failures too.
    if not clean or outcome.passed + outcome.skipped == 0:
        outcome.failed = max(1, outcome.failed)
    outcome.seconds = time.monotonic() - started
    return outcome


def report(test: str, outcome: Outcome) -> None:
    if outcome.failed:
        print(outcome.output)
    verdict = "FAIL" if outcome.failed else "ok"
    print(f"{verdict:4} {test} ({outcome.passed} in {outcome.seconds:.1f} s)", flush=True)
    for reason in sorted(set(re.findall(r"\.\.\. (skipped .*)", outcome.output))):
        print(f"     {reason}")


def main(tests: list[str]) -> int:
    passed = failed = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for test, outcome in zip(tests, pool.map(run, tests)):
            report(test, outcome)
            passed += outcome.passed
            failed += outcome.failed
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
