"""Pairing MeSH chemicals with ChEBI terms, by registry numbers and unambiguous names."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import msgspec

from linker.concept import Concept
from linker.index.stack import Index
from linker.index.traits import equivalent_of
from linker.kinds.table import CHEMICAL

# A pair's evidence is the product of its two sides' weights, summed over all that they share.
_PREFERRED, _REGISTRY, _SYNONYM, _ALIAS = 6, 4, 2, 1
_ENOUGH = _SYNONYM * _ALIAS
_SHORTEST_NAME = 5  # shorter ones are acronyms, which many chemicals share
_SHORTEST_PREFERRED = 3


def _clues(concept: Concept) -> dict[str, int]:
    clues: dict[str, int] = {}
    for weight, names in ((_ALIAS, concept.aliases), (_SYNONYM, concept.synonyms)):
        clues |= {_spelling(name): weight for name in names if len(name) >= _SHORTEST_NAME}
    if len(concept.name) >= _SHORTEST_PREFERRED:
        clues[_spelling(concept.name)] = _PREFERRED
    return clues | {xref: _REGISTRY for xref in concept.xrefs if xref.startswith("CAS:")}


def _spelling(name: str) -> str:
    """MeSH names classes in the plural and ChEBI in the singular. Signs and locants stay."""
    return name.lower().replace("[", "(").replace("]", ")").removesuffix("s").removesuffix(" atom")


class ChemicalSurvey:
    """Watches the concepts go by, in the order of their IDs: ChEBI's come before MeSH's."""

    def __init__(self) -> None:
        self._chebi: dict[str, list[tuple[str, int]]] = defaultdict(list)
        self._evidence: Counter[tuple[str, str]] = Counter()

    def see(self, concept: Concept) -> None:
        if concept.type != CHEMICAL:
            return
        if concept.id.startswith("CHEBI:"):
            for clue, weight in _clues(concept).items():
                self._chebi[clue].append((concept.id, weight))
        elif concept.id.startswith("MESH:") and self._chebi:
            for clue, weight in _clues(concept).items():
                for chebi, their_weight in self._chebi.get(clue, ()):
                    self._evidence[concept.id, chebi] += weight * their_weight

    def revise(self, index: Index) -> Iterator[Concept]:
        """Yield both sides of each pair whose members are each other's one best match.

        Chemicals that have a twin already keep it, yet still compete: pairing twice changes nothing.
        """
        self._chebi.clear()
        matches = defaultdict(list)
        for (mesh, chebi), evidence in self._evidence.items():
            matches[mesh].append((evidence, chebi))
            matches[chebi].append((evidence, mesh))
        best = {id_: _clear_winner(found) for id_, found in matches.items()}
        for id_, twin in best.items():
            if id_ < twin and best.get(twin) == id_:
                yield from _paired(index.concept(id_), index.concept(twin))


def _paired(one: Concept | None, other: Concept | None) -> Iterator[Concept]:
    if one and other and not equivalent_of(one) and not equivalent_of(other):
        yield msgspec.structs.replace(one, xrefs=(other.id, *one.xrefs))
        yield msgspec.structs.replace(other, xrefs=(one.id, *other.xrefs))


def _clear_winner(matches: list[tuple[int, str]]) -> str:
    (evidence, id_), (runner_up, _), *_ = [*sorted(matches, reverse=True), (0, "")]
    return id_ if evidence >= _ENOUGH and evidence > runner_up else ""
