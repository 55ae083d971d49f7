"""NCBI Taxonomy, from `taxdump.tar.gz` or its unpacked files."""

import io
import tarfile
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path

from linker.concept import Concept
from linker.errors import DumpError
from linker.kinds.table import SPECIES
from linker.sources.lines import distinct, malformed, number_lines, open_bytes, read_lines, reading

SOURCE_NAME = "NCBI Taxonomy"
NAMES, NODES, MERGED = "names.dmp", "nodes.dmp", "merged.dmp"

_SCIENTIFIC, _SYNONYM, _ALIAS, _RELATED = range(4)
# The other classes (authority, type material, in-part) do not name the taxon.
_STRENGTHS = {
    "scientific name": _SCIENTIFIC,
    **dict.fromkeys(("genbank common name", "common name", "genbank acronym", "acronym"), _SYNONYM),
    **dict.fromkeys(("synonym", "genbank synonym", "equivalent name"), _ALIAS),
    **dict.fromkeys(("anamorph", "genbank anamorph", "teleomorph"), _ALIAS),
    **dict.fromkeys(("includes", "misspelling", "misnomer", "blast name", "unpublished name"), _RELATED),
}
_BLOCK_BYTES = 1 << 20

_Lines = Iterator[tuple[int, str]]
_Rows = Iterator[tuple[int, list[str]]]


def read_taxdump(archive: Path) -> Iterator[Concept]:
    """Yield the taxa of the archive, without unpacking it."""
    return _taxa({name: archive / name for name in (NAMES, NODES, MERGED)}, _member_lines)


def read_taxonomy(paths: Mapping[str, Path]) -> Iterator[Concept]:
    """Yield the taxa of `names.dmp`, `nodes.dmp` and, if it is given, `merged.dmp`."""
    return _taxa(paths, read_lines)


def taxdump_release(archive: Path) -> str:
    """Return the day on which the archive's first file was written, if it says."""
    with reading(archive), open_bytes(archive) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
        first = tar.next()
    return datetime.fromtimestamp(first.mtime, UTC).date().isoformat() if first and first.mtime else ""


def _member_lines(path: Path) -> _Lines:
    """Yield the lines of `archive/member`. Each call has its own stream, so members can be read in step."""
    archive = path.parent
    with reading(archive), open_bytes(archive) as stream, tarfile.open(fileobj=stream, mode="r:") as tar:
        member = next((member for member in tar if Path(member.name).name == path.name), None)
        if member and (content := tar.extractfile(member)):
            yield from number_lines(path, io.TextIOWrapper(content, encoding="utf-8"))
        elif path.name != MERGED:
            raise DumpError(f"{archive}: has no {path.name}; download the file again")
        # The checksum comes last.
        while path.name == NODES and stream.read(_BLOCK_BYTES):
            pass


def _rows(path: Path, lines: _Lines, width: int) -> _Rows:
    for number, line in lines:
        cells = line[:-2].split("\t|\t", width)
        if len(cells) >= width and line.endswith("\t|") and cells[0].isdecimal():
            yield number, cells
        elif line:
            raise malformed(path, number, f"expected a taxon ID and {width - 1} or more cells ending in '|'")


def _taxa(paths: Mapping[str, Path], lines: Callable[[Path], _Lines]) -> Iterator[Concept]:
    nodes = _rows(paths[NODES], lines(paths[NODES]), 3)
    # NCBI writes names and nodes in the same order, which keeps this empty.
    ahead: dict[str, tuple[int, list[str]]] = {}
    for taxon, rows in groupby(_rows(paths[NAMES], lines(paths[NAMES]), 4), lambda row: row[1][0]):
        names: tuple[list[str], ...] = ([], [], [], [])
        for number, cells in rows:  # noqa: B007
            if (strength := _STRENGTHS.get(cells[3])) is not None:
                names[strength].append(cells[1])
        if not names[_SCIENTIFIC]:
            yield _taxon(taxon, names, parent=taxon, rank="")
            continue
        while taxon not in ahead:
            if not (node := next(nodes, None)):
                raise malformed(paths[NODES], 1, f"lacks taxon {taxon}, which {NAMES} has at line {number}")
            ahead[node[1][0]] = node
        cells = ahead.pop(taxon)[1]
        yield _taxon(taxon, names, parent=cells[1], rank=cells[2])
    if node := next(iter(ahead.values()), None) or next(nodes, None):
        raise malformed(paths[NAMES], 1, f"lacks taxon {node[1][0]}, which {NODES} has at line {node[0]}")
    if MERGED in paths:
        for _, cells in _rows(paths[MERGED], lines(paths[MERGED]), 2):
            yield Concept(f"NCBITaxon:{cells[1]}", SPECIES, retired_ids=(f"NCBITaxon:{cells[0]}",))


def _taxon(taxon: str, names: tuple[list[str], ...], parent: str, rank: str) -> Concept:
    scientific, synonyms, aliases, related = names
    return Concept(
        f"NCBITaxon:{taxon}",
        SPECIES,
        scientific[0] if scientific else "",
        category=rank,
        parents=() if parent == taxon else (f"NCBITaxon:{parent}",),
        # Most taxa have one name, and there are millions of them.
        synonyms=distinct(synonyms, *scientific) if synonyms else (),
        aliases=distinct(aliases, *scientific, *synonyms) if aliases else (),
        related_names=distinct(related, *scientific, *synonyms, *aliases) if related else (),
    )
