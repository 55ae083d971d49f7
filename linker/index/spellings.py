"""The fuzzy index for typos.

One edit leaves at least one half of a key whole. So each key is filed under both halves, and a
few reads find every key one edit away, and many that are two away. rapidfuzz then rescores them.
"""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from linker.index.stack import Index

if TYPE_CHECKING:
    from linker.index.sorter import Batch

SHORTEST_KEY = 6  # shorter ones have too many neighbours for a typo to be told from another name
_LONGEST_KEY = 250
_SHORTEST_FOR_TWO_EDITS = 10


def _half(length: int) -> int:
    # The halves leave the middle out, so that swapping two letters cannot spoil both.
    return (length - 1) // 2


def add(batch: "Batch", key: str) -> None:
    """File a key under each half, with the rest of it as the value."""
    data = key.encode()
    length = len(data)
    if SHORTEST_KEY <= length <= _LONGEST_KEY:
        half = _half(length)
        batch.add(b"<%c%b" % (length, data[:half]), data[half:])
        batch.add(b">%c%b" % (length, data[-half:]), data[:-half])


def near_keys(index: Index, key: str, limit: int = 8) -> list[tuple[str, int]]:
    """Return the keys that are one edit from a misspelt one, or else two, with that distance."""
    data = key.encode()
    most = 1 if len(data) < _SHORTEST_FOR_TWO_EDITS else 2
    found = _within(index, data, len(data), most)
    for edits in range(1, most + 1):
        found += _within(index, data, len(data) - edits, most) + _within(index, data, len(data) + edits, most)
        if nearest := sorted({match for match, distance in found if distance == edits}):
            return [(match.decode(), edits) for match in nearest[:limit]]
    return []


def _within(index: Index, data: bytes, length: int, edits: int) -> list[tuple[bytes, int]]:
    """Return the near keys of one length. The half that they share adds no edit, so it is not compared."""
    if not SHORTEST_KEY <= length <= _LONGEST_KEY:
        return []
    half, found = _half(length), []
    head, tail = data[:half], data[-half:]
    for rests in index.read("spellings", b"<%c%b" % (length, head)):
        found += [(head + rest, distance) for rest, distance, _ in _rescorer()(data[half:], rests, edits)]
    for rests in index.read("spellings", b">%c%b" % (length, tail)):
        found += [(rest + tail, distance) for rest, distance, _ in _rescorer()(data[:-half], rests, edits)]
    return found


@cache
def _rescorer() -> Callable[[bytes, bytes, int], list[tuple[bytes, int, int]]]:
    from rapidfuzz.distance import OSA  # only typos pay for it
    from rapidfuzz.process import extract

    return lambda data, lines, edits: extract(
        data, lines.split(b"\n"), scorer=OSA.distance, score_cutoff=edits, limit=None
    )
