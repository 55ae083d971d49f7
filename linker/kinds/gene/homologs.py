"""The genes that each sense of a query has in a species: its own hits there, else their homologs."""

from functools import lru_cache

from linker.index.layout import HUMAN, Entry, NameKind
from linker.index.species_words import MAMMALS, VERTEBRATES
from linker.linking.batch import Candidate, Query, Sense
from linker.linking.describe import candidate_of
from linker.linking.resources import Resources
from linker.text.keys import strict_key

_MOST_HOMOLOGS = 3


class Homologs:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._namesakes = lru_cache(maxsize=1 << 13)(self._find_namesakes)

    def genes_in(self, species: int, senses: list[Sense], query: Query) -> list[list[Candidate]]:
        """Return each sense's genes. A gene that two senses lead to stays with the first."""
        if species not in senses[0].candidates:
            self._find_genes(species, senses, query)
        return [sense.candidates[species] for sense in senses]

    def _find_genes(self, species: int, senses: list[Sense], query: Query) -> None:
        assert query.search
        by_sense = [[hit for hit in sense.hits.values() if hit.entry.species == species] for sense in senses]
        own = {hit.entry.id: hit for hits in by_sense for hit in hits}
        taken: set[str] = set()
        found = []
        for sense, hits in zip(senses, by_sense, strict=True):
            genes = []
            for entry in [hit.entry for hit in hits] if hits else self._homologs(sense.best.entry, species):
                if entry.id not in taken:
                    taken.add(entry.id)
                    genes.append(candidate_of(sense, entry, own.get(entry.id), query.search, self._resources))
            found.append((sense, genes))
        # The first sense is written last, as it tells other threads that all are there.
        for sense, genes in reversed(found):
            sense.candidates[species] = genes

    def _homologs(self, gene: Entry, species: int) -> list[Entry]:
        index = self._resources.index
        group = index.main_group(gene.group) if gene.group else {}
        # Vertebrates' nomenclature gives orthologs one symbol, also where no homolog map lists them.
        if species in VERTEBRATES and (gene.species in VERTEBRATES or HUMAN in group):
            named = group[HUMAN][0] if HUMAN in group and gene.species not in MAMMALS else gene.id
            if namesake := self._namesakes(named).get(species):
                return [namesake]
        # The symbol of one of several paralogs is not a name of the others.
        if not gene.group or (
            len(group.get(gene.species, ())) > 1 and gene.species in VERTEBRATES and not gene.kind
        ):
            return []
        ids = index.homologs(gene.group, species)[:_MOST_HOMOLOGS]
        return [entry for id_ in ids if (entry := self._resources.entry(id_))]

    def _find_namesakes(self, id_: str) -> dict[int, Entry]:
        key = strict_key(self._resources.card(id_).name)
        keys = (key + "a", key) if key.startswith("mir") else (key,)
        entries = (entry for key in keys for entry in self._resources.index.entries(key))
        return {entry.species: entry for entry in entries if entry.kind == _PREFERRED and not entry.loose}


_PREFERRED = NameKind.PREFERRED.value
