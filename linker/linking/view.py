"""The index as a query sees it."""

from collections.abc import Callable

from msgspec import Struct

from linker.index.layout import Entry
from linker.index.stack import Index
from linker.linking.hits import Hit, name_hits
from linker.text.keys import loose_key, strict_key


class View(Struct, frozen=True, cache_hash=True):
    index: Index
    read: Callable[[str], list[Entry]]
    """`index.entries`, with a memory: several stages ask for one key."""
    avoided: frozenset[tuple[str, str]] = frozenset()
    """The vocabularies that the caller does not prefer, each with its type."""
    hidden_taxa: frozenset[int] = frozenset()
    """Species whose genes are out of sight."""
    minor_taxa: tuple[int, ...] = ()
    """Species whose genes the index files apart, and that are in question."""

    def avoids(self, type_: str, id_: str) -> bool:
        """Whether a concept's equivalent is wanted in its place, if it has one."""
        return (type_, id_.partition(":")[0]) in self.avoided

    def entries(self, key: str, type_: str | None) -> list[Entry]:
        entries = self.read(key)
        if not entries:
            return entries
        for taxon in self.minor_taxa:
            if own := self.index.minor_entries(key, taxon):
                entries = [entry for entry in entries if entry.species != taxon] + own
        hidden = self.hidden_taxa
        return [e for e in entries if (type_ is None or e.type == type_) and e.species not in hidden]

    def named(self, text: str, type_: str | None) -> list[Entry]:
        """Return the entries under a text's strict key, else those under its loose key."""
        return self.entries(strict_key(text), type_) or self.entries(loose_key(text), type_)

    def hits(self, text: str, type_: str | None, route: int) -> list[Hit]:
        """Return the hits under both of a text's keys."""
        key, loose = strict_key(text), loose_key(text)
        hits = name_hits(text, self.entries(key, type_), route, True)
        return hits + name_hits(text, self.entries(loose, type_), route, False) if loose != key else hits
