"""The columns that linking adds to a table."""

from collections.abc import Iterable, Sequence
from itertools import count

from linker.columns.answers import Answer
from linker.errors import InputError
from linker.kinds.vocabularies import as_curie
from linker.tables import column_key

FIELDS = ("id", "name", "type", "species", "score", "status", "runner_up", "note")
Cell = str | float | None


def databases(to: str | Iterable[str]) -> list[str]:
    """Return the names in `"hgnc,ensembl"` or in a list, once each."""
    names = to.split(",") if isinstance(to, str) else to
    return list(dict.fromkeys(filter(None, (name.strip().lower() for name in names))))


def added_columns(answers: Sequence[Answer], to: Sequence[str]) -> dict[str, Sequence[Cell]]:
    """Return each field's cells, then the IDs in each other database. An empty cell is `None`."""
    columns: dict[str, Sequence[Cell]] = {
        "id": ["|".join(answer.ids) or None for answer in answers],
        "name": [answer.name or None for answer in answers],
        "type": [answer.type or None for answer in answers],
        "species": [answer.species or None for answer in answers],
        "score": [answer.score for answer in answers],
        "status": [answer.status for answer in answers],
        "runner_up": [answer.runner_up or None for answer in answers],
        "note": [answer.note or None for answer in answers],
    }
    return columns | {name: _ids_in(name, answers) for name in to}


def _ids_in(database: str, answers: Sequence[Answer]) -> list[Cell]:
    known = as_curie(f"{database}:1")
    prefix = (known or database).partition(":")[0].lower() + ":"
    cells: list[Cell] = [
        "|".join([id_ for id_ in answer.ids + answer.xrefs if id_.lower().startswith(prefix)]) or None
        for answer in answers
    ]
    if database in FIELDS or not (known or any(cells)):
        found = {id_.partition(":")[0].lower() for answer in answers for id_ in answer.ids + answer.xrefs}
        choices = ", ".join(sorted(found)) or "none"
        raise InputError(f"the index has no {database[:60]!r} IDs for this column; it has: {choices}")
    return cells


def free_names(fields: Iterable[str], taken: Iterable[str]) -> list[str]:
    """Return `linker_id` and the like, or `linker2_id` and so on where the table has any such name."""
    keys, fields = set(map(column_key, taken)), list(fields)
    choices = ([f"linker{n if n > 1 else ''}_{field}" for field in fields] for n in count(1))
    return next(names for names in choices if keys.isdisjoint(map(column_key, names)))
