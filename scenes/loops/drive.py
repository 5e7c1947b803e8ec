"""Runs an unchanged pygame game on simulated time, with scripted keys and without a window.

    ticklab --game 'python3 drive.py [BUTTON=KEY,... ...] GAME.py EXPRESSION...'

ticklab-game(7) describes the arguments. Values evaluates the expressions, Input makes the events,
and Machine keeps the time and speaks the protocol. The replace_ functions put these in the place of
the real clocks, devices and files, and then main() runs the game's own loop.
"""

import builtins
import contextlib
import importlib
import io
import itertools
import math
import os
import random
import selectors
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import traceback
import types
from functools import partial
from typing import Any, Callable, NoReturn

SLACK = 1e-5  # Instants that are closer than this many seconds are the same.
LONGEST_LIMITER = 0.05  # A longer wait than this many seconds is a pause, not a frame limiter.
MOST_FLIPS = 100  # A game that flips so often without reading events has a frame in each flip.
MOUSE = -1  # the key code of a left click
Function = Callable[..., Any]
pygame: Any = None  # imported once the environment is set


class Values:
    """Evaluates the expressions where the game is now, or else where it last drew."""

    def __init__(self, texts: list[str], game: dict[str, Any]) -> None:
        self.codes = {" ".join(text.splitlines()): compile(text.strip(), text, "eval")
                      for text in texts}
        self.numbers = dict.fromkeys(self.codes, "none")
        self.game = game
        self.stack_at_flip: list[types.FrameType] = []
        self.explained: set[tuple[str, type]] = set()

    def evaluate(self, ended: bool = False) -> None:
        """Once the game has ended, an expression without a value keeps its last one."""
        frames = dict.fromkeys(game_stack() + self.stack_at_flip)
        scopes = [{**frame.f_globals, **frame.f_locals} for frame in frames] + [self.game]
        everything = {name: value for scope in reversed(scopes) for name, value in scope.items()}
        for text, code in self.codes.items():
            errors = []
            for scope in scopes:  # Several running methods may each have a `self`.
                try:
                    value = eval(code, {**everything, **scope})
                    if not math.isfinite(value):
                        raise ValueError(f"it is {value}")
                    self.numbers[text] = repr(float(value))
                    break
                except Exception as error:
                    errors.append(error)
            if len(errors) == len(scopes) and not ended:
                self.numbers[text] = "none"
                if (text, type(errors[0])) not in self.explained:
                    print(f"drive.py: {text} has no value: {errors[0]}", file=sys.stderr)
                self.explained.add((text, type(errors[0])))


def game_stack() -> list[types.FrameType]:
    return [frame for frame, _ in traceback.walk_stack(sys._getframe())
            if frame.f_globals is not globals() and frame.f_globals.get("__package__") != "asyncio"]


class Input:
    """Puts keys and timers into pygame's own queue of events."""

    def __init__(self, keys: dict[str, list[int]]) -> None:
        self.keys = keys
        self.down: set[int] = set()
        self.timers: dict[Any, tuple[float, float, int, Any]] = {}  # when, period, times, event

    def deliver(self, buttons: list[str], now: float) -> None:
        down = {key for button in buttons for key in self.keys.get(button, [])}
        changed, self.down = down ^ self.down, down
        if not pygame.display.get_init():
            return
        for key in sorted(changed, key=lambda key: (key in down, key)):  # releases first
            if key == MOUSE:
                kind = pygame.MOUSEBUTTONDOWN if key in down else pygame.MOUSEBUTTONUP
                pygame.event.post(pygame.event.Event(kind, button=1, pos=pygame.mouse.get_pos()))
                continue
            event = pygame.event.Event(pygame.KEYDOWN if key in down else pygame.KEYUP, key=key,
                                       mod=0, unicode=chr(key) if key < 128 else "",
                                       scancode=scancode(key))
            pygame.event.post(event)
            self.timers.pop("repeat", None)
            delay, period = pygame.key.get_repeat()
            if delay and key in down:
                self.timers["repeat"] = (now + delay / 1000, (period or delay) / 1000, 0, event)
        while self.timers:
            name = min(self.timers, key=lambda name: self.timers[name][0])
            when, period, times, event = self.timers[name]
            if when > now + SLACK:
                break
            pygame.event.post(event)
            when = math.inf if times == 1 else when + period  # 0 times means for ever.
            self.timers[name] = (when, period, times - 1, event)


def scancode(key: int) -> Any:
    return pygame.key.ScancodeWrapper(range(512))[key]


def key_states(keys: set[int]) -> Any:
    """These keys, in the form that pygame.key.get_pressed gives."""
    scancodes = {scancode(key) for key in keys - {MOUSE}}
    return pygame.key.ScancodeWrapper([code in scancodes for code in range(512)])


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
        self.line = 0  # how many lines are read: none until the game first waits
        self.now = self.start = self.end = 0.0  # in the game's seconds
        self.line_clock = 0.0  # the real seconds that the line gave
        self.buttons: list[str] = []
        self.pass_line = 2  # This pass cannot be over before the end of that line.
        self.has_drawn = False  # in this pass
        self.flips_since_events = MOST_FLIPS
        self.free_polling = 2.0  # the seconds of polling that are left before it is a busy wait

    def read(self) -> None:
        words = self.lines.readline().split()
        if not words:
            leave(0)
        clock, scale, self.buttons = float(words[0]), float(words[1]), words[2:]
        self.start = self.end
        self.end += (clock - self.line_clock) * scale if self.line else 0
        self.line, self.line_clock = self.line + 1, clock

    def answer(self) -> None:
        if self.line == 1:
            print("keys", file=self.answers)
        if self.line:
            for name, number in self.values.numbers.items():
                print("value", name, number, file=self.answers)
            print("render 0", file=self.answers, flush=True)

    def wait(self, until: float, line: int = 0) -> None:
        """Lets time pass to that instant. With a line, it ends the pass, and not before that."""
        saved, self.free_polling = self.free_polling, math.inf  # An expression may read the clock.
        began, first_line = self.now, self.line
        is_limiter = until - began < LONGEST_LIMITER + SLACK
        while self.line < line or self.end < until - SLACK:
            if self.line == first_line:
                self.values.evaluate()
            before = self.buttons
            self.inputs.deliver(before, self.end)
            self.answer()
            self.read()
            # A change of keys ends a frame early, so that it comes at one instant on any machine.
            changed = self.buttons != before and self.start > began + SLACK
            if changed and is_limiter and self.line > line:
                self.now = self.start
                break
        else:
            self.now = max(began, until, self.end if self.line == line else 0)
            if self.now > began or self.line > first_line:
                self.inputs.deliver(self.buttons, self.now)
        if line:
            self.pass_line, self.has_drawn = self.unfinished_line(), False
        self.free_polling = saved

    def unfinished_line(self) -> int:
        """The first line that ends after now. Line 1 takes no time."""
        return max(2, self.line + 1 if self.now > self.end - SLACK else self.line)

    def sleep(self, seconds: float) -> None:
        if seconds > 0:
            self.wait(self.now + seconds, self.pass_line if self.has_drawn else 0)

    def flip(self, *args: Any, **options: Any) -> None:
        """Ends a pass if the loop has come round without waiting. One pass may flip many times."""
        self.values.stack_at_flip = game_stack()
        if self.flips_since_events == 0 or self.flips_since_events >= MOST_FLIPS:
            if self.has_drawn:
                self.wait(self.now, self.pass_line)
            self.has_drawn, self.free_polling = True, max(self.free_polling, 0.2)
        self.flips_since_events += 1

    def poll(self, seconds: float = 0.0001) -> float:
        """The game reads the clock or a device. In a busy wait, that takes this long."""
        self.free_polling -= seconds
        if self.free_polling < 0:
            self.sleep(seconds)
        return self.now


def replace_time(machine: Machine) -> None:
    reading = 0.0  # the last that seconds() gave

    class Clock:
        def __init__(self) -> None:
            self.last, self.ms, self.fps = machine.now, 0, 0.0
            self.pass_line = machine.unfinished_line()

        def tick(self, framerate: float = 0) -> int:
            machine.wait(self.last + (1 / framerate if framerate > 0 else 0), self.pass_line)
            machine.flips_since_events = 1  # The pass has ended, so the next flip need not end it.
            machine.free_polling = 2.0
            self.ms = round(machine.now * 1000) - round(self.last * 1000)
            self.fps = 1 / (machine.now - self.last) if machine.now > self.last else self.fps
            self.last, self.pass_line = machine.now, machine.pass_line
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

    def by_thread(in_main: Function, in_others: Function) -> Function:
        main = threading.get_ident()
        return lambda *args: (in_main if threading.get_ident() == main else in_others)(*args)

    def seconds() -> float:  # It never gives one reading twice, as games divide by the difference.
        nonlocal reading
        reading = max(1e6 + now(), reading + 1e-9)
        return reading

    def delay(ms: float) -> int:
        began = machine.now
        time.sleep(ms / 1000)
        return round((machine.now - began) * 1000)

    def set_timer(event: Any, millis: float, loops: int = 0) -> None:
        event = pygame.event.Event(event) if isinstance(event, int) else event
        when = machine.now + millis / 1000 if millis > 0 else math.inf
        machine.inputs.timers[event.type] = (when, millis / 1000, loops, event)

    now = by_thread(machine.poll, lambda: machine.now)
    vars(subprocess)["time"] = types.SimpleNamespace(**vars(time))  # SysFont waits for a program.
    vars(selectors)["DefaultSelector"] = Selector
    vars(time)["sleep"] = by_thread(machine.sleep, time.sleep)
    for name in ("time", "monotonic", "perf_counter"):
        vars(time).update({name: seconds, name + "_ns": lambda: round(seconds() * 1e9)})
    vars(pygame.time).update(Clock=Clock, wait=delay, delay=delay, set_timer=set_timer,
                             get_ticks=lambda: round(now() * 1000))
    pygame.Clock = Clock


def replace_devices(machine: Machine) -> None:
    inputs, real_load = machine.inputs, pygame.image.load
    earlier = latest = inputs.down  # the keys at the last two readings of the events

    def read_events(real: Function, *args: Any, **options: Any) -> Any:
        nonlocal earlier, latest
        machine.poll(0.001)
        machine.flips_since_events = 0
        earlier, latest = latest, inputs.down
        return real(*args, **options)

    def wait(timeout: float = 0) -> Any:
        until = machine.now + timeout / 1000 - SLACK if timeout > 0 else math.inf
        while (event := pygame.event.poll()).type == pygame.NOEVENT and machine.now < until:
            machine.sleep(0.001)
        return event

    def get_pressed() -> Any:
        machine.poll()
        return key_states(inputs.down)

    def load(*args: Any, **options: Any) -> Any:
        """The same pixels, in an order of bytes that is drawn over ten times as fast."""
        image = real_load(*args, **options)
        convert = image.get_masks()[3] and pygame.display.get_surface()
        return image.convert_alpha() if convert else image

    for name in ("get", "poll", "peek", "pump"):
        setattr(pygame.event, name, partial(read_events, getattr(pygame.event, name)))
    pygame.event.wait, pygame.image.load = wait, load
    pygame.display.flip = pygame.display.update = machine.flip
    vars(pygame.key).update(get_pressed=get_pressed, get_focused=lambda: True,
                            get_just_pressed=lambda: key_states(latest - earlier),
                            get_just_released=lambda: key_states(earlier - latest))
    vars(pygame.mouse).update(
        get_pos=lambda: (pygame.display.get_surface() or pygame.Surface((0, 0))).get_rect().center,
        get_pressed=lambda num_buttons=3: (MOUSE in inputs.down,) + (False,) * (num_buttons - 1))
    for name in ("load", "play", "queue", "set_pos"):  # Sound would end in real time.
        setattr(pygame.mixer.music, name, lambda *args, **options: None)
    pygame.mixer.get_busy = lambda: False


def replace_files() -> None:
    """A file is copied to a temporary folder before the game changes it, and is read there."""
    def private(path: Any, changes: bool) -> Any:
        """The path to use in the place of this one."""
        if isinstance(path, int):
            return path
        real = os.path.abspath(os.fsdecode(path))
        if real in copied:
            return folder + real
        if not changes or real.startswith((folder, "/dev/")):
            return path
        is_folder = os.path.isdir(real)
        os.makedirs(folder + (real if is_folder else os.path.dirname(real)), exist_ok=True)
        if os.path.isfile(real):
            shutil.copyfile(real, folder + real)
        if not is_folder:  # The game must still find what a real folder holds.
            copied.add(real)
        return folder + real

    def use(real: Function, changes: bool, path: Any = ".", *args: Any, **options: Any) -> Any:
        return real(private(path, changes), *args, **options)

    def open_file(file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
        return use(real_open, any(sign in mode for sign in "wax+"), file, mode, *args, **options)

    def open_descriptor(path: Any, flags: int, *args: Any, **options: Any) -> Any:
        changes = flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC) != 0
        return use(real_os["open"], changes, path, flags, *args, **options)

    def connect(real: Function, database: Any, *args: Any, **options: Any) -> Any:
        is_file = database not in ("", ":memory:")
        return real(private(database, is_file), *args, **options)

    def rename(src: Any, dst: Any) -> None:
        real_os["replace"](private(src, True), private(dst, True))

    folder = tempfile.tempdir = tempfile.mkdtemp()
    copied: set[str] = set()
    # ticklab kills the process group of a run, so a shell outside it removes the folder. It waits
    # for the end of a pipe, whose other end is open for as long as this process lives.
    subprocess.Popen(["sh", "-c", 'read _; rm -rf "$0"', folder], stdin=os.pipe()[0],
                     stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True)
    real_open, real_os = open, dict(vars(os))
    # Unlike a function, a partial does not become a method in a class, such as older pathlib's.
    vars(builtins)["open"] = vars(io)["open"] = partial(open_file)
    vars(os).update(open=partial(open_descriptor), rename=partial(rename), replace=partial(rename))
    for changes, names in ((True, "remove unlink mkdir rmdir chmod utime truncate"),
                           (False, "stat lstat access listdir scandir listxattr")):
        for name in real_os.keys() & names.split():
            setattr(os, name, partial(use, real_os[name], changes))
    importlib.reload(shutil)  # It then goes by paths, and not by descriptors of folders.
    with contextlib.suppress(ImportError):
        sqlite3: Any = importlib.import_module("sqlite3")
        sqlite3.connect = partial(connect, sqlite3.connect)


def seed_randomness() -> None:
    """A generator that is given no seed gets the next of 0, 1, 2..."""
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
        button, keys = words.pop(0).split("=", 1)
        names[button] = keys
    if len(words) < 2:
        leave(2, __doc__)
    if not os.path.isfile(words[0]):
        leave(2, f"drive.py: {words[0]} is neither a file nor a button: {', '.join(names)}")
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy",
                      PYGAME_HIDE_SUPPORT_PROMPT="1")
    game, path = types.ModuleType("__main__"), os.path.abspath(words[0])
    replace_files()  # first, since a module may keep the functions that it finds
    try:
        pygame = importlib.import_module("pygame")
        values = Values(words[1:], vars(game))
    except (ImportError, SyntaxError) as error:
        leave(2, f"drive.py: {sys.executable}: {error}")
    codes = {button: list(map(key_code, keys.split(","))) for button, keys in names.items()}
    machine = Machine(values, Input(codes))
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
    machine.free_polling = math.inf
    values.evaluate(ended=True)
    while True:
        machine.answer()
        machine.read()


if __name__ == "__main__":
    main()
