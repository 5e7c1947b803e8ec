"""The program that --print-loop writes does what its lane does, and is what the screen shows."""

import json
import random
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import product
from types import SimpleNamespace

from cli import DRIFTER, ENGINES, LESSONS, CliTest, column, rows_of

LOOP_HEADING = "# The loop."
FRAME_HEADING = "for scale, paused in frames():\n"

# With jitter, a simulated clock carries no fraction of a nanosecond, so results can be exact.
# The filters reach their late states after 120 and 180 even frames, and leave them after 256.
ROUGH = "frames=60x200,250ms,144x20,25x8,1.2s,60x30,7x3,59.94x60 jitter=300us"
ROUGH_SECONDS = 8.5
SHORT = "frames=60x12,250ms,144x20,25x8,700ms,60x20,7x2 jitter=300us"
UNEVEN = "frames=60x9,140ms,144x30,25x5 jitter=1ms"
# The second pause holds a long frame. Each pair of keys sets the clock back and then forward.
ROUGH_KEYS = ("0.51s=pause,0.72s=pause,1.01s=faster,1.31s=slower,1.41s=slower,1.71s=normal,"
              "2.21s=clock-back,2.61s=clock-forward,3.71s=pause,5.31s=pause,5.51s=faster,"
              "6.11s=clock-back,6.21s=clock-forward,7.01s=normal")
SHORT_KEYS = ("0.11s=pause,0.53s=pause,0.71s=faster,1.71s=slower,1.75s=clock-back,"
              "1.85s=clock-forward,1.91s=slower,2.31s=normal")

# A tick notes its own length, and the sum of the dt that the frame rules have had.
TIMED = DRIFTER + "var length=0 seen=0 t=0\neach tick: length = dt; seen = t\n"
FRAME_RULE = "each frame: t += dt\n"
# The program's Ball.
BALL = "circle ball pos=0,10 spin=90 mass=1\n"
FALLING = "world gravity=0,-10 walls=none\n" + BALL
SPRUNG = ("world gravity=0,0 walls=none\n" + BALL
          + "spring a=0,-100 b=ball length=100 stiffness=9\n")


def exact(seconds):
    """A time from a log, which is a whole number of nanoseconds."""
    return Fraction(round(seconds * 1e9), 10**9)


def options_of(settings):
    return [word for setting in settings.split() for word in ("--" + setting).split("=")]


def body_of(program):
    """The lines of a frame, without their comments."""
    lines = program.partition(FRAME_HEADING)[2].splitlines()
    return [line[4:].partition("  #")[0].rstrip() for line in lines]


def setup_of(program):
    lines = program.partition(LOOP_HEADING)[2].partition(FRAME_HEADING)[0].splitlines()
    return [line.partition("  #")[0].rstrip() for line in lines[1:]]


@dataclass
class Frame:
    """What a program is told in one frame, and what it then does."""

    now: Fraction
    scale: Fraction = Fraction(1)
    wall_offset: int = 0
    keys: list = field(default_factory=list)
    steps: list = field(default_factory=list)
    alpha: float = 0
    variables: dict = field(default_factory=dict)


def frames_of(log, settings, keys=""):
    """The start, and then each frame of a frame log with the keys that came before it."""
    given = dict(setting.split("=") for setting in settings.split())
    scale, uptime = Fraction(given.get("timescale", 1)), int(given.get("uptime", "0s")[:-1])
    presses = [key.split("s=") for key in keys.split(",") if key]
    frames = [Frame(Fraction(uptime), scale)]
    paused, offset = False, 0
    for row in log:
        now, pressed = exact(row["real"]), []
        while presses and Fraction(presses[0][0]) <= now:
            pressed.append(presses.pop(0)[1])
        for key in pressed:
            paused ^= key == "pause"
            scale = {"faster": scale * 2, "slower": scale / 2, "normal": 1}.get(key, scale)
        frames.append(Frame(uptime + now, 0 if paused else scale, offset, pressed))
        # A frame has read the clock by the time that it takes these keys.
        offset += 2 * (pressed.count("clock-forward") - pressed.count("clock-back"))
    return frames


class Program:
    """A printed program in this process, where its functions can be replaced or watched."""

    def __init__(self, text):
        parts, heading, loop = text.partition(LOOP_HEADING)
        self.loop = heading + loop
        self.names = {"print": self.hear}
        self.frame = None
        exec(parts, self.names)
        self.names["wall_clock"] = lambda: self.frame.now + self.frame.wall_offset

    def hear(self, word, number, flush=False):
        if word == "update":
            self.frame.steps.append(number)
        else:
            self.frame.alpha, self.frame.variables = number, dict(self.names)

    def watch(self, name, observer):
        """Gives the observer the result and the arguments of each call."""
        function = self.names[name]

        def watched(*arguments):
            result = function(*arguments)
            observer(result, *arguments)
            return result

        self.names[name] = watched

    def lines(self, frames):
        for self.frame in frames:
            seconds, nanoseconds = divmod(int(self.frame.now * 10**9), 10**9)
            keys = [key for key in self.frame.keys if key == "up"]
            yield " ".join([f"{seconds}.{nanoseconds:09}", str(float(self.frame.scale)), *keys])

    def run(self, frames):
        lines = self.lines(frames)
        self.names.update(sys=SimpleNamespace(stdin=lines))
        exec(self.loop, self.names)
        return frames[1:]


class ListingTest(CliTest):
    def printed(self, *words):
        return self.ticklab("--print-loop", *words).stdout

    def logs(self, scene, settings, seconds, keys=""):
        """Runs a scene, and returns its program and the logs of its last lane."""
        words = [self.write("test.scene", scene), *options_of(settings)]
        self.ticklab("--headless", *words, "--seconds", seconds, *(["--keys", keys] * bool(keys)),
                     "--frame-log", "frames.csv", "--trace", "ticks.csv", "--draw-log", "drawn.csv")
        lanes = re.findall(r'^lane "(.*)"', scene, re.MULTILINE) or [None]
        frames, ticks, drawn = ([row for row in rows_of(self.read(name + ".csv"))
                                 if row.get("lane") == lanes[-1]]
                                for name in ("frames", "ticks", "drawn"))
        program = Program(self.printed(*words, "--of-lane", len(lanes)))
        return program, SimpleNamespace(frames=frames, ticks=ticks[1:], drawn=drawn)

    def listed_faults(self):
        listed = self.ticklab("--help").stdout.partition("Bugs, for --bug:\n")[2]
        faults = listed.partition("\n\n")[0].split()
        self.assertIn("keep-debt", faults)
        return faults

    def listed_values(self, option):
        return re.search(rf"--{option} (\S+\|\S+)", self.ticklab("--help").stdout)[1].split("|")


class Time(ListingTest):
    def assert_same_time(self, settings, is_long=False, scene=TIMED):
        machine, seconds, keys = ((ROUGH, ROUGH_SECONDS, ROUGH_KEYS) if is_long
                                  else (SHORT, 3, SHORT_KEYS))
        if "wall-clock" in settings:
            seconds += 2  # A loop that waits for a tick sleeps for as long as its clock went back.
        with self.subTest(settings):
            program, lane = self.logs(scene, f"{machine} {settings}", seconds, keys)
            frame_dts, sums = [], []
            program.names["each_frame"] = frame_dts.append
            program.watch("step", lambda _, ball, dt: dt > 0 and sums.append(len(frame_dts)))
            frames = program.run(frames_of(lane.frames, settings, keys))
            self.assertEqual([len(frame.steps) for frame in frames], column(lane.frames, "steps"))
            self.assert_near([step for frame in frames for step in frame.steps],
                             column(lane.ticks, "length"), 1e-14)
            self.assert_same_alpha(program, frames, lane.frames)
            totals = [0.0]
            for dt in frame_dts:
                totals.append(totals[-1] + float(dt))
            self.assert_near([totals[count] for count in sums], column(lane.ticks, "seen"), 1e-12)

    def assert_same_alpha(self, program, frames, log):
        """A loop that draws the last tick says 1. Its accumulator must still be the lane's."""
        first_drawn = next(index for index, frame in enumerate(frames) if frame.scale)
        frames, log = frames[first_drawn:], log[first_drawn:]
        if "draw(curr)" not in program.loop:
            ahead = "guess(" in program.loop
            drawn = [frame.alpha - ahead for frame in frames]
            self.assert_near(drawn, column(log, "alpha"), 1e-12)
            return
        self.assertEqual({frame.alpha for frame in frames}, {1})
        played = [(frame.variables, row) for frame, row in zip(frames, log) if frame.scale]
        self.assert_near([max(0, names.get("accumulator", 0)) / names["dt"] % 1
                          for names, _ in played], [row["alpha"] for _, row in played], 1e-12)

    def test_every_step_mode_takes_the_steps_of_its_lane(self):
        for step, scale_on in product(self.listed_values("step"),
                                      self.listed_values("timescale-on")):
            self.assert_same_time(f"step={step} timescale-on={scale_on}")

    def test_every_cap_and_way_to_draw_is_that_of_its_lane(self):
        for cap, interp in zip(("auto", "off", "2"), self.listed_values("interp"), strict=True):
            self.assert_same_time(f"max-steps={cap} interp={interp} hz=144 timescale=3/2")

    def test_every_fault_goes_wrong_as_its_lane_does(self):
        for fault in self.listed_faults():
            self.assert_same_time(f"bug={fault} uptime=2592000s limit=144")

    def test_every_fault_changes_the_program(self):
        right = self.printed("--limit", 144)
        for fault in self.listed_faults():
            self.assertNotEqual(self.printed("--limit", 144, "--bug", fault), right, fault)

    def test_every_engine_takes_the_steps_of_its_lane(self):
        for engine in self.listed_values("engine"):
            self.assert_same_time(f"engine={engine}", True, TIMED + FRAME_RULE)
        self.assert_same_time("engine=godot vsync=on", True, TIMED + FRAME_RULE)

    def test_every_filter_gives_the_deltas_of_its_lane(self):
        for deltas in self.listed_values("deltas"):
            self.assert_same_time(f"deltas={deltas} vsync=on", True)

    def test_every_clamp_drops_what_its_lane_drops(self):
        for clamp, rest in product(self.listed_values("clamp-on"),
                                   ("max-delta=10ms", "max-delta=0.1s step=variable")):
            self.assert_same_time(f"clamp-on={clamp} {rest}")
        self.assert_same_time("delta-range=10ms..50ms bug=wall-clock")

    def test_each_frame_gets_the_dt_of_a_frame_rule(self):
        for frame_dt, order, rest in product(
                self.listed_values("frame-dt"), self.listed_values("rule-order"),
                ("timescale-on=dt", "step=semi-fixed clamp-on=feed max-delta=0.1s")):
            self.assert_same_time(f"frame-dt={frame_dt} rule-order={order} {rest}",
                                  scene=TIMED + FRAME_RULE)

    def test_time_that_is_owed_or_negative_is_kept_as_in_the_lane(self):
        for settings in ("bug=keep-debt,wall-clock",
                         "bug=skip-pause,wall-clock step=semi-fixed",
                         "bug=skip-pause,wall-clock step=variable",
                         "bug=skip-pause clamp-on=accumulator max-delta=0.1s max-steps=off",
                         "bug=skip-pause engine=godot",
                         "bug=keep-debt engine=godot",
                         "bug=wall-clock frame-dt=kept"):
            self.assert_same_time(settings, scene=TIMED + FRAME_RULE)

    def test_the_jitter_fix_reads_whole_nanoseconds_of_a_filtered_delta(self):
        self.assert_same_time("engine=godot deltas=snap", True)

    def test_random_combinations_take_the_steps_of_their_lanes(self):
        choices = {name: self.listed_values(name) for name in (
            "engine step interp deltas clamp-on timescale-on frame-dt rule-order vsync "
            "wait-for-tick").split()}
        choices.update({"hz": ["10", "50", "59.94", "144"], "timescale": ["1/3", "3/2"],
                        "max-steps": ["1", "3", "off", "auto"], "jitter-fix": ["0.3", "0.5"],
                        "max-delta": ["10ms", "1/30s", "0.25s"], "uptime": ["3600s", "2592000s"],
                        "delta-range": ["0ms..100ms", "10ms..300ms"]})
        faults = self.listed_faults()
        chance = random.Random(1)
        for _ in range(40):
            settings = [f"{name}={chance.choice(values)}" for name, values in choices.items()
                        if chance.random() < 0.4]
            settings.append("bug=" + ",".join(chance.sample(faults, chance.randint(1, 4))))
            self.assert_same_time(" ".join(settings), chance.random() < 0.15, TIMED + FRAME_RULE)

    def test_even_frames_that_are_no_whole_nanoseconds_take_the_same_steps(self):
        for settings in ("frames=60", "frames=144", "frames=30 hz=90", "frames=59.94 hz=50"):
            with self.subTest(settings):
                program, lane = self.logs(TIMED, settings, 1)
                frames = program.run(frames_of(lane.frames, settings))
                self.assertEqual([len(each.steps) for each in frames], column(lane.frames, "steps"))
                self.assert_same_alpha(program, frames, lane.frames)


class World(ListingTest):
    def assert_same_ball(self, scene, settings, keys="", **replaced):
        """Compares each tick and each picture. Returns the program's cameras and the lane's log."""
        program, lane = self.logs(scene, f"{UNEVEN} {settings}", 5, keys)
        program.names.update(replaced)
        ticks, drawn, cameras = [], [], []
        program.watch("step", lambda ball, *_: ticks.append(ball))  # Later lines may change it.
        program.watch("draw", lambda _, ball: drawn.append(replace(ball)))
        program.names["look_at"] = lambda ball: cameras.append(ball.height)
        program.run(frames_of(lane.frames, settings, keys))
        self.assert_near([ball.height for ball in ticks], column(lane.ticks, "y"), 1e-9)
        self.assert_near([ball.speed for ball in ticks], column(lane.ticks, "vy"), 1e-9)
        self.assert_near([ball.height for ball in drawn], column(lane.drawn, "y"), 1e-9)
        self.assert_near([ball.angle for ball in drawn], column(lane.drawn, "angle"), 1e-9)
        return cameras, lane

    def both_forms(self, scene, fault):
        """The scene twice: with the wrong lane last, and with the right one last."""
        lanes = ['lane "right"\n', f'lane "wrong" bug={fault}\n']
        return scene + "".join(lanes), scene + "".join(reversed(lanes))

    def test_every_integrator_moves_the_ball_as_the_lane_does(self):
        """Only a force that depends on the place tells Verlet from RK4."""
        for integrator in self.listed_values("integrator"):
            with self.subTest(integrator):
                self.assert_same_ball(FALLING, f"integrator={integrator} step=variable")
                self.assert_same_ball(SPRUNG, f"integrator={integrator}",
                                      gravity=lambda height: -9 * height)

    def test_the_ball_is_drawn_where_the_lane_draws_it(self):
        for interp, rest in product(self.listed_values("interp"),
                                    ("hz=10", "timescale-on=dt timescale=1/2")):
            with self.subTest(f"{interp} {rest}"):
                self.assert_same_ball(FALLING, f"interp={interp} {rest}")

    def test_a_rounded_speed_is_that_of_the_lane(self):
        _, lane = self.assert_same_ball(FALLING, "bug=round-velocity hz=8")
        self.assertEqual(column(lane.ticks, "vy")[:3], [-1, -2, -3])

    def test_a_wrapped_angle_is_blended_the_long_way_round(self):
        _, lane = self.assert_same_ball(FALLING, "bug=angle-wrap hz=2.3")
        angles = column(lane.drawn, "angle")
        self.assertTrue(any(150 < b < a < 200 for a, b in zip(angles, angles[1:])))

    def test_a_teleport_is_blended_only_without_the_snap(self):
        """The ball is below the ground after 15 ticks, and then falls at 15 m/s."""
        scene = FALLING + "".join(f"at 15t {command} repeat=3 every=15t\n" for command in
                                  ("teleport ball to=0,10", "push ball by=0,15"))
        drawn = [column(self.assert_same_ball(form, "hz=10")[1].drawn, "y")
                 for form in self.both_forms(scene, "no-snap")]
        self.assertNotEqual(*drawn)

    def test_the_camera_looks_where_that_of_the_lane_does(self):
        for form, interp in product(self.both_forms(FALLING + "camera follow=ball\n",
                                                    "early-camera"), ("on", "extrapolate")):
            cameras, lane = self.assert_same_ball(form, f"hz=10 interp={interp}")
            self.assert_near(cameras, column(lane.drawn, "camera_y"), 1e-9)

    def test_presses_are_lost_repeated_or_queued_as_in_the_lane(self):
        keys = ",".join(f"{0.013 + 0.11 * press:.3f}s=up" for press in range(40))
        speeds = [self.assert_same_ball(form, "hz=30", keys)[1].ticks[-1]["vy"]
                  for form in self.both_forms(FALLING, "frame-input")]
        self.assertNotEqual(*speeds)


class Machine(ListingTest):
    def assert_same_frame_ends(self, settings, work):
        """Gives the program a machine whose frames take `work` ms in turn, and lets it sleep."""
        pattern = ",".join(f"{ms}ms" for ms in work)
        program, lane = self.logs(DRIFTER, f"frames={pattern} {settings}", 1)
        frames = frames_of(lane.frames, settings)
        host, ends = program.names["Host"], []

        def draw(ball):
            host.now += Fraction(work[(len(ends) + 1) % len(work)], 1000)
            ends.append(host.now)

        def sleep(time):
            ends[-1] = host.now = host.now + max(0, time)

        def pad_frame(length):
            sleep(program.frame.now + length - host.now)

        program.names.update(draw=draw, sleep=sleep, pad_frame=pad_frame)
        program.run(frames)
        # The lane's clock rounds each end up to a whole nanosecond.
        errors = [abs(frame.now - end) for end, frame in zip(ends[:-1], frames[2:], strict=True)]
        self.assertLess(max(errors), Fraction(1, 10**9))

    def test_the_limiter_sleeps_until_the_deadlines_of_its_lane(self):
        for fault, uptime in product(("", "bug=whole-ms-sleep"), (0, 3600)):
            with self.subTest(f"{fault} {uptime}"):
                self.assert_same_frame_ends(f"limit=144 uptime={uptime}s {fault}",
                                            [2, 1, 3, 30, 2, 5, 9, 1])

    def test_a_frame_that_waits_for_a_tick_ends_when_that_of_its_lane_does(self):
        for settings in ("engine=monogame", "wait-for-tick=on max-steps=2 bug=keep-debt"):
            with self.subTest(settings):
                self.assert_same_frame_ends(settings, [2, 1, 3, 90, 2, 5, 19, 1])


class Screen(ListingTest):
    REMARK = re.compile(r"( +(\w+ +)?-?[\d.,]+( m?s| steps?)?| +set once"
                        r"| +(acts on the )?(world|machine))?")

    def screen_of(self, keys, *words):
        presses = ",".join(f"{0.01 * (i + 1):.2f}s={key}" for i, key in enumerate(keys))
        return self.ticklab("--headless", "--no-checks", "--seconds", 0.2, "--screen", "120x40",
                            "--keys", presses, *words).stdout.splitlines()

    def columns_of(self, screen):
        """The rows under each heading of a loop, by the lane's number, without their gutter."""
        for top, row in enumerate(screen):
            headings = list(re.finditer(r"(?: (\d)\) )? each frame: -", row))
            if headings:
                ends = [heading.start() - 1 for heading in headings[1:]] + [None]
                return {int(heading[1] or 1): [line[heading.start():end].rstrip()
                                               for line in screen[top + 1:]]
                        for heading, end in zip(headings, ends)}
        return {}

    def assert_shows(self, rows, program):
        """Settings that differ between the lanes stand above the body."""
        def is_line(row, line):
            narrow = line.replace("    ", "  ")
            return any(row.startswith(text) and self.REMARK.fullmatch(row[len(text):])
                       for text in (line, narrow))

        rows = [row[2:] for row in rows if row]
        while any(is_line(rows[0], line) for line in setup_of(program)):
            del rows[0]
        body = body_of(program)
        self.assertEqual([line if is_line(row, line) else row for row, line in zip(rows, body)],
                         body)
        self.assertNotRegex(rows[len(body)], r"^ *(\w+\(|\w+ [-+%]?= |if )")

    def test_every_lane_of_every_lesson_shows_the_body_of_its_program(self):
        for lesson in LESSONS:
            count = len(re.findall(r"^lane ", lesson.read_text(), re.MULTILINE))
            shown = {}
            for keys in (["code"], ["code"] + ["focus"] * count):
                if len(shown) < count:
                    shown.update(self.columns_of(self.screen_of(keys, lesson)))
            for lane in range(1, count + 1):
                with self.subTest(f"{lesson.stem} {lane}"):
                    self.assert_shows(shown[lane], self.printed(lesson, "--of-lane", lane))

    def test_every_engine_shows_the_body_of_its_program(self):
        for engine in ENGINES:
            with self.subTest(engine):
                words = [self.write("test.scene", DRIFTER), "--engine", engine]
                (rows,) = self.columns_of(self.screen_of(["code"], *words)).values()
                self.assert_shows(rows, self.printed(*words))

    def test_the_added_lines_of_a_fix_are_from_a_program_that_ends(self):
        fixed = []
        for lesson in LESSONS:
            source = lesson.read_text()
            steps = ["next-step"] * (1 + len(re.findall(r"^reveal ", source, re.MULTILINE)))
            screen = "\n".join(self.screen_of(steps, lesson))
            lanes = re.search(r"to that of lane (\d) \(\+\)", screen)
            added = [line.strip() for line in re.findall(r"^ {6}\+  (.*)", screen, re.MULTILINE)]
            if not lanes or re.search(r"^each .*lane=", source, re.MULTILINE):
                continue  # The fix is in the scene's rules, or in no code.
            with self.subTest(lesson.stem):
                program = self.printed(lesson, "--of-lane", lanes[1])
                lines = [line.strip() for line in setup_of(program) + body_of(program)]
                self.assertEqual([line for line in lines if line in added], added)
                done = subprocess.run([sys.executable, "-S", self.write("fixed.py", program)],
                                      cwd=self.folder, input="0 1\n0.02 1\n0.5 0\n1.5 2\n",
                                      capture_output=True, text=True, check=True, timeout=60)
                self.assertEqual(done.stdout.count("render"), 4)
                self.assertIn("update", done.stdout)
                fixed.append(lesson.stem)
        self.assertLessEqual({"speed", "spiral", "pause", "ghosts", "spring"}, set(fixed))


class Marking(ListingTest):
    def findings(self, settings, status):
        command = shlex.join([sys.executable, "-S", "loop.py"])
        self.write("loop.py", self.printed(*options_of(settings)))
        report = self.ticklab("--json", "--mark", command, status=status).stdout
        return json.loads(report)["findings"]

    def test_the_default_loop_has_no_finding(self):
        self.assertEqual(self.findings("", 0), [])

    def test_a_wrong_loop_is_marked_with_its_mistake(self):
        for settings, mistake in {"step=variable": "variable-step", "step=per-frame": "per-frame",
                                  "max-steps=off": "no-cap", "bug=keep-debt": "kept-debt",
                                  "bug=scale-dt": "scaled-dt", "bug=skip-pause": "pause-burst",
                                  "interp=off": "no-interpolation",
                                  "bug=float-time": "coarse-clock"}.items():
            with self.subTest(settings):
                self.assertEqual(self.findings(settings, 1)[:1], [mistake])


class Usage(ListingTest):
    def assert_refused(self, message, *words):
        done = self.ticklab(*words, status=2)
        self.assertIn(message, done.stderr)
        self.assertEqual(done.stdout, "")

    def test_lanes_with_different_loops_need_a_choice(self):
        self.assert_refused("the 2 lanes do not all have the same; choose a lane by its number, as "
                            "in --of-lane 2", "--print-loop", "pause")

    def test_lanes_that_differ_only_in_their_machines_need_none(self):
        self.assertEqual(self.printed("--lane", "frames=30", "--lane", "frames=144"),
                         self.printed())

    def test_the_lane_must_be_one_of_the_scene(self):
        self.assert_refused("--of-lane: there is only 1 lane\n", "--print-loop", "--of-lane", 2)
        self.assert_refused("--of-lane: there are only 2 lanes", "--print-loop", "pause",
                            "--of-lane", 3)
        for number in ("0", "5", "first"):
            self.assert_refused("--of-lane", "--print-loop", "pause", "--of-lane", number)

    def test_a_lane_is_chosen_only_for_printing(self):
        self.assert_refused("--of-lane chooses a lane for --print-loop; give both",
                            "--headless", "pause", "--of-lane", 1)

    def test_it_takes_one_scene_that_exists(self):
        self.assert_refused("give one scene, or none", "--print-loop", "pause", "speed")
        self.assert_refused("no such file", "--print-loop", "missing.scene")

    def test_it_takes_no_option_that_asks_for_a_run(self):
        for words in (["--trace", "-"], ["--json"], ["--screen", "80x24"], ["--sweep", "hz=30 60"]):
            self.assert_refused("--print-loop runs nothing", "--print-loop", "track", *words)
