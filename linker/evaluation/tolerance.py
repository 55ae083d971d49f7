"""The tolerant scoring of the AI CUP task, in which a close relative of the gold ID is right."""

from collections.abc import Callable, Set
from functools import cache

from linker.concept import Concept
from linker.kinds.table import CHEMICAL

Lookup = Callable[[str], Concept | None]
Credit = Callable[[Set[str], Set[str]], Set[str]]
"""Takes predicted and gold IDs, and returns the predicted ones as they count."""


def strict(predicted: Set[str], gold: Set[str]) -> Set[str]:
    """Count each predicted ID as itself."""
    return predicted


def tolerant(lookup: Lookup) -> Credit:
    """Return the credit that counts a predicted ID as every gold ID that it is close to."""

    @cache
    def concept(id_: str) -> Concept:
        return lookup(id_) or Concept(id_, "")

    def credit(predicted: Set[str], gold: Set[str]) -> Set[str]:
        counted: set[str] = set()
        for id_ in predicted:
            counted |= {other for other in gold if _are_close(concept(id_), concept(other))} or {id_}
        return counted

    return credit


def _are_close(one: Concept, other: Concept) -> bool:
    are_homologs = bool(one.homolog_group) and one.homolog_group == other.homolog_group
    return one.id == other.id or are_homologs or _points_to(one, other) or _points_to(other, one)


def _points_to(one: Concept, other: Concept) -> bool:
    vocabularies = {one.id.partition(":")[0], other.id.partition(":")[0]}
    if vocabularies == {"CHEBI"}:
        return other.id in one.parents
    return vocabularies == {"CHEBI", "MESH"} and one.type == CHEMICAL and other.id in one.xrefs
