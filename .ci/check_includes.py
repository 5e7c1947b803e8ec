"""Checks that includes point one way, and that only src/term sees curses."""

import re
import sys
from pathlib import Path
from typing import Iterator, Optional

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)')
CURSES = re.compile(r"(ncursesw?/.*|n?curses\.h|term\.h|termcap\.h)")

# What each folder may include besides itself: whole folders, or single headers.
MAY_USE: dict[str, list[str]] = {
    "base": [],
    "loop": ["base"],
    "physics": ["base"],
    "text": ["base"],
    "scene": ["base", "text", "loop/def.h", "physics/def.h"],
    "listing": ["base", "loop", "physics/def.h"],
    "guest": ["base", "text", "loop"],
    "capture": ["base", "text", "loop/def.h", "scene"],
    "grade": ["base", "loop", "physics/def.h", "scene", "guest"],
    "game": ["base", "text", "loop", "scene", "guest", "view"],
    "lane": ["base", "loop", "physics", "scene"],
    "net": ["base", "scene/journal.h"],
    "measure": ["base", "text", "loop", "physics", "scene", "lane"],
    "sim": ["base", "listing", "loop", "physics", "scene", "guest", "lane", "net", "measure"],
    "view": ["base", "listing", "loop", "physics", "scene", "lane", "measure", "sim"],
    "ui": ["base", "listing", "loop", "physics", "scene", "lane", "measure", "sim", "view"],
    "export": ["base", "text", "view"],
    "sweep": ["base", "text", "scene", "sim", "view"],
    "term": ["base"],
    "app": ["base", "listing", "text", "loop", "physics", "scene", "capture", "grade", "lane",
            "measure", "sim", "view", "ui", "export", "sweep", "term", "game"],
}


def folder_of(path: Path) -> str:
    parts = path.relative_to(ROOT).parts
    return parts[1] if parts[0] == "src" else parts[2]


def objection(path: Path, header: str, quoted: bool) -> Optional[str]:
    folder = folder_of(path)
    private = path.is_relative_to(ROOT / "src")
    if header.startswith("ticklab/") and ".." not in header:
        name = header.removeprefix("ticklab/")
        allowed = {folder, *MAY_USE[folder]} & {name, name.split("/")[0]}
        return None if allowed else f"{folder} may not use {name}"
    if quoted:
        top = header.rpartition("/")[0].split("/")[0]
        own = private and ".." not in header and top in ("", folder)
        return None if own else f"{header} is neither public nor this source folder's own"
    if CURSES.fullmatch(header) and not (private and folder == "term"):
        return "only src/term may see curses"
    return None


def problems(path: Path) -> Iterator[str]:
    place = path.relative_to(ROOT)
    if folder_of(path) not in MAY_USE:
        yield f"{place}: its folder is not in the table in .ci/check_includes.py"
        return
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        match = INCLUDE.match(line)
        reason = match and objection(path, match[2], quoted=match[1] == '"')
        if reason:
            yield f"{place}:{number}: {reason}"


def main() -> int:
    paths = sorted([*ROOT.glob("src/**/*.[ch]"), *ROOT.glob("include/**/*.h")])
    found = [problem for path in paths for problem in problems(path)]
    for problem in found:
        print(problem, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
