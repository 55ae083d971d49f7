"""Examples that corpora lack, made of the dictionary's own names: rare names, typos, head words,
other species' names, and names whose concept is missing."""

import random
import re
import string
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from linker.concept import Concept
from linker.index.stack import Index
from linker.index.traits import equivalent_of
from linker.kinds.table import CELL_LINE, DISEASE, GENE, SPECIES
from linker.linking.hits import Level, Route
from linker.linking.model import Lexicon
from linker.linking.options import Options
from linker.linking.pipeline import Pipeline
from linker.training.examples import Example, Without, examples_of, lone_query, untrained

_WEIGHT = 0.3
_MISSING_WEIGHT = 4  # a wrong link in a column of names costs more than a gap
_MISSING_AT_ONCE = 2_000  # few enough for their neighbours to stay
_MICRORNA = re.compile(r"microRNA (?:(let-7[a-z]?)|(\d{1,3}[a-z]?))(?:-\d)?").fullmatch
_FRAMES = {
    GENE: ("{} gene", "{} protein", "{} mRNA", "the {} gene", "recombinant {}", "phosphorylated {}"),
    DISEASE: ("{} patients", "{} patient"),
    CELL_LINE: ("{} cells", "{} cell line"),
    SPECIES: ("{} strains", "{} sp. nov."),
}


def dictionary_examples(
    index: Index, lexicon: Lexicon, concepts: Sequence[Concept], rng: random.Random
) -> Iterator[Example]:
    present, missing = concepts[::2], concepts[1::2]
    pipeline = untrained(index, lexicon)
    for concept in present:
        yield from _present(pipeline, index, concept, rng)
        if concept.homolog_group:
            yield from _in_another_species(pipeline, index, concept, rng)
    for start in range(0, len(missing), _MISSING_AT_ONCE):
        hidden = missing[start : start + _MISSING_AT_ONCE]
        pipeline = untrained(Without(index, hidden), lexicon)
        for concept in hidden:
            yield from _missing(pipeline, index, concept, rng) if concept.type != DISEASE else ()


def _species(index: Index, concept: Concept) -> int:
    return index.species_of(concept.species) if concept.type == GENE else 0


def _microrna(concept: Concept) -> re.Match[str] | None:
    return _MICRORNA(concept.synonyms[0]) if concept.type == GENE and concept.synonyms else None


def _present(pipeline: Pipeline, index: Index, concept: Concept, rng: random.Random) -> Iterator[Example]:
    for name in (concept.name, rng.choice(concept.names)):
        texts = {rng.choice((name, name, name.lower(), name.upper())): _WEIGHT}
        if len(name) >= 8 and rng.random() < 0.6:
            texts[misspelt(name, rng)] = _WEIGHT
        if concept.type in _FRAMES and rng.random() < 0.4:
            texts[rng.choice(_FRAMES[concept.type]).format(name)] = 2 * _WEIGHT
        if name == concept.name and (microrna := _microrna(concept)):
            mature = microrna[1] or f"miR-{microrna[2]}"
            texts[rng.choice(("{}", "{}", "{}-5p", "hsa-{}-3p")).format(mature)] = 4 * _WEIGHT
        for text, weight in texts.items():
            options = Options(_species(index, concept), chemicals=rng.choice(("mesh", "mesh", "chebi")))
            query = lone_query(pipeline, text, rng.choice((concept.type, concept.type, None)), options)
            equivalent = equivalent_of(concept) if query.view.avoids(concept.type, concept.id) else ""
            yield from examples_of(query, [equivalent or concept.id], weight, by_curators=False)


def _in_another_species(
    pipeline: Pipeline, index: Index, gene: Concept, rng: random.Random
) -> Iterator[Example]:
    species, homologs = rng.choice(sorted(index.group(gene.homolog_group).items()))
    query = lone_query(pipeline, gene.name, GENE, Options(species))
    is_official = any(c.hit.is_preferred_name and c.hit.entry is c.entry for c in query.candidates)
    if len(homologs) == 1 and not is_official:
        yield from examples_of(query, homologs, 2 * _WEIGHT, by_curators=False)


def _missing(pipeline: Pipeline, index: Index, concept: Concept, rng: random.Random) -> Iterator[Example]:
    for name in dict.fromkeys((concept.name, rng.choice(concept.names))):
        type_ = rng.choice((concept.type, concept.type, None))
        query = lone_query(pipeline, name, type_, Options(_species(index, concept)))
        # A name that another concept has too is rightly linked to it, unless it is this gene's symbol.
        shared = any(
            c.hit.route == Route.NAME and c.hit.entry is c.entry and c.hit.level < Level.LOOSE
            for c in query.candidates
        )
        is_unique = query.search and query.search.is_unique  # its row cannot tell that one is missing
        if not is_unique and (not shared or (concept.type == GENE and name == concept.name)):
            yield from examples_of(query, (), _MISSING_WEIGHT, by_curators=False)


def misspelt(name: str, rng: random.Random) -> str:
    """Return a name with one letter dropped, added, replaced or swapped with the next."""
    at = rng.choice([place for place, char in enumerate(name) if char.isalpha()] or [0])
    letter, head, tail = rng.choice(string.ascii_lowercase), name[:at], name[at + 1 :]
    return head + rng.choice((tail, letter + name[at:], letter + tail, tail[:1] + name[at] + tail[1:]))


def sample_concepts(concepts: Iterable[Concept], each: int, rng: random.Random) -> list[Concept]:
    """Draw up to so many concepts from each vocabulary and type, with a share for the well-known ones."""
    strata: dict[tuple[str, str, bool], list[Concept]] = defaultdict(list)
    seen: Counter[tuple[str, str, bool]] = Counter()
    for concept in concepts:
        known = (
            concept.category == "descriptor"
            or concept.papers > 3
            or bool(concept.synonyms and not concept.species)
        )
        key = (concept.type, "miR" if _microrna(concept) else concept.id[:4], known)
        seen[key] += 1
        if seen[key] <= each:
            strata[key].append(concept)
        elif (place := int(rng.random() * seen[key])) < each:
            strata[key][place] = concept
    drawn = [concept for stratum in strata.values() for concept in stratum if not concept.members]
    rng.shuffle(drawn)
    return drawn
