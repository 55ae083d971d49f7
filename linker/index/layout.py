"""What an index holds on disk. `docs/index.md` describes it."""

import hashlib
from enum import IntEnum

from msgspec import Struct

from linker.concept import Concept, Term

FORMAT_VERSION = 1
"""Of the records and the manifest, which outlive the dumps."""
RULES_VERSION = 1
"""Of everything that is derived from the records."""

FILE_NAME = "index.mdb"
TABLES = (
    *("meta", "records", "keys", "minor_keys", "identifiers"),
    *("groups", "ranks", "spellings", "words", "phrases"),
)
MANIFEST_KEY = b"manifest"
MAIN_SPECIES_KEY = b"main species"
HUMAN = 9606
MODEL_ORGANISMS = (HUMAN, 10090, 10116, 7955, 8364, 9031, 7227, 6239, 4932, 562, 3702, 4530)
"""The main species, whose genes every query reads. Well-studied others replace any that are absent."""
_LONGEST_KEY = 480  # LMDB keys end at 511 bytes; chemical names do not


def stored_key(key: str) -> bytes:
    """Return the bytes that stand for a key in LMDB."""
    data = key.encode(errors="replace")
    if len(data) <= _LONGEST_KEY:
        return data
    return data[: _LONGEST_KEY - 40] + hashlib.sha1(data).hexdigest().encode()


def minor_key(key: bytes, species: int = 0) -> bytes:
    """Return where the genes of minor species are: of one for a name's key, and of all for a group's."""
    return b"%b\0%b" % (key, species.to_bytes(8))


class SourceInfo(Struct, frozen=True):
    """One publisher's share of an index."""

    name: str
    release: str
    checksums: dict[str, str]
    """SHA-256, by file name."""
    concepts: int
    names: int


class Manifest(Struct, frozen=True):
    """What an index was made from, and what it holds."""

    format_version: int
    rules_version: int
    version: str
    """The same for the same sources and rules."""
    sources: tuple[SourceInfo, ...]
    concepts: dict[str, int]
    """How many there are of each type."""
    gene_species: tuple[int, ...]
    """The species that have genes."""
    chosen_species: tuple[str, ...] = ()
    """The species and clades that the genes were limited to, as they were written."""


class Record(Concept, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A concept as it is stored."""


class Card(Struct, frozen=True, array_like=True, gc=False):
    """The first fields of a record: all that a link shows of a concept."""

    id: str
    type: str
    name: str = ""
    xrefs: tuple[str, ...] = ()
    species: str = ""
    homolog_group: str = ""
    organs: tuple[Term, ...] = ()
    members: tuple[str, ...] = ()


class NameKind(IntEnum):
    """Which of a concept's names matched, strongest first."""

    PREFERRED = 0
    SYNONYM = 1
    ALIAS = 2
    RELATED = 3
    NONE = 4


class Entry(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A concept under one key, with what ranking needs to know about it."""

    id: str
    type: str
    traits: bytes
    """The values of `linker.index.traits.TRAITS`."""
    kind: int = NameKind.NONE.value
    names: tuple[str, ...] = ()
    """The concept's names that have this key, strongest first."""
    loose: bool = False
    """Whether they have it as their loose key only."""
    group: str = ""
    """A gene's homolog group, or the equivalent concept in the other vocabulary of its kind."""
    species: int = 0
    """A gene's taxon, at the rank of species."""
    whole: bool = False
    """Whether the concept's card holds only this ID, type and first name, and so need not be read."""

    @property
    def standing(self) -> int:
        return self.traits[0]

    @property
    def popularity(self) -> int:
        return self.traits[1]

    @property
    def name_count(self) -> int:
        return self.traits[2]
