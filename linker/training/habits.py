"""The one filter that keeps corpus habits out of the shipped models."""

from functools import cache

from msgspec.structs import replace

from linker.data import read_rows
from linker.document import Document, Mention
from linker.kinds.table import CELL_LINE, type_of_label


@cache
def _habits() -> set[tuple[str, str]]:
    return {(type_, word) for type_, cell in read_rows("corpus_habits.tsv") for word in cell.split()}


def is_habit(mention: Mention) -> bool:
    type_ = type_of_label(mention.type or "")
    text = mention.text.lower().removesuffix(" cells")
    word = text.rpartition(" ")[2] if type_ == CELL_LINE else text
    return (type_, word) in _habits() or (type_, word.removesuffix("s")) in _habits()


def without_habits(document: Document) -> Document:
    """Drop mentions such as "fibroblasts" as one cell line, and "solution" as a chemical."""
    return replace(document, mentions=tuple(m for m in document.mentions if not is_habit(m)))
