"""A document as sentences of words, in which each list of mentions is one word."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise

from msgspec import Struct

from linker.document import Document, Mention
from linker.kinds.table import type_of_label
from linker.relations.cues import MENTION, read_word
from linker.text.sentences import sentence_spans

MOST_IDS = 16
"""A mention with more IDs is a list of its own, and is related to nothing."""
MOST_IN_SENTENCE = 48
"""A sentence that names more, such as a table, is read in pieces."""
LONGEST_SENTENCE = 2_000
"""So is one of more characters."""
_WHOLE_SENTENCES, _WHOLE_NAMES, _WHOLE_CONCEPTS = 40, 200, 64  # what a large abstract has
_FEWEST_IN_WINDOW, _MOST_IN_WINDOW = 8, 20  # sentences

_WORDS = re.compile(r"(?!the\b)\b[^\W\d_]+(?:['’]t\b)?|[-,;:(/?%]").findall
_ASIDES = re.compile(r"\([^()]*\)|\[[^][]*\]|\bnot only\b").sub
_DASHES = re.compile("[\u2010-\u2013]").sub
_JOINER = re.compile(r"[\s)]*+([,/(+]?)\s*+(and/or|and|or|nor|as well as|plus|)[\s(]*+").fullmatch


class Name(Struct, gc=False):
    """One ID of one mention."""

    id: str
    type: str
    place: int
    """In the document's mentions."""
    joiner: str
    """What joins it to the mention before it in a list."""


class Slot(Struct, gc=False):
    """A mention, or a list of mentions of one type: "nausea, rash and fever"."""

    at: int
    """Its place among the sentence's words."""
    type: str
    names: list[Name]


class Sentence(Struct, gc=False):
    start: int
    end: int
    words: list[str]
    stems: tuple[str, ...]
    cues: tuple[str, ...]
    """The class of each word, or nothing."""
    slots: list[Slot]

    def ids(self) -> list[str]:
        return [name.id for slot in self.slots for name in slot.names]


def type_of(mention: Mention) -> str:
    """Return a mention's entity type, else its own label."""
    label = mention.type or ""
    return type_of_label(label) or (mention.link.type if mention.link else "") or label


def read_sentences(document: Document, types: Collection[str]) -> list[Sentence]:
    """Mentions of other types, and those with a problem or outside the text, are read as plain words."""
    spans = sorted(
        (mention.start, -mention.end, place, type_)
        for place, mention in enumerate(document.mentions)
        if (type_ := type_of(mention)) in types
        and 0 <= mention.start < mention.end <= len(document.text)
        and not mention.problem
    )
    sentences, reader, next_span = [], _Reader(document, 0), 0
    for start, end in _short_sentences(document):
        if start >= reader.done:  # else a mention joins it to the sentence before
            sentences += reader.finish()
            reader = _Reader(document, start)
        while next_span < len(spans) and spans[next_span][0] < end:
            first, last, place, type_ = spans[next_span]
            if reader.names >= MOST_IN_SENTENCE:
                sentences += reader.finish()
                reader = _Reader(document, first)
            reader.add_mention(first, -last, place, type_)
            next_span += 1
        reader.add_text(end)
    return sentences + reader.finish()


def _short_sentences(document: Document) -> Iterator[tuple[int, int]]:
    for start, end in sentence_spans(document):
        yield from pairwise([*range(start, end, LONGEST_SENTENCE), end])


class _Reader:
    """Builds one sentence from left to right."""

    def __init__(self, document: Document, start: int) -> None:
        self._document = document
        self._start = self.done = start
        self._words: list[str] = []
        self._slots: list[Slot] = []
        self.names = 0

    def add_text(self, end: int) -> None:
        self._words += _WORDS(self._text_before(end))
        self.done = max(self.done, end)

    def add_mention(self, start: int, end: int, place: int, type_: str) -> None:
        between, last = self._text_before(start), self._slots[-1] if self._slots else None
        follows = last and last.type == type_ and last.at == len(self._words) - 1
        joined = _JOINER(between) if follows else None
        if not joined:
            self._words += _WORDS(between)
            self._slots.append(Slot(len(self._words), type_, []))
            self._words.append(MENTION + type_[0])
        joiner = (joined[2] or joined[1] or " ") if joined else ""
        ids = dict.fromkeys(self._document.mentions[place].concepts)
        if len(ids) <= MOST_IDS:
            self._slots[-1].names += [Name(id_, type_, place, joiner) for id_ in ids]
            self.names += len(ids)
        self.names += not ids
        self.done = max(self.done, end)

    def _text_before(self, end: int) -> str:
        text = self._document.text[self.done : end].lower()
        return _ASIDES(" ", text if text.isascii() else _DASHES("-", text))

    def finish(self) -> list[Sentence]:
        if not self._words:
            return []
        stems, cues = zip(*map(read_word, self._words), strict=True)
        return [Sentence(self._start, self.done, self._words, stems, cues, self._slots)]


def cut_windows(document: Document, sentences: list[Sentence]) -> list[list[Sentence]]:
    """Cut a long text into pieces of an abstract's size, where it can be at the start of a passage."""
    if len(sentences) <= _WHOLE_SENTENCES and _fit([id_ for sentence in sentences for id_ in sentence.ids()]):
        return [sentences]
    openings = {passage.start for passage in document.passages}
    windows: list[list[Sentence]] = []
    ids: list[str] = []
    for sentence in sentences:
        ids += sentence.ids()
        size = _FEWEST_IN_WINDOW if sentence.start in openings else _MOST_IN_WINDOW
        if not windows or len(windows[-1]) >= size or not _fit(ids):
            windows.append([])
            ids = sentence.ids()
        windows[-1].append(sentence)
    return windows


def _fit(ids: list[str]) -> bool:
    return len(ids) <= _WHOLE_NAMES and len(set(ids)) <= _WHOLE_CONCEPTS
