"""What tagging and linking both need to know of a text, each found once and only when it is asked for."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cached_property
from itertools import pairwise

from linker.document import Abbreviation, Document
from linker.text.abbreviations import find_definitions
from linker.text.sentences import sentence_end, sentence_spans

Span = tuple[int, int]
_BINOMIAL = re.compile(r"([A-Z][a-z]{3,})(?=\s([a-z]{3,})\b|)")
_STRETCH = 6_000  # characters; nearly every abstract is shorter


class Analysis:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.text = document.text

    @cached_property
    def lower(self) -> str:
        """The text in lower case, at the same offsets."""
        return self.text.replace("İ", "I").lower()  # the one letter whose lower case is longer

    @cached_property
    def definitions(self) -> list[tuple[int, Abbreviation]]:
        """Each definition of a short form, with the offset of its bracket."""
        return find_definitions(self.text)

    def abbreviations(self, start: int = 0, end: int | None = None) -> tuple[Abbreviation, ...]:
        """Return the distinct abbreviations that a part of the text defines."""
        first = bisect_left(self.definitions, (start,))
        last = None if end is None else bisect_left(self.definitions, (end,))
        return tuple({pair: None for _, pair in self.definitions[first:last]})

    @cached_property
    def genera(self) -> dict[str, dict[str, set[str]]]:
        """By initial: the capitalised words, with the words that follow them."""
        genera: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for genus, epithet in _BINOMIAL.findall(self.text):
            genera[genus[0]][genus].add(epithet)
        return genera

    @cached_property
    def sentence_starts(self) -> list[int]:
        return [start for start, _ in sentence_spans(self.document)]

    def in_one_sentence(self, first: int, second: int) -> bool:
        """Whether the characters at two offsets are in the same sentence."""
        start, end = (first, second) if first < second else (second, first)
        if len(self.document.passages) > 1 and bisect_right(self._edges, start) != bisect_right(
            self._edges, end
        ):
            return False
        return sentence_end(self.text, start, end) < 0

    @cached_property
    def _edges(self) -> list[int]:
        return sorted(passage.start for passage in self.document.passages)

    @cached_property
    def variants(self) -> list[Span]:
        """A doubtful form counts only in a text about variation, so a long one is read in stretches."""
        from linker.text.variants import find_variants  # only variants pay for their grammar

        cuts = [0]
        for start, following in pairwise(self.sentence_starts) if len(self.text) > _STRETCH else ():
            if following - cuts[-1] > _STRETCH and start > cuts[-1]:
                cuts.append(start)
        return [
            (offset + start, offset + end)
            for offset, limit in pairwise([*cuts, len(self.text)])
            for start, end in find_variants(self.text[offset:limit])
        ]
