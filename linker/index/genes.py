"""The facts about genes that no single record holds: main species, homolog groups, ranks and families."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import msgspec

from linker.concept import WITHDRAWN, Concept
from linker.index.layout import HUMAN, MAIN_SPECIES_KEY, MODEL_ORGANISMS, minor_key, stored_key
from linker.index.sorter import Batch, Groups, Run
from linker.index.stack import Index
from linker.index.steps import Pairs, Steps
from linker.index.traits import rank_thresholds
from linker.kinds.table import GENE
from linker.sources.famplex import SYMBOL_PREFIX
from linker.sources.merge import merge

_HUMAN_TAXON = f"NCBITaxon:{HUMAN}"
_encode = msgspec.msgpack.encode


class GeneSpecies(NamedTuple):
    all: tuple[int, ...]
    minor: frozenset[int]


class Tally(NamedTuple):
    genes: Counter[tuple[str, int]]
    """By taxon and number of papers."""
    members: list[Run]


class GeneCounter:
    """Counts the genes of one job."""

    def __init__(self, members: Batch) -> None:
        self._members = members
        self._genes: list[tuple[str, int]] = []

    def see(self, concept: Concept) -> bool:
        """Return whether the survey must see it too."""
        if concept.category == WITHDRAWN:
            return False
        if concept.members or concept.id.startswith(SYMBOL_PREFIX):
            return True
        if concept.name:
            self._genes.append((concept.species, concept.papers))
            if concept.homolog_group:
                member = f"{concept.species}\t{concept.id}"
                self._members.add(stored_key(concept.homolog_group), member.encode())
        return concept.species == _HUMAN_TAXON

    def tally(self) -> Tally:
        return Tally(Counter(self._genes), self._members.take_runs())


class GeneSurvey:
    """Joins the tallies, and watches the families, their patches and the human genes go by."""

    def __init__(self, steps: Steps) -> None:
        self._steps = steps
        self._members = steps.sorter()
        self._papers: dict[str, Counter[int]] = defaultdict(Counter)
        self._human: dict[str, str] = {}
        self._former: dict[str, list[str]] = defaultdict(list)
        self._families: list[Concept] = []
        self._patches: list[Concept] = []

    def counter(self) -> GeneCounter:
        return GeneCounter(Batch(self._members))

    def add(self, tally: Tally) -> None:
        self._members.runs += tally.members
        for (taxon, papers), genes in tally.genes.items():
            self._papers[taxon][papers] += genes

    def see(self, concept: Concept) -> None:
        if concept.type != GENE:
            return
        if concept.id.startswith(SYMBOL_PREFIX):
            self._patches.append(concept)
        elif concept.name and concept.members:
            self._families.append(concept)
        elif concept.name:
            self._human.setdefault(SYMBOL_PREFIX + concept.name, concept.id)
            for alias in concept.aliases:
                self._former[SYMBOL_PREFIX + alias].append(concept.id)

    def revise(self, index: Index) -> Iterator[Concept]:
        """Yield the concepts that change once symbols are resolved to genes."""
        for family in self._families:
            members = dict.fromkeys(filter(None, map(self._resolve, family.members)))
            yield msgspec.structs.replace(family, members=tuple(filter(index.concept, members)))
        patches = defaultdict(list)
        for patch in self._patches:
            patches[self._resolve(patch.id)].append(patch)
        for id_, parts in patches.items():
            if gene := index.concept(id_):
                yield merge([gene, *parts])

    def _resolve(self, reference: str) -> str:
        if not reference.startswith(SYMBOL_PREFIX):
            return reference
        former = self._former.get(reference, [])
        return self._human.get(reference) or (former[0] if len(former) == 1 else "")

    def write_tables(self) -> GeneSpecies:
        writer = self._steps.writer
        with writer.reading() as index:
            species = {taxon: index.species_of(taxon) for taxon in self._papers}
        ranked = self._best_known_first(species)
        main, minor = ranked[: len(MODEL_ORGANISMS)], frozenset(ranked[len(MODEL_ORGANISMS) :])
        if minor:
            writer.write("meta", [(MAIN_SPECIES_KEY, _encode(main))], append=False)
        self._steps.write("groups", self._members, partial(_groups, species=species, minor=minor))
        writer.write("ranks", sorted(self._ranks()))
        return GeneSpecies(tuple(sorted(ranked)), minor)

    def _best_known_first(self, species: dict[str, int]) -> list[int]:
        # The one paper of a genome project is listed for each of its genes, so that one is not counted.
        papers, genes = Counter[int](), Counter[int]()
        for taxon, counts in self._papers.items():
            papers[species[taxon]] += sum((each - 1) * count for each, count in counts.items() if each)
            genes[species[taxon]] += counts.total()
        return sorted(genes.keys() - {0}, key=lambda s: (s not in MODEL_ORGANISMS, -papers[s], -genes[s], s))

    def _ranks(self) -> Iterator[tuple[bytes, bytes]]:
        for taxon, counts in self._papers.items():
            if taxon and (papers := list(filter(None, counts.elements()))):
                yield stored_key(taxon), _encode(rank_thresholds(papers))


def _groups(span: Groups, species: dict[str, int], minor: frozenset[int]) -> Pairs:
    pairs = []
    for group, rows in span:
        members, others = defaultdict(list), []
        for row in rows:
            taxon, id_ = row.decode().split("\t")
            if species[taxon] in minor:
                others.append(f"\n{species[taxon]}\t{id_}")
            else:
                members[species[taxon]].append(id_)
        pairs.append((group, _encode(members)))
        if others:
            pairs.append((minor_key(group), "".join(others).encode()))
    return pairs
