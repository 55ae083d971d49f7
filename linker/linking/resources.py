"""What every stage reads: the index, the learned counts, the user's terms and the kinds' rules."""

import re
from collections.abc import Collection, Hashable, Mapping
from functools import lru_cache
from importlib import import_module
from typing import Any, TypeVar

from linker.concept import Concept
from linker.errors import InputError
from linker.index.layout import Entry
from linker.index.own_terms import OwnTerms
from linker.index.stack import Index
from linker.index.taxa import Taxa
from linker.index.traits import Describer
from linker.kinds.table import ANATOMY, KINDS, OTHER, TYPES, kind_of, label_key, type_of_label
from linker.linking.batch import Search, Sense
from linker.linking.hits import Hit
from linker.linking.model import Model
from linker.linking.retrieve.wording import Thesaurus
from linker.linking.rules import Rules
from linker.text.keys import stem, words

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")
_MOST_NAMES = 30
_SHORT_STEM = 3  # a longer one is sought inside words too, which is many times faster than stemming them all
_SHORT_WORDS = re.compile(r"(?<![a-z])(?:[a-z]{1,4}|alpha|gamma|delta|kappa)(?![a-z])|\d+").findall
_EMPTY_WORDS = {"protein", "family", "member", "containing", "domain", "subunit", "disease", "syndrome"}


class Cache(dict[K, V]):
    """Values that a batch works out together. Threads share it, so a value enters only when it is whole."""

    def __init__(self, size: int) -> None:
        self._size = size

    def keep(self, new: Mapping[Any, V]) -> None:
        if len(self) + len(new) > self._size:
            self.clear()
        if len(new) <= self._size:
            self.update(new)


class Resources:
    def __init__(self, index: Index, model: Model) -> None:
        self.index = index
        self.lexicon = model.lexicon
        self.default_threshold = model.threshold
        self.taxa = Taxa(index)
        self.thesaurus = Thesaurus(index, model.lexicon)
        own_terms = OwnTerms(index)
        self.own_terms = own_terms or None
        stored = {type_ for store in index.stores for type_ in store.manifest().concepts}
        self.types = (*TYPES, *sorted((stored - {ANATOMY, OTHER} | own_terms.types) - {*TYPES}))
        codes = {type_: code for code, type_ in enumerate(model.lexicon.types, 1)}
        self.type_codes = {
            t: codes.get(t) or codes[kind_of(t).ranked_like] for t in (*self.types, ANATOMY, OTHER)
        }
        """Each type as a feature: its number in the model, or that of the type that it is ranked like."""
        self._describer = Describer(index)
        self.entries = lru_cache(maxsize=1 << 12)(index.entries)
        self.entry = lru_cache(maxsize=1 << 15)(self._entry)
        self.card = lru_cache(maxsize=1 << 14)(index.card)
        self._cached_names = lru_cache(maxsize=1 << 13)(self._names)
        self.type_of = lru_cache(maxsize=256)(self._type_of)
        self.searches: Cache[Hashable, Search] = Cache(1 << 15)
        self.senses: Cache[Hashable, tuple[list[Sense], Hit | None]] = Cache(1 << 14)
        coded = (name for name, kind in KINDS.items() if kind.has_rules)
        by_type = {name: import_module(f"linker.kinds.{name}").RULES(self) for name in coded}
        self.all_rules: tuple[Rules, ...] = tuple(by_type.values())
        self.rules: dict[str | None, tuple[Rules, ...]] = dict.fromkeys(self.types, ())
        """Those that a query of each type meets."""
        self.rules |= {name: (rules,) for name, rules in by_type.items()} | {None: self.all_rules}

    def _type_of(self, label: str) -> str | None:
        return next((t for t in self.types if label_key(t) == label_key(label)), type_of_label(label))

    def checked_type(self, label: str | None) -> str | None:
        if not label:
            return None
        if type_ := self.type_of(label):
            return type_
        raise InputError(f"unknown type {label[:80]!r}: use one of {', '.join(self.types)}")

    def _entry(self, id_: str) -> Entry | None:
        """Return the entry of a concept that no key has led to."""
        concept = self.index.current(id_)
        return self._describer.entry(concept) if concept else None

    def _names(self, id_: str) -> tuple[str, list[str]]:
        concept = self.index.concept(id_) or Concept(id_, OTHER)
        full_name = concept.synonyms[0] if concept.species and concept.synonyms else concept.name
        telling = [stem(word) for word in words(full_name) if len(word) > 4 and word not in _EMPTY_WORDS]
        return " ".join(concept.names[:_MOST_NAMES]).lower(), telling

    def count_in_names(self, stems: Collection[str], id_: str) -> int:
        """Return how many of some stems stand in a concept's names."""
        names = self._cached_names(id_)[0]
        short = () if all(len(each) > _SHORT_STEM for each in stems) else words(" ".join(_SHORT_WORDS(names)))
        return sum([each in (names if len(each) > _SHORT_STEM else short) for each in stems])

    def description(self, id_: str) -> list[str]:
        """Return the stems of the telling words in a concept's name, or in the full name behind a symbol."""
        return self._cached_names(id_)[1]
