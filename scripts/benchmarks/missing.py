"""How often the name of a concept that an index lacks is linked to a neighbour."""

import random

from linker import Concept, Linker
from linker.index.layout import HUMAN
from linker.index.stack import Index
from linker.kinds.table import CHEMICAL, GENE, SPECIES
from linker.linking.model import load_ranker
from linker.text.keys import strict_key
from linker.training.examples import Without

from .measure import Row

_EACH = 1_000


def _kind(concept: Concept) -> str | None:
    if concept.type == CHEMICAL and concept.category == "descriptor":
        return (
            "MeSH chemicals that ChEBI has too"
            if any(x.startswith("CHEBI:") for x in concept.xrefs)
            else None
        )
    if (
        concept.type == GENE
        and concept.species == f"NCBITaxon:{HUMAN}"
        and concept.category == "protein-coding"
    ):
        return "human genes"
    is_binomial = concept.category == "species" and concept.name.count(" ") == 1 and concept.name[-1] != "."
    return "species" if concept.type == SPECIES and is_binomial else None


def _is_listed(index: Index, name: str, like: Concept) -> bool:
    entries = index.entries(strict_key(name))
    return any(
        entry.type == like.type and not entry.loose and entry.species in (0, HUMAN) for entry in entries
    )


def missing_concepts(index: Index, seed: int = 7) -> list[Row]:
    """Hide random concepts, chemicals in both vocabularies, and link their names with the type given."""
    pools: dict[str, list[Concept]] = {}
    for concept in index.concepts():
        if kind := _kind(concept):
            pools.setdefault(kind, []).append(concept)
    rows: list[Row] = []
    for kind, pool in sorted(pools.items()):
        hidden = random.Random(seed).sample(pool, min(_EACH, len(pool)))
        linker = Linker(Without(index, hidden), load_ranker()[0])
        row: Row = {"taken out": kind}
        for column, names in (
            ("preferred names linked %", [concept.name for concept in hidden]),
            ("all names linked %", [name for concept in hidden for name in concept.names]),
        ):
            links = linker.link_many(names, hidden[0].type)
            row[column] = 100 * sum(bool(link.ids) for link in links) / len(links)
        # A salt or an ion may list its parent's name, and a gene another's symbol.
        own = [link for link in links if not _is_listed(linker.index, link.text, hidden[0])]
        row["names that no remaining concept lists, linked %"] = (
            100 * sum(bool(link.ids) for link in own) / len(own)
        )
        rows.append(row)
    return rows
