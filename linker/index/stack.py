"""An ordered stack of index files, read as one."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import TypeVar

import msgspec

from linker.concept import Concept
from linker.errors import BadIndexError
from linker.index.layout import MAIN_SPECIES_KEY, Card, Entry, minor_key, stored_key
from linker.index.store import DAMAGE, Store, damaged, decode_concept, encode_concept, open_store

T = TypeVar("T")
_decode_entries = msgspec.msgpack.Decoder(list[Entry]).decode
_decode_card = msgspec.msgpack.Decoder(Card).decode
_decode_group = msgspec.msgpack.Decoder(dict[int, tuple[str, ...]]).decode
_decode_species = msgspec.msgpack.Decoder(frozenset[int]).decode
_NO_ENTRIES = msgspec.msgpack.encode([])
_DOMESTIC = ("NCBITaxon:9615", "NCBITaxon:9669")  # the dog and the ferret: subspecies, which texts do name
_DEEPEST_LINEAGE = 200  # ends the walk where a user's table has a cycle
_LONGEST_TAXON_NUMBER = 18  # digits that fit in 64 bits


def taxon_number(taxon: str) -> int:
    """Return 9606 for `NCBITaxon:9606`, and 0 for anything that is no taxon."""
    number = taxon.removeprefix("NCBITaxon:")
    return int(number) if number.isdecimal() and len(number) <= _LONGEST_TAXON_NUMBER else 0


def identifier_key(identifier: str) -> bytes:
    return stored_key(identifier.lower())


def _distinct(entries: list[Entry]) -> list[Entry]:
    """Keep each concept's strongest name. At a tie take the base's, which knows its papers and homologs."""
    strongest: dict[str, Entry] = {}
    for entry in entries:
        other = strongest.get(entry.id, entry)
        strongest[entry.id] = min(entry, other, key=attrgetter("loose", "kind"))
    return list(strongest.values())


class Index:
    """Concepts by ID and by key. Where stores disagree, the earlier one wins."""

    def __init__(self, stores: Sequence[Store]) -> None:
        self.stores = tuple(stores)
        self._keys = [store.unchecked_get["keys"] for store in stores]
        self._only_keys = self._keys[0] if len(stores) == 1 else None
        self._records = [store.unchecked_get["records"] for store in stores]
        self.species_of = lru_cache(maxsize=1 << 16)(self._species_of)
        self.main_group = lru_cache(maxsize=1 << 12)(self._main_group)

    @classmethod
    def open(cls, folders: Iterable[Path]) -> "Index":
        return cls([open_store(folder) for folder in folders])

    def read(self, table: str, key: bytes) -> list[bytes]:
        """Return what each store holds under a key."""
        return [data for store in self.stores if key and (data := store.get[table](key)) is not None]

    def decoded(self, table: str, key: bytes, decode: Callable[[bytes], T]) -> list[T]:
        try:
            return list(map(decode, self.read(table, key)))
        except DAMAGE as error:
            raise self._damaged(error) from None

    def _damaged(self, cause: Exception) -> BadIndexError:
        return damaged(" or ".join(str(store.folder) for store in self.stores), cause)

    def entries(self, key: str) -> list[Entry]:
        """Return the concepts that have a name with this strict or loose key.

        Of the genes of minor species, these include two at most: `minor_entries` has the others.
        """
        if not key:
            return []
        stored = key.encode() if len(key) < 100 and key.isascii() else stored_key(key)
        try:
            if self._only_keys:
                return _decode_entries(self._only_keys(stored, _NO_ENTRIES))
            return _distinct(
                [entry for get in self._keys for entry in _decode_entries(get(stored, _NO_ENTRIES))]
            )
        except DAMAGE as error:
            raise self._damaged(error) from None

    @cached_property
    def main_species(self) -> list[frozenset[int]]:
        """Those of each store that also has minor ones."""
        return self.decoded("meta", MAIN_SPECIES_KEY, _decode_species)

    def is_minor(self, species: int) -> bool:
        """Whether `entries` and `main_group` may lack genes of a species."""
        return (
            species != 0
            and bool(self.main_species)
            and any(species not in main for main in self.main_species)
        )

    def minor_entries(self, key: str, species: int) -> list[Entry]:
        """Return the genes of a minor species under a key, unless `entries` has them all."""
        lists = self.decoded("minor_keys", minor_key(stored_key(key), species), _decode_entries)
        return lists[0] if len(lists) == 1 else _distinct([entry for found in lists for entry in found])

    def card(self, id_: str) -> Card:
        """Return what a link shows of a concept that is known to be there."""
        try:
            if len(self._records) == 1:
                return _decode_card(self._records[0](id_.encode()) or b"")
            concept = self.concept(id_)
            return _decode_card(encode_concept(concept) if concept else b"")
        except DAMAGE as error:
            raise self._damaged(error) from None

    def concept(self, id_: str) -> Concept | None:
        """Return the concept that has this primary ID."""
        key = stored_key(id_)
        try:
            parts = [decode_concept(data) for get in self._records if key and (data := get(key))]
        except DAMAGE as error:
            raise self._damaged(error) from None
        return _merged(parts) if len(parts) > 1 else parts[0] if parts else None

    def concepts(self) -> Iterator[Concept]:
        """Yield every concept once, in the order of their IDs."""
        if len(self.stores) == 1:
            return self.stores[0].concepts()
        parts = heapq.merge(*(store.concepts() for store in self.stores), key=attrgetter("id"))
        return (_merged(list(same)) for _, same in groupby(parts, attrgetter("id")))

    def known_as(self, identifier: str) -> list[str]:
        """Return the primary IDs for a retired ID or, failing that, for a cross-reference."""
        texts = self.decoded("identifiers", identifier_key(identifier), bytes.decode)
        pairs = [line.partition("\t") for text in texts for line in text.split("\n")]
        strongest = min((role for role, _, _ in pairs), default="")
        return list(dict.fromkeys(id_ for role, _, id_ in pairs if role == strongest))

    def current(self, id_: str) -> Concept | None:
        """Return the one concept that a primary ID, a retired ID or a cross-reference means."""
        if concept := self.concept(id_):
            return concept
        ids = self.known_as(id_)
        return self.concept(ids[0]) if len(ids) == 1 else None

    def lineage(self, concept: Concept) -> list[Concept]:
        """Return the ancestors of a taxon, nearest first."""
        ancestors: list[Concept] = []
        while concept.parents and len(ancestors) < _DEEPEST_LINEAGE:
            if (parent := self.concept(concept.parents[0])) is None:
                break
            ancestors.append(concept := parent)
        return ancestors

    def _species_of(self, taxon: str) -> int:
        """Genes hang on strains, such as yeast's S288C, while texts name the species."""
        concept = self.current(taxon)
        if concept is None:
            return taxon_number(taxon)
        if concept.category != "species" and concept.id not in _DOMESTIC:
            concept = next((c for c in self.lineage(concept) if c.category == "species"), concept)
        return taxon_number(concept.id)

    def group(self, group: str) -> dict[int, tuple[str, ...]]:
        """Return all the genes of a homolog group, by species. There may be thousands."""
        minor: dict[int, tuple[str, ...]] = {}
        for line in self._minor_members(group).split("\n")[1:]:
            species, _, id_ = line.partition("\t")
            minor[taxon_number(species)] = (*minor.get(taxon_number(species), ()), id_)
        return minor | self.main_group(group)

    def homologs(self, group: str, species: int) -> tuple[str, ...]:
        """Return the genes of one species in a homolog group."""
        found = self.main_group(group).get(species, ())
        if found or not self.is_minor(species):
            return found
        rests = self._minor_members(group).split(f"\n{species}\t")[1:]
        return tuple(dict.fromkeys(rest.partition("\n")[0] for rest in rests))

    def _minor_members(self, group: str) -> str:
        return "".join(self.decoded("groups", minor_key(stored_key(group)), bytes.decode))

    def _main_group(self, group: str) -> dict[int, tuple[str, ...]]:
        """Return the genes of the main species in a homolog group."""
        members: dict[int, tuple[str, ...]] = {}
        for by_species in reversed(self.decoded("groups", stored_key(group), _decode_group)):
            members |= by_species
        return members

    def is_word(self, word: str) -> bool:
        """Whether some name has this word, as `linker.text.keys.words` gives it."""
        return bool(self.read("words", stored_key(word)))


def _merged(parts: Sequence[Concept]) -> Concept:
    from linker.sources.merge import merge  # it loads all the readers, 3 MB that one store does not need

    return merge(parts)
