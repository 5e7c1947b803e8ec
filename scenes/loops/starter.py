"""Write the loop, and have it marked: ticklab --mark 'python3 starter.py'

Watch it beside the right one: ticklab track --loop 'python3 starter.py'
"""

import sys

DT = 1 / 60


def update(dt: float) -> None:
    """Moves the world on by one step of dt seconds."""
    print("update", dt)


def render(alpha: float) -> None:
    """Ends the frame. Draws between the last two states: 0 is the older, and 1 the newer."""
    print("render", alpha, flush=True)


# A line comes for each frame: the clock in seconds, and the timescale, which is 0 while paused.
# The first is the clock at the start.
for line in sys.stdin:
    now, scale = map(float, line.split())
    # Your loop goes here. This one moves the world once a frame: what does that do at 144 fps?
    update(DT)
    render(1)
