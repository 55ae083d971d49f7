"""The packaged list of everyday words for organisms."""

from functools import cache

from msgspec import Struct

from linker.data import read_rows
from linker.index.layout import HUMAN
from linker.text.keys import strict_key

MOUSE, RAT = 10090, 10116
MAMMALS = (HUMAN, MOUSE, RAT)
VERTEBRATES = (*MAMMALS, 7955, 8364, 9031)
NAMED, PERSON, HINT = "name", "person", "hint"


class SpeciesWords(Struct, frozen=True):
    names: dict[str, int]
    """Taxa by strict key."""
    clues: dict[str, tuple[int, str]]
    """The taxon and the kind of word, by lower-case phrase."""
    prefixes: dict[str, int]
    codes: dict[str, int]
    """What tables call a species, in lower case: `hs`, `mmu`."""


@cache
def species_words() -> SpeciesWords:
    found = SpeciesWords(
        {}, {}, {}, {c: int(t) for t, *codes in read_rows("species_codes.tsv") for c in codes}
    )
    for taxon, kind, cell in read_rows("species_words.tsv"):
        for word in cell.split("|"):
            if kind == "prefix":
                found.prefixes[word] = int(taxon)
                continue
            found.clues[word] = (int(taxon), NAMED if kind == "animal" else kind)
            if kind in (NAMED, PERSON):
                found.names[strict_key(word)] = int(taxon)
    return found
