"""The ways in which people and files spell the IDs of each vocabulary."""

import re

_PREFIXES = {
    "NCBIGene": "ncbigene geneid entrez entrezgene ncbi_gene gene",
    "NCBITaxon": "ncbitaxon taxon taxid txid ncbi_taxid taxonomy tax",
    "MESH": "mesh msh",
    "OMIM": "omim mim",
    "Cellosaurus": "cellosaurus rrid",
    "Oryzabase": "oryzabase oryzabase.gene",
    "RAP-DB": "rap-db rapdb rap rapdb.locus",
}
_ONE_SPELLING = (
    "CHEBI dbSNP CAS MSU HGNC Ensembl MGI RGD ZFIN FlyBase SGD WormBase TAIR FPLX UNII DrugBank".split()
)
_CANONICAL = {spelling: prefix for prefix, spellings in _PREFIXES.items() for spelling in spellings.split()}
_CANONICAL |= {prefix.lower(): prefix for prefix in _ONE_SPELLING}
_BARE = re.compile(
    r"(?P<Ensembl>ENS[A-Z]{0,4}[GTP]\d{11})(?:\.\d+)?|(?P<MESH>[CD]\d{6}(?:\d{3})?)|(?P<CAS>\d{2,7}-\d\d-\d)"
    r"|(?P<Cellosaurus>CVCL[_:][0-9A-Z]{4})|(?P<FlyBase>FBgn\d{7})|(?P<WormBase>WBGene\d{8})"
    r"|(?P<DrugBank>DB\d{5})|(?P<ZFIN>ZDB-GENE-\d+-\d+)|(?P<dbSNP>(?-i:rs)\d+|rs\d{3,})"
    # A rice transcript, such as `Os01t0883800-01` or `LOC_Os01g66100.1`, stands for its locus.
    r"|(?P<RAP>Os\d\d[gt]\d{7})(?:-\d\d)?|(?P<MSU>(?:LOC[_ ]?)?Os(?:\d\d|[mp]1)g\d{5})(?:\.\d+)?",
    re.IGNORECASE,
).fullmatch
_CURIE = re.compile(r"([A-Za-z][\w.]*|(?i:RAP-DB|NCBI Gene)) ?: ?([\w.:-]+)").fullmatch
_SPACED = re.compile(r"(?i)(chebi|cas|hgnc|o?mim|txid)(?:[ _#]+|(?<=txid))(\d[\d-]{3,})").fullmatch
_MOST_SPACES = 2  # `OMIM # 191170`
_UPPER_CASE = ("MESH", "Cellosaurus")
_ALSO_WORDS = ("gene", "tax")  # "gene: TP53" is no ID
RICE_LOCI = {"RAP-DB": "Os", "MSU": "LOC_Os"}
"""How the loci of each vocabulary start."""


def may_be_identifier(text: str) -> bool:
    """A quick test that rules most names out."""
    if ":" in text:
        return True
    if not (text[-1:].isdigit() or "_" in text) or text.count(" ") > _MOST_SPACES:
        return False
    return bool(text.isdecimal() or _BARE(text) or _SPACED(text))


def as_curie(text: str) -> str | None:
    """Return the CURIE that a text spells, where it has the shape of a known kind of identifier."""
    prefix = None
    if spaced := _SPACED(text):
        text = f"{spaced[1]}:{spaced[2]}"
    if (
        ":" in text
        and (curie := _CURIE(text))
        and (prefix := _CANONICAL.get(curie[1].lower().replace(" ", "_")))
    ):
        if curie[1].lower() in _ALSO_WORDS and not curie[2].isdecimal():
            return None
        text = curie[2].removeprefix(f"{prefix}:")
    if (bare := _BARE(text)) and (kind := bare.lastgroup) and prefix in (None, _CANONICAL[kind.lower()]):
        prefix, text = _CANONICAL[kind.lower()], bare[kind]
    if bare and prefix in RICE_LOCI:
        text = RICE_LOCI[prefix] + text.lower().rpartition("os")[2].replace("t", "g")
    if prefix in _UPPER_CASE:
        text = text.upper().replace(":", "_")
    if prefix == "dbSNP":
        text = text.lower()
    return prefix and f"{prefix}:{text}"
