"""Checks that no source files need each other in a ring.

A file needs another if it includes its header, or names a function or table that the other
defines; a header that declares several files' functions would hide that from the includes alone.
A private header and the .c file of the same name count as one.
"""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

NOT_CODE = re.compile(r"""/\*.*?\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'""", re.DOTALL)
INCLUDE = re.compile(r'^#include "([^"]+)"', re.MULTILINE)
# At the start of a line: the head of a function with a body, or a table with its value.
DEFINITION = re.compile(
    r"^(?!static|typedef|HOT|KERNEL)\w[\w *]*?\b(\w+)(?:\([^;{]*\) \{|(?:\[\w*\])? =)", re.MULTILINE
)
STATIC = re.compile(r"^static [\w *]*?(\w+)(?:[(\[]| =)", re.MULTILINE)
# Not a member, which may have a function's name.
NAME = re.compile(r"(?<![.>\w])\w+")


def unit_of(path: Path, root: Path) -> str:
    return str(path.relative_to(root).with_suffix(""))


def included(path: Path, text: str, root: Path) -> set[Path]:
    folders = (path.parent, root / "include", root / "src")
    candidates = (folder / name for name in INCLUDE.findall(text) for folder in folders)
    return {header for header in candidates if header.exists()}


def needs(root: Path) -> dict[str, set[str]]:
    paths = sorted([*root.glob("src/**/*.[ch]"), *root.glob("include/**/*.h")])
    texts = {path: path.read_text(encoding="utf-8") for path in paths}
    code = {path: NOT_CODE.sub("", text) for path, text in texts.items() if path.suffix == ".c"}
    homes = {name: path for path, text in code.items() for name in DEFINITION.findall(text)}
    graph: dict[str, set[str]] = {}
    for path, text in texts.items():
        names = set(NAME.findall(code.get(path, ""))) - set(STATIC.findall(text))
        named = {homes[name] for name in names if name in homes}
        others = {unit_of(other, root) for other in included(path, text, root) | named}
        unit = unit_of(path, root)
        graph.setdefault(unit, set()).update(others - {unit})
    return graph


def main(root: Path) -> int:
    try:
        TopologicalSorter(needs(root)).prepare()
    except CycleError as ring:
        print("a ring of files:", " needs ".join(reversed(ring.args[1])), file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
