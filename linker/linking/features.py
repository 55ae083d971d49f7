"""The ranker's input: a matrix with a row for each candidate, and a named column of bytes for each feature.

Columns come in groups. Each group is worked out once for all the candidates that share it, and a row is its
groups joined in the order of `FEATURES`.
"""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple
from numpy.typing import NDArray

from linker.index.layout import HUMAN
from linker.index.species_words import MOUSE, RAT
from linker.index.traits import TRAITS
from linker.linking.hits import Wording


class OfMention(Struct, gc=False):
    typed: bool
    length: int
    word_count: int
    shape: int
    """Its pattern of case and digits."""
    other_form: int
    """The surest `Form` that the document has for it."""
    best_other: int
    """The best quality of a hit by any of those forms."""
    other_learned_total: int
    senses: int
    best_own: int
    learned_total: int
    """How many training documents have it. Like all counts, this is in `steps`."""
    learned_without_id: int
    family: int
    """1 + the route to a family that it names, or 0."""
    unique: bool


class OfSense(Struct, gc=False):
    """The `Wording` of its best hit follows these."""

    type: int
    form: int
    route: int
    level: int
    kind: int
    """The `NameKind` of the best hit."""
    own_quality: int
    other_quality: int
    quality_gap: int
    rivals: int
    votes: int
    learned: int
    learned_share: int
    other_learned: int
    popularity_gap: int
    is_member: bool
    covered: int
    """How much of the mention's long form is in the sense's names."""
    match_organism: int
    mammal_quality: int


class OfConcept(Struct, gc=False):
    """The concept's `TRAITS` come before these."""

    concept_level: int
    concept_kind: int
    concept_learned: int
    frequency: int
    vocabulary: int


class OfSpecies(Struct, gc=False):
    """What a document says of a gene's species. Shares are in tenths."""

    organism: int = 0
    named: int = 0
    people: int = 0
    hints: int = 0
    cell_lines: int = 0
    in_title: bool = False
    share: int = 0
    place: int = 0
    organisms: int = 0
    focus_without_genes: bool = False
    symbol_share: int = 0
    late: int = 0
    leaning: int = 0


class OfSpeciesNearby(Struct, gc=False):
    """The same, around the mention. Shares of its occurrences are in quarters."""

    attached: int = 0
    in_sentence: int = 0
    other_in_sentence: int = 0
    precedes: int = 0
    focus_has_homolog: bool = False


class OfDocument(Struct, gc=False):
    company: int = 0
    """How many names the document has, up to 3. A lone name has none."""
    support: int = 0
    """How many of the others surely have this sense."""
    cue: int = 0
    occurrences: int = 0
    described: int = 0
    """How much of the concept's full name stands nearby."""


def _names(*groups: type[Struct]) -> tuple[str, ...]:
    return tuple(name for group in groups for name in group.__struct_fields__)


FEATURES = (
    *_names(OfMention, OfSense, Wording),
    *TRAITS,
    *_names(OfConcept, OfSpecies, OfSpeciesNearby, OfDocument),
)
_COLUMNS = np.dtype([(name, np.uint8) for name in FEATURES])


def packed(group: Struct) -> bytes:
    return bytes(astuple(group))


NO_SPECIES = packed(OfSpecies()) + packed(OfSpeciesNearby())
NO_DOCUMENT = packed(OfDocument())
ORGANISM_CODES = {0: 0, HUMAN: 1, MOUSE: 2, RAT: 3}
OTHER_ORGANISM = 4
AS_MATCHED, BY_EQUIVALENT, AVOIDED = range(3)  # values of `vocabulary`


def matrix(rows: Sequence[bytes]) -> NDArray[np.void]:
    """Return rows as an array whose columns are read by name: `matrix(rows)["route"]`."""
    return np.frombuffer(b"".join(rows), _COLUMNS)


def steps(count: int) -> int:
    return count if count < 4 else count.bit_length() + 1


def shape_of(text: str) -> tuple[int, int, int]:
    """Return a text's `length`, `word_count` and `shape`."""
    case = 0 if text.islower() else 1 if text.isupper() else 2 if text[1:].islower() else 3
    length, spaces = len(text), text.count(" ")
    return (
        length if length < 9 else 5 + length.bit_length(),
        spaces if spaces < 4 else 4,
        2 * case + (not text.replace(" ", "").isalpha()),
    )
