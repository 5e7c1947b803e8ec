"""A right answer to starter.py: ticklab --mark 'python3 answer.py'"""

import math
import sys

DT = 1 / 60
MAX_STEPS = 5

accumulator = 0.0
last = None
for line in sys.stdin:
    now, scale = map(float, line.split())
    if last is not None:
        accumulator += (now - last) * scale  # The timescale and the pause act here, never on dt.
    last = now
    for _ in range(MAX_STEPS * max(1, math.ceil(scale))):  # Fast-forward is no overload.
        if accumulator < DT:
            break
        print("update", DT)
        accumulator -= DT
    accumulator %= DT  # At the cap, whole steps are dropped: catching up would only be slower.
    print("render", accumulator / DT, flush=True)
