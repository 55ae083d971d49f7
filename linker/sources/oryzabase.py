"""Oryzabase's list of rice genes, joined to NCBI's rice genes where those are there too."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from linker.concept import RICE, Concept
from linker.kinds.table import GENE
from linker.sources.lines import check_start, distinct, malformed, number_lines, open_bytes, reading

RAP, MSU = "RAP-DB", "MSU"
RAP_ID = r"Os\d\dg\d{7}"
MSU_ID = r"LOC_Os(?:\d\d|[mp]1)g\d{5}"

_COLUMNS = (
    *("Trait Gene Id", "CGSNL Gene Symbol", "Gene symbol synonym(s)", "CGSNL Gene Name"),
    *("Gene name synonym(s)", "Protein Name", "RAP ID", "MSU ID", "Trait Ontology"),
)
_NONE = ("_", "-")
# A comma separates names, except in "beta-1,3-glucanase" and within brackets or quotes.
_LISTED = re.compile(r"""(?:\\"?[^\\]*\\"|\([^()]*\)|(?<=\d),(?= ?\d+'?-)|[^,、])+""")
_TENTATIVE = re.compile(r" ?\(t\)", re.IGNORECASE)
# `Ph(Po, Bh3)` lists former symbols, whereas `trnI(CAU)` is one symbol.
_FORMER = re.compile(r"(?!trn|tRNA)([^()]+)\(([^()]+)\)").fullmatch
_TRAIT = re.compile(r"TO:\d+ \W ([^,]+)")
_NUMBERED = re.compile(r"(\D+?)(?: ?\(QTL\))?[ -]*\d").match
_HAS_DIGIT = re.compile(r"\d").search
_SHORTEST_SERIES = 3
_NCBI_TAXA = (b"4530\t", b"39947\t")  # the species, and the japonica group that has the reference genome
_LOCUS_TAG = re.compile(r"OSNPB_(\d\d)(\d{7})")
_BLOCK_BYTES = 1 << 20


def read_oryzabase(path: Path, gene_infos: Sequence[Path] = ()) -> Iterator[Concept]:
    """Yield the genes. One that NCBI has too takes NCBI's ID, so that no gene is its own rival."""
    rows = list(_rows(path))
    vague = _vague_names(rows)
    official = {_bare(symbol) for row in rows for symbol in islice(_symbols([row[1]]), 1)}
    genes = [gene for row in rows if (gene := _gene(row, official, vague)).name]
    owners = Counter(symbol for gene in genes for symbol in set(map(_bare, gene.names)))
    genes = [_with_own_symbols(gene, owners) for gene in genes]
    at_locus = _ncbi_genes(gene_infos)
    matches = [{id_ for xref in gene.xrefs for id_ in at_locus.get(xref, ())} for gene in genes]
    claims = Counter(id_ for match in matches for id_ in match)
    for gene, match in zip(genes, matches, strict=True):
        if len(match) == 1 and claims[id_ := min(match)] == 1:
            yield replace(gene, id=id_, xrefs=(gene.id, *gene.xrefs), category="")
        else:
            yield gene


def _rows(path: Path) -> Iterator[list[str]]:
    """Yield the cells of `_COLUMNS`. Quoted cells hold tabs and line breaks."""
    rows = csv.reader(_lines(path), delimiter="\t")
    try:
        header = [cell.strip() for cell in next(rows)]
        if missing := [column for column in _COLUMNS if column not in header]:
            raise malformed(path, 1, f"expected tab-separated columns, with one named {missing[0]!r}")
        places = list(map(header.index, _COLUMNS))
        for row in rows:
            if not any(map(str.strip, row)):
                continue
            if len(row) != len(header):
                raise malformed(path, rows.line_num, f"expected {len(header)} columns, found {len(row)}")
            cells = [" ".join(row[place].split()) for place in places]
            if not cells[0].isdecimal():
                raise malformed(path, rows.line_num, f"the gene's ID is {cells[0][:40]!r}, not a number")
            yield cells
    except csv.Error as error:
        raise malformed(path, rows.line_num, f"a quoted cell does not end ({error})") from None


def _lines(path: Path) -> Iterator[str]:
    with reading(path), open_bytes(path) as stream:
        check_start(path)
        # Curators' free text has stray bytes of other encodings, which must not cost the whole list.
        for _, line in number_lines(path, io.TextIOWrapper(stream, "utf-8-sig", errors="replace")):
            yield line + "\n"


def _vague_names(rows: list[list[str]]) -> set[str]:
    """Return the traits, and what numbered genes are called after: "plant height" names no one gene."""
    traits = {trait.strip().lower() for row in rows for trait in _TRAIT.findall(row[-1])}
    series = Counter(numbered[1].lower() for row in rows if (numbered := _NUMBERED(row[3])))
    return traits | {stem for stem, genes in series.items() if genes >= _SHORTEST_SERIES}


def _with_own_symbols(gene: Concept, owners: Counter[str]) -> Concept:
    """Raise the symbols that are no other gene's, or that papers write with `Os`, to synonyms.

    The committee's symbol is often not the usual one: `IPA1` is filed under `WFP`.
    """
    own = [alias for alias in gene.aliases if owners[_bare(alias)] == 1 or f"Os{alias}" in gene.aliases]
    return replace(gene, synonyms=(*gene.synonyms, *own), aliases=distinct(gene.aliases, *own))


def _gene(row: list[str], official_symbols: set[str], vague: set[str]) -> Concept:
    number, symbol, symbols, name, names, protein, rap, msu, _ = row
    loci = {RAP: distinct(re.findall(RAP_ID, rap)), MSU: distinct(re.findall(MSU_ID, msu))}
    locus_names = (*loci[RAP], *loci[MSU])
    short = distinct(_symbols([symbol, *_LISTED.findall(symbols)]), *_NONE)
    if symbol in _NONE:
        # A gene that the committee has not named must not outrank the one that it gave a symbol.
        short = tuple(each for each in short if _bare(each) not in official_symbols) or short
    official = distinct(_names([name], vague), *_NONE)
    long = distinct(_names([*_LISTED.findall(names), protein], vague), *_NONE)
    if short and not locus_names:
        # A gene that is known only by its effect is named after a trait, such as "tiller number".
        official, long = (tuple(filter(_HAS_DIGIT, each)) for each in (official, long))
    preferred = next(iter((*short, *official, *locus_names, *long)), "")
    # The committee writes `HD3A` for what papers call `Hd3a` or `OsHd3a`.
    spellings = [each for each in short if _bare(each) == _bare(preferred)]
    synonyms = distinct((*official, *spellings), preferred)
    aliases = distinct((*short, *locus_names), preferred, *synonyms)
    return Concept(
        f"Oryzabase:{number}",
        GENE,
        preferred,
        xrefs=tuple(f"{prefix}:{locus}" for prefix, found in loci.items() for locus in found),
        species=f"NCBITaxon:{RICE}",
        # `unknown` is NCBI's word for a gene of no stated type.
        category="unknown" if locus_names else "QTL" if "(QTL)" in name else "unmapped",
        synonyms=synonyms,
        aliases=aliases,
        related_names=distinct(long, preferred, *synonyms, *aliases),
    )


def _bare(symbol: str) -> str:
    return symbol.removeprefix("Os").lower()


def _symbols(written: Iterable[str]) -> Iterator[str]:
    """Yield symbols without the marks for cytoplasmic (`[ ]`), provisional (`*`) and tentative (`(t)`)."""
    for each in written:
        symbol = _TENTATIVE.sub("", re.sub(r'[\[\]*\\"]', "", each))
        former = _FORMER(symbol.strip())
        for part in re.split(r"=|, ?(?!\d)", ",".join(former.groups())) if former else symbol.split("="):
            if any(map(str.isalpha, part)):
                yield part.strip()


def _names(written: Iterable[str], vague: set[str]) -> Iterator[str]:
    names = (_TENTATIVE.sub("", re.sub(r'[*\\"]', "", name)).strip() for name in written)
    return (name for name in names if name.lower().removesuffix(" (qtl)") not in vague)


def _ncbi_genes(gene_infos: Iterable[Path]) -> dict[str, set[str]]:
    """Return NCBI's genes by RAP-DB locus, which it gives as a name or within a locus tag."""
    genes = defaultdict(set)
    for path in gene_infos:
        for row in _rice_rows(path):
            for locus in re.findall(RAP_ID, _LOCUS_TAG.sub(r"Os\1g\2", row)):
                genes[f"{RAP}:{locus}"].add("NCBIGene:" + row.split("\t")[1])
    return genes


def _rice_rows(path: Path) -> Iterator[str]:
    with reading(path), open_bytes(path) as stream:
        while block := stream.read(_BLOCK_BYTES) + stream.readline():
            # Most blocks of the file for all species have no rice, and need not be split.
            if block.startswith(_NCBI_TAXA) or any(b"\n" + taxon in block for taxon in _NCBI_TAXA):
                yield from (row.decode() for row in block.split(b"\n") if row.startswith(_NCBI_TAXA))
