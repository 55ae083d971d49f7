"""Annotated documents as the tagger's network sees them."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from linker.document import Document
from linker.kinds.table import type_of_label
from linker.tagging.chain import FIRST, INNER, LAST, ONLY
from linker.tagging.clues import Clues, Places, gather_clues
from linker.tagging.definitions import find_definitions
from linker.tagging.model import Phrase, TaggerModel
from linker.tagging.names import Hit, Names
from linker.tagging.phrases import PhraseFinder
from linker.tagging.tokens import Span, Tokens, form, longest_first, tokenize, windows, without_overlaps
from linker.tagging.variants import variant_ranges

_FIRST_CORPUS_WEIGHT = 3
_LONGEST_PHRASE = 12
Votes = Counter[tuple[str, bool]]
"""By label, and by whether the phrase was a mention with it."""


class Corpus(Struct, frozen=True):
    """Documents that were annotated by the same rules. They say nothing about labels that they lack."""

    documents: Sequence[Document]
    share: float = 1.0
    """How often training reads each document in one pass."""

    def labels(self) -> set[str]:
        return {mention.type for document in self.documents for mention in document.mentions if mention.type}


def with_types(document: Document, own_labels: Mapping[str, str] | None = None) -> Document:
    """Turn labels into entity types, and drop the mentions whose label stands for none."""
    typed = (
        replace(mention, type=(own_labels or {}).get(mention.type) or type_of_label(mention.type))
        for mention in document.mentions
        if mention.type
    )
    return replace(document, mentions=[mention for mention in typed if mention.type])


class Example(Struct, frozen=True):
    corpus: int
    words: Places
    clues: Clues
    tags: Places


class Examples(Struct, frozen=True):
    labels: list[str]
    words: list[str]
    items: list[Example]
    phrases: dict[str, Phrase]


class _Piece(Struct, frozen=True):
    corpus: int
    tokens: Tokens
    forms: list[str]
    hits: list[Hit]
    gold: list[Span]


def make_examples(corpora: Sequence[Corpus], names: Names, base: TaggerModel | None = None) -> Examples:
    """A `base` gives the labels, and the phrases about which the corpora say nothing."""
    annotated = [corpus.labels() for corpus in corpora]
    labels = base.labels if base else sorted(set().union(*annotated))
    inherited = base.phrases if base else {}
    finder = PhraseFinder(inherited)
    pieces = [
        piece
        for number, corpus in enumerate(corpora)
        for document in corpus.documents
        for piece in _pieces(number, document, names)
    ]
    counts = _PhraseCounts(pieces, labels, annotated)
    words: dict[str, int] = {}
    items = []
    for number, piece in enumerate(pieces):
        tokens, phrases = piece.tokens, counts.as_others_have_them(number)
        own = {(first, end) for first, end, _ in phrases}
        phrases += [(a, b, inherited[key]) for a, b, key in finder.find(piece.forms) if (a, b) not in own]
        definitions, variants = find_definitions(tokens), variant_ranges(tokens)
        clues = gather_clues(tokens, piece.forms, piece.hits, phrases, definitions, variants, len(labels))
        numbers = np.array([words.setdefault(word, len(words)) for word in tokens.words])
        items.append(Example(piece.corpus, numbers, clues, _tags(piece, labels)))
    return Examples(labels, list(words), items, inherited | counts.phrases())


def _pieces(corpus: int, document: Document, names: Names) -> Iterator[_Piece]:
    """Of nested mentions the outermost counts, and a mention that cuts a token takes all of it."""
    cut = [tokens for _, tokens in windows(tokenize(document.text))]
    starts, ends = [tokens.starts[0] for tokens in cut], [tokens.ends[-1] for tokens in cut]
    spans_in: list[list[Span]] = [[] for _ in cut]
    for mention in document.mentions:
        if mention.type:
            for number in range(bisect_right(ends, mention.start), bisect_left(starts, mention.end)):
                spans_in[number].append((*cut[number].covering(mention.start, mention.end), mention.type))
    for tokens, spans in zip(cut, spans_in, strict=True):
        gold = without_overlaps(longest_first(span for span in spans if span[0] < span[1]))
        yield _Piece(corpus, tokens, list(map(form, tokens.words)), names.find(tokens), gold)


def _tags(piece: _Piece, labels: list[str]) -> Places:
    tags = np.zeros(len(piece.forms), np.intp)
    for first, end, label in piece.gold:
        positions = [FIRST, *[INNER] * (end - first - 2), LAST] if end - first > 1 else [ONLY]
        tags[first:end] = 4 * labels.index(label) + np.array(positions)
    return tags


class _PhraseCounts:
    """How often each annotated phrase, and each name of the index, is a mention."""

    def __init__(self, pieces: Sequence[_Piece], labels: list[str], annotated: Sequence[set[str]]) -> None:
        self._labels = labels
        self._named: dict[str, set[str]] = defaultdict(set)
        possible: dict[str, set[str]] = defaultdict(set)
        for piece in pieces:
            for first, end, name in piece.hits:
                if types := {sense.type for sense in name.senses}.intersection(labels):
                    self._named[" ".join(piece.forms[first:end])] |= types
            for first, end, label in piece.gold:
                phrase = " ".join(piece.forms[first:end])
                if end - first <= _LONGEST_PHRASE and any(map(str.isalpha, phrase)):
                    possible[phrase].add(label)
        for phrase, types in self._named.items():
            possible[phrase] |= types
        finder = PhraseFinder(possible)
        self._found = [finder.find(piece.forms) for piece in pieces]
        self._votes = [
            _votes(piece, found, possible, annotated[piece.corpus])
            for piece, found in zip(pieces, self._found, strict=True)
        ]
        self._totals: dict[str, Votes] = defaultdict(Counter)
        for votes in self._votes:
            for phrase, own in votes.items():
                self._totals[phrase].update(own)

    def phrases(self) -> dict[str, Phrase]:
        return {key: phrase for key in self._totals if (phrase := self._graded(key, {}))}

    def as_others_have_them(self, piece: int) -> list[tuple[int, int, Phrase]]:
        """Leave the piece's own votes out, or the network would learn to trust phrases blindly."""
        votes, found = self._votes[piece], self._found[piece]
        graded = {key: self._graded(key, votes.get(key, {})) for key in {key for _, _, key in found}}
        return [(first, end, phrase) for first, end, key in found if (phrase := graded[key])]

    def _graded(self, key: str, own: Mapping[tuple[str, bool], int]) -> Phrase | None:
        votes = {vote: count - own.get(vote, 0) for vote, count in self._totals[key].items()}
        counted = [
            (yes, votes.get((label, False), 0), label)
            for label in {label for label, _ in votes}
            if (yes := votes.get((label, True), 0)) or label in self._named.get(key, ())
        ]
        yes, no, label = max(counted, default=(0, 0, ""))
        if not yes and no < 2:
            return None
        share = (yes > 0) + (yes > no) + (yes > 5 * no)
        support = (yes + no > 1) + (yes + no > 4) + (yes + no > 14)
        return Phrase(self._labels.index(label), share, support)


def _votes(
    piece: _Piece, found: list[tuple[int, int, str]], possible: Mapping[str, set[str]], annotated: set[str]
) -> dict[str, dict[tuple[str, bool], int]]:
    """Give each phrase one vote for each label. A phrase inside a longer mention has none."""
    around = {place: span for span in piece.gold for place in range(span[0], span[1])}
    given: dict[str, set[str]] = defaultdict(set)
    for first, end, phrase in found:
        span = around.get(first)
        if span is None or span[1] < end:
            given[phrase].add("")
        elif span[:2] == (first, end):
            given[phrase].add(span[2])
    weight = 1 if piece.corpus else _FIRST_CORPUS_WEIGHT
    return {
        phrase: {(label, label in labels): weight for label in possible[phrase] & annotated}
        for phrase, labels in given.items()
    }
