"""Genes. Each step of `Rules` that they take is in the module that it names."""

from collections.abc import Sequence

from linker.kinds.gene import families, names, rice, species, symbols
from linker.kinds.gene.homologs import Homologs
from linker.linking.batch import Query, Scope, Search
from linker.linking.evidence.neighbours import Neighbours
from linker.linking.hits import Hit
from linker.linking.resources import Resources
from linker.linking.rules import Rules
from linker.text import rewrites


class GeneRules(Rules):
    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._homologs = Homologs(resources)

    def narrow(self, scope: Scope) -> None:
        rice.narrow(scope, self.resources)
        species.show_given_species(scope)

    def prepare(self, query: Query) -> None:
        rice.show_if_only_rice(query)
        species.show_named_species(query, self.resources)
        symbols.prepare(query, self.resources)

    def listed(self, query: Query) -> list[str]:
        return symbols.listed(query)

    is_unique = staticmethod(symbols.is_unique)

    def needs_loose_key(self, search: Search) -> bool:
        return len(search.key) <= rewrites.LONGEST_SYMBOL  # a symbol has many spellings

    def revise_exact(self, search: Search) -> None:
        names.revise_exact(search)

    def spellings(self, search: Search) -> list[str]:
        return rewrites.receptor_symbols(search.text)

    def revise_trimmed(self, search: Search) -> None:
        names.revise_trimmed(search, self.resources)

    def open_families(self, hits: list[Hit]) -> tuple[list[Hit], Hit | None]:
        return families.opened(hits, self.resources)

    def weigh_scope(self, queries: Sequence[Query]) -> None:
        species.see_symbols(queries, self.resources)

    def revise_candidates(self, query: Query) -> None:
        species.add_genes(query, self._homologs, self.resources)
        if query.family and query.scope.is_alone and not symbols.official_owners(query, self.resources):
            families.keep_members(query)

    def stands_for(self, query: Query, neighbours: Neighbours) -> dict[str, int]:
        return families.named_members(query, neighbours)

    def revise_odds(self, query: Query) -> None:
        if query.species and query.scope.is_alone and query.search and not query.search.is_unique:
            symbols.revise_odds(query, self.resources)

    def revise_link(self, query: Query) -> None:
        if query.family or query.identified:
            families.name_family(query, self.resources)


RULES = GeneRules
