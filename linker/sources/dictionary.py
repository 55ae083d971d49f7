"""A user's dictionary: an ontology, or a table as people type one. Its IDs are not yet checked."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from msgspec import Struct

from linker.concept import Concept
from linker.errors import InputError
from linker.kinds.table import GENE, SPECIES
from linker.sources.ontology import is_ontology, read_ontology
from linker.sources.table import BLOCKED, COLUMNS, NAME_LISTS, check_numbers, read_fields, refuse_near_miss
from linker.sources.type_names import TypeNames
from linker.tables import Row, Table, column_key, open_table

_ACTION = "action"
_SPELLINGS = {
    "id": "identifier curie concept_id term_id database_id db_id accession mesh_id chebi_id hgnc_id",
    "type": "entity_type concept_type",
    "name": "label preferred_name preferred_label preferred_term term symbol gene_symbol",
    "synonyms": "synonym synonym(s) names other_names alternative_names also_known_as abbreviation"
    " abbreviations",
    "aliases": "alias",
    "related_names": "related_name",
    BLOCKED: "block blocks blocked_name blocked_names block_names blocklist exclude excluded",
    "species": "organism taxon",
    "xrefs": "xref",
    "parents": "parent parent_id",
    _ACTION: "",
}
# Columns of IDs whose name says what a bare number is.
_TYPED_IDS = dict.fromkeys("gene_id geneid entrez entrez_id entrez_gene_id ncbi_gene_id".split(), GENE)
_TAXON_IDS = dict.fromkeys("taxid tax_id taxon_id taxonomy_id".split(), SPECIES)
_FIELD_OF = (
    {column: column for column in COLUMNS}
    | {name: field for field, names in _SPELLINGS.items() for name in (field, *names.split())}
    | dict.fromkeys((*_TYPED_IDS, *_TAXON_IDS), "id")
)
_NAMES = (*NAME_LISTS, BLOCKED)
_NUMBERED = re.compile(r"[_.]?\d+$")
# `t(9;22)` and `PIP2;1` are single names.
_BETWEEN_NAMES = re.compile(r"\s*(?:[\r\n]|;(?!\d)(?![^(]*\)))\s*")
_NOTHING = frozenset({"-", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "None"})
_YES, _NO = ("yes", "y", "true", "x", "1"), ("no", "n", "false", "0")
_BLOCKING = ("block", "blocked", "exclude", "remove")
_EXCEL_DATE = re.compile(r"\d{1,2}-(?:Jan|Feb|Mar|Apr|Sep|Oct|Nov|Dec)|\d{4}-\d\d-\d\d").fullmatch
_HEADER_ROWS = 50


class Addition(Struct, frozen=True):
    """One row or term. The ID and the species are as written, and any field may be empty."""

    concept: Concept
    where: str
    blocked: tuple[str, ...] = ()
    """Names that must not link to the concept or, where it has no ID, to any."""
    from_ontology: bool = False


def read_dictionary(path: Path, type_: str, types: TypeNames) -> Iterator[Addition]:
    """`type_` is that of the terms, or of the rows that have none; it may be empty."""
    try:
        type_ = type_ and types.checked(type_)
    except ValueError as error:
        raise InputError(f"{type_}={path}: {error}") from None
    if is_ontology(path):
        return (Addition(term, str(path), from_ontology=True) for term in read_ontology(path, type_))
    return _read_rows(path, type_, types)


def _read_rows(path: Path, type_: str, types: TypeNames) -> Iterator[Addition]:
    with open_table(path, _header_names(path)) as table:
        row = table.header
        try:
            columns = _columns(row.cells)
            if "id" in columns:
                type_ = type_ or (_TYPED_IDS | _TAXON_IDS).get(column_key(row.cells[columns.index("id")]), "")
            # An export has all the columns, and in it `NA` and a semicolon are meant as they stand.
            is_export = set(COLUMNS) <= set(columns)
            has_bars = is_export or any("|" in c for row in table.rows() for c in _name_cells(columns, row))
            for row in table.rows():
                fields = read_fields(columns, row) if is_export else _typed_fields(columns, row, has_bars)
                if any(field in fields for field in ("id", "name", *_NAMES)):
                    yield _addition(fields, type_, types, table, row)
        except InputError:
            raise
        except ValueError as error:
            raise InputError(f"{table.where(row.number)}: {error}") from None


def _field(cell: str) -> str:
    key = column_key(cell)
    numbered = _FIELD_OF.get(_NUMBERED.sub("", key), "")  # "Synonym 1", "Synonym 2"
    return _FIELD_OF.get(key) or (numbered if numbered in _NAMES else "")


def _header_names(path: Path) -> list[str]:
    """Return the cells by which the header is known, since no one column is required."""
    with open_table(path) as table:
        rows = [list(filter(_field, row.cells)) for row in islice(table.all_rows(), _HEADER_ROWS)]
    return max(rows, key=len, default=[]) or ["id"]


def _columns(header: list[str]) -> list[str]:
    """Return the field of each column, or "" for a column of the user's own."""
    keys, columns = list(map(column_key, header)), list(map(_field, header))
    for place, (key, field) in enumerate(zip(keys, list(columns), strict=True)):
        if not field:
            refuse_near_miss(key, {*COLUMNS, BLOCKED, "synonym"} - {*columns, *keys})
        elif key in _TAXON_IDS and columns.count("id") > 1:
            columns[place] = "species"
    for field in sorted(set(columns) - {"", *_NAMES}):
        places = [place for place, column in enumerate(columns) if column == field]
        own = [place for place in places if keys[place] == field]
        if len(places) > 1 and len(own) != 1:
            both = " and ".join(repr(header[place]) for place in places)
            raise ValueError(f"the columns {both} both give the {field}; rename one")
        for place in set(places) - set(own or places):
            columns[place] = "synonyms" if field == "name" else ""
    if not {"id", BLOCKED, _ACTION} & set(columns) or not {"name", *_NAMES, "xrefs"} & set(columns):
        raise ValueError(
            f"a dictionary needs the columns id and name or synonyms, or {BLOCKED};"
            f" this header is {', '.join(header)[:80]!r}"
        )
    return columns


def _name_cells(columns: list[str], row: Row) -> Iterator[str]:
    return (cell for column, cell in zip(columns, row.cells, strict=False) if column in _NAMES)


def _typed_fields(columns: list[str], row: Row, has_bars: bool) -> dict[str, Any]:
    # R and pandas write a marker in an empty cell. A synonym that is one is written `NA|`.
    cells = [
        "" if cell.strip() in _NOTHING and column != BLOCKED else cell.replace("\xa0", " ")
        for column, cell in zip(columns, row.cells, strict=False)
    ]
    fields = read_fields(columns, Row(row.number, cells))
    for field in () if has_bars else fields.keys() & _NAMES:
        fields[field] = tuple(name for cell in fields[field] for name in _BETWEEN_NAMES.split(cell) if name)
    return fields


def _addition(fields: dict[str, Any], type_: str, types: TypeNames, table: Table, row: Row) -> Addition:
    blocked = _blocked(fields)
    for name in (fields.get("name", ""), *(name for field in NAME_LISTS for name in fields.get(field, ()))):
        if _EXCEL_DATE(name):
            raise ValueError(
                f"{name!r} is a date, as spreadsheets make of SEPT2; type the name again as text"
            )
    id_, species = fields.pop("id", ""), fields.pop("species", "")
    if id_.lower() in ("", "*", "all", "any"):
        if not blocked or any(field in fields for field in ("name", *NAME_LISTS)):
            raise ValueError("this row has no ID; only blocked names may go without one")
        if "type" in fields:
            raise ValueError("a name is blocked for one ID or for all, not for a type; leave the type empty")
        id_ = ""
    fields["type"] = types.checked(fields["type"]) if "type" in fields else type_
    return Addition(Concept(id_, species=species, **check_numbers(fields)), table.where(row.number), blocked)


def _blocked(fields: dict[str, Any]) -> tuple[str, ...]:
    """Take out the blocked names: a list of them, or the row's own names where a cell says so."""
    blocked: tuple[str, ...] = fields.pop(BLOCKED, ())
    action = fields.pop(_ACTION, "add").lower()
    if action not in ("add", "synonym", *_BLOCKING):
        raise ValueError(f"the action is {action[:60]!r}; write add or block")
    # "NO" and "X" are also names that people block.
    has_names = any(field in fields for field in NAME_LISTS) or ("name" in fields and "id" not in fields)
    flag = blocked[0].lower() if len(blocked) == 1 else ""
    if flag in ("yes", "true", "false") or (flag in (*_YES, *_NO) and (has_names or "name" in fields)):
        blocked, action = (), "block" if flag in _YES else action
    if action in _BLOCKING:
        names = tuple(name for field in NAME_LISTS for name in fields.pop(field, ()))
        blocked += names or ((fields.pop("name"),) if "name" in fields else ())
    return blocked
