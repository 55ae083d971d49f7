"""Cellosaurus, in its text format."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from linker.concept import Concept
from linker.kinds.table import CELL_LINE
from linker.sources.lines import distinct, malformed, read_lines, search_header

_ACCESSION = re.compile(r"CVCL_\w+")
_TAXON = re.compile(r"NCBI_TaxID=(\d+)")


def read_cellosaurus(path: Path) -> Iterator[Concept]:
    """Yield the cell lines of `cellosaurus.txt`."""
    entry: defaultdict[str, list[str]] = defaultdict(list)
    in_header = True
    for number, line in read_lines(path):
        in_header = in_header and not line.startswith("ID   ")
        if in_header or not line:
            continue
        if line.startswith("//"):
            if len(entry["ID"]) != 1 or len(entry["AC"]) != 1 or not _ACCESSION.fullmatch(entry["AC"][0]):
                raise malformed(path, number, "the entry that ends here needs one ID line and one AC line")
            yield _cell_line(entry)
            entry.clear()
        elif line[2:5] == "   ":
            entry[line[:2]].append(line[5:].strip())
        else:
            raise malformed(path, number, f"expected a two-letter line code, found {line[:40]!r}")
    if entry:
        raise malformed(path, number, "truncated: the last entry has no closing '//'")


def cellosaurus_release(path: Path) -> str:
    """Return the version in the header."""
    return search_header(path, r"^ Version:(.+)")


def _cell_line(entry: defaultdict[str, list[str]]) -> Concept:
    name = entry["ID"][0]
    # Cell lines that share a name are told apart by a qualifier, which texts leave out.
    bare_name = name.rpartition(" [")[0] if name.endswith("]") else ""
    taxon = _TAXON.search(" ".join(entry["OX"]))
    return Concept(
        f"Cellosaurus:{entry['AC'][0]}",
        CELL_LINE,
        name,
        species=f"NCBITaxon:{taxon[1]}" if taxon else "",
        category=entry["CA"][0] if entry["CA"] else "",
        parents=_ids([line.partition("!")[0] for line in entry["HI"]]),
        synonyms=(bare_name,) if bare_name else (),
        aliases=distinct(map(str.strip, "; ".join(entry["SY"]).split("; ")), name, bare_name),
        retired_ids=_ids(entry["AS"]),
        papers=len(entry["RX"]),
    )


def _ids(lines: list[str]) -> tuple[str, ...]:
    return tuple(f"Cellosaurus:{accession}" for line in lines for accession in _ACCESSION.findall(line))
