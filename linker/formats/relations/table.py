"""A table with one row for each relation."""

from collections.abc import Iterable, Iterator, Mapping

from linker.document import Document, Evidence, Mention, Relation
from linker.formats.relations import facts
from linker.formats.spelling import text_of
from linker.formats.tsv import table_text
from linker.kinds.table import type_of_label

COLUMNS = (
    *("document_id", "year", "type", "polarity", "novel", "score"),
    *(f"{end}_{fact}" for end in ("subject", "object") for fact in ("id", "type", "name", "text")),
    *("sentences", "sentence_start", "sentence_end", "sentence", "other_sentences", "notice"),
)
# A spreadsheet's cell holds 32,767 characters.
_MOST_QUOTES = 10


def write(documents: Iterable[Document], versions: Mapping[str, str]) -> Iterator[str]:
    """Yield the header, then each document's rows. A table has no place for versions."""
    yield table_text([COLUMNS])
    for document in documents:
        yield table_text([row.get(column, "") for column in COLUMNS] for row in rows(document))


def rows(document: Document) -> Iterator[dict[str, object]]:
    """Yield the cells of each relation, by column."""
    common = {name: document.metadata.get(name, "") for name in ("year", "notice")}
    first = {id_: mention for mention in reversed(document.mentions) for id_ in mention.concepts}
    for relation in document.relations:
        best = relation.evidence[0] if relation.evidence else Evidence(0, 0)
        row = {"document_id": document.id, **common, **_relation_cells(relation, document)}
        ends = ("subject", relation.subject, best.subject), ("object", relation.object, best.object)
        for end, id_, place in ends:
            cells = _end_cells(id_, facts.mention_at(place, document) or first.get(id_), document)
            row |= {f"{end}_{fact}": value for fact, value in cells.items()}
        yield row


def _relation_cells(relation: Relation, document: Document) -> dict[str, object]:
    cells: dict[str, object] = {
        "type": relation.type,
        "polarity": relation.polarity,
        "novel": facts.NOVELTY[relation.novel],
        "score": round(relation.score, 4),
        "sentences": len(relation.evidence),
    }
    if relation.evidence:
        best, *others = relation.evidence[:_MOST_QUOTES]
        cells |= {"sentence_start": best.start, "sentence_end": best.end}
        cells["sentence"] = facts.quote(best, document)
        cells["other_sentences"] = " | ".join(facts.quote(each, document) for each in others)
    return cells


def _end_cells(id_: str, mention: Mention | None, document: Document) -> dict[str, str]:
    if mention is None:
        return {"id": id_}
    link, label = mention.link, mention.type or ""
    names = (each.name for each in (link, *link.parts) if each.ids == (id_,)) if link else iter(())
    return {
        "id": id_ or "|".join(mention.concepts),
        "type": type_of_label(label) or label,
        "name": next(names, ""),
        "text": text_of(mention, document),
    }
