"""What tables put around a value, and the marks that they have for none."""

import re

from linker.data import read_rows

_MARKERS = read_rows("missing_cells.tsv")
_ANY_CASE = frozenset(cell for case, *cells in _MARKERS if case == "any case" for cell in cells)
_AS_WRITTEN = frozenset(cell for case, *cells in _MARKERS if case == "as written" for cell in cells)
MISSING_MARKS = _ANY_CASE | _AS_WRITTEN
_HAS_WORD = re.compile(r"[^\W_]").search
# pandas writes whole numbers as 7157.0 in a column that has gaps; ="SEPT2" keeps Excel from making a date.
_WRAPPED = re.compile(r"""([0-9]+)\.0|="(.*)"|'([^']+)""").fullmatch


def unwrapped(cell: str) -> str:
    text = cell.strip()
    wrapped = None if text.isalnum() else _WRAPPED(text)
    return wrapped[wrapped.lastindex or 0].strip() if wrapped else text


def is_missing(text: str) -> bool:
    return text in _AS_WRITTEN or text.lower() in _ANY_CASE or not (text.isalnum() or _HAS_WORD(text))


def value_of(cell: str) -> str:
    """Return what a cell holds, or "" for a missing value."""
    return "" if is_missing(text := unwrapped(cell)) else text
