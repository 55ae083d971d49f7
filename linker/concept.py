"""A concept: one database entry with all its names."""

from msgspec import Struct

from linker.kinds.table import ANATOMY, OTHER

# Values of `Concept.category` that the product acts on. Others are the publisher's own words.
FAMILY = "family"
WITHDRAWN = "withdrawn"

RICE = 4530  # the taxon


class Term(Struct, frozen=True, gc=False):
    """A reference to a concept: its ID with its preferred name."""

    id: str
    name: str


class Concept(Struct, frozen=True, gc=False):
    """One database entry. Every ID in it is a CURIE.

    The order of the fields is part of the index format: add new ones at the end, with a default.
    """

    id: str
    type: str
    name: str = ""
    """The preferred name; the official symbol of a gene."""
    xrefs: tuple[str, ...] = ()
    """The same thing in other databases."""
    species: str = ""
    """The taxon of a gene or a cell line."""
    homolog_group: str = ""
    organs: tuple[Term, ...] = ()
    """The target organs of a disease."""
    members: tuple[str, ...] = ()
    """The genes of a family or complex."""
    category: str = ""
    """A gene's type, a taxon's rank, `descriptor` or `supplementary` in MeSH, `family` or `withdrawn`."""
    parents: tuple[str, ...] = ()
    synonyms: tuple[str, ...] = ()
    """Names that the publisher holds equal to the preferred one."""
    aliases: tuple[str, ...] = ()
    """Other names and symbols in use."""
    related_names: tuple[str, ...] = ()
    """The weakest names, such as a gene's other designations."""
    retired_ids: tuple[str, ...] = ()
    """Secondary, merged and replaced IDs that now mean this concept."""
    tree_numbers: tuple[str, ...] = ()
    papers: int = 0
    """How many papers are about it; 0 where that is unknown."""
    homologs: tuple[str, ...] = ()
    """The other genes of the homolog group. `lookup` fills this in."""
    lineage: tuple[str, ...] = ()
    """A taxon's ancestors, nearest first. `lookup` fills this in."""

    @property
    def names(self) -> tuple[str, ...]:
        """Every name, strongest first."""
        return (self.name, *self.synonyms, *self.aliases, *self.related_names)

    @property
    def is_linked(self) -> bool:
        """Whether mentions may link to it. MeSH's anatomy is kept for the organs only; a user's is a type."""
        if self.type == ANATOMY and self.id.startswith("MESH:"):
            return False
        return self.type != OTHER and self.category != WITHDRAWN
