"""The last step of a build: the tables that lead from a name or an identifier to its concepts."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from linker.concept import Concept
from linker.index import automaton, spellings
from linker.index.counterparts import find_counterparts
from linker.index.keys import KeyBatch, key_tables
from linker.index.layout import Entry, NameKind, stored_key
from linker.index.phrases import add_phrase, write_phrases
from linker.index.records import decode_record
from linker.index.sorter import Batch, Groups, Run, Sorter, Span
from linker.index.stack import Index, identifier_key
from linker.index.steps import Pairs, Steps
from linker.index.traits import Describer, equivalent_of, other_vocabularies
from linker.kinds.table import GENE, SPECIES, VARIANT
from linker.text.keys import key_of_words, strict_key, words

_LONGEST_IN_PROSE = 120
_CHEMICALS_IN_JOB = 10_000
_PLACEHOLDER_TAXON = re.compile(
    r"\b(?:sp|cf|aff|nr|gen)\. |^(?:uncultured|unidentified|unclassified)|environmental|bacterium .*\d|\(.*/"
).search
_PLACEHOLDER = re.compile(r"LOC\d{5}|Dmel[_\\]|CELE_|^CG\d+-P|^(?:RIKEN|predicted gene|si:|zgc:)").search
_LOCUS_TAG = re.compile(r"\d{5}|_\w*\d{3}").search
_PREFERRED = NameKind.PREFERRED.value
_ANY_GENE = Concept("", GENE)
_NamesByKey = dict[str, tuple[int, list[str]]]


class _Derived(NamedTuple):
    runs: list[list[Run]]
    prefixes: set[str]
    without_twin: list[str]


def write_name_tables(steps: Steps, spans: list[Span], minor: frozenset[int]) -> None:
    """`spans` divide the records. `minor` are the species whose genes are filed apart."""
    writer = steps.writer
    keys, identifiers, halves, normal_words, phrases = sorters = [steps.sorter() for _ in range(5)]
    prefixes: set[str] = set()
    without_twin = []
    with writer.reading() as index:
        for derived in steps.run("Deriving keys", _Deriver(index, sorters, minor).derive, spans):
            for sorter, runs in zip(sorters, derived.runs, strict=True):
                sorter.runs += runs
            prefixes |= derived.prefixes
            without_twin += derived.without_twin
    writer.write("meta", [automaton.stored(prefixes)], append=False)
    del prefixes
    for main_pairs, minor_pairs in steps.sorted("Writing keys", keys, key_tables):
        writer.write("keys", main_pairs)
        writer.write("minor_keys", minor_pairs)
    steps.write("identifiers", identifiers, _as_lines)
    steps.write("spellings", halves, _as_lines)
    steps.write("words", normal_words, _as_lines)
    write_phrases(steps, phrases)
    _write_counterparts(steps, without_twin)


def _as_lines(span: Groups) -> Pairs:
    return [(key, rows[0] if len(rows) == 1 else b"\n".join(dict.fromkeys(rows))) for key, rows in span]


def _write_counterparts(steps: Steps, ids: list[str]) -> None:
    jobs = [ids[start : start + _CHEMICALS_IN_JOB] for start in range(0, len(ids), _CHEMICALS_IN_JOB)]
    with steps.writer.reading() as index:
        found = list(steps.run("Pairing chemicals", lambda job: list(find_counterparts(index, job)), jobs))
    steps.writer.write("groups", (pair for pairs in found for pair in pairs), append=False)


def _named(concept: Concept) -> Iterator[tuple[int, str]]:
    yield _PREFERRED, concept.name
    for kind, names in enumerate((concept.synonyms, concept.aliases, concept.related_names), _PREFERRED + 1):
        for name in names:
            yield kind, name


def _occurs_in_prose(name: str, type_: str) -> bool:
    if type_ == VARIANT or len(name) > _LONGEST_IN_PROSE:
        return False
    return not (_PLACEHOLDER_TAXON(name) if type_ == SPECIES else _PLACEHOLDER(name))


class _Deriver:
    """Each worker has its own copy, which serves all its jobs."""

    def __init__(self, index: Index, sorters: list[Sorter], minor: frozenset[int]) -> None:
        self._index = index
        self._describer = Describer(index)
        self._minor = minor
        keys, *self._batches = map(Batch, sorters)
        self._keys = KeyBatch(keys)
        self._identifiers, self._spellings, self._word_batch, self._phrases = self._batches
        self._words: set[str] = set()
        self._prefixes: set[str] = set()
        # Minor species repeat each other's names, and a name need be filed only once.
        self._file_minor = lru_cache(maxsize=1 << 18)(self._file_minor_name)

    def derive(self, span: Span) -> _Derived:
        without_twin = []
        for concept in self._records(*span):
            self._add_identifiers(concept)
            if concept.is_linked:
                self._add_names(concept, self._describer.entry(concept))
            if other_vocabularies(concept) and not equivalent_of(concept):
                without_twin.append(concept.id)
        for word in self._words:
            self._word_batch.add(stored_key(word), b"")
        runs = [self._keys.take_runs(), *(batch.take_runs() for batch in self._batches)]
        prefixes, self._prefixes, self._words = self._prefixes, set(), set()
        return _Derived(runs, prefixes, without_twin)

    def _records(self, start: bytes, end: bytes) -> Iterator[Concept]:
        cursor = self._index.stores[0].cursor("records")
        for key, record in cursor if cursor.set_range(start) else ():
            if key >= end:
                break
            yield decode_record(record)

    def _add_identifiers(self, concept: Concept) -> None:
        # The first field sorts retired IDs before cross-references.
        for retired in concept.retired_ids:
            self._identifiers.add(identifier_key(retired), f"0\t{concept.id}".encode())
        for xref in concept.xrefs:
            self._identifiers.add(identifier_key(xref), f"1\t{concept.id}".encode())

    def _add_names(self, concept: Concept, entry: Entry) -> None:
        strict: _NamesByKey = {}
        loose: _NamesByKey = {}
        is_minor = entry.species in self._minor
        for kind, name in _named(concept):
            key, loose_key = self._file_minor(name) if is_minor else self._file(name, concept, kind)
            if key not in strict:
                strict[key] = (kind, [name])
            elif name not in strict[key][1]:
                strict[key][1].append(name)
            if loose_key not in loose:
                loose[loose_key] = (kind, [name])
        id_, type_, traits, group, species = entry.id, entry.type, entry.traits, entry.group, entry.species
        is_bare = not (concept.xrefs or concept.species or concept.organs or concept.members)
        is_bare = is_bare and not concept.homolog_group
        for key, (kind, names) in (loose | strict).items():
            if key:
                is_loose = key not in strict
                whole = is_bare and kind == _PREFERRED and not is_loose
                keyed = Entry(id_, type_, traits, kind, tuple(names), is_loose, group, species, whole)
                self._keys.add(stored_key(key), keyed, is_minor)

    def _file(self, name: str, concept: Concept, kind: int) -> tuple[str, str]:
        """File a name for the fuzzy searches and the tagger, and return its strict and loose keys."""
        key, type_ = strict_key(name), concept.type
        if type_ != VARIANT:
            spellings.add(self._spellings, key)
        if not _occurs_in_prose(name, type_):
            return key, ""
        self._prefixes.update(automaton.prefixes(name, key))
        normal = words(name)
        self._words.update(normal)
        # Nobody reorders a Latin binomial, but its genus is often cut to an initial.
        if type_ != SPECIES or kind != _PREFERRED or len(normal) > 2:
            add_phrase(self._phrases, type_, normal)
            return key, key_of_words(normal)
        if concept.category == "species" and len(normal) == 2:
            return key, strict_key(name[0] + name.partition(" ")[2])  # E. coli
        return key, ""

    def _file_minor_name(self, name: str) -> tuple[str, str]:
        """Most genes of minor species are named by a number, and a typo in one is another gene's name."""
        return (strict_key(name), "") if _LOCUS_TAG(name) else self._file(name, _ANY_GENE, _PREFERRED)
