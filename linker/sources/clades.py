"""The taxa that `linker build --species` means."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from linker.concept import Concept
from linker.data import read_rows
from linker.errors import InputError
from linker.kinds.table import SPECIES

_PREFIX = "NCBITaxon:"
_WHOLE_SPECIES = ("name", "person")  # the kinds of everyday word that name one species


@dataclass(frozen=True)
class Clades:
    """For each species or clade as the user wrote it, the numbers of its taxon and of all below it."""

    members: dict[str, frozenset[str]]
    has_taxonomy: bool

    @property
    def taxa(self) -> frozenset[str]:
        return frozenset().union(*self.members.values())

    def check_found(self, taxa_with_genes: set[str]) -> None:
        for name, taxa in self.members.items():
            if taxa.isdisjoint(taxa_with_genes):
                advice = "" if self.has_taxonomy else ", and taxdump.tar.gz for a clade or a species' strains"
                raise InputError(f"the dumps have no genes of {name[:80]!r}: add its gene_info file{advice}")


def find_clades(names: Sequence[str], taxonomy: Iterable[Concept]) -> Clades:
    """Resolve everyday names, the taxonomy's names, taxon numbers and CURIEs."""
    everyday = {
        word: taxon
        for taxon, kind, cell in read_rows("species_words.tsv")
        if kind in _WHOLE_SPECIES
        for word in cell.split("|")
    }
    spellings = {name: _spelling(name) for name in names}
    tree = _Tree(taxonomy, {everyday.get(spelling, spelling) for spelling in spellings.values()})
    members = {
        name: tree.below(tree.taxon(everyday.get(spelling, spelling), name))
        for name, spelling in spellings.items()
    }
    return Clades(members, bool(tree.children))


def _spelling(name: str) -> str:
    return " ".join(name.replace("_", " ").lower().split()).removeprefix(_PREFIX.lower())


class _Tree:
    def __init__(self, taxonomy: Iterable[Concept], sought: set[str]) -> None:
        self.children: dict[str, list[str]] = defaultdict(list)
        self._scientific: dict[str, set[str]] = defaultdict(set)
        self._others: dict[str, set[str]] = defaultdict(set)
        for concept in taxonomy:
            if concept.type == SPECIES and concept.id.startswith(_PREFIX):
                self._see(concept, concept.id.removeprefix(_PREFIX), sought)

    def _see(self, concept: Concept, taxon: str, sought: set[str]) -> None:
        for parent in concept.parents[:1]:
            self.children[parent.removeprefix(_PREFIX)].append(taxon)
        for retired in concept.retired_ids:
            # Gene files that are older than the taxonomy still use the retired number.
            self.children[taxon].append(retired.removeprefix(_PREFIX))
        if concept.name and concept.name.lower() in sought:
            self._scientific[concept.name.lower()].add(taxon)
        for name in sought.intersection(map(_spelling, (*concept.names[1:], *concept.retired_ids))):
            self._others[name].add(taxon)

    def taxon(self, spelling: str, written: str) -> str:
        found = self._scientific.get(spelling) or self._others.get(spelling) or set()
        if len(found) > 1:
            numbers = ", ".join(sorted(found)[:10])
            raise InputError(f"{written[:80]!r} names several taxa ({numbers}): give the number of one")
        if found or spelling.isdecimal():
            return min(found, default=spelling)
        advice = "give its scientific name" if self.children else "add taxdump.tar.gz to the dumps"
        raise InputError(f"unknown species or clade {written[:80]!r}: {advice}, or give a taxon number")

    def below(self, taxon: str) -> frozenset[str]:
        found, waiting = {taxon}, [taxon]
        while waiting:
            children = set(self.children.get(waiting.pop(), ())) - found
            found |= children
            waiting += children
        return frozenset(found)
