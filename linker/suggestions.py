"""Concepts for the start of a name or an ID, best known first."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from operator import itemgetter

from msgspec.structs import replace

from linker.index import identifiers
from linker.index.layout import HUMAN, Entry, NameKind, stored_key
from linker.index.stack import Index
from linker.index.store import DAMAGE, damaged
from linker.index.traits import Describer
from linker.kinds.table import TYPES, kind_of
from linker.kinds.vocabularies import as_curie
from linker.linking.model import Lexicon
from linker.linking.options import LONGEST_MENTION, MOST_CANDIDATES, Options
from linker.suggestion import Suggestion
from linker.text.keys import strict_key

# A letter starts a million keys. Passing one is cheap and reading it is not, so only the shortest are read.
_KEYS_PASSED, _KEYS_READ = 100_000, 3_000
_FEWEST_DOCUMENTS = 3


class Suggester:
    def __init__(self, index: Index, lexicon: Lexicon) -> None:
        self._index, self._documents, self._names = index, lexicon.concepts, lexicon.names
        self._describer = Describer(index)
        # Names that papers use are always read, however many others start alike.
        self._usual = sorted({strict_key(key) for key in lexicon.names})

    def suggest(self, prefix: str, type_: str | None, top: int) -> list[Suggestion]:
        Options(top=top)
        if not prefix or len(prefix) > LONGEST_MENTION:
            return []
        found: dict[str, Suggestion] = {}
        for id_, matched in chain(self._by_id(prefix), self._by_name(prefix, type_)):
            card = self._index.card(id_)
            if id_ not in found and type_ in (None, card.type):
                species = self._index.concept(card.species) if card.species else None
                found[id_] = Suggestion(
                    id_, card.name or id_, card.type, matched, species.name if species else ""
                )
            if len(found) == top:
                break
        return list(found.values())

    def _by_id(self, prefix: str) -> Iterator[tuple[str, str]]:
        for type_ in TYPES if prefix.isdecimal() else (None,):
            for concept in identifiers.resolve(self._index, prefix, type_, numbers=True) or ():
                yield concept.id, prefix
        if ":" in prefix:
            for id_ in self._keys("records", as_curie(prefix) or prefix, MOST_CANDIDATES):
                yield id_.decode(), id_.decode()

    def _by_name(self, prefix: str, type_: str | None) -> Iterator[tuple[str, str]]:
        start = strict_key(prefix)
        scored = (
            (-self._score(entry, prefix, len(key) - len(start)), entry.id, entry.names[0])
            for key in (self._keys_to_read(start) if start else ())
            for entry in (*self._index.entries(key), *self._learned(key))
            if not entry.loose and type_ in (None, entry.type)
        )
        for _, id_, matched in sorted(scored):
            yield id_, matched

    def _learned(self, key: str) -> Iterator[Entry]:
        """Yield the concept that curators often mean by a name, which a small index may not list."""
        _, id_, count = max(self._names.get(key, ()), key=itemgetter(2), default=("", "", 0))
        if count >= _FEWEST_DOCUMENTS and (concept := self._index.concept(id_)):
            yield replace(self._describer.entry(concept), kind=NameKind.RELATED, names=(concept.name,))

    def _keys_to_read(self, start: str) -> Iterable[str]:
        shortest = sorted(self._keys("keys", start, _KEYS_PASSED), key=len)[:_KEYS_READ]
        usual = self._usual[bisect_left(self._usual, start) : bisect_left(self._usual, start + "\U0010ffff")]
        return {*usual, *(key.decode(errors="ignore") for key in shortest)}

    def _keys(self, table: str, start: str, most: int) -> list[bytes]:
        first, keys = stored_key(start), []
        for store in self._index.stores:
            try:
                cursor = store.cursor(table)
                for key in islice(cursor.iternext(values=False), most) if cursor.set_range(first) else ():
                    if not key.startswith(first):
                        break
                    keys.append(key)
            except DAMAGE as error:
                raise damaged(store.folder, error) from None
        return keys

    def _score(self, entry: Entry, prefix: str, untyped: int) -> float:
        """Weigh how well known a concept is against how much of its name is still to be typed."""
        standing, popularity, name_count, _ = entry.traits[:4]
        fame = math.log1p(self._documents.get(entry.id, 0)) + name_count / 4 + (standing == 1)
        if kind_of(entry.type).per_species:
            fame += popularity / 8 - (1 if entry.species == HUMAN else 4)
        if untyped:
            return fame - entry.kind * 0.7 - math.log1p(untyped)
        # Capitals tell a mouse's `Brca1` from `BRCA1`. People type small letters for either.
        if entry.kind == NameKind.PREFERRED and prefix == entry.names[0] and not prefix.islower():
            fame += 8 if len(prefix) > 3 else 2
        # Three letters are more often the start of a name than all of one.
        return fame - entry.kind + (6 if len(prefix) > 3 else 1)
