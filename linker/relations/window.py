"""An abstract, or a piece of a longer text: its concepts, and the places where two of them meet."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from linker.document import Document
from linker.kinds.table import CHEMICAL, DISEASE, GENE, VARIANT
from linker.relations.denial import is_denied
from linker.relations.facts import Facts, FactsOf
from linker.relations.reading import Name, Sentence, cut_windows, read_sentences
from linker.relations.wording import Wording

Kind = tuple[str, str]
"""The types of a subject and an object."""
Integers = NDArray[np.intp]
_ORDER = {CHEMICAL: 0, GENE: 1, VARIANT: 2, DISEASE: 3}


def type_rank(type_: str) -> tuple[int, str]:
    """Of two concepts, the subject is the one whose type ranks first."""
    return _ORDER.get(type_, len(_ORDER)), type_


class Spots(Struct):
    """One item for each ID of each mention, in the order of the text."""

    concept: Integers
    sentence: Integers
    word: Integers
    """Counted from the start of the window."""
    slot: Integers
    place: Integers


class Meetings(Struct):
    """One item for each two spots of a sentence that could be related."""

    subject: Integers
    """A concept."""
    object: Integers
    sentence: Integers
    subject_place: Integers
    object_place: Integers
    phrase: Integers
    denied: Integers


class Window:
    def __init__(
        self,
        document: Document,
        sentences: Sequence[Sentence],
        opens_text: bool,
        kinds: Collection[Kind],
        facts_of: FactsOf,
    ) -> None:
        self.document, self.sentences = document, sentences
        self.opens_text = opens_text
        names = [name for sentence in sentences for slot in sentence.slots for name in slot.names]
        types = {name.id: name.type for name in reversed(names)}
        counts = Counter(name.id for name in names)
        self.ids = sorted(counts, key=lambda id_: (type_rank(types[id_]), -counts[id_]))
        self.types = [types[id_] for id_ in self.ids]
        self.facts: list[Facts] = list(map(facts_of, self.ids))
        self._number = {id_: number for number, id_ in enumerate(self.ids)}
        self._kinds = kinds
        pairs = [pair for pair in combinations(range(len(self.ids)), 2) if self._may_relate(*pair)]
        self.subjects, self.objects = _columns(pairs, 2)
        self.slot_features: list[list[str]] = []
        self.phrases: list[list[str]] = []
        """The features of each two slots that meet."""
        self._spots: list[tuple[int, ...]] = []
        self._meetings: list[tuple[int, ...]] = []
        words = 0
        for number, sentence in enumerate(sentences):
            if sentence.slots:
                self._read(sentence, number, words)
            words += len(sentence.words)
        self.spots = Spots(*_columns(self._spots, 5))
        self.meetings = Meetings(*_columns(self._meetings, 7))
        numbers = np.zeros((len(self.ids), len(self.ids)), np.intp)
        numbers[self.subjects, self.objects] = np.arange(len(pairs))
        self.meeting_pairs: Integers = numbers[self.meetings.subject, self.meetings.object]

    def _may_relate(self, subject: int, object_: int) -> bool:
        return subject != object_ and (self.types[subject], self.types[object_]) in self._kinds

    def _read(self, sentence: Sentence, number: int, words_before: int) -> None:
        wording, slots = Wording(sentence), [slot for slot in sentence.slots if slot.names]
        for slot in slots:
            where = number, words_before + slot.at, len(self.slot_features)
            self._spots += [(self._number[name.id], *where, name.place) for name in slot.names]
            self.slot_features.append(wording.around(slot))
            for one, other in combinations(slot.names, 2):
                if one.place != other.place and self._meet([one], [other], number, False):
                    self.phrases.append(wording.within(slot, other.joiner))
        for first, second in combinations(slots, 2):
            denied = is_denied(sentence, first.at, second.at)
            if self._meet(first.names, second.names, number, denied):
                self.phrases.append(wording.between(first, second, denied))

    def _meet(self, ones: list[Name], others: list[Name], sentence: int, denied: bool) -> bool:
        """Note the meetings in the phrase that comes next, and return whether there are any."""
        before, phrase = len(self._meetings), len(self.phrases)
        for one in ones:
            for other in others:
                a, b, a_place, b_place = self._number[one.id], self._number[other.id], one.place, other.place
                if a > b:
                    a, b, a_place, b_place = b, a, b_place, a_place
                if self._may_relate(a, b):
                    self._meetings.append((a, b, sentence, a_place, b_place, phrase, denied))
        return len(self._meetings) > before


def read_windows(document: Document, kinds: Collection[Kind], facts_of: FactsOf) -> Iterator[Window]:
    """Yield the windows that have a pair of concepts of one of the kinds."""
    sentences = read_sentences(document, {type_ for kind in kinds for type_ in kind})
    for number, piece in enumerate(cut_windows(document, sentences)):
        window = Window(document, piece, number == 0, kinds, facts_of)
        if len(window.subjects):
            yield window


def _columns(rows: Sequence[tuple[int, ...]], width: int) -> Integers:
    return np.array(rows, np.intp).reshape(-1, width).T
