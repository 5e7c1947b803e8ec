"""Times a simple statement of a rule, and ten times as many. Usage: logic.py PROGRAM"""

import resource
import statistics
import subprocess
import sys

STATEMENTS = ("n += 1", "p.vx *= 0.99", "if n < 0: p.fx += 1", "p.vx *= pow(0.99, 60 * dt)")
CALLS = 10_000_000


def seconds(program, statement, rules, ticks):
    scene = "world walls=none gravity=1,0\nparticle p\nvar n\n"
    scene += f"each tick: {statement}\n" * rules
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    subprocess.run([program, "--headless", "--ticks", str(ticks), "-"], input=scene, text=True,
                   stdout=subprocess.DEVNULL, check=True)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def main(program):
    print("| statement | ns each, of 1,000 | time for ten times the rules |\n| --- | --- | --- |")
    for statement in STATEMENTS:
        few, many = (statistics.median(seconds(program, statement, rules, CALLS // 1000)
                                       for _ in range(3)) for rules in (1000, 10000))
        print(f"| `{statement}` | {few / CALLS * 1e9:.0f} | {many / few:.1f} times |")


if __name__ == "__main__":
    main(sys.argv[1])
