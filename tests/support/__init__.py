"""Drivers that run the real program on a terminal. They wait on output, never on a fixed sleep."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.path.abspath(os.environ.get("TICKLAB", ROOT / "build" / "ticklab"))

# Only a failing test waits this long.
PATIENCE = 20

_OUTER = ("TICKLAB_LOOK", "TMUX", "TMUX_PANE", "STY", "LINES", "COLUMNS", "NO_COLOR", "LANG", "LC_CTYPE", "ENV")


def terminal_environment(changes=None):
    """The environment of a UTF-8 xterm, whatever runs the tests. A value of None unsets."""
    merged = {name: value for name, value in os.environ.items() if name not in _OUTER}
    merged.update({"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", **(changes or {})})
    return {name: value for name, value in merged.items() if value is not None}


def shows(wanted, text):
    """Whether a screen's text has a string or a compiled pattern in it, or satisfies a function."""
    if callable(wanted):
        return wanted(text)
    return wanted in text if isinstance(wanted, str) else wanted.search(text)
