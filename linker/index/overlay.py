"""A user's dictionaries as a small index that lies over the base."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from linker.concept import Concept
from linker.index.layout import Card, Entry
from linker.index.stack import Index
from linker.index.store import Store
from linker.index.traits import Describer
from linker.kinds.table import DISEASE
from linker.sources.merge import merge


class OverlaidIndex(Index):
    """The overlay holds only what the user wrote, so the base's facts come first.

    Whatever the overlay has nothing on is read from the base alone, at the base's speed.
    """

    def __init__(self, overlay: Store, base: Index) -> None:
        super().__init__([overlay, *base.stores])
        self._own, self._base = Index([overlay]), base
        self._ids = frozenset(key.decode() for key in overlay.cursor("records").iternext(values=False))
        self._described = lru_cache(maxsize=1 << 14)(self._describe)
        self._describer = Describer(self)

    def entries(self, key: str) -> list[Entry]:
        found = self._base.entries(key)
        for place, entry in enumerate(found):
            if entry.whole and entry.id in self._ids:  # the user may have added to its card
                found[place] = replace(entry, whole=False)
        if not (own := self._own.entries(key)):
            return found
        by_id = {entry.id: entry for entry in found}
        for entry in own:
            other = by_id.get(entry.id) or self._described(entry.id)
            best = entry if entry.id not in by_id else min(other, entry, key=lambda e: (e.loose, e.kind))
            names = tuple(dict.fromkeys(best.names + entry.names + other.names))
            by_id[entry.id] = replace(other, kind=best.kind, names=names, loose=best.loose)
        return list(by_id.values())

    def _describe(self, id_: str) -> Entry:
        concept = self.concept(id_)
        assert concept is not None
        return self._describer.entry(concept)

    def card(self, id_: str) -> Card:
        return super().card(id_) if id_ in self._ids else self._base.card(id_)

    def concept(self, id_: str) -> Concept | None:
        known = self._base.concept(id_)
        own = self._own.concept(id_) if id_ in self._ids else None
        if own and known:
            return merge([known, replace(own, organs=())])
        if own and own.type == DISEASE:
            parents = filter(None, map(self._base.concept, own.parents))
            organs = {organ for parent in parents for organ in parent.organs} | {*own.organs}
            return replace(own, organs=tuple(sorted(organs, key=lambda organ: organ.name)))
        return own or known

    def concepts(self) -> Iterator[Concept]:
        return ((self.concept(c.id) or c) if c.id in self._ids else c for c in super().concepts())

    def known_as(self, identifier: str) -> list[str]:
        """An ontology's references to OMIM or CAS must not make those of the base ambiguous."""
        return self._base.known_as(identifier) or self._own.known_as(identifier)

    def _main_group(self, group: str) -> dict[int, tuple[str, ...]]:
        members = dict(self._base.main_group(group))
        for species, ids in self._own.main_group(group).items():
            members[species] = tuple(dict.fromkeys(members.get(species, ()) + ids))
        return members
