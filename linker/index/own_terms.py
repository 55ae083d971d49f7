"""What a user's dictionary says of names: that they mean a concept, or that they must not.

These rulings are records like any other, so that an overlay, a build and an export all carry them.
Nothing links to such a record. Its ID holds a key, and each synonym is an ID, a space and a name.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from linker.concept import Concept
from linker.index.stack import Index
from linker.kinds.table import OTHER
from linker.text.alignment import CLAUSE_WORDS, FUNCTION_WORDS
from linker.text.keys import loose_key, plain, strict_key
from linker.text.rewrites import ordinary_words

EVERY_CONCEPT = "*"
_RULING = "ruling"
_OWN, _BLOCKED, _TYPE = "own.name:", "own.blocked:", "own.type:"
_LONGEST_KEY = 100
_LONGEST_ACRONYM = 4
_NOT_BLOCKED: frozenset[str] = frozenset()

Pair = tuple[str, str]
"""An ID and a name."""


def rulings(own: Iterable[Pair], blocked: Iterable[Pair], types: Iterable[str]) -> list[Concept]:
    """Return the records for names that win, names that are blocked, and the types that they bring."""
    said: dict[str, dict[str, None]] = defaultdict(dict)
    for prefix, pairs in ((_OWN, own), (_BLOCKED, blocked)):
        for id_, name in pairs:
            if key := strict_key(name):
                said[prefix + _short(key)][f"{id_} {plain(name)}"] = None
    said |= {_TYPE + type_: {} for type_ in types}
    return [Concept(id_, OTHER, _RULING, category=_RULING, synonyms=tuple(said[id_])) for id_ in said]


def is_ruling(concept: Concept) -> bool:
    return concept.category == _RULING and concept.type == OTHER


def _short(key: str) -> str:
    return key if len(key) <= _LONGEST_KEY else hashlib.sha256(key.encode()).hexdigest()


class OwnTerms:
    """The rulings of an index. It is false where there are none."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self.types = frozenset(self._keys(_TYPE))
        self._own = frozenset(self._keys(_OWN))
        self._blocked: dict[str, frozenset[str]] = {}
        for short in self._keys(_BLOCKED):
            for id_, name in self._pairs(_BLOCKED + short):
                for key in _blocking_keys(name):
                    self._blocked[key] = self._blocked.get(key, _NOT_BLOCKED) | {id_}
        self.has_blocks = bool(self._blocked)
        self.blocked = lru_cache(maxsize=1 << 16)(self._blocked_for)

    def __bool__(self) -> bool:
        return bool(self._own or self._blocked)

    def _keys(self, prefix: str) -> Iterator[str]:
        start = prefix.encode()
        for store in self._index.stores:
            cursor = store.cursor("records")
            if cursor.set_range(start):
                keys = takewhile(lambda key: key.startswith(start), cursor.iternext(values=False))
                yield from (key[len(start) :].decode() for key in keys)

    def _pairs(self, id_: str) -> list[Pair]:
        record = self._index.concept(id_)
        return [said.partition(" ")[::2] for said in record.synonyms] if record else []

    def has_ruling(self, text: str) -> bool:
        return bool(self.claims(text) or (self.has_blocks and self.blocked(text)))

    def claims(self, text: str) -> Sequence[Pair]:
        """Return the concepts that the user gave this name, or its singular."""
        key = strict_key(text)
        if _short(key) in self._own and (found := self._spelled(plain(text), key)):
            return found
        if text[-1:] == "s" and len(key) > 3 and key[:-1] in self._own:
            return self._spelled(plain(text)[:-1], key[:-1])
        return ()

    def _spelled(self, text: str, key: str) -> list[Pair]:
        pairs = self._pairs(_OWN + _short(key))
        return [pair for pair in pairs if pair[1] == text] or [p for p in pairs if _agree(text, p[1], key)]

    def _blocked_for(self, name: str) -> frozenset[str]:
        """Return the IDs and homolog groups for which a name is blocked, or `EVERY_CONCEPT`."""
        found = _NOT_BLOCKED
        for key in _blocking_keys(name) if self._blocked else ():
            if key in self._blocked:
                found |= self._blocked[key]
        return found

    def bars(self, name: str, id_: str, group: str = "") -> bool:
        blocked = self.blocked(name)
        return bool(blocked) and not blocked.isdisjoint((EVERY_CONCEPT, id_, group))


def _blocking_keys(name: str) -> tuple[str, ...]:
    """The loose key of a symbol is often another symbol: `AIDS` is no plural of `AID`."""
    return (strict_key(name),) if name.isupper() and name.isalpha() else (strict_key(name), loose_key(name))


def _agree(text: str, name: str, key: str) -> bool:
    """Whether two spellings with one key are one name. Case tells `CAT` from `cat`, and `WAS` from `was`."""
    if " " in text and " " not in name and not FUNCTION_WORDS.isdisjoint(text.lower().split()):
        return False
    is_word = key in ordinary_words() or key in CLAUSE_WORDS
    if is_word or (len(key) <= _LONGEST_ACRONYM and key.isalpha()):
        return text[1:].islower() == name[1:].islower()
    return True
