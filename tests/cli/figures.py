"""Reads screens back from the figures, as a viewer would show them."""

import json
import re
import unicodedata
from xml.etree import ElementTree

from support.emulator import Emulator

SVG = "{http://www.w3.org/2000/svg}"


def as_lines(rows):
    return "".join("".join(row).rstrip() + "\n" for row in rows)


def is_shown(node, time):
    for timing in node.findall(f"{SVG}set[@to='inline']"):
        begin = round(float(timing.get("begin").removeprefix("t.begin+")) * 1000)
        return begin <= round(time * 1000) < begin + round(float(timing.get("dur")) * 1000)
    return True


def shown_nodes(node, time):
    if is_shown(node, time):
        yield node
        for child in node:
            yield from shown_nodes(child, time)


def width_of(character):
    return 2 if unicodedata.east_asian_width(character) == "W" else 1


def placed(text):
    """Each character with its column and row. An x is the middle of a run or of a character."""
    xs, ys = ([float(word) for word in text.get(name).split()] for name in "xy")
    if len(xs) == 1:
        width = width_of(text.text[0])
        cols = int(text.get("textLength", width))
        assert cols == width * len(text.text), "a run is stretched to its cells"
        xs = [xs[0] - (cols - 1) / 2 + width * i for i in range(len(text.text))]
    for i, (x, character) in enumerate(zip(xs, text.text, strict=True)):
        yield int(x), int(ys[min(i, len(ys) - 1)] / 2), character


def svg_screen(path, time=0):
    root = ElementTree.parse(path).getroot()
    width, height = map(int, root.get("viewBox").split()[2:])
    rows = [[" "] * (width - 2) for _ in range(height // 2 - 1)]
    for text in (node for node in shown_nodes(root, time) if node.tag == SVG + "text"):
        for col, row, character in (spot for spot in placed(text) if spot[2] != " "):
            assert rows[row][col] == " ", "no two layers share a cell"
            rows[row][col:col + width_of(character)] = [character, ""][:width_of(character)]
    return as_lines(rows)


def svg_area(path):
    """In cells, that all rectangles cover together."""
    painted = set()
    for path_node in ElementTree.parse(path).getroot().iter(SVG + "path"):
        for rectangle in re.findall(r"M(\d+) (\d+)h(\d+)v(\d+)", path_node.get("d")):
            x, y, width, height = map(int, rectangle)
            painted.update((x + i, y + j) for i in range(width) for j in range(height))
    return len(painted) / (8 * 16)


def read_cast(path):
    header, *events = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return header, events


def cast_screen(path, time):
    header, events = read_cast(path)
    terminal = Emulator(header["width"], header["height"])
    for _, kind, data in (event for event in events if event[0] <= time):
        if kind == "r":
            terminal.resize(*map(int, data.split("x")))
        else:
            terminal.feed(data.encode())
    return as_lines(terminal.grid)
