"""The functions that a loop from `ticklab --print-loop` calls.

The printed program takes the imports from here, and each function or class that it names. Two empty
lines separate them, and each may use only those above it, apart from the integrator.
"""

import struct
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, floor  # noqa: F401 (ceil is for the loop's cap)

MS = Fraction(1, 1000)  # Times are exact fractions of a second, so 60 steps of 1/60 make 1.


class Host:
    """What ticklab has said of this frame, and what is to be said back. See ticklab-yours(7)."""

    now = Fraction(0)
    paused = False
    keys: list[str] = []
    alpha = 0.0


def start() -> None:
    """Reads the clock's first time."""
    Host.now = Fraction((next(sys.stdin, "") or sys.exit(__doc__)).split()[0])
    print("render", Host.alpha, flush=True)


def frames() -> Iterator[tuple[Fraction, bool]]:
    """Waits for each frame, and gives its timescale and whether the game is paused."""
    scale = Fraction(1)
    for line in sys.stdin:
        now, asked, *Host.keys = line.split()
        Host.now, Host.paused = Fraction(now), float(asked) == 0
        scale = Fraction(asked).limit_denominator(2**31) or scale
        yield scale, Host.paused
        print("render", Host.alpha, flush=True)


def monotonic() -> Fraction:
    """A clock that nobody can set."""
    return Host.now


def wall_clock() -> Fraction:
    """The time of day. ticklab sends one clock, so here it is never set."""
    return Host.now


def float32(time: Fraction) -> Fraction:
    """The time as a 32-bit float holds it."""
    (rounded,) = struct.unpack("f", struct.pack("f", time))
    return Fraction(round(rounded * 1e9), 10**9)


def sleep(time: Fraction) -> None:
    """Sleeps if the time is above 0. The machine is ticklab's, which does that for us."""


def pad_frame(length: Fraction) -> None:
    """Sleeps until the frame has lasted that long. The machine is ticklab's, which does that."""


def wait_for_next_refresh() -> None:
    """Vsync: waits for the display. The machine is ticklab's, which does that for us."""


def refresh_display_now() -> None:
    """Variable refresh: the display waits for us. The machine is ticklab's, which does that."""


def at_most(dt: Fraction, left: Fraction) -> Fraction:
    """The smaller of the two. A remainder below a microsecond gets no step of its own."""
    return left if left < dt + MS / 1000 else dt


def snap(delta: Fraction, refresh: Fraction) -> Fraction:
    """Rounds to whole refreshes of the display, if that changes it by at most 0.2 ms."""
    whole = floor(delta / refresh + Fraction(1, 2)) * refresh
    return whole if whole > 0 and abs(delta - whole) <= MS / 5 else delta


class Refreshes:
    """What in_refreshes() keeps from frame to frame."""

    frames = 0
    block_time = carried = Fraction(0)
    is_off_rate = False


def in_refreshes(delta: Fraction, refresh: Fraction) -> Fraction:
    """Once the game keeps to the display's rate, counts each frame as whole refreshes."""
    Refreshes.frames += 1
    Refreshes.block_time += delta
    if Refreshes.frames % 64 == 0:
        error = abs(64 * refresh - Refreshes.block_time)
        Refreshes.is_off_rate = error >= Refreshes.block_time / 20
        Refreshes.block_time = Fraction(0)
    is_steady = Refreshes.frames > 180 and not Refreshes.is_off_rate
    if not is_steady or not MS <= delta <= 1 or refresh > 20 * MS:
        return delta
    owed = Refreshes.carried + delta
    whole = max(1, (owed + MS / 10**6) // refresh) * refresh
    Refreshes.carried = owed - whole
    return whole


class Recent:
    """The lengths of the last ten frames, oldest first, and how many frames there have been."""

    deltas: list[Fraction] = []
    count = 0


def guard(delta: Fraction) -> Fraction:
    """Phaser's guard: holds the first 120 frames to 1/60 s, and then replaces any over 200 ms."""
    Recent.deltas = Recent.deltas or [Fraction(1, 60)] * 10
    if Recent.count < 120:
        return Fraction(1, 60) if delta > Fraction(16666667, 10**9) else delta
    return Recent.deltas[0] if delta > 200 * MS else delta


def mean_of_last_ten(delta: Fraction) -> Fraction:
    """The mean length of the last ten frames that were not paused."""
    if Host.paused:
        return delta
    Recent.deltas = [*Recent.deltas[-9:], delta]
    Recent.count += 1
    return sum(Recent.deltas, Fraction(0)) / len(Recent.deltas)


class JitterFix:
    """Godot's physics jitter fix. It learns how many steps the last 1 to 12 frames usually run, and
    moves up to `leeway` steps' time between frames to keep to that. Like Godot, it uses floats."""

    def __init__(self, dt: Fraction, leeway: float) -> None:
        self.dt, self.leeway = dt, leeway
        self.ran = list(range(12))  # Item i is for the last i + 1 frames together.
        self.usual = list(range(12))
        self.accumulator = self.deficit = 0.0
        self.unread = 0  # Nanoseconds.

    def choose_steps(self, owed: float) -> int:
        low, high, fits = self.usual[0], self.usual[0] + 1, True
        for usual, ran in zip(self.usual[1:], self.ran):
            fits = fits and low - 1 <= usual - ran <= high
            if fits:
                low, high = max(low, usual - ran), min(high, usual - ran + 1)
        steps = floor(owed)
        if steps < low:
            steps = min(low, floor(owed + self.leeway))
        elif steps > high:
            steps = max(high, floor(owed - self.leeway))
        self.ran = [ran + max(0, steps) for ran in [0, *self.ran[:-1]]]
        if not (fits and low <= steps <= high):
            self.usual = [max(ran - 1, min(usual, ran)) for usual, ran in zip(self.usual, self.ran)]
        return self.ran[0]

    def clamp_to_usual(self, delta: float, dt: float) -> float:
        low, high = float(self.usual[0]), self.usual[0] + 1.0
        for count, usual in enumerate(self.usual[1:], 2):
            if usual / count > high or (usual + 1) / count < low:
                if count <= 4:
                    return delta
                break
            low, high = max(low, usual / count), min(high, (usual + 1) / count)
        return min(max(delta, low * dt), high * dt)

    def advance(self, measured: float) -> int:
        hz = float(1 / self.dt)
        dt, due = 1 / hz, measured + self.deficit
        owed = self.accumulator + due
        steps = self.choose_steps(owed * hz)
        least = due - (owed - steps * dt)
        delta = self.clamp_to_usual(due, dt)
        delta = min(max(delta, due - self.leeway * dt), due + self.leeway * dt)
        delta = max(min(max(delta, least), least + dt), measured / 8)
        self.deficit, self.accumulator = due - delta, delta - least
        more = floor(self.accumulator * hz) if self.accumulator > dt else 0
        self.accumulator -= more * dt
        return steps + more

    def __call__(self, delta: Fraction, accumulator: Fraction) -> Fraction:
        """Returns the time that makes the loop's accumulator run the steps that Godot would."""
        if Host.paused:
            return delta
        if abs(float(accumulator) - self.accumulator) > 1e-6:
            self.accumulator = float(accumulator)
        microseconds, self.unread = divmod(self.unread + max(0, floor(delta * 10**9)), 1000)
        steps = self.advance(microseconds / 1e6)
        rest = Fraction(int(max(0.0, self.accumulator) * 1e9), 10**9)
        return steps * self.dt + min(rest, self.dt - MS / 10**6) - accumulator


@dataclass
class Ball:
    """This program's world: a ball that falls and spins. ticklab's world takes the same steps."""

    height: float = 10
    speed: float = 0
    angle: float = 0
    alpha: float = 1  # Where it is between the last two ticks.


def gravity(height: float) -> float:
    """The ball's acceleration at that height."""
    return -10


def euler(height: float, speed: float, dt: float) -> tuple[float, float]:
    """Moves by the old speed, and then changes the speed."""
    return height + speed * dt, speed + gravity(height) * dt


def semi_implicit(height: float, speed: float, dt: float) -> tuple[float, float]:
    """Changes the speed, and then moves by the new one."""
    speed += gravity(height) * dt
    return height + speed * dt, speed


def verlet(height: float, speed: float, dt: float) -> tuple[float, float]:
    """Changes the speed in two halves, before and after the move."""
    speed += gravity(height) * dt / 2
    height += speed * dt
    return height, speed + gravity(height) * dt / 2


def rk4(height: float, speed: float, dt: float) -> tuple[float, float]:
    """Takes a weighted mean of four estimates of how the height and the speed change."""
    rise = gain = total_rise = total_gain = 0.0
    for share, weight in ((0, 1), (0.5, 2), (0.5, 2), (1, 1)):
        rise, gain = speed + gain * share * dt, gravity(height + rise * share * dt)
        total_rise, total_gain = total_rise + weight * rise, total_gain + weight * gain
    return height + total_rise * dt / 6, speed + total_gain * dt / 6


integrate = verlet  # The loop sets its own.


def step(ball: Ball, dt: Fraction) -> Ball:
    """One tick: moves the ball on by dt, and tells ticklab to do the same to its world."""
    if dt <= 0:
        return ball
    print("update", float(dt))
    return Ball(*integrate(ball.height, ball.speed, float(dt)), ball.angle + 90 * float(dt))


def teleport(ball: Ball) -> Ball:
    """Puts the ball back at the top once it has fallen to the ground."""
    return replace(ball, height=10, speed=0) if ball.height < 0 else ball


def new_keys() -> list[str]:
    """The keys that came with this frame."""
    return list(Host.keys)


def push(ball: Ball, keys: list[str]) -> Ball:
    """Each press of Up adds to the ball's speed."""
    return replace(ball, speed=ball.speed + 5 * keys.count("up"))


def each_frame(dt: Fraction) -> None:
    """The place for game code that runs once a frame, as a scene's `each frame` rules do."""


def blend(prev: Ball, curr: Ball, alpha: Fraction) -> Ball:
    """The ball as it was at that fraction of the way from the last tick but one to the last."""
    share = max(0.0, float(alpha))
    return Ball(prev.height + (curr.height - prev.height) * share, curr.speed,
                prev.angle + (curr.angle - prev.angle) * share, share)


def guess(curr: Ball, alpha: Fraction, dt: Fraction) -> Ball:
    """The ball as it will be after that fraction of the next tick, if nothing gets in its way."""
    share = max(0.0, float(alpha))
    return Ball(curr.height + curr.speed * share * dt, curr.speed, curr.angle + 90 * share * dt,
                1 + share)


def look_at(ball: Ball) -> None:
    """The place to aim a camera. ticklab aims its own."""


def draw(ball: Ball) -> None:
    """Has ticklab draw its world at the same moment as this ball."""
    Host.alpha = ball.alpha
