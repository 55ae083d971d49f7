"""The other columns of a table that say what a row's type or species is."""

from collections import Counter
from collections.abc import Iterable

from linker.columns.answers import AnyLinker
from linker.errors import InputError
from linker.facade import as_text
from linker.tables import column_key
from linker.text.cells import value_of

_HEADERS = {
    "type": {"type", "entity_type"},
    "species": {"species", "organism", "taxon", "taxid", "tax_id", "taxon_id", "taxonomy_id", "ncbi_taxid"},
}
_MOST_TRIED = 20


def named_for(fact: str, headers: Iterable[object], linked: int) -> int | None:
    """Return the place of the first column, besides the linked one, whose header says `type` or `species`."""
    keys = (column_key(str(header)) for header in headers)
    return next((place for place, key in enumerate(keys) if key in _HEADERS[fact] and place != linked), None)


def tells(linker: AnyLinker, fact: str, cells: Iterable[object]) -> bool:
    """Whether most cells are types or species. A `type` column may as well hold `protein_coding` or `up`."""
    counts = Counter({value_of(as_text(cell)): rows for cell, rows in Counter(cells).items()})
    del counts[""]
    common = counts.most_common(_MOST_TRIED)
    known = sum(rows for value, rows in common if _is_valid(linker, fact, value))
    return 2 * known > sum(rows for _, rows in common)


def _is_valid(linker: AnyLinker, fact: str, value: str) -> bool:
    try:
        linker.link_many([""], value) if fact == "type" else linker.link_many([""], species=value)
    except InputError:
        return False
    return True
