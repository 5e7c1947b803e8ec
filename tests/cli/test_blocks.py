"""Rules of several lines: blocks, branches, loops, locals and functions."""

import itertools
import random
import re

from cli import CliTest, column

SPACE = "world walls=none gravity=0,0\n"
GLOBALS = ("a", "b", "c")


class Program:
    """A random program, as a scene and as Python. They differ only in how locals are declared."""

    def __init__(self, draw):
        self.draw, self.functions, self.count = draw, [], 0
        self.lines = []
        for name in ("f", "g"):
            self.lines.append(f"def {name}(p, q):")
            self.block(1, ["p", "q"], in_loop=False)
            self.functions.append(name)
        self.lines.append("def main():")
        self.block(1, [], in_loop=False)

    def value(self, names, depth=2):
        kind = self.draw.randrange(5) if depth else 0
        if kind == 0:
            return self.draw.choice([*GLOBALS, *names, "1", "2", "5"])
        left, right = self.value(names, depth - 1), self.value(names, depth - 1)
        if kind == 1 and self.functions:
            return f"{self.draw.choice(self.functions)}({left}, {right})"
        sign = self.draw.choice(["+", "-", "*", "<", "==", "and", "or"])
        return f"({left} {sign} {right}) % 7"

    def simple(self, names, in_loop):
        kind = self.draw.randrange(12)
        if kind == 0:
            return f"return {self.value(names)}"
        if kind == 1 and in_loop:
            return self.draw.choice(["break", "continue"])
        if kind == 2 and self.functions:
            return f"{self.draw.choice(self.functions)}({self.value(names)}, 3)"
        target = self.draw.choice([*GLOBALS, *(name for name in names if name[0] != "i")])
        return f"{target} {self.draw.choice(['=', '+=', '-='])} {self.value(names)}"

    def branch(self, head, depth, names, in_loop):
        if self.draw.randrange(2):
            both = (self.simple(names, in_loop) for _ in range(self.draw.randint(1, 2)))
            self.lines.append("    " * depth + f"{head} {'; '.join(both)}")
        else:
            self.lines.append("    " * depth + head)
            self.block(depth + 1, list(names), in_loop)

    def block(self, depth, names, in_loop):
        indent = "    " * depth
        for _ in range(self.draw.randint(1, 4)):
            kind = self.draw.randrange(6 if depth < 4 else 3)
            self.count += 1
            if kind < 2:
                self.lines.append(indent + self.simple(names, in_loop))
            elif kind == 2:
                self.lines.append(f"{indent}let v{self.count} = {self.value(names)}")
                names.append(f"v{self.count}")
            elif kind == 3:
                i = f"i{self.count}"
                self.lines += [f"{indent}let {i} = 0", f"{indent}while {i} < 3:",
                               f"{indent}    {i} += 1"]
                self.block(depth + 1, [*names, i], in_loop=True)
            else:
                self.branch(f"if {self.value(names)}:", depth, names, in_loop)
                for _ in range(self.draw.randrange(3)):
                    self.branch(f"elif {self.value(names)}:", depth, names, in_loop)
                if self.draw.randrange(2):
                    self.branch("else:", depth, names, in_loop)

    def python_result(self):
        text = "\n".join(self.lines).replace("let ", "")
        text = re.sub(r"(?m)^def .*", "@numeric\n\\g<0>\n    global a, b, c", text)
        names = {"a": 1, "b": 2, "c": 3, "numeric": lambda f: lambda *values: f(*values) or 0}
        exec(text + "\nmain()\nmain()", names)
        return [names[name] for name in GLOBALS]

    def scene(self):
        checks = [f"expect 2t {name}={value:d}"
                  for name, value in zip(GLOBALS, self.python_result())]
        return "\n".join(["var a=1 b=2 c=3", "each tick: main", *self.lines, *checks])


class Language(CliTest):
    def test_random_programs_give_what_python_gives(self):
        draw = random.Random(32)
        names = [self.write(f"{i}.scene", Program(draw).scene()) for i in range(300)]
        lines = self.ticklab("--headless", "--json", *names).stdout.splitlines()
        self.assertEqual([line.count('"passed":3') for line in lines], [1] * 300)

    def test_a_recording_of_a_random_program_repeats_it(self):
        draw = random.Random(33)
        for _ in range(20):
            first = self.summary(Program(draw).scene(), "--ticks", 5, "--record", "run.scene")
            self.assertEqual(self.summary(self.read("run.scene"))["hash"], first["hash"])

    def test_a_block_as_it_is_really_typed(self):
        clean = ('lane "a:"\nvar n\neach tick lane="a:":\n    if n < 3:\n        n += 1\n'
                 "    else:\n        n *= 2\ncircle c")
        variants = [
            clean.replace("    ", "\t"), clean.replace("    ", " "), clean.replace("\n", "\r\n"),
            clean.replace("    ", "\u00a0\u00a0"), clean.replace("\n", "  # why: \n\n# c\n"),
            "\n".join("  " + line for line in clean.splitlines()), clean.upper(),
            clean.replace("else:", "else if true :"),
        ]
        wanted = self.summary(clean, "--ticks", 9)["hash"]
        self.assertEqual(self.value(clean, "n", "--ticks", 9), 3 * 2 ** 6)
        for text in variants:
            self.assertEqual(self.summary(text, "--ticks", 9)["hash"], wanted, text)

    def test_indentation_below_a_whole_rule_means_nothing(self):
        self.assertEqual(self.summary("var n\neach tick: n += 1\n    circle c")["bodies"], 1)

    def test_a_variable_hides_a_newer_word(self):
        scene = ("var pass=1 else=2 held=3 remove=4 timescale=5\n"
                 "each tick: pass += else + held; remove = timescale + held(up); timescale = 0")
        self.assertEqual(self.value(scene, "(pass + remove)", "--ticks", 1), 11)
        self.assertEqual(self.summary(scene)["ticks"], 600)

    def test_a_local_hides_a_variable_and_is_not_part_of_the_state(self):
        scene = "var n=4 m\neach tick:\n  if 1:\n    let n = n + 1\n    m = n\n  m += 10 * n"
        self.assertEqual(self.value(scene, "m"), 45)
        self.assertEqual(self.summary(scene)["hash"], self.summary("var n=4 m=45")["hash"])

    def test_two_lanes_share_a_function_and_its_dt_is_the_callers(self):
        scene = ('loop frames=20\nlane "a"\nlane "b"\nvar n t\ndef count: n += 1; t += dt\n'
                 'each tick lane="a": count\neach frame lane="b": count\nreadout n n\nreadout t t')
        found = [value for lane in self.lanes(scene, "--seconds", 1)
                 for value in lane["readouts"].values()]
        self.assert_near(found, [60, 1, 20, 1])

    def test_what_is_missing_skips_its_own_line_or_block(self):
        scene = SPACE + """particle p pos=1,0
rope r a=p b=1,1
var n
at 0t remove p
each tick:
    n = 1
    n += 2; p.x = 0
    if p.x > 0: n += 4
    else: n += 8
    if true: n += 16; p.x = 0
    else: n += 32
    let gap = p.x - 1
    if gap < 1: n += 64
    while r.force >= 0: n += 128
    n += 256"""
        self.assertEqual(self.value(scene, "n", "--ticks", 1), 1 + 8 + 256)
        scene = ("particle p\nvar n i\neach tick:\n  while i < 3:\n    i += 1\n"
                 "    let v = p.x\n    n += v + 1\n    remove p")
        self.assertEqual(self.value(scene, "n", "--ticks", 1), 1)

    def test_each_mistake_has_its_place_and_cause(self):
        cases = {
            "each tick:\nn = 1": ("3:11", "indented lines below"),
            "each tick:\n  n = 1\n    n = 2": ("5:5", "does not end in a colon"),
            "each tick:\n  if n:\n      n = 1\n    n = 2": ("6:5", "matches none"),
            "each tick:\n\tn = 1\n        n = 2": ("5:9", "tabs and with spaces"),
            "each tick: n = 1\n  n = 2": ("4:3", "below the colon"),
            "each tick:\n  n = 1\nelse: n = 2": ("5:1", "looks like code"),
            "each tick:\n  n = 1\n  else: n = 2": ("5:3", "after an if"),
            "each tick: if n: n = 1 else: n = 2": ("3:24", "a line of its own"),
            "each tick:\n  if n\n    n = 1": ("4:7", "a colon"),
            "each tick:\n  if n: let g = 1\n  n = g": ("5:7", "ended with its block"),
            "each tick: let N = 1": ("3:16", "same name as 'n'"),
            "each tick: n += Time.deltaTime": ("3:17", "write dt"),
            "each tick: if up: n = 1": ("3:15", "held(up)"),
            "each tick: n = 1 -- why": ("3:18", "starts with #"),
            "each tick:\n  n = 1\n  circle c": ("5:3", "not indented under a rule"),
            "each tick: float z = 1": ("3:12", "write let"),
            "each tick: n = p.velocity.x": ("3:18", "unknown quantity 'velocity.x'"),
            "each tick: if n => 1: n = 0": ("3:17", ">="),
            "n = 5": ("3:1", "looks like code"),
            'note 1s "a" if=n': ("3:16", "not both"),
            "at 1s set n+=1": ("3:14", "only a rule can add"),
            "absent": ("3:1", "needs body=NAME"),
            "each tick: break": ("3:12", "not inside a while"),
            "each tick: for i in range(3): n += 1": ("3:12", "written with while"),
            "each tick: n = noise(1)": ("3:16", "unknown function 'noise'; write it with def"),
            "each tick: n = Math.floor(1)": ("3:16", "did you mean 'floor'"),
            "each tick: explode": ("3:12", "unknown function 'explode'"),
            "def jump: n = 1\neach tick: jmup": ("4:12", "did you mean 'jump'"),
            "def f(x): n = x\neach tick: f()": ("4:12", "takes 1 argument, not 0"),
            "def f(x, x): n = x\neach tick: f(1, 2)": ("3:10", "given twice"),
            "def n: pass": ("3:5", "already declared on line 2"),
            "def f\n  n = 1": ("3:1", "a name and a colon"),
            "def f: pass\nreadout x (f())": ("4:12", "only a rule"),
            "readout x (random())": ("3:12", "only a rule"),
            "each tick: let while = 1": ("3:16", "meaning of its own"),
            "each tick: abs(n)": ("3:12", "only gives a value"),
            "each tick: n = p.force": ("3:16", "no link is named 'p'"),
            "each tick: remove q": ("3:19", "no body is named 'q'"),
            "at 1t remove q": ("3:14", "no body is named 'q'"),
        }
        for text, (place, cause) in cases.items():
            with self.subTest(text):
                message = self.headless(f"particle p\nvar n\n{text}", status=2).stderr
                self.assertRegex(message, rf"^test.scene:{place}: .*{re.escape(cause)}")
                self.assertEqual(message.count("test.scene"), 1 + (text == "each tick:\nn = 1"))


class Limits(CliTest):
    def test_what_is_written(self):
        cases = {
            "each tick:\n" + " pass\n" * 100001: "100000",
            "each tick:\n" + "".join(f"{' ' * i}if 1:\n" for i in range(1, 66)) + " " * 66 + "pass":
                "64 blocks",
            "each tick: " + "while 0: " * 3000 + "pass": "64 blocks",
            "each tick:\n" + "".join(f" let v{i} = 1\n" for i in range(257)): "256 locals",
            "def f(a, b, c, d, e, g, h, i, j): pass": "8 parameters",
        }
        for scene, cause in cases.items():
            self.assertIn(f"limit of {cause}", self.headless(scene, status=2).stderr)

    def test_the_deepest_calls_fit_the_stack(self):
        call = "1 < 2 + 3 * f(1, 2, 3, 4, 5, 6, 7, " * 64 + "1" + ")" * 64
        scene = f"var n\ndef f(a, b, c, d, e, g, h, i): return i\neach tick: n = {call}"
        self.assertEqual(self.value(scene, "n", "--ticks", 1), 1)

    def test_what_runs(self):
        doubling = "".join(f"def f{i}: f{i + 1}; f{i + 1}\n" for i in range(50)) + "def f50: pass\n"
        cases = {
            "each tick:\n  n = 0\n  while n < 10000:\n    n += 1": (4, "10000 passes"),
            "def spin:\n  while true: pass\neach frame: spin": (3, "10000 passes"),
            "def f: f\neach tick: f": (2, "64 calls"),
            doubling + "each tick: f0": (r"\d+", "10000000 operations"),
            "each tick:\n  n = 1\n  n = 1 / (n - 1)": (4, "divides by 0"),
            "each tick: n = log(n)": (2, "not finite"),
            "each tick: while n < 9999: n += 1 + p.drawn-x\nparticle p": (2, "read from a frame"),
            "each tick: timescale = -1": (2, "from 0 to 64"),
        }
        for text, (line, cause) in cases.items():
            with self.subTest(text[:40]):
                self.assertRegex(self.headless(f"var n\n{text}", status=1).stderr,
                                 rf"test.scene:{line}: .*{cause}")
        scene = "var n\neach tick:\n  n = 0\n  while n < 9999: n += 1"
        self.assertEqual(self.value(scene, "n", "--ticks", 3), 9999)

    def test_a_loop_puts_what_it_reads_on_the_tape_only_twice(self):
        scene = ("var n\neach frame:\n  let i = 0\n"
                 "  while i < 5000: i += 1; n += alpha + held(up)\nat 2t hold up")
        first = self.summary(scene, "--frames", 47, "--ticks", 30, "--record", "run.scene")
        self.assertLess(len(self.read("run.scene")), 5000)
        self.assertEqual(self.summary(self.read("run.scene"))["hash"], first["hash"])


class Effects(CliTest):
    def test_chance_is_even_and_follows_the_seed(self):
        scene = "var n low\neach tick: let r = random(); n += r; low += r < 0.25"
        sums = [self.value(f"world seed={seed}\n{scene}", what, "--ticks", 40000)
                for seed, what in ((1, "n"), (1, "n"), (2, "n"), (1, "low"))]
        self.assertEqual((sums[0] == sums[1], sums[0] == sums[2]), (True, False))
        self.assert_near([sums[0], sums[3]], [20000, 10000], 300)

    def test_the_generator_is_hashed_only_where_it_is_used(self):
        hashes = [self.summary(f"var n\neach tick: n = 0 * ({value})")["hash"]
                  for value in ("1", "2", "random()", "random() + random()")]
        self.assertEqual([hashes[0] == hashes[1], len(set(hashes))], [True, 3])

    def test_a_rule_removes_a_body_or_a_link(self):
        scene = ("circle a pos=5,9\ncircle b pos=9,9\nrope r a=a b=5,10\nrope r a=b b=9,10\nvar n\n"
                 "each tick: if ticks == 9: remove r\neach tick: n += r.force >= 0\n"
                 "each frame: if ticks == 20: remove a; remove a\n"
                 "expect 9t links=2\nexpect 10t links=0\nexpect 21t bodies=1\nexpect 30t n=9")
        self.assertAlmostEqual(self.value(scene, "b.vy"), -9.81 * 21 / 60)

    def test_a_scene_sets_a_variable_and_removes_a_link(self):
        scene = ("circle a pos=5,9\nat 3t remove r\nrope r a=a b=5,10\nvar lives=3 drag=1\n"
                 "at 5t set lives=9 var.drag=2 gravity=0,0\nexpect 4t links=0\n"
                 "expect 5t lives=3\nexpect 6t (lives + drag)=11")
        first = self.summary(scene, "--record", "run.scene")
        self.assertEqual(self.summary(self.read("run.scene"))["hash"], first["hash"])
        twice = self.headless(scene + "\nat 4t remove r", status=1)
        self.assertIn("link is not there", twice.stderr)

    def test_a_recording_declares_the_parts_that_it_never_makes(self):
        scene = ("at 9s spawn circle late\nvar n\neach tick: late.x = random()\n"
                 "each tick:\n  if late.x > 0: n += 1\n  else: n -= 1\n"
                 "circle b pos=2,5\nrod r a=b b=2,8\nat 9s hinge r a=b at=2,5 motor=1\n"
                 "at 9s rope s a=b b=3,8\neach tick: n = r.motor + s.force\nat 10t remove r")
        first = self.summary(scene, "--ticks", 50, "--record", "run.scene")
        self.assertEqual(self.summary(self.read("run.scene"))["hash"], first["hash"])

    def test_the_rule_of_a_lane_that_is_gone_leaves_no_trace(self):
        scene = 'var r\nlane "a"\neach tick lane="a": r = random()'
        self.assertEqual(self.summary(scene, "--lane", "hz=60")["hash"],
                         self.summary("var r")["hash"])

    def test_frame_rules_keep_their_time_through_a_rewind(self):
        scene = "var t\neach frame: t += dt"
        rewinds = ("1.2s=back,1.4s=pause", "1.3s=scrub-back,1.4s=scrub-forward,1.5s=pause",
                   "1.3s=scrub-back,1.35s=back,1.4s=gravity,1.5s=pause")
        for keys, fps, more in itertools.product(rewinds, (20, 47, 60, 144), (
                "", "\nworld rule-order=frame-first", "\nloop step=variable")):
            with self.subTest(keys=keys, fps=fps, more=more):
                ahead = self.value(scene + more, "(t - game-time - alpha / 60)", "--frames", fps,
                                   "--keys", keys, "--seconds", 4)
                self.assertAlmostEqual(ahead, 0, delta=2e-6)

    def test_a_rewind_at_one_frame_a_tick_neither_adds_nor_drops_a_frame(self):
        scene = "var n\neach frame: n += random()"
        hashes = {self.summary(scene, "--ticks", 200, *keys)["hash"]
                  for keys in ((), ("--keys", "2s=scrub-back,2.1s=back,2.2s=pause"))}
        self.assertEqual(len(hashes), 1)


HIT_STOP = ("var wait hits\neach tick: if ticks % 40 == 29: wait = 0.19; hits += 1; timescale = 0\n"
            "each frame:\n  if wait > 0:\n    wait -= delta\n    if wait <= 0: timescale = 1\n")


class Timescale(CliTest):
    def test_rules_read_and_write_the_setting(self):
        self.assertEqual(self.value("var n\neach tick: n = timescale", "n", "--timescale", 3), 3)
        for step in ("fixed", "variable", "semi-fixed"):
            result = self.summary("each frame: timescale = 1 / 3", "--seconds", 9, "--step", step)
            self.assertAlmostEqual(result["game_time"], 3, delta=1 / 60)

    def test_zero_stops_at_the_same_tick_under_any_loop(self):
        scene = "var f t\neach tick: if ticks == 28: timescale = 0\neach frame: f += 1; t += dt"
        for options in (("--frames", 13), ("--frames", 500), ("--step", "per-frame"),
                        ("--bug", "scale-dt"), ("--engine", "godot"), ("--engine", "monogame"),
                        ("--engine", "unity"), ("--step", "semi-fixed", "--frames", 13)):
            with self.subTest(options):
                result = self.summary(scene + "\nreadout f f\nreadout t t", "--seconds", 3,
                                      *options)
                self.assertEqual((result["ticks"], result["readouts"]["f"]), (29, result["frames"]))
                self.assertLess(result["readouts"]["t"], 0.7)

    def test_a_run_waits_ten_minutes_for_a_freeze_to_end(self):
        scene = "var wait\neach frame: wait += delta; timescale = wait > {}"
        self.assertEqual(self.summary(scene.format(590), "--ticks", 5)["ticks"], 5)
        self.assertIn("for 10 minutes", self.headless(scene.format(610), status=2).stderr)
        timed = "each tick: if ticks == 1: timescale = 0\nat real:900s set timescale=1"
        self.assertEqual(self.summary(timed, "--ticks", 5)["ticks"], 5)

    def test_a_recording_plays_through_a_longer_freeze(self):
        scene = "var wait\neach frame: wait += delta; timescale = wait < 1 or wait > 700"
        first = self.summary(scene, "--seconds", 702, "--record", "run.scene")
        self.assertEqual(self.summary(self.read("run.scene"))["hash"], first["hash"])

    def test_a_run_that_is_frozen_for_good_says_so(self):
        for scene in ("each tick: timescale = 0", "each frame: timescale *= 0.9"):
            self.assertIn("a rule has set timescale to 0", self.headless(scene, status=2).stderr)
        done = self.headless("var n\neach tick: timescale = 0\nat real:1s set n=1",
                             "--seconds", 2, status=1)
        self.assertRegex(done.stderr, "test.scene:3.* never acted")

    def test_it_can_rise_from_zero_in_small_steps(self):
        scene = "each tick: if ticks == 0: timescale = 0\neach frame: timescale += delta / 2"
        result = self.summary(scene, "--frames", 1000, "--seconds", 2.017)
        self.assertAlmostEqual(result["game_time"], 1 + 1 / 60, delta=1 / 60)

    def test_a_restart_restores_it(self):
        result = self.summary("each tick: if ticks == 29: timescale = 0", "--seconds", 2,
                              "--keys", "1s=faster,1.1s=restart")
        self.assertEqual(result["ticks"], 30)

    def test_a_rewind_restores_it(self):
        # The first rewind leaves a freeze, and the second goes back into one.
        straight = self.summary(HIT_STOP, "--ticks", 200)
        for keys in ("0.6s=scrub-back,0.7s=pause", "0.72s=back,0.73s=back,0.74s=back,0.8s=pause"):
            rewound = self.summary(HIT_STOP + "readout hits hits", "--ticks", 200, "--keys", keys)
            self.assertEqual((rewound["ticks"], rewound["readouts"]["hits"]), (200, 5))
            self.assertGreater(rewound["real_time"], straight["real_time"])

    def test_a_recording_repeats_its_freezes_and_the_keys_that_ended_them(self):
        for scene, keys in ((HIT_STOP, "0.55s=normal,1.3s=faster,2s=scrub-back,2.1s=pause"),
                            ("var n\neach tick: n += timescale; timescale = 0",
                             "0.2s=normal,0.4s=tick,0.5s=tick,0.6s=pause,0.9s=faster")):
            first = self.lanes(scene, "--seconds", 4, "--keys", keys, "--frames", 100,
                               "--lane", "hz=60", "--lane", "step=variable",
                               "--record", "run.scene")
            for fps in (13, 1000):
                again = self.lanes(self.read("run.scene"), "--frames", fps)
                self.assertEqual(column(again, "hash"), column(first, "hash"))

    def test_it_cannot_be_swept_if_a_rule_sets_it(self):
        done = self.headless(HIT_STOP, "--sweep", "timescale=1 2", status=2)
        self.assertIn("a rule sets timescale", done.stderr)
