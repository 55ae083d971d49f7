"""Cutting a text into the tokens that mentions are made of."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate

from msgspec import Struct
from msgspec.structs import replace

from linker.document import Document
from linker.text.analysis import Analysis
from linker.text.keys import plain

_WINDOW = 1_000  # tokens; nearly every abstract is shorter
# Combining marks, soft hyphens and zero-width joiners belong to the word that they stand in.
_INSIDE_WORD = "\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\u00ad\u200c\u200d\u2060"
_SPLIT = re.compile(rf"([^\W_]++(?:[{_INSIDE_WORD}]++[^\W_]*+)*+|\S)").split
_SPLIT_ASCII = re.compile(r"([A-Za-z0-9]+|\S)").split


class Tokens(Struct, frozen=True):
    """The runs of letters and digits of a text, and each of its other visible characters."""

    text: str
    words: list[str]
    starts: list[int]
    ends: list[int]
    analysis: Analysis
    """Of the whole text. Linking reads it too."""
    hidden_taxa: frozenset[int]
    """Species whose genes are not sought in this text."""

    def spanned(self, first: int, end: int) -> str:
        """Return the text of the tokens from `first` up to `end`."""
        return self.text[self.starts[first] : self.ends[end - 1]]

    def covering(self, start: int, end: int) -> tuple[int, int]:
        """Return the first token that a range of characters touches, and the token after the last."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)


Range = tuple[int, int]
"""The first token, and the token after the last."""
Span = tuple[int, int, str]
"""A range with a label."""
Guess = tuple[int, int, str, float]
"""A span with its probability."""


def tokenize(
    text: str, analysis: Analysis | None = None, hidden_taxa: frozenset[int] = frozenset()
) -> Tokens:
    pieces = (_SPLIT_ASCII if text.isascii() else _SPLIT)(text)
    offsets = list(accumulate(map(len, pieces)))
    return Tokens(
        text, pieces[1::2], offsets[:-1:2], offsets[1::2], analysis or Analysis(Document(text)), hidden_taxa
    )


def windows(tokens: Tokens) -> Iterator[tuple[int, Tokens]]:
    """Cut a long text into pieces of whole sentences. Yield each with the place of its first token."""
    words, first = tokens.words, 0
    while first < len(words):
        end = first + _WINDOW
        if end < len(words):
            sentences = tokens.analysis.sentence_starts
            last = sentences[bisect_right(sentences, tokens.starts[end - 1]) - 1]
            end = bisect_right(tokens.ends, last) if last > tokens.starts[first] else end
        piece = slice(first, end)
        yield first, replace(tokens, words=words[piece], starts=tokens.starts[piece], ends=tokens.ends[piece])
        first = end


@lru_cache(maxsize=1 << 17)
def form(word: str) -> str:
    """Return the spelling under which a word is counted. `Liver` is `liver`, but `CAT` is not `cat`."""
    word = plain(word) or word
    return word.lower() if len(word) > 2 and word[1:].islower() else word


def without_overlaps(spans: Iterable[Span]) -> list[Span]:
    """Keep each span that no earlier one overlaps, and return those in the order of the text."""
    kept, taken = [], set[int]()
    for span in spans:
        if span[0] not in taken and taken.isdisjoint(places := range(span[0], span[1])):
            taken.update(places)
            kept.append(span)
    return sorted(kept)


def longest_first(spans: Iterable[Span]) -> list[Span]:
    return sorted(spans, key=lambda span: span[0] - span[1])
