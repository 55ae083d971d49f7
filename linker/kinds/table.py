"""The kinds of entity. A row is enough for a kind to be ranked, tagged, coloured, written and served."""

from msgspec import Struct

GENE = "gene"
DISEASE = "disease"
CHEMICAL = "chemical"
SPECIES = "species"
CELL_LINE = "cell_line"
VARIANT = "variant"
# MeSH records that are kept for the tree and for lookups, but that no mention links to.
ANATOMY = "anatomy"
OTHER = "other"


class Kind(Struct, frozen=True):
    """An entity type. The defaults are those of a user's own types."""

    name: str
    label: str = ""
    """What PubTator and the other formats call it."""
    hue: int = 0
    """In OKLCH, for pages."""
    colour: str = ""
    """Of the terminal's own palette."""
    other_labels: str = ""
    """What corpora and taggers call it, as `label_key` spells them."""
    vocabularies: tuple[str, ...] = ()
    """The prefixes of its IDs. Concepts in two of them that cross-reference each other are equivalent."""
    preference: str = ""
    """The option that chooses between its vocabularies."""
    options: tuple[str, ...] = ()
    """The other options that apply to it and not to every kind."""
    number_prefix: str = ""
    """What a bare number in a corpus is an ID of."""
    number_headers: tuple[str, ...] = ()
    """The words of a header that make a column of numbers its IDs."""
    has_rules: bool = False
    """Whether the module `linker.kinds.NAME` has a class `RULES` for it."""
    is_ranked: bool = True
    """Else its module links it by other means than its names."""
    ranked_like: str = CHEMICAL
    """For a ranker that never saw it. Chemicals' names are the least forgiving."""
    per_species: bool = False
    """Each species has its own concepts, under shared symbols."""
    has_codes: bool = False
    """Its names are symbols or codes: no ordinary word is one."""
    is_spelled_out: bool = False
    """A name of it in the text defines a short form of the same initials."""
    by_wording: bool = True
    """A name in other words may mean the same."""
    numbered: bool = True
    """A name with its number left out means something else: `MMP-99` is not `MMP`."""
    completions: tuple[str, ...] = ()
    """What writers leave off the end of a name."""
    fewest_words: int = 1
    """What a fragment of a mention must keep: a species is not its genus."""
    splits_words: bool = False
    """A fragment may end inside a word, as `p27` does in `p27Kip1`."""
    listed_in_part: bool = True
    """A composite may be linked though a part is unknown. `K562/ADR` is no composite, but a subline."""


# fmt: off
_ROWS = (
    Kind(GENE, "Gene", 255, "blue", "geneorgeneproduct generif stargene protein", ("NCBIGene",),
         options=("species", "homologs_in", "families"), number_prefix="NCBIGene",
         number_headers=("entrez", "gene"), has_rules=True, per_species=True, has_codes=True,
         completions=(" 1", " a", " protein", " a1"), splits_words=True),
    Kind(DISEASE, "Disease", 20, "red",
         "diseaseorphenotypicfeature specificdisease diseaseclass modifier compositemention", ("MESH",),
         number_prefix="OMIM", has_rules=True, is_spelled_out=True, numbered=False),
    Kind(CHEMICAL, "Chemical", 150, "green", "chemicalentity", ("MESH", "CHEBI"), preference="chemicals",
         has_rules=True, is_spelled_out=True, completions=(" acid", " atom")),
    Kind(SPECIES, "Species", 85, "yellow", "organismtaxon organism", ("NCBITaxon",),
         number_prefix="NCBITaxon", number_headers=("tax", "species", "organism"), has_rules=True,
         numbered=False, completions=(" 1",), fewest_words=2, listed_in_part=False),
    # Older corpora give a cell line the taxon that it came from.
    Kind(CELL_LINE, "CellLine", 200, "cyan", "", ("Cellosaurus",), options=("species",),
         number_prefix="NCBITaxon", has_rules=True, has_codes=True, by_wording=False, numbered=False,
         splits_words=True, listed_in_part=False),
    Kind(VARIANT, "Variant", 315, "magenta",
         "sequencevariant mutation dnamutation proteinmutation snp othermutation proteinallele dnaallele"
         " acidchange", ("dbSNP",), options=("species",), has_rules=True, is_ranked=False),
)
# fmt: on
KINDS = {kind.name: kind for kind in _ROWS}
TYPES = tuple(KINDS)
RANKED_TYPES = tuple(kind.name for kind in _ROWS if kind.is_ranked)
TYPES_OF_OPTION = {
    option: tuple(kind.name for kind in _ROWS if option in (kind.preference, *kind.options))
    for option in filter(None, (option for kind in _ROWS for option in (*kind.options, kind.preference)))
}
_OWN = Kind("")


def kind_of(type_: str | None) -> Kind:
    return KINDS.get(type_ or "", _OWN)


def avoided_vocabularies(chosen: dict[str, str]) -> frozenset[tuple[str, str]]:
    """Return each type with each of its prefixes but the chosen one, which by default is its first."""
    others = ((kind, prefix) for kind in _ROWS for prefix in kind.vocabularies)
    return frozenset(
        (k.name, p) for k, p in others if p.lower() != chosen.get(k.name, k.vocabularies[0]).lower()
    )


def label_key(label: str) -> str:
    """Return what the spellings of a label share: `CellType`, `cell type` and `cell_type` are one."""
    return label.lower().replace("_", "").replace("-", "").replace(" ", "")


_TYPE_OF = {label_key(label): k.name for k in _ROWS for label in (k.name, k.label, *k.other_labels.split())}


def type_of_label(label: str) -> str | None:
    """Return the type that a label such as `GeneOrGeneProduct` or `Cell line` stands for."""
    return _TYPE_OF.get(label_key(label))
