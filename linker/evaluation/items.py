"""Mentions in the form in which they are compared."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct, field

from linker.document import Document
from linker.evaluation.alignment import aligned
from linker.evaluation.relations import Claim, claims_of
from linker.kinds.table import type_of_label
from linker.link import Link

Span = tuple[str, str, int, int]
"""Document, type, start and end."""


class Item(Struct, frozen=True, gc=False):
    """A mention with the ID of its document."""

    document: str
    type: str
    start: int
    end: int
    text: str
    ids: frozenset[str]
    link: Link | None

    @property
    def span(self) -> Span:
        return self.document, self.type, self.start, self.end


class Side(Struct):
    """The gold or the predicted mentions and relations of a corpus."""

    items: list[Item] = field(default_factory=list)
    relations: list[Claim] = field(default_factory=list)
    documents: set[str] = field(default_factory=set)
    other_labels: Counter[str] = field(default_factory=Counter)
    """How many mentions were left out, by their label."""
    texts: dict[str, str] = field(default_factory=dict)
    """By document, of the gold alone. Empty where one ID has several texts."""
    other_texts: set[str] = field(default_factory=set)
    """The documents whose mentions are not what the gold's text has at their offsets."""


def collect(documents: Iterable[Document], own_labels: bool, gold: Side | None = None) -> Side:
    """Gather the mentions of the six types, or with `own_labels` all by label, at the `gold`'s offsets."""
    side = Side()
    for number, document in enumerate(documents, 1):
        id_ = document.id or str(number)
        side.documents.add(id_)
        if gold is None:
            side.texts[id_] = document.text if side.texts.get(id_, document.text) == document.text else ""
        elif moved := aligned(document, gold.texts.get(id_, "")):
            document = moved
        else:
            side.other_texts.add(id_)
        side.relations += claims_of(document, id_)
        for mention in document.mentions:
            label = mention.type or "untyped"
            if type_ := label if own_labels else type_of_label(label):
                text = mention.text or document.text[mention.start : mention.end]
                side.items.append(
                    Item(
                        id_,
                        type_,
                        mention.start,
                        mention.end,
                        text,
                        frozenset(mention.concepts),
                        mention.link,
                    )
                )
            else:
                side.other_labels[label] += 1
    return side
