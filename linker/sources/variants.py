"""Human variants that have a dbSNP number, from UniProt's humsavar and ClinVar's `variant_summary`.

A variant's name is its rs number. Its synonyms are a gene symbol with a change: `HBB p.Glu7Val`.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from linker.concept import Concept
from linker.kinds.table import VARIANT
from linker.sources.lines import malformed, read_lines, search_header

_HUMAN = "NCBITaxon:9606"
_HUMSAVAR_ROW = re.compile(r"(\S+) +\S+ +VAR_\d+ +(p\.\S+) +\S+ +(rs\d+|-)(?: |$)").match
_CLINVAR_COLUMNS = ("Name", "GeneSymbol", "RS# (dbSNP)")
_CLINVAR_NAME = re.compile(
    r"[^\s(:]+(?:\((?P<gene>[^\s)]+)\))?:(?P<dna>[cmn]\.\S+)(?: \((?P<protein>p\.\S+)\))?"
).match
_RS_NUMBER = re.compile(r"[1-9][0-9]{0,11}").fullmatch
_LONGEST_CHANGE = 60  # nobody writes out a longer one


def read_humsavar(path: Path) -> Iterator[Concept]:
    """Yield a concept for each row that has an rs number. Positions count the first methionine."""
    in_table = False
    for number, line in read_lines(path):
        if row := _HUMSAVAR_ROW(line):
            in_table = True
            if row[3] != "-":
                yield _variant(row[3], row[1], [row[2]])
        elif in_table and line.startswith("-----"):  # the copyright notice
            return
        elif in_table and line.strip():
            raise malformed(path, number, "the row is not a gene, two accessions, a change and an rs number")


def humsavar_release(path: Path) -> str:
    """Return UniProt's release."""
    return search_header(path, r"^Release:(.+)")


def read_clinvar(path: Path) -> Iterator[Concept]:
    """Yield a concept for each allele that has an rs number."""
    header = search_header(path, r"^#(AlleleID\t.+)").split("\t")
    fits = all(column in header for column in _CLINVAR_COLUMNS)
    places = [header.index(column) for column in _CLINVAR_COLUMNS if fits]
    previous: list[str] = []
    for number, line in read_lines(path):
        if not line or line.startswith("#"):
            continue
        cells = line.split("\t")
        if not fits or len(cells) <= max(places):
            raise malformed(path, number, "the row does not fit ClinVar's '#AlleleID' header")
        # An allele has a row for each assembly.
        if (row := [cells[place] for place in places]) != previous:
            previous = row
            yield from _allele(*row)


def _allele(name: str, symbols: str, rs_number: str) -> Iterator[Concept]:
    if not _RS_NUMBER(rs_number):
        return
    if found := _CLINVAR_NAME(name):
        gene = found["gene"] or symbols.partition(";")[0]
        yield _variant(f"rs{rs_number}", gene, filter(None, (found["protein"], found["dna"])))
    else:
        yield _variant(f"rs{rs_number}", "", ())


def _variant(rs_number: str, gene: str, changes: Iterable[str]) -> Concept:
    names = [
        f"{gene} {change}" for change in changes if gene not in ("", "-") and len(change) <= _LONGEST_CHANGE
    ]
    return Concept(f"dbSNP:{rs_number}", VARIANT, rs_number, species=_HUMAN, synonyms=tuple(names))
