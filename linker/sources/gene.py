"""Entrez Gene: genes, with their papers, history and homologs as patches."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path

from linker.concept import WITHDRAWN, Concept
from linker.kinds.table import GENE
from linker.sources.lines import distinct, malformed, search_header
from linker.sources.ncbi_tables import TaxonTest, read_rows
from linker.sources.source import WHOLE, Share

_NONE = "-"
# NCBI's spelling of a database, and ours. The rest are dropped: they repeat these or name no gene.
_XREF_PREFIXES = {"MIM": "OMIM", "FLYBASE": "FlyBase", "ECOCYC": "EcoCyc", "EcoCyc": "EcoCyc"} | {
    prefix: prefix
    for prefix in (
        *("HGNC", "Ensembl", "MGI", "RGD", "ZFIN", "FlyBase", "SGD", "WormBase", "TAIR", "Araport"),
        *("Xenbase", "CGNC", "VGNC", "BGD", "miRBase", "dictyBase", "PomBase", "EcoGene", "MaizeGDB"),
    )
}


def read_genes(
    infos: Sequence[Path],
    share: Share = WHOLE,
    /,
    *,
    pubmed: Path | None = None,
    history: Path | None = None,
    orthologs: Path | None = None,
    homologene: Path | None = None,
) -> Iterator[Concept]:
    """Yield the genes of `gene_info` files, then patches from the other files.

    Those files cover every species, so only their rows for the taxa in `infos` are kept.
    """
    taxa: set[str] = set()

    @cache
    def is_own(taxon: str) -> bool:
        if share.taxa is None or taxon in share.taxa:
            taxa.add(taxon)
        return taxon in taxa and int(taxon[-9:]) % share.of == share.number

    for path in infos:
        _check_header(path)
        for cells in read_rows(path, widths=(15, 16), numbers=(0, 1), wanted=is_own):
            if cells[2] != "NEWENTRY" and cells[9] != "biological-region":
                yield _gene(cells)
    if pubmed:
        yield from _papers(pubmed, set(filter(is_own, tuple(taxa))).__contains__)
    # Replacements and homologs join genes of several taxa, so one share reads all of each.
    if history and share.number == 0:
        yield from _history(history, taxa.__contains__)
    if share.number == share.of - 1:
        yield from _homologs(orthologs, homologene, taxa)


def _check_header(path: Path) -> None:
    """Older files have 15 columns, and so has a newer one that lost a column."""
    header = search_header(path, r"\A#?(tax_id\t.*)").split("\t")
    if len(header) == 15 and header[-1] == "Feature_type":
        raise malformed(path, 1, "one of NCBI's 16 columns is missing")


def _gene(cells: list[str]) -> Concept:
    taxon, gene, symbol, locus_tag, symbols, xrefs, _, _, description, kind = cells[:10]
    official_symbol, official_name, _, designations = cells[10:14]
    synonyms = distinct((description, official_symbol, official_name), _NONE, symbol)
    aliases = distinct((*symbols.split("|"), locus_tag), _NONE, symbol, *synonyms)
    return Concept(
        f"NCBIGene:{gene}",
        GENE,
        symbol,
        xrefs=() if xrefs == _NONE else distinct(map(_xref, xrefs.split("|"))),
        species=f"NCBITaxon:{taxon}",
        category="" if kind == _NONE else kind,
        synonyms=synonyms,
        aliases=aliases,
        related_names=distinct(designations.split("|"), _NONE, symbol, *synonyms, *aliases),
    )


def _xref(written: str) -> str:
    """Turn `HGNC:HGNC:5` into `HGNC:5` and `MIM:138670` into `OMIM:138670`."""
    database, _, local = written.partition(":")
    prefix = _XREF_PREFIXES.get(database)
    return f"{prefix}:{local.removeprefix(f'{database}:')}" if prefix and local else ""


def _papers(path: Path, wanted: TaxonTest) -> Iterator[Concept]:
    import numpy as np

    # Eight bytes a row, whatever their order: a count for each gene would take ten times that.
    rows = read_rows(path, widths=(3,), numbers=(0, 1, 2), wanted=wanted)
    genes = np.asarray(array("Q", (int(cells[1]) for cells in rows)))
    genes.sort()
    for gene, same in groupby(genes.data):
        yield Concept(f"NCBIGene:{gene}", GENE, papers=len(list(same)))


def _history(path: Path, wanted: TaxonTest) -> Iterator[Concept]:
    successors: dict[str, str] = {}
    for taxon, successor, gene, symbol, _ in read_rows(path, widths=(5,), numbers=(0, 2), wanted=wanted):
        if successor == _NONE:
            yield Concept(f"NCBIGene:{gene}", GENE, symbol, species=f"NCBITaxon:{taxon}", category=WITHDRAWN)
        else:
            successors[gene] = min(successor, successors.get(gene, successor))
    for gene in sorted(successors):
        if (last := _last_successor(gene, successors)) != gene:
            yield Concept(f"NCBIGene:{last}", GENE, retired_ids=(f"NCBIGene:{gene}",))


def _last_successor(gene: str, successors: dict[str, str]) -> str:
    """Follow a chain of replacements, and shorten it so that no link is walked twice."""
    chain: set[str] = set()
    while gene in successors and gene not in chain:
        chain.add(gene)
        gene = successors[gene]
    successors.update(dict.fromkeys(chain, gene))
    return gene


def _homologs(orthologs: Path | None, homologene: Path | None, taxa: set[str]) -> Iterator[Concept]:
    """Give each gene its ortholog group, or failing that its older HomoloGene group."""
    # Not filtered by taxon: HomoloGene files some genes under another strain than `gene_info` does.
    rows = read_rows(homologene, widths=(6,), numbers=(0, 1, 2)) if homologene else ()
    older = dict(sorted((cells[2], cells[0]) for cells in rows))
    only_older = older.copy()
    newer: dict[str, set[str]] = defaultdict(set)
    for gene, anchor in _orthologs(orthologs, taxa) if orthologs else ():
        if gene in older:
            newer[older[gene]].add(anchor)
            only_older.pop(gene, None)
        yield Concept(f"NCBIGene:{gene}", GENE, homolog_group=f"NCBIOrtholog:{anchor}")
    for gene, group in only_older.items():
        # Only HomoloGene reaches yeast and plants. Those follow the rest of their group, if it is one.
        joined = f"NCBIOrtholog:{min(newer[group])}" if len(newer[group]) == 1 else f"HomoloGene:{group}"
        yield Concept(f"NCBIGene:{gene}", GENE, homolog_group=joined)


def _orthologs(path: Path, taxa: set[str]) -> Iterator[tuple[str, str]]:
    """Yield genes with the anchor gene of their group, the anchors included."""
    anchors: set[str] = set()
    for anchor_taxon, anchor, relation, taxon, gene in read_rows(path, widths=(5,), numbers=(0, 1, 3, 4)):
        if relation != "Ortholog":
            continue
        if anchor_taxon in taxa and anchor not in anchors:
            anchors.add(anchor)
            yield anchor, anchor
        if taxon in taxa:
            yield gene, anchor
