"""Rows as a table: whole and plain in a pipe or a file, and wrapped to fit on a terminal."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any
from unicodedata import category, east_asian_width

from linker.cli.terminal import Styled, Terminal, harmless, terminal_at
from linker.kinds.table import KINDS

# The terminal's own palette suits its background, as fixed colours would not.
TYPE_COLOURS = {kind.name: kind.colour for kind in KINDS.values()}
_GAP = "  "
_WIDEST_PADDING = 40
_LONGEST_WHOLE_WORD = 24  # an ID stays on one line, where a chemical's name need not
_NARROWEST_WRAPPED = 16
_BREAKS = dict.fromkeys([*range(32), *range(127, 160), 0x2028, 0x2029], " ")
_WORDS = re.compile(r"[^ ,|]*[,|]? *")
_FIGURE = re.compile(r"[\d.,]*|-")
Rows = Sequence[Sequence[str]]


def aligned(rows: Rows, output: str = "-", *, header: bool = True, figures: bool = False) -> Iterator[str]:
    """Yield the lines of a table for an output. A user's text cannot break a row or steer the terminal.

    Columns of numbers are set to the right on a terminal, and with `figures` everywhere.
    """
    cells = [[harmless(cell.translate(_BREAKS)) for cell in row] for row in rows]
    columns, terminal = list(zip(*cells, strict=True)), terminal_at(output)
    to_right = [
        bool(terminal or figures) and header and all(map(_FIGURE.fullmatch, column[1:])) for column in columns
    ]
    if terminal:
        yield from map(Styled, _fitted(cells, to_right, terminal, header))
        return
    widths = [min(max(map(width, column)), _WIDEST_PADDING) for column in columns]
    for row in cells:
        yield _GAP.join(map(_padded, row, widths, to_right)).rstrip() + "\n"


def width(text: str) -> int:
    """Return how many of a terminal's columns a text takes."""
    if text.isascii():
        return len(text)
    return sum(
        0
        if category(c) in ("Mn", "Me", "Cf") and c != "\N{SOFT HYPHEN}"
        else 1 + (east_asian_width(c) in "WF")
        for c in text
    )


def wrapped(text: str, room: int) -> Iterator[str]:
    """Yield lines that fit, broken after spaces and commas where those are near enough."""
    line, used = "", 0
    for word in _WORDS.findall(text):
        for piece in (word,) if width(word.rstrip()) <= room else word:
            if line and used + width(piece.rstrip()) > room and piece.strip():
                yield line.rstrip()
                line, used = "", 0
            line, used = line + piece, used + width(piece)
    yield line.rstrip()


def _padded(text: str, room: int, to_right: bool, shown: str = "") -> str:
    padding = " " * (room - width(text))
    return padding + (shown or text) if to_right else (shown or text) + padding


def _fitted(rows: Rows, to_right: list[bool], terminal: Terminal, header: bool) -> Iterator[str]:
    """The last columns, if there is no room for them, go under their rows with their headings."""
    if not rows:
        return
    widths = _widths(list(zip(*rows, strict=True)), terminal.width)
    headings = rows[0] if header else [""] * len(rows[0])
    for number, row in enumerate(rows):
        is_heading = header and number == 0
        styles = [{"bold": True} if is_heading else _style(*pair) for pair in zip(headings, row, strict=True)]
        for parts in zip_longest(*map(wrapped, row, widths), fillvalue=""):
            shown = (terminal.style(part, **style) for part, style in zip(parts, styles, strict=False))
            yield _GAP.join(map(_padded, parts, widths, to_right, shown)).rstrip() + "\n"
        rest = zip(headings[len(widths) :], row[len(widths) :], strict=True)
        notes = [f"{heading}:\xa0{cell}" if heading else cell for heading, cell in rest if cell]
        if notes and not is_heading:
            for line in wrapped(_GAP.join(notes), terminal.width - len(_GAP)):
                yield _GAP + terminal.style(line.replace("\xa0", " "), dim=True) + "\n"


def _style(heading: str, cell: str) -> dict[str, Any]:
    return {"fg": TYPE_COLOURS[cell]} if heading == "type" and cell in TYPE_COLOURS else {}


def _widths(columns: Rows, room: int) -> list[int]:
    """Return the widths of as many columns as fit. The widest give way first."""
    full = [max(map(width, column)) for column in columns]
    least = [min(widest, _least_width(column)) for widest, column in zip(full, columns, strict=True)]
    while len(least) > 1 and sum(least) + len(_GAP) * (len(least) - 1) > room:
        least.pop()
    widths = [min(least[0], room), *least[1:]]
    for _ in range(room - sum(widths) - len(_GAP) * (len(widths) - 1)):
        if wanting := [place for place, given in enumerate(widths) if given < full[place]]:
            widths[min(wanting, key=widths.__getitem__)] += 1
    return widths


def _least_width(column: Sequence[str]) -> int:
    longest = max(width(word.rstrip()) for cell in column for word in _WORDS.findall(cell))
    # Long prose in a narrow column would make its row a tower.
    readable = max(_NARROWEST_WRAPPED, max(map(width, column)) // 2)
    return min(max(longest, readable), _LONGEST_WHOLE_WORD)
