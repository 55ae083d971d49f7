"""FamPlex: protein families and complexes, and the names that texts use for them."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from linker.concept import FAMILY, Concept
from linker.kinds.table import GENE
from linker.sources.lines import distinct, malformed, read_lines

# FamPlex names genes by symbol. The index resolves these IDs to human genes.
SYMBOL_PREFIX = "HGNC.SYMBOL:"

_Entry = tuple[str, str]
"""A namespace, such as `FPLX` or `HGNC`, and an ID in it."""


def read_famplex(entities: Path, relations: Path, grounding_map: Path) -> Iterator[Concept]:
    """Yield the families, then patches with further names of single genes."""
    children: defaultdict[_Entry, list[_Entry]] = defaultdict(list)
    parents: defaultdict[_Entry, list[str]] = defaultdict(list)
    for namespace, child, _, parent_namespace, parent in _rows(relations, widths=(5,)):
        children[parent_namespace, parent].append((namespace, child))
        parents[namespace, child].append(f"{parent_namespace}:{parent}")
    texts = _texts(grounding_map)
    for (family,) in _rows(entities, widths=(1,)):
        entry, name = ("FPLX", family), family.replace("_", " ")
        yield Concept(
            f"FPLX:{family}",
            GENE,
            name,
            members=_members(entry, children),
            category=FAMILY,
            parents=distinct(parents[entry]),
            synonyms=distinct(texts[entry], name),
        )
    for (namespace, symbol), names in texts.items():
        if namespace == "HGNC" and (related := distinct(names, symbol)):
            yield Concept(SYMBOL_PREFIX + symbol, GENE, related_names=related)


def _rows(path: Path, widths: tuple[int, ...]) -> Iterator[list[str]]:
    for number, line in read_lines(path):
        try:
            cells = next(csv.reader([line], strict=True))
        except csv.Error as error:
            raise malformed(path, number, f"not valid CSV ({error})") from error
        if len(cells) in widths:
            yield cells
        elif cells:
            raise malformed(path, number, f"expected {widths[0]} comma-separated columns, found {len(cells)}")


def _texts(path: Path) -> defaultdict[_Entry, list[str]]:
    """Return the texts that stand for each family, or for one gene."""
    texts: defaultdict[_Entry, list[str]] = defaultdict(list)
    for text, *cells in _rows(path, widths=(7, 3, 5, 9)):
        entries = list(zip(cells[::2], cells[1::2], strict=True))
        families = [entry for entry in entries if entry[0] == "FPLX"]
        meanings = families or [entry for entry in entries if entry[0] == "HGNC"]
        if len(meanings) == 1:
            texts[meanings[0]].append(text.strip())
    return texts


def _members(family: _Entry, children: Mapping[_Entry, list[_Entry]]) -> tuple[str, ...]:
    """Return the genes below a family, through its subfamilies and subunits."""
    seen, waiting = {family}, [family]
    while waiting:
        new = set(children.get(waiting.pop(), ())) - seen
        seen |= new
        waiting += new
    return tuple(sorted(SYMBOL_PREFIX + symbol for namespace, symbol in seen if namespace == "HGNC"))
