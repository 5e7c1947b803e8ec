"""As much of a VT100 and an xterm as it takes to read the program's screen and answer it."""

import codecs
import re
import unicodedata

PIECE = re.compile(
    r"(?P<text>[^\x00-\x1f\x7f]+)"
    r"|\x1b\[(?P<private>[<-?]?)(?P<numbers>[0-9;:]*)[ -/]*(?P<final>[@-~])"
    r"|\x1b[P\]].*?(?:\x1b\\|\x07)"
    r"|\x1b(?P<escape>[ -/]*[0-OQ-Z\\^-~])"
    r"|(?P<control>[\x00-\x1a\x1c-\x1f\x7f])"
    r"|\x1b[\[0-?]*(?=\x1b)",  # a sequence that was cut short
    re.DOTALL,
)
CURSOR_SHOWN, AUTOWRAP, SECOND_SCREEN, SYNCHRONIZED = 25, 7, 1049, 2026
FIRST_MODES = frozenset({CURSOR_SHOWN, AUTOWRAP})


class Emulator:
    def __init__(self, cols, rows):
        self.modes = set(FIRST_MODES)  # the private modes that are on
        self.colors = set()  # every foreground colour that was ever set
        self.can_synchronize = False  # whether it has mode 2026
        self.keyboard_flags = 0  # those of the kitty keyboard protocol that it has
        self.keyboard = []  # that protocol's stack of flags
        self.col = self.row = 0
        self.cols, self.rows, self.grid = 0, 0, []
        self.resize(cols, rows)
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._rest = self._answers = ""

    def resize(self, cols, rows):
        lines = (self.grid + [[]] * rows)[:rows]
        self.grid = [(line + [" "] * cols)[:cols] for line in lines]
        self.cols, self.rows = cols, rows
        self.region = range(rows)  # the rows that scroll
        self._move(self.col, self.row)

    def text(self):
        return "\n".join("".join(line).rstrip() for line in self.grid)

    def feed(self, data):
        """Takes the program's output, and returns the terminal's answers to it."""
        stream, at = self._rest + self._decoder.decode(data), 0
        while piece := PIECE.match(stream, at):
            at = piece.end()
            if piece["text"]:
                self._print(piece["text"])
            elif piece["control"]:
                self._control(piece["control"])
            elif piece["escape"] == "M":
                self._line_feed(-1)
            elif piece["escape"] == "D":
                self._line_feed(1)
            elif piece["private"] and piece["final"] == "u":
                self._keyboard(piece["private"], int(piece["numbers"].split(";")[0] or 0))
            elif piece["final"]:
                numbers = [int(n or 0) for n in re.split("[;:]", piece["numbers"])]
                handle = self._private if piece["private"] else self._sequence
                handle(piece["final"], numbers)
        self._rest, answers, self._answers = stream[at:], self._answers, ""
        return answers.encode()

    def _move(self, col, row):
        self.col = max(0, min(col, self.cols - 1))
        self.row = max(0, min(row, self.rows - 1))

    def _print(self, text):
        for character in text:
            wide = character > "~" and unicodedata.east_asian_width(character) in "WF"
            for cell in [character, ""] if wide else character:
                if self.col == self.cols:
                    self._control("\r\n" if AUTOWRAP in self.modes else "")
                    self._move(self.col, self.row)
                self.grid[self.row][self.col] = cell
                self.col += 1

    def _scroll(self, up):
        old = {row: self.grid[row] for row in self.region}
        for row in self.region:
            self.grid[row] = old.get(row + up) or [" "] * self.cols

    def _line_feed(self, down):
        if self.row in self.region and self.row + down not in self.region:
            self._scroll(down)
        else:
            self._move(self.col, self.row + down)

    def _control(self, characters):
        if "\r" in characters:
            self.col = 0
        if "\n" in characters:
            self._line_feed(1)
        if "\b" in characters:
            self._move(min(self.col, self.cols - 1) - 1, self.row)
        if "\t" in characters:
            self._move(self.col // 8 * 8 + 8, self.row)

    def _erase(self, row, start, end):
        end = min(end, self.cols)
        self.grid[row][start:end] = " " * (end - start)

    def _erase_around_cursor(self, whole_screen, which):
        self._erase(self.row, 0 if which else self.col, self.col + 1 if which == 1 else self.cols)
        rows = range(0 if which else self.row + 1, self.row if which == 1 else self.rows)
        for row in rows if whole_screen else ():
            self._erase(row, 0, self.cols)

    def _keyboard(self, command, flags):
        if not self.keyboard_flags:
            return
        if command == "?":
            self._answers += f"\x1b[?{sum(self.keyboard[-1:])}u"
        elif command == "<":
            self.keyboard.pop()
        else:
            kept = self.keyboard.pop() if command == "=" else 0
            self.keyboard.append(kept | flags & self.keyboard_flags)

    def _private(self, final, numbers):
        if final in "hl":
            (self.modes.update if final == "h" else self.modes.difference_update)(numbers)
        elif final == "p" and numbers == [SYNCHRONIZED]:
            self._answers += f"\x1b[?{SYNCHRONIZED};{2 if self.can_synchronize else 0}$y"

    def _sequence(self, final, numbers):
        first, count = numbers[0], max(1, numbers[0])
        col, row = self.col, self.row
        moves = {
            "A": (col, row - count), "B": (col, row + count), "C": (col + count, row),
            "D": (col - count, row), "G": (count - 1, row), "d": (col, count - 1),
            "H": (numbers[1] - 1 if len(numbers) > 1 else 0, count - 1),
        }
        if final in moves:
            self._move(*moves[final])
        elif final in "JK" and first < 3:
            self._erase_around_cursor(final == "J", first)
        elif final in "ST":
            self._scroll(count if final == "S" else -count)
        elif final == "r":
            self.region = range(self.rows)[count - 1 : numbers[-1] or None]
            self._move(0, 0)
        elif final == "b":
            self._print(self.grid[row][col - 1] * count)
        elif final == "X":
            self._erase(row, col, col + count)
        elif final == "@":
            self.grid[row] = (self.grid[row][:col] + [" "] * count + self.grid[row][col:])[: self.cols]
        elif final == "m":
            extended = [at for at, number in enumerate(numbers) if number in (38, 48)]
            basic = numbers[: min(extended, default=None)]
            self.colors.update(number - 30 for number in basic if 30 <= number < 38)
            self.colors.update(numbers[at + 2] for at in extended[:1] if numbers[at] == 38)
        elif final == "n":
            self._answers += "\x1b[0n" if first == 5 else f"\x1b[{row + 1};{col + 1}R"
