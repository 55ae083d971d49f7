"""Annotated documents, as the relation models learn from them."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import Enum, auto

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from linker.document import Document, Relation
from linker.kinds.table import CHEMICAL, DISEASE
from linker.relations import CAUSE, CAUSE_DISEASE, NEGATIVE, POSITIVE
from linker.relations.facts import FactsOf
from linker.relations.reading import type_of
from linker.relations.window import Kind, Window, read_windows, type_rank

Flags = NDArray[np.bool_]
INDUCES = "CID"
"""BC5CDR's only label. A corpus of these does not say which chemicals relieve a disease."""
_POSITIVE_TYPE, _NEGATIVE_TYPE = "Positive_Correlation", "Negative_Correlation"
_POLARITIES = {INDUCES: POSITIVE, _POSITIVE_TYPE: POSITIVE, _NEGATIVE_TYPE: NEGATIVE}
_TYPES = {POSITIVE: _POSITIVE_TYPE, NEGATIVE: _NEGATIVE_TYPE}


class Use(Enum):
    """What a corpus teaches."""

    MAIN = auto()
    ASIDE = auto()
    """It has other conventions than those to follow, so it teaches only the first stage."""
    COPY = auto()
    """It is a tagger's reading of a main corpus, and teaches the trees what noise is like."""
    SENTENCES = auto()
    """It teaches only the wording of phrases."""


class Corpus(Struct, frozen=True):
    documents: Sequence[Document]
    weight: float = 1.0
    use: Use = Use.MAIN


class Example(Struct):
    window: Window
    corpus: Corpus
    allowed: Flags
    """By pair: whether each class may be right, and last whether "no relation" may be."""
    novel: NDArray[np.int8]
    """By pair: 1, 0, or -1 where it is not said."""
    silent: Flags
    """The classes that its corpus says nothing about."""
    missed: int
    """In a tagger's copy, the relations of concepts that it did not find."""

    @property
    def article(self) -> str:
        return self.window.document.id or self.window.document.text

    def fold(self, folds: int) -> int:
        return zlib.crc32(self.article.encode(errors="replace")) % folds


def polarity_of(relation: Relation) -> str:
    if relation.type == CAUSE_DISEASE:
        return relation.polarity or POSITIVE
    return _POLARITIES.get(relation.type, "")


def class_of(relation: Relation, relation_set: str) -> str:
    """Return what a relation is in a set, or nothing."""
    if relation_set == CAUSE:
        return polarity_of(relation)
    return _TYPES[polarity_of(relation)] if relation.type in (INDUCES, CAUSE_DISEASE) else relation.type


def typed_relations(document: Document) -> Iterator[tuple[Relation, Kind]]:
    """Yield the relations of two concepts that the document mentions."""
    types = {id_: type_of(mention) for mention in reversed(document.mentions) for id_ in mention.concepts}
    for relation in document.relations:
        one, other = types.get(relation.subject), types.get(relation.object)
        if one and other and relation.subject != relation.object:
            first, second = sorted((one, other), key=type_rank)
            yield relation, (first, second)


def count_classes(corpora: Iterable[Corpus], relation_set: str) -> dict[Kind, Counter[str]]:
    counts: dict[Kind, Counter[str]] = defaultdict(Counter)
    for corpus in corpora:
        for document in corpus.documents if corpus.use is Use.MAIN else ():
            for relation, kind in typed_relations(document):
                class_ = class_of(relation, relation_set)
                if class_ and (relation_set != CAUSE or kind == (CHEMICAL, DISEASE)):
                    counts[kind][class_] += 1
    return counts


def read_examples(
    corpus: Corpus, relation_set: str, classes: list[str], kinds: Collection[Kind], facts_of: FactsOf
) -> Iterator[Example]:
    labels = {relation.type for document in corpus.documents for relation in document.relations}
    only_induces = labels == {INDUCES}
    if only_induces:
        kinds = {(CHEMICAL, DISEASE)}.intersection(kinds)
    induces = POSITIVE if relation_set == CAUSE else _POSITIVE_TYPE
    silent = np.array([only_induces and class_ != induces for class_ in classes])
    for document in corpus.documents:
        gold: dict[frozenset[str], list[Relation]] = defaultdict(list)
        for relation in document.relations:
            gold[frozenset((relation.subject, relation.object))].append(relation)
        for window in read_windows(document, kinds, facts_of):
            allowed = np.tile([*silent, True], (len(window.subjects), 1))
            novel = np.full(len(allowed), -1, np.int8)
            for pair, (a, b) in enumerate(zip(window.subjects, window.objects, strict=True)):
                if relations := gold.get(frozenset((window.ids[a], window.ids[b]))):
                    found = {class_of(relation, relation_set) for relation in relations}
                    flags = [class_ in found for class_ in classes]
                    # A relation of another class, such as a mere association, rules nothing out.
                    allowed[pair] = [*flags, False] if any(flags) else True
                    novel[pair] = -1 if relations[0].novel is None else relations[0].novel
            missed = len(gold) - (~allowed[:, -1]).sum() if corpus.use is Use.COPY else 0
            yield Example(window, corpus, allowed, novel, silent, int(missed))
