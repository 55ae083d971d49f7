"""Sequence variants. They have a grammar in place of names, and are linked by their gene: see `linking`."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from linker.index.layout import Entry
from linker.kinds.table import VARIANT
from linker.linking.batch import Query
from linker.linking.rules import Rules
from linker.text.variant_shape import may_be_variant

if TYPE_CHECKING:
    from linker.kinds.variant.linking import VariantLinker


class VariantRules(Rules):
    @cached_property
    def _linker(self) -> "VariantLinker":
        from linker.kinds.variant.linking import VariantLinker  # only variants pay for their grammar

        return VariantLinker(self.resources)

    def claims(self, text: str) -> bool:
        return may_be_variant(text) is not None and self._linker.claims(text)

    def listed(self, query: Query) -> list[str]:
        return self._linker.listed(query.name) if query.type == VARIANT and query.scope.is_alone else []

    def asides(self, queries: Sequence[Query]) -> list[Query]:
        variants = _variants(queries)
        return self._linker.gene_queries(variants, queries) if variants else []

    @staticmethod
    def is_unique(text: str, entry: Entry, entries: Sequence[Entry], species: int) -> bool:
        return False

    def link_together(self, queries: Sequence[Query]) -> None:
        if variants := _variants(queries):
            self._linker.link(variants, queries)


def _variants(queries: Sequence[Query]) -> list[Query]:
    """One with a name is in a user's dictionary, and is ranked like any other."""
    return [q for q in queries if q.type == VARIANT and not (q.name or q.is_list or q.refusal)]


RULES = VariantRules
