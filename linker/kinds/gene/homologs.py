"""The genes that each sense of a query has in a species: its own hits there, else their homologs."""

from functools import lru_cache

from linker.index.layout import HUMAN, Entry, NameKind
from linker.index.species_words import MAMMALS, VERTEBRATES
from linker.linking.batch import Candidate, Query, Sense
from linker.linking.describe import candidate_of
from linker.linking.hits import Hit
from linker.linking.resources import Resources
from linker.text.keys import strict_key

_MOST_HOMOLOGS = 3


class Homologs:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._namesakes = lru_cache(maxsize=1 << 13)(self._find_namesakes)

    def genes_in(self, species: int, senses: list[Sense], query: Query) -> list[list[Candidate]]:
        """Return the genes of a query's first senses. A gene that two lead to stays with the likelier."""
        assert query.search
        found: list[list[Candidate]] = []
        for sense in senses:
            if (genes := sense.candidates.get(species)) is None:
                entries = [hit.entry for hit in sense.hits.values() if hit.entry.species == species]
                genes = [
                    candidate_of(sense, entry, _own_hit(entry.id, query), query.search, self._resources)
                    for entry in entries or self._homologs(sense.best.entry, species)
                    if not (found and any(entry.id == gene.entry.id for taken in found for gene in taken))
                ]
                sense.candidates[species] = genes
            found.append(genes)
        return found

    def _homologs(self, gene: Entry, species: int) -> list[Entry]:
        index = self._resources.index
        group = index.main_group(gene.group) if gene.group else {}
        # Vertebrates' nomenclature gives orthologs one symbol, also where no homolog map lists them.
        if species in VERTEBRATES and (gene.species in VERTEBRATES or HUMAN in group):
            named = group[HUMAN][0] if HUMAN in group and gene.species not in MAMMALS else gene.id
            if namesake := self._namesakes(named).get(species):
                return [namesake]
        # The symbol of one of several paralogs is not a name of the others.
        has_paralogs = len(group.get(gene.species, ())) > 1
        if not gene.group or (has_paralogs and gene.species in VERTEBRATES and not gene.kind):
            return []
        ids = index.homologs(gene.group, species)[:_MOST_HOMOLOGS]
        return [entry for id_ in ids if (entry := self._resources.entry(id_))]

    def _find_namesakes(self, id_: str) -> dict[int, Entry]:
        key = strict_key(self._resources.card(id_).name)
        keys = (key + "a", key) if key.startswith("mir") else (key,)
        entries = (entry for key in keys for entry in self._resources.entries(key))
        return {entry.species: entry for entry in entries if entry.kind == _PREFERRED and not entry.loose}


def _own_hit(gene: str, query: Query) -> Hit | None:
    for sense in query.senses:
        if gene in sense.hits:
            return sense.hits[gene]
    return None


_PREFERRED = NameKind.PREFERRED.value
