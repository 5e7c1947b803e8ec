"""The scenes on which the engine is compared with Box2D. Nothing sleeps in any of them."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path

SCENES = Path(__file__).with_name("scenes")
Lines = Iterator[str]


def stored(name: str) -> Callable[[], Lines]:
    return lambda: iter((SCENES / f"{name}.scene").read_text().splitlines())


def ground(count: int, step: float, height: Callable[[float], float]) -> Lines:
    """Static segments from x = 0 to the right."""
    points = [f"{i * step:g},{height(i * step):.3f}" for i in range(count + 1)]
    for start, end in zip(points, points[1:]):
        yield f"segment from={start} to={end} type=static"


def cars(count: int, mass: float) -> Lines:
    """Driven over a rough road, on wheels of 2 kg."""
    rough = random.Random(21)
    yield "world walls=none sleep=off"
    yield from ground(3 * count + 30, 2.5, lambda _: rough.uniform(0, 0.25))
    for i in range(count):
        x = 4 + 7.5 * i
        yield f"box car{i} pos={x},1.3 size=3.2,0.5 mass={mass}"
        for side, hub in (("back", x - 1.1), ("front", x + 1.1)):
            yield f"circle {side}{i} pos={hub:g},0.9 radius=0.55 mass=2 friction=0.9"
            yield f"hinge a=car{i} b={side}{i} at={hub:g},0.9 motor=-360 torque={4 * mass}"


def ragdoll(name: str, x: float, y: float) -> Lines:
    """Its hip is at x, y. Each limb is two boxes that hang from the trunk."""
    yield f"box {name} pos={x:g},{y + 0.3:g} size=0.36,0.6 mass=25 group={name}_parts"
    yield f"circle {name}_head pos={x:g},{y + 0.73:g} radius=0.12 mass=4 group={name}_parts"
    yield f"hinge a={name} b={name}_head at={x:g},{y + 0.6:g} range=-40,40"
    limbs = [(-0.1, 0, 0.42, 7), (0.1, 0, 0.42, 7), (-0.24, 0.55, 0.3, 3), (0.24, 0.55, 0.3, 3)]
    for limb, (across, top, length, mass) in enumerate(limbs):
        parent = name
        for bone in range(2):
            child, joint = f"{name}_{limb}_{bone}", y + top - bone * length
            yield (f"box {child} pos={x + across:g},{joint - length / 2:g} size=0.12,{length} "
                   f"mass={mass / (1 + bone):g} group={name}_parts")
            yield f"hinge a={parent} b={child} at={x + across:g},{joint:g} range=-70,70"
            parent = child


def ragdolls(columns: int, rows: int, spacing: float) -> Lines:
    shift = random.Random(22)
    yield f"world size={spacing * columns + 1:g},{2 * rows + 1} sleep=off"
    for i in range(columns * rows):
        x = 1 + spacing * (i % columns) + round(shift.uniform(-0.15, 0.15), 2)
        yield from ragdoll(f"doll{i}", x, 1.1 + 2 * (i // columns))


def short_chains() -> Lines:
    """Six beads each, which fall into a heap."""
    shift = random.Random(23)
    yield "world size=34,22 sleep=off"
    for i in range(160):
        x = 0.8 + 4.1 * (i % 8) + shift.uniform(0, 0.6)
        yield (f"circle grid=6x1 pos={x:.2f},{1 + i // 8} spacing=0.6 pos-spread=0,0.1 "
               "radius=0.26 mass=1 link=rod")


def tumbled(count: int, *shapes: str) -> Lines:
    """The shapes in turn, at any angle, from a grid of 30 columns."""
    turn = random.Random(24)
    yield f"world size=31,{count // 30 + 3} sleep=off"
    for i in range(count):
        yield (f"{shapes[i % len(shapes)]} pos={1 + i % 30},{1 + i // 30} "
               f"angle={turn.uniform(0, 180):.0f}")


def stirred() -> Lines:
    yield from tumbled(750, "circle radius=0.35 mass=1", "box size=0.6,0.5 mass=1")
    yield "box pos=15.5,-1 size=14,0.5 vel=0,1.2 spin=45 type=kinematic"


def mixed_sizes() -> Lines:
    radius = random.Random(25)
    balls = [f"circle radius={radius.uniform(0.1, 0.48):.2f} bounce=0.25" for _ in range(101)]
    return tumbled(1200, *balls)


def bridges() -> Lines:
    """Hinged planks between two fixed points, on which crates land."""
    yield "world walls=none sleep=off"
    for y in range(0, 120, 8):
        yield f"chain from=0,{y} to=32,{y} count=32 link=hinge mass=2"
        yield f"box grid=5x1 pos=4,{y + 1.5} spacing=6 pos-spread=0.4,0 size=0.8,0.8 mass=3"


def pendulums() -> Lines:
    """Triple ones, released from level."""
    yield "world walls=none sleep=off"
    for i in range(200):
        yield f"circle bob{i} grid=3x1 pos={8 * i + 1},0 spacing=1 radius=0.2 mass=1 link=rod"
        yield f"rod a={8 * i},0 b=bob{i}_1"


def dominoes() -> Lines:
    yield "world size=330,8 sleep=off"
    for i in range(400):
        yield f"box pos={2 + 0.8 * i:g},1 size=0.25,2 mass=1 spin={-90 if i % 20 == 0 else 0}"


def valley() -> Lines:
    """Balls and boxes slide down rough slopes."""
    rough = random.Random(26)
    yield "world walls=none sleep=off"
    yield from ground(90, 1, lambda x: 0.3 * abs(x - 45) + rough.uniform(0, 1.2))
    yield "circle grid=35x10 pos=10,15 spacing=2,1 pos-spread=0.1,0 radius=0.3 mass=1"
    yield "box grid=35x10 pos=11,15 spacing=2,1 pos-spread=0.1,0 size=0.6,0.5 mass=1"


def towers() -> Lines:
    yield "world size=155,20 sleep=off"
    yield "box grid=50x15 pos=3,0.5 spacing=3,1 pos-spread=0.02,0 mass=1"


STORED = ("balls-1k", "bouncy-1k", "mixed-2k", "pyramid-820", "gas-1k", "cloth-900")
WORKLOADS: dict[str, Callable[[], Lines]] = {name: stored(name) for name in STORED} | {
    "cars": lambda: cars(60, 12),
    "heavy-cars": lambda: cars(60, 1200),
    "ragdoll-heap": lambda: ragdolls(8, 6, 1.1),
    "ragdolls-apart": lambda: ragdolls(30, 1, 3),
    "short-chains": short_chains,
    "capsules": lambda: tumbled(750, "segment from=-0.25,0 to=0.25,0 radius=0.16 type=dynamic"),
    "polygons": lambda: tumbled(750, "polygon points=-0.3,-0.3,0.3,-0.3,0.4,0.1,0,0.4,-0.4,0.1"),
    "stirred": stirred,
    "mixed-sizes": mixed_sizes,
    "valley": valley,
    "dominoes": dominoes,
    "towers": towers,
    "bridges": bridges,
    "pendulums": pendulums,
}
