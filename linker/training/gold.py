"""Annotated documents, as the ranker learns from them."""

import zlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from linker.document import Document, Mention
from linker.kinds.table import DISEASE, KINDS, kind_of
from linker.linking.options import Options
from linker.linking.prepare.spans import Spans, check_length
from linker.linking.resources import Resources

ARTICLE = "article"
"""The key in `Document.metadata` that joins documents cut from one article."""


class Gold(Struct, frozen=True):
    document: Document
    mentions: list[Mention]
    """With plain text, our types and today's IDs. No IDs means that nothing should be linked."""
    options: Options
    """They choose the vocabularies that this document's curators used."""
    article: str

    def fold(self, folds: int) -> int:
        return zlib.crc32(b"fold" + self.article.encode()) % folds


def read_gold(
    documents: Iterable[Document], resources: Resources, labels: Mapping[str, str]
) -> Iterator[Gold]:
    for number, document in enumerate(documents):
        check_length(document.text)
        mentions = []
        for place, mention in Spans(document, labels, resources).usable.items():
            given = document.mentions[place].ids
            ids = tuple({concept.id: None for id_ in given if (concept := resources.index.current(id_))})
            # A gene or a drug that the index lacks teaches when not to link. A disease is more often renamed.
            if (
                mention.type
                and kind_of(mention.type).is_ranked
                and (ids or not given or mention.type != DISEASE)
            ):
                mentions.append(replace(mention, ids=ids))
        article = document.metadata.get(ARTICLE) or document.id or str(number)
        if mentions:
            yield Gold(document, mentions, _options(mentions), article)


def _options(mentions: list[Mention]) -> Options:
    used = {id_.partition(":")[0] for mention in mentions for id_ in mention.ids}
    choices: dict[str, Any] = {
        kind.preference: next(filter(used.__contains__, kind.vocabularies), kind.vocabularies[0]).lower()
        for kind in KINDS.values()
        if kind.preference
    }
    return Options(**choices)
