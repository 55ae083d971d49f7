"""What ranking knows about a concept before it sees a mention."""

from bisect import bisect_right
from functools import lru_cache

import msgspec

from linker.concept import FAMILY, Concept
from linker.index.layout import HUMAN, Entry, stored_key
from linker.index.stack import Index
from linker.kinds.table import kind_of

TRAITS = ("standing", "popularity", "name_count", "depth")
# Codes, not an order: the ranker learns what each is worth within a type.
_STANDING = {
    "protein-coding": 1,
    "unknown": 1,
    "ncRNA": 2,
    "pseudo": 4,
    FAMILY: 5,
    "descriptor": 1,
    "supplementary": 2,
    "species": 1,
    "subspecies": 2,
    "strain": 2,
    "genus": 4,
}
_OTHER_STANDING = 3
FAMILY_STANDING = _STANDING[FAMILY]
RNA_STANDING = _STANDING["ncRNA"]
_RANK_STEPS = 32
_decode_thresholds = msgspec.msgpack.Decoder(list[int]).decode


def rank_thresholds(papers: list[int]) -> list[int]:
    """Return the paper counts at ranks that grow by √2, lowest count first."""
    ordered = sorted(papers, reverse=True)
    ranks = (round(2 ** (step / 2)) for step in range(_RANK_STEPS))
    return [ordered[rank] if rank < len(ordered) else 0 for rank in ranks][::-1]


def other_vocabularies(concept: Concept) -> tuple[str, ...]:
    """Return how the IDs start that a concept's equivalents may have."""
    prefixes = kind_of(concept.type).vocabularies
    return tuple(f"{p}:" for p in prefixes if len(prefixes) > 1 and not concept.id.startswith(f"{p}:"))


def equivalent_of(concept: Concept) -> str:
    """Return the ID of the same thing in another vocabulary of its kind: MeSH's aspirin for ChEBI's."""
    others = other_vocabularies(concept) if concept.xrefs else ()
    return next((xref for xref in concept.xrefs if xref.startswith(others)), "") if others else ""


class Describer:
    """Makes the entry of a concept, for the build and for candidates that no key led to."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._thresholds = lru_cache(maxsize=1 << 12)(self._read_thresholds)
        self._human_popularity = lru_cache(maxsize=1 << 16)(self._read_human_popularity)

    def entry(self, concept: Concept) -> Entry:
        names = 1 + len(concept.synonyms) + len(concept.aliases) + len(concept.related_names)
        depth = min(number.count(".") for number in concept.tree_numbers) + 1 if concept.tree_numbers else 0
        group, species, popularity = "", 0, concept.papers.bit_length()
        if kind_of(concept.type).per_species:
            group = concept.homolog_group
            species = self._index.species_of(concept.species)
            # Paper counts may cover only humans, and a gene is about as well known as its human homolog.
            popularity = (group and species != HUMAN and self._human_popularity(group)) or self._rank(concept)
        else:
            group = equivalent_of(concept)
        standing = _STANDING.get(concept.category, _OTHER_STANDING)
        traits = bytes((standing, popularity, (names * names).bit_length(), depth))
        return Entry(concept.id, concept.type, traits, group=group, species=species)

    def _rank(self, gene: Concept) -> int:
        """Return 0 where the papers are unknown, and up to 32 for the best-known gene of its species."""
        return bisect_right(self._thresholds(gene.species), gene.papers) if gene.papers else 0

    def _read_thresholds(self, taxon: str) -> list[int]:
        found = self._index.decoded("ranks", stored_key(taxon), _decode_thresholds)
        return found[-1] if found else []

    def _read_human_popularity(self, group: str) -> int:
        genes = map(self._index.concept, self._index.homologs(group, HUMAN))
        return max((self._rank(gene) for gene in genes if gene), default=0)
