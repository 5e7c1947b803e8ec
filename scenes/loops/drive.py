"""Runs an unchanged pygame game on simulated time, with scripted keys and without a window.

    ticklab --game 'python3 drive.py [BUTTON=KEY,... ...] GAME.py EXPRESSION...'

An expression sees the game's globals and the locals of its running functions. The buttons are the
arrows and, for fire, space: `up=w fire=return,mouse` changes them. See ticklab-yours(7).
"""

import contextlib
import importlib
import itertools
import math
import os
import random
import selectors
import subprocess
import sys
import threading
import time
import traceback
import types
from typing import Any, Callable, NoReturn

SLACK = 1e-5  # Instants that are closer than this many seconds are the same.
BRIEF = 0.05  # A wait of up to this many seconds paces frames; a longer one is a pause in the game.
MANY = 100  # After so many flips without a look at the events, each flip is a frame.
MOUSE = -1  # the key code of a left click
pygame: Any = None  # imported once the environment is set


class Values:
    """Evaluates the expressions where the game is now, or else where it last drew."""

    def __init__(self, texts: list[str], game: dict[str, Any]) -> None:
        self.codes = {" ".join(text.splitlines()): compile(text.strip(), text, "eval")
                      for text in texts}
        self.last = dict.fromkeys(self.codes, "none")
        self.game = game
        self.drawn: list[types.FrameType] = []
        self.told: set[tuple[str, type]] = set()

    def stack(self) -> list[types.FrameType]:
        return [frame for frame, _ in traceback.walk_stack(sys._getframe())
                if frame.f_globals is not globals()
                and frame.f_globals.get("__package__") != "asyncio"]

    def evaluate(self, ended: bool = False) -> None:
        scopes = [{**frame.f_globals, **frame.f_locals}
                  for frame in dict.fromkeys(self.stack() + self.drawn)] + [self.game]
        names: dict[str, Any] = {}
        for scope in reversed(scopes):
            names.update(scope)
        for text, code in self.codes.items():
            errors = []
            for scope in scopes:  # Several running methods may each have a `self`.
                try:
                    value = eval(code, {**names, **scope})
                    if not math.isfinite(value):
                        raise ValueError(f"it is {value}")
                    self.last[text] = repr(float(value))
                    break
                except Exception as error:
                    errors.append(error)
            else:
                self.last[text] = self.last[text] if ended else "none"
                if not ended and (text, type(errors[0])) not in self.told:
                    self.told.add((text, type(errors[0])))
                    print(f"drive.py: {text} has no value: {errors[0]}", file=sys.stderr)


class Input:
    """Puts keys and timers into pygame's own queue of events."""

    def __init__(self, keys: dict[str, list[int]]) -> None:
        self.keys = keys
        self.down: set[int] = set()
        self.timers: dict[Any, tuple[float, float, int, Any]] = {}  # due, period, times, event

    def deliver(self, buttons: list[str], now: float) -> None:
        down = {key for button in buttons for key in self.keys.get(button, [])}
        changed, self.down = down ^ self.down, down
        if not pygame.display.get_init():
            return
        for key in sorted(changed, key=lambda key: (key in down, key)):
            if key == MOUSE:
                kind = pygame.MOUSEBUTTONDOWN if key in down else pygame.MOUSEBUTTONUP
                pygame.event.post(pygame.event.Event(kind, button=1, pos=pygame.mouse.get_pos()))
                continue
            event = pygame.event.Event(pygame.KEYDOWN if key in down else pygame.KEYUP, key=key,
                                       mod=0, unicode=chr(key) if key < 128 else "",
                                       scancode=self.scancode(key))
            pygame.event.post(event)
            self.timers.pop("repeat", None)
            delay, period = pygame.key.get_repeat()
            if delay and key in down:
                self.timers["repeat"] = (now + delay / 1000, (period or delay) / 1000, 0, event)
        while self.timers:
            name = min(self.timers, key=lambda name: self.timers[name][0])
            due, period, times, event = self.timers[name]
            if due > now + SLACK:
                break
            pygame.event.post(event)
            self.timers[name] = (math.inf if times == 1 else due + period, period, times - 1, event)

    def scancode(self, key: int) -> Any:
        return pygame.key.ScancodeWrapper(range(512))[key]

    def pressed(self, keys: set[int]) -> Any:
        state = [False] * 512
        for key in keys - {MOUSE}:
            state[self.scancode(key)] = True
        return pygame.key.ScancodeWrapper(state)


class Machine:
    """The game's time, which passes only while the game waits.

    A line of input is a frame of the machine, from `start` to `end`. A pass of the game's loop
    lasts until the machine's frame ends or its own wait does, whichever is later. So a game that
    is capped at 60 fps has frames of 1/60 s on a faster machine, as it would in reality.
    """

    def __init__(self, values: Values, inputs: Input) -> None:
        self.values, self.inputs = values, inputs
        self.lines, self.answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self.line = 0  # The first is read when the game first waits, so loading has no hurry.
        self.now = self.start = self.end = self.stamp = self.reading = 0.0
        self.buttons: list[str] = []
        self.due = 2  # the line at whose end the machine has done this pass
        self.shown = False  # This pass has drawn, and has not waited since.
        self.flips = MANY  # since the game looked at its events
        self.patience = 2.0

    def read(self) -> None:
        words = self.lines.readline().split()
        if not words:
            leave(0)
        stamp, scale, self.buttons = float(words[0]), float(words[1]), words[2:]
        self.start = self.end
        self.end += (stamp - self.stamp) * scale if self.line else 0
        self.line, self.stamp = self.line + 1, stamp

    def answer(self) -> None:
        if self.line:
            values = [f"value {name} {number}\n" for name, number in self.values.last.items()]
            self.answers.writelines(["keys\n" * (self.line == 1), *values, "render 0\n"])
            self.answers.flush()

    def wait(self, until: float, line: int = 0) -> None:
        """Lets time pass to that instant, and at least to the end of that line."""
        patience, self.patience = self.patience, math.inf  # An expression may read the clock.
        began, first = self.now, self.line
        while self.line < line or self.end < until - SLACK:
            if self.line == first:
                self.values.evaluate()
            before = self.buttons
            self.inputs.deliver(before, self.end)
            self.answer()
            self.read()
            # A change of keys ends a frame early, so that it comes at one instant on any machine.
            if (self.buttons != before and self.line > line and self.start > began + SLACK
                    and until - began < BRIEF + SLACK):
                self.now = self.start
                break
        else:
            self.now = max(began, until, self.end if self.line == line else 0)
            if self.now > began or self.line > first:
                self.inputs.deliver(self.buttons, self.now)
        if line:
            self.due, self.shown = self.next_line(), False
        self.patience = patience

    def next_line(self) -> int:
        return max(2, self.line + (self.now > self.end - SLACK))

    def sleep(self, seconds: float) -> None:
        if seconds > 0:
            self.wait(self.now + seconds, self.due if self.shown else 0)

    def flip(self, *args: Any, **options: Any) -> None:
        """Ends a frame only if the loop has come round without waiting."""
        self.values.drawn = self.values.stack()
        if not 0 < self.flips < MANY:
            if self.shown:
                self.wait(self.now, self.due)
            self.shown, self.patience = True, max(self.patience, 0.2)
        self.flips += 1

    def look(self, cost: float = 0.0001) -> float:
        """Reads the clock. That takes time once the game seems to be in a busy wait."""
        self.patience -= cost
        if self.patience < 0:
            self.sleep(cost)
        return self.now


def replace_time(machine: Machine) -> None:
    class Clock:
        def __init__(self) -> None:
            self.last, self.due, self.ms, self.fps = machine.now, machine.next_line(), 0, 0.0

        def tick(self, framerate: float = 0) -> int:
            machine.wait(self.last + (1 / framerate if framerate > 0 else 0), self.due)
            machine.flips, machine.patience = 1, 2.0
            self.ms = round(machine.now * 1000) - round(self.last * 1000)
            self.fps = 1 / (machine.now - self.last) if machine.now > self.last else self.fps
            self.last, self.due = machine.now, machine.due
            return self.ms

        def get_time(self) -> int:
            return self.ms

        def get_fps(self) -> float:
            return self.fps

        tick_busy_loop, get_rawtime = tick, get_time

    class Selector(selectors.SelectSelector):  # where asyncio sleeps
        def select(self, timeout: Any = None) -> Any:
            time.sleep(timeout or 0)
            return super().select(timeout and 0)

    def in_main(simulated: Callable[..., Any], other: Callable[..., Any]) -> Callable[..., Any]:
        main = threading.get_ident()
        return lambda *args: (simulated if threading.get_ident() == main else other)(*args)

    def seconds() -> float:  # It never gives one reading twice, as games divide by the difference.
        machine.reading = max(1e6 + look(), machine.reading + 1e-9)
        return machine.reading

    def delay(ms: float) -> int:
        began = machine.now
        time.sleep(ms / 1000)
        return round((machine.now - began) * 1000)

    def set_timer(event: Any, millis: float, loops: int = 0) -> None:
        event = pygame.event.Event(event) if isinstance(event, int) else event
        due = machine.now + millis / 1000 if millis > 0 else math.inf
        machine.inputs.timers[event.type] = (due, millis / 1000, loops, event)

    look = in_main(machine.look, lambda: machine.now)
    vars(subprocess)["time"] = types.SimpleNamespace(**vars(time))  # SysFont waits for a program.
    vars(selectors)["DefaultSelector"] = Selector
    vars(time)["sleep"] = in_main(machine.sleep, time.sleep)
    for name in ("time", "monotonic", "perf_counter"):
        vars(time).update({name: seconds, name + "_ns": lambda: round(seconds() * 1e9)})
    vars(pygame.time).update(Clock=Clock, wait=delay, delay=delay, set_timer=set_timer,
                             get_ticks=lambda: round(look() * 1000))
    pygame.Clock = Clock


def replace_devices(machine: Machine) -> None:
    def watched(real: Callable[..., Any]) -> Callable[..., Any]:
        def call(*args: Any, **options: Any) -> Any:
            machine.look(0.001)
            machine.flips = 0
            history[:] = history[1], inputs.down
            return real(*args, **options)
        return call

    def wait(timeout: float = 0) -> Any:
        until = machine.now + timeout / 1000 - SLACK if timeout > 0 else math.inf
        while (event := pygame.event.poll()).type == pygame.NOEVENT and machine.now < until:
            machine.sleep(0.001)
        return event

    def keys() -> Any:
        machine.look()
        return inputs.pressed(inputs.down)

    def load(*args: Any, **options: Any) -> Any:
        """The same pixels, in an order of bytes that is drawn over ten times as fast."""
        image = real_load(*args, **options)
        convert = image.get_masks()[3] and pygame.display.get_surface()
        return image.convert_alpha() if convert else image

    inputs, real_load, pygame.image.load = machine.inputs, pygame.image.load, load
    history = [inputs.down] * 2  # the keys at the last two looks at the events
    for name in ("get", "poll", "peek", "pump"):
        setattr(pygame.event, name, watched(getattr(pygame.event, name)))
    pygame.event.wait = wait
    pygame.display.flip = pygame.display.update = machine.flip
    vars(pygame.key).update(get_pressed=keys, get_focused=lambda: True,
                            get_just_pressed=lambda: inputs.pressed(history[1] - history[0]),
                            get_just_released=lambda: inputs.pressed(history[0] - history[1]))
    vars(pygame.mouse).update(
        get_pos=lambda: (pygame.display.get_surface() or pygame.Surface((0, 0))).get_rect().center,
        get_pressed=lambda num_buttons=3: (MOUSE in inputs.down,) + (False,) * (num_buttons - 1))
    for name in ("load", "play", "queue", "set_pos"):  # Sound would end in real time.
        setattr(pygame.mixer.music, name, lambda *args, **options: None)
    pygame.mixer.get_busy = lambda: False


def seed_randomness() -> None:
    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        real(self, next(seeds) if a is None else a, version)

    real, seeds = random.Random.seed, itertools.count()
    setattr(random.Random, "seed", seed)
    random.seed = getattr(random.random, "__self__").seed
    random.seed()
    with contextlib.suppress(ImportError):
        numpy: Any = importlib.import_module("numpy.random")
        numpy.bit_generator.randbits = lambda bits: next(seeds)
        numpy.seed(0)


def key_code(name: str) -> int:
    code = getattr(pygame, "K_" + name.lower(), getattr(pygame, "K_" + name.upper(), None))
    if code is None and name != "mouse":
        leave(2, f"drive.py: pygame has no key K_{name}")
    return MOUSE if code is None else int(code)


def leave(status: int, message: Any = "") -> NoReturn:
    print(message, end="\n" if message else "", file=sys.stderr, flush=True)
    os._exit(status)  # The game can neither catch this nor delay it.


def restart(command: list[str], **environment: str) -> NoReturn:
    os.execve(command[0], command, {**os.environ, **environment})


def main() -> None:
    global pygame
    command, here = [sys.executable, *sys.argv], os.getcwd()
    if os.environ.get("PYTHONHASHSEED") != "0":  # It orders sets, and is read only at the start.
        restart(command, PYTHONHASHSEED="0")
    words = sys.argv[1:]
    names = {"left": "left", "right": "right", "up": "up", "down": "down", "fire": "space"}
    while words and "=" in words[0] and words[0].partition("=")[0] in names:
        button, _, names[button] = words.pop(0).partition("=")
    if len(words) < 2:
        leave(2, __doc__)
    if not os.path.isfile(words[0]):
        leave(2, f"drive.py: {words[0]} is neither a file nor a button: {', '.join(names)}")
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy",
                      PYGAME_HIDE_SUPPORT_PROMPT="1")
    game, path = types.ModuleType("__main__"), os.path.abspath(words[0])
    try:
        pygame = importlib.import_module("pygame")
        values = Values(words[1:], vars(game))
    except (ImportError, SyntaxError) as error:
        leave(2, f"drive.py: {sys.executable}: {error}")
    machine = Machine(values, Input({button: [key_code(name) for name in names[button].split(",")]
                                     for button in names}))
    replace_time(machine)
    replace_devices(machine)
    seed_randomness()
    sys.modules["__main__"], sys.path[0], sys.argv = game, os.path.dirname(path), [path]
    game.__file__, sys.dont_write_bytecode = path, True
    os.chdir(folder := os.environ.get("DRIVE_FOLDER", os.path.dirname(path)))
    try:
        with open(path, "rb") as source:
            exec(compile(source.read(), path, "exec"), vars(game))
    except SystemExit as end:
        if end.code and (isinstance(end.code, int) or not machine.line):
            leave(1, f"drive.py: the game failed, with exit({end.code!r})")
    except BaseException as error:
        # A game such as code/main.py may look for its files from where it was started.
        if isinstance(error, (OSError, pygame.error)) and not machine.line and folder != here:
            print(f"drive.py: trying again in {here} after: {error}", file=sys.stderr)
            os.chdir(here)
            os.dup2(machine.lines.fileno(), 0)
            os.dup2(machine.answers.fileno(), 1)
            restart(command, DRIVE_FOLDER=here)
        leave(1, traceback.format_exc().rstrip())
    if not machine.line:
        leave(1, "drive.py: the game ended before its first frame")
    machine.patience = math.inf
    values.evaluate(ended=True)
    while True:
        machine.answer()
        machine.read()


if __name__ == "__main__":
    main()
