"""The fuzzy index for wording: names that share their rarer words with a mention."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache, partial
from itertools import accumulate, chain, groupby, pairwise
from operator import itemgetter
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from linker.index.layout import stored_key
from linker.index.stack import Index
from linker.index.store import Store
from linker.kinds.table import kind_of
from linker.text.keys import stem

if TYPE_CHECKING:
    from linker.index.sorter import Batch, Groups, Sorter
    from linker.index.steps import Steps

_MOST_WORDS = 10
_BUDGET = 1_500  # postings read for one mention
_SHORTLIST = 100
_UNKNOWN_WEIGHT = 12.0
_Postings = dict[str, bytearray]


def _weight(names_with_word: int) -> float:
    return _UNKNOWN_WEIGHT - 0.85 * math.log1p(names_with_word)


def _postings_key(type_: str, word: str) -> bytes:
    return stored_key(f"p{type_}\t{word}")


def _phrase_key(type_: str, number: int) -> bytes:
    return b"n%b\t%b" % (type_.encode(), number.to_bytes(4))


def _weights_key(type_: str) -> bytes:
    return stored_key(f"w{type_}")


def add_phrase(batch: "Batch", type_: str, words: list[str]) -> None:
    if kind_of(type_).by_wording and 0 < len(words) <= _MOST_WORDS:
        batch.add(f"{type_}\t{' '.join(words)}".encode(), b"")


def write_phrases(steps: "Steps", sorter: "Sorter") -> None:
    """Number the distinct phrases of each type, and list them by word stem."""
    postings: dict[str, _Postings] = defaultdict(dict)
    counts: dict[str, int] = defaultdict(int)
    for types in steps.sorted("Writing phrases", sorter, _by_type):
        for type_, phrases, stems, sizes, places in types:
            first, of_type = counts[type_], postings[type_]
            steps.writer.write("phrases", [(_phrase_key(type_, n), p) for n, p in enumerate(phrases, first)])
            numbers = (places + first).astype("<u4").tobytes()
            for word, (start, end) in zip(stems, pairwise(accumulate(sizes, initial=0)), strict=True):
                of_type.setdefault(word, bytearray()).extend(numbers[4 * start : 4 * end])
            counts[type_] += len(phrases)
    lists = [(_postings_key(t, word), bytes(n)) for t in postings for word, n in postings[t].items()]
    weights = [(_weights_key(type_), _total_weights(postings[type_], counts[type_])) for type_ in counts]
    steps.writer.write("phrases", sorted(lists) + sorted(weights))


def _by_type(span: "Groups") -> list[tuple[str, list[bytes], list[str], list[int], NDArray[np.uint32]]]:
    """Return each type's phrases and stems, with how many phrases have each stem, and which."""
    found = []
    for type_, rows in groupby((key.partition(b"\t") for key, _ in span), itemgetter(0)):
        phrases = [row[2] for row in rows]
        places = defaultdict(list)
        for place, phrase in enumerate(phrases):
            for word in set(map(stem, phrase.decode().split())):
                places[word].append(place)
        joined = np.fromiter(chain.from_iterable(places.values()), np.uint32)
        found.append((type_.decode(), phrases, list(places), list(map(len, places.values())), joined))
    return found


def _total_weights(postings: _Postings, count: int) -> bytes:
    lists = [postings[word] for word in sorted(postings)]
    sizes = [len(numbers) // 4 for numbers in lists]
    weights = np.repeat(np.array(list(map(_weight, sizes)), "<f4"), sizes)
    totals = np.zeros(count, "<f4")
    np.add.at(totals, np.frombuffer(b"".join(lists), "<u4"), weights)
    return totals.tobytes()


class PhraseIndex:
    """Finds phrases by their words, rarest first and under a fixed budget."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self.weigher = cache(lambda type_: lru_cache(maxsize=1 << 15)(partial(self._word_weight, type_)))

    def _word_weight(self, type_: str, word: str) -> float:
        """Return how telling a stem is among the names of a type."""
        key = _postings_key(type_, word)
        return _weight(sum(len(store.view(key) or b"") for store in self._index.stores) // 4)

    def search(self, type_: str, stems: Iterable[str], limit: int) -> list[list[str]]:
        """Return the words of the phrases that have most of these stems and fewest others."""
        ordered = sorted(stems)
        return [phrase for store in self._index.stores for phrase in _search(store, type_, ordered, limit)]


def _search(store: Store, type_: str, stems: list[str], limit: int) -> list[list[str]]:
    views = (store.view(_postings_key(type_, word)) for word in stems)
    lists = sorted((np.frombuffer(view, "<u4") for view in views if view), key=len)
    if not lists:
        return []
    sizes = [len(numbers) for numbers in lists]
    weights = [_weight(size) for size in sizes]
    rare = max(1, bisect_right(list(accumulate(sizes)), _BUDGET))
    found, shared = _sum_by_phrase(lists[:rare], weights[:rare])
    totals = np.frombuffer(store.view(_weights_key(type_)) or b"", "<f4")[found] + sum(weights)
    if rare < len(lists):
        kept = _best(shared / totals, _SHORTLIST)
        found, shared, totals = found[kept], shared[kept], totals[kept]
        for numbers, weight in zip(lists[rare:], weights[rare:], strict=True):
            shared += (numbers.take(numbers.searchsorted(found), mode="clip") == found) * weight
    get = store.get["phrases"]
    best = found[_best(shared / totals, limit)].tolist()
    return [(get(_phrase_key(type_, number)) or b"").decode(errors="replace").split() for number in best]


def _sum_by_phrase(
    lists: list[NDArray[np.uint32]], weights: list[float]
) -> tuple[NDArray[np.uint32], NDArray[np.float64]]:
    if len(lists) == 1:
        return lists[0][:_BUDGET], np.full(min(len(lists[0]), _BUDGET), weights[0])
    found = np.concatenate(lists)
    order = found.argsort(kind="stable")  # which merges the sorted runs
    found = found[order]
    firsts = np.flatnonzero(np.concatenate(([True], found[1:] != found[:-1])))
    return found[firsts], np.add.reduceat(np.repeat(weights, [len(n) for n in lists])[order], firsts)


def _best(scores: NDArray[np.float64], limit: int) -> NDArray[np.intp]:
    """Return the places of the highest scores. Ties go to the first, whatever the processor."""
    if len(scores) <= limit:
        return np.arange(len(scores))
    places = np.flatnonzero(scores >= np.partition(scores, -limit)[-limit])
    return places[(-scores[places]).argsort(kind="stable")[:limit]]
