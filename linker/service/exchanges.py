"""The library's methods as requests, each with the reading of its response. Both clients send these."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from linker.concept import Concept
from linker.document import Document, Mention
from linker.errors import InputError, LinkerError
from linker.facade import as_document, as_text, check_linking, check_relating, check_stream, relation_set_of
from linker.link import Link
from linker.linking.options import LONGEST_MENTION, Choices, Options
from linker.service import linker_pb2 as pb
from linker.service.failures import error_of
from linker.service.limits import LARGEST_BATCH
from linker.service.schema import METHODS
from linker.service.wire import (
    document_fields,
    options_fields,
    read_concept,
    read_document,
    read_link,
    read_relations,
)
from linker.suggestion import Suggestion

T = TypeVar("T")
# Large enough to hide the cost of a call, and small enough to spread over workers.
_NAMES_PER_CALL = 500
_DOCUMENTS_PER_CALL = 32
_CHARACTERS_PER_CALL = 25_000
_LARGEST_OFFSET = 2**31 - 1
_SURROGATE = re.compile("[\ud800-\udfff]")


class Exchange(Struct, Generic[T]):
    method: str
    request: bytes
    read: Callable[[Any], T]


class ServerInfo(Struct, frozen=True):
    versions: dict[str, str]
    types: tuple[str, ...]
    uses_starter: bool
    workers: int


def _exchange(method: str, read: Callable[[Any], T], **fields: Any) -> Exchange[T]:
    try:
        try:
            request = METHODS[method].request(**fields)
        except UnicodeEncodeError:
            request = METHODS[method].request(**_without_surrogates(fields))
    except (TypeError, ValueError) as error:
        raise InputError(f"cannot send these arguments ({error}): check their types") from None
    return Exchange(method, request.SerializeToString(), read)


def _without_surrogates(value: Any) -> Any:
    """UTF-8 has no lone surrogates. Their replacement keeps every offset."""
    if isinstance(value, str):
        return _SURROGATE.sub("\ufffd", value)
    if isinstance(value, dict):
        return {_without_surrogates(key): _without_surrogates(each) for key, each in value.items()}
    return list(map(_without_surrogates, value)) if isinstance(value, list | tuple) else value


def _clipped(mention: str) -> str:
    """One character past the limit gets the same answer as any number."""
    return mention[: LONGEST_MENTION + 1]


def _with_text(link: Link, text: str) -> Link:
    return link if link.text == text else replace(link, text=text)


def read_versions(message: pb.Versions) -> dict[str, str]:
    relations = {"relations": message.relations} if message.relations else {}
    return {"index": message.index, "model": message.model, **relations}


def info() -> Exchange[ServerInfo]:
    return _exchange(
        "GetInfo", lambda r: ServerInfo(read_versions(r.versions), tuple(r.types), r.uses_starter, r.workers)
    )


def lookup(id_: str) -> Exchange[Concept | None]:
    return _exchange("Lookup", lambda r: read_concept(r.concept) if r.HasField("concept") else None, id=id_)


def suggest(prefix: str, type_: str | None, top: int) -> Exchange[list[Suggestion]]:
    def read(response: Any) -> list[Suggestion]:
        return [Suggestion(s.id, s.name, s.type, s.matched, s.species) for s in response.suggestions]

    Options(top=top)
    return _exchange("Suggest", read, prefix=_clipped(as_text(prefix)), type=type_, top=top)


def link(text: str, type_: str | None, context: str | None, choices: Choices) -> Exchange[Link]:
    text = as_text(text)
    return _exchange(
        "Link",
        lambda response: _with_text(read_link(response.link), text),
        text=_clipped(text),
        type=type_,
        context=context,
        options=options_fields(choices),
    )


def mentions_of(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise InputError("link_many takes a list of mentions: use link for one")
    return [text if text.__class__ is str else as_text(text) for text in texts]


def link_batches(
    mentions: list[str], type_: str | None, context: str | None, choices: Choices
) -> Iterator[Exchange[dict[str, Link]]]:
    """Send each distinct mention once. Those in a context are evidence for each other, and stay together."""
    distinct, options = list(dict.fromkeys(mentions)), options_fields(choices)
    size = LARGEST_BATCH if context else _NAMES_PER_CALL
    for start in range(0, len(distinct) or 1, size):
        texts = distinct[start : start + size]
        read, sent = partial(_read_links, texts), list(map(_clipped, texts))
        yield _exchange("LinkBatch", read, texts=sent, type=type_, context=context, options=options)


def _read_links(texts: list[str], response: pb.LinkBatchResponse) -> dict[str, Link]:
    pairs = zip(texts, response.links[:], strict=True)
    return {text: _with_text(read_link(message), text) for text, message in pairs}


def link_document(
    document: Document, labels: Mapping[str, str] | None, choices: Choices
) -> Exchange[Document]:
    check_linking(document)
    return _exchange(
        "LinkDocument",
        lambda response: _read_linked(document, response.document),
        document=_spans(document),
        labels=dict(labels or {}),
        options=options_fields(choices),
    )


def _spans(document: Document) -> dict[str, Any]:
    spans = [Mention(_fitted(m.start), _fitted(m.end), m.type, m.text) for m in document.mentions]
    return document_fields(replace(document, mentions=spans, relations=()))


def _read_linked(given: Document, message: pb.Document) -> Document:
    answered = _read_answered(given, message)
    return replace(answered, mentions=tuple(map(_as_given, given.mentions, answered.mentions)))


def _fitted(offset: int) -> int:
    """An offset that the wire cannot hold is outside any text."""
    return max(-1, min(offset, _LARGEST_OFFSET))


def _as_given(given: Mention, answered: Mention) -> Mention:
    if answered.problem:
        return replace(given, link=None, problem=answered.problem)
    return replace(answered, id=given.id, source=given.source)


def _read_answered(given: Document, message: pb.Document) -> Document:
    """Put what the server found into the caller's document, whose `source` never left."""
    answered = read_document(message)
    mentions = answered.mentions
    if answered.text != given.text:
        mentions = tuple(_respelled(mention, given.text[mention.start : mention.end]) for mention in mentions)
    return replace(given, mentions=mentions, abbreviations=answered.abbreviations)


def _respelled(mention: Mention, text: str) -> Mention:
    return replace(mention, text=text, link=mention.link and _with_text(mention.link, text))


def _unannotated(document: Document) -> dict[str, Any]:
    return document_fields(replace(document, mentions=(), relations=()))


def _read_annotated(given: Document, message: pb.Document, relation_set: str) -> Document:
    done = _read_answered(given, message)
    relations = read_relations(message) if relation_set else given.relations_over(done.mentions)
    return replace(done, relations=relations)


def annotate(
    text: str | Document, tagger: str | None, relations: bool | str, choices: Choices
) -> Exchange[Document]:
    document, relation_set = as_document(text), relation_set_of(relations)
    return _exchange(
        "Annotate",
        lambda response: _read_annotated(document, response.document, relation_set),
        document=_unannotated(document),
        tagger=tagger,
        relations=relation_set,
        options=options_fields(choices),
    )


def relate(document: Document, relation_set: str, threshold: float | None) -> Exchange[Document]:
    check_relating(document, relation_set, threshold)
    mentions = [replace(m, start=_fitted(m.start), end=_fitted(m.end)) for m in document.mentions]
    if not any(mention.ids or mention.link for mention in mentions):
        mentions = []  # They relate to nothing, and the server would take them for never linked.
    return _exchange(
        "Relate",
        lambda response: replace(document, relations=read_relations(response.document)),
        document=document_fields(replace(document, mentions=mentions, relations=())),
        relation_set=relation_set,
        threshold=threshold,
    )


def annotating(
    texts: object, tagger: str | None, relations: bool | str, choices: Choices
) -> "DocumentBatcher":
    if isinstance(texts, str):
        raise InputError("annotate_many takes a list of texts: use annotate for one")
    relation_set = relation_set_of(relations)
    fields = {"tagger": tagger, "relations": relation_set, "options": options_fields(choices)}
    read = partial(_read_annotated, relation_set=relation_set)
    return DocumentBatcher("AnnotateBatch", fields, as_document, _unannotated, read)


def linking(documents: object, labels: Mapping[str, str] | None, choices: Choices) -> "DocumentBatcher":
    check_stream(documents)
    fields = {"labels": dict(labels or {}), "options": options_fields(choices)}
    return DocumentBatcher("LinkDocumentBatch", fields, check_linking, _spans, _read_linked)


@dataclass
class DocumentBatcher:
    """Gathers a stream of documents into the batches of one method."""

    method: str
    fields: Mapping[str, Any]
    checked: Callable[[Any], Document]
    write: Callable[[Document], dict[str, Any]]
    read: Callable[[Document, pb.Document], Document]

    def __post_init__(self) -> None:
        self._documents: list[Document] = []
        self._characters = 0

    def add(self, text: str | Document) -> Iterator[Exchange[list[Document | LinkerError]]]:
        """Yield the batch before this text, if it has no room for it."""
        document = self.checked(text)
        size = len(document.text)
        if len(self._documents) == _DOCUMENTS_PER_CALL or self._characters + size > _CHARACTERS_PER_CALL:
            yield from self.rest()
        self._documents.append(document)
        self._characters += size

    def rest(self) -> Iterator[Exchange[list[Document | LinkerError]]]:
        if self._documents:
            yield self.batch()

    def batch(self) -> Exchange[list[Document | LinkerError]]:
        """Return the texts gathered so far. A batch of none checks the options."""
        documents, self._documents, self._characters = self._documents, [], 0
        read = partial(_read_results, documents, self.read)
        return _exchange(self.method, read, documents=list(map(self.write, documents)), **self.fields)


def _read_results(
    documents: list[Document], read: Callable[[Document, pb.Document], Document], response: Any
) -> list[Document | LinkerError]:
    return [
        error_of(result.error.code, result.error.message)
        if result.HasField("error")
        else read(document, result.document)
        for document, result in zip(documents, response.results, strict=True)
    ]


def document_of(result: Document | LinkerError) -> Document:
    """Raise an item's error in its place, as the library does."""
    if isinstance(result, LinkerError):
        raise result
    return result
