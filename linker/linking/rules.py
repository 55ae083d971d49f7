"""Where a kind's module may step into the pipeline. By default it does nothing.

A query with a type meets the rules of its kind. One without meets those of every kind.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from linker.index.layout import Entry
from linker.linking.batch import Query, Scope, Search
from linker.linking.hits import Hit

if TYPE_CHECKING:
    from linker.linking.evidence.neighbours import Neighbours
    from linker.linking.evidence.species import Clue
    from linker.linking.resources import Resources


class Rules:
    def __init__(self, resources: "Resources") -> None:
        self.resources = resources

    # prepare

    def narrow(self, scope: Scope) -> None:
        """Set the view and the species of a new scope."""

    def claims(self, text: str) -> bool:
        """Whether a mention of no type is of this kind by its form alone."""
        return False

    def prepare(self, query: Query) -> None:
        """Read what only this kind writes, such as its own forms of identifiers."""

    def listed(self, query: Query) -> list[str]:
        """Return the items of a list that only this kind writes so."""
        return []

    def shorter_forms(self, text: str) -> list[str]:
        """Return a text with less and less of what people write beside a name, such as a dose."""
        return []

    def long_forms(self, query: Query) -> list[str]:
        """Return what a short form of this kind's own stands for in its document."""
        return []

    def asides(self, queries: Sequence[Query]) -> list[Query]:
        """Return the further queries that `link_together` will need for those of one scope."""
        return []

    # retrieve

    @staticmethod
    def is_unique(text: str, entry: Entry, entries: Sequence[Entry], species: int) -> bool:
        """Whether the one entry of this kind that has a name is safe to take without its rivals."""
        return True

    def needs_loose_key(self, search: Search) -> bool:
        """Whether to read the loose key though the strict one has settled a search."""
        return False

    def revise_exact(self, search: Search) -> None:
        """Add or drop hits of the text as it stands."""

    def spellings(self, search: Search) -> list[str]:
        """Return other ways to write a text that is no name."""
        return []

    def revise_trimmed(self, search: Search) -> None:
        """Add hits of a text that has more in it than a name."""

    # expand

    def open_families(self, hits: list[Hit]) -> tuple[list[Hit], Hit | None]:
        """Return the hits with members in place of families, and the family that is named, if any."""
        return hits, None

    def weigh_scope(self, queries: Sequence[Query]) -> None:
        """See the senses of all the queries of a scope, before any gets its candidates."""

    def revise_candidates(self, query: Query) -> None:
        """Add the candidates of senses that depend on a species, or drop those of other species."""

    # evidence

    def species_clues(self, scope: Scope) -> Iterable["Clue"]:
        """Yield the places where this kind's names say which species a document is about."""
        return ()

    def stands_for(self, query: Query, neighbours: "Neighbours") -> dict[str, int]:
        """Return the names of other mentions that a doubtful one may stand for, each with its `Form`."""
        return {}

    # decide

    def revise_odds(self, query: Query) -> None:
        """Overrule the ranker, or refuse a link."""

    def revise_link(self, query: Query) -> None:
        """Add to the link that was chosen."""

    def link_together(self, queries: Sequence[Query]) -> None:
        """Link this kind's queries by the links of the others in their scope."""
