"""`Client`: the library's methods, answered by a server."""

import time
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self, TypeVar, Unpack

import grpc

from linker.concept import Concept
from linker.document import Document
from linker.link import Link
from linker.linking.options import Choices
from linker.relations import DEFAULT_RELATION_SET
from linker.service import exchanges
from linker.service.connection import CALLS_PER_WORKER, Connection
from linker.service.exchanges import DocumentBatcher, Exchange, ServerInfo
from linker.suggestion import Suggestion

T = TypeVar("T")


class Client(Connection):
    """Has the methods, arguments, results and errors of `Linker`. Threads may share one.

    `Connection` describes its arguments. A server that is dead, late or refusing raises `ServerError`.
    """

    def link(
        self, text: str, type: str | None = None, *, context: str | None = None, **choices: Unpack[Choices]
    ) -> Link:
        """Link one mention. `context` is the text around it."""
        return self._call(exchanges.link(text, type, context, choices))

    def link_many(
        self,
        texts: Iterable[str],
        type: str | None = None,
        *,
        context: str | None = None,
        **choices: Unpack[Choices],
    ) -> list[Link]:
        """Link any number of mentions, on all the server's workers, and return their links in order."""
        mentions, links = exchanges.mentions_of(texts), {}
        for batch in self._call_each(exchanges.link_batches(mentions, type, context, choices)):
            links.update(batch)
        return list(map(links.__getitem__, mentions))

    def link_document(
        self, document: Document, *, labels: Mapping[str, str] | None = None, **choices: Unpack[Choices]
    ) -> Document:
        """Link any tagger's spans together. `labels` maps its labels to types."""
        return self._call(exchanges.link_document(document, labels, choices))

    def link_documents(
        self,
        documents: Iterable[Document],
        *,
        labels: Mapping[str, str] | None = None,
        **choices: Unpack[Choices],
    ) -> Iterator[Document]:
        """Link a stream of documents in order, on all the server's workers, reading a few batches ahead."""
        return self._stream(exchanges.linking(documents, labels, choices), documents)

    def annotate(
        self,
        text: str | Document,
        *,
        tagger: str | None = None,
        relations: bool | str = False,
        **choices: Unpack[Choices],
    ) -> Document:
        """Find the mentions in a text and link them. The default tagger is the server's."""
        return self._call(exchanges.annotate(text, tagger, relations, choices))

    def annotate_many(
        self,
        texts: Iterable[str | Document],
        *,
        tagger: str | None = None,
        relations: bool | str = False,
        **choices: Unpack[Choices],
    ) -> Iterator[Document]:
        """Annotate texts in order, on all the server's workers, reading a few batches ahead."""
        return self._stream(exchanges.annotating(texts, tagger, relations, choices), texts)

    def relate(
        self, document: Document, relation_set: str = DEFAULT_RELATION_SET, *, threshold: float | None = None
    ) -> Document:
        """Find the relations between a linked document's concepts. They replace those that it had."""
        return self._call(exchanges.relate(document, relation_set, threshold))

    def suggest(self, prefix: str, type: str | None = None, *, top: int = 10) -> list[Suggestion]:
        return self._call(exchanges.suggest(prefix, type, top))

    def lookup(self, id: str) -> Concept | None:
        """Return the concept that an ID means, following retired IDs and cross-references."""
        return self._call(exchanges.lookup(id))

    def info(self) -> ServerInfo:
        """Describe the server as it is now."""
        return self._call(exchanges.info())

    @property
    def versions(self) -> dict[str, str]:
        return self.info().versions

    @property
    def types(self) -> tuple[str, ...]:
        return self.info().types

    @property
    def uses_starter(self) -> bool:
        return self.info().uses_starter

    def close(self) -> None:
        if self._channel:
            self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _stream(self, batcher: DocumentBatcher, texts: Iterable[str | Document]) -> Iterator[Document]:
        self._call(batcher.batch())
        results = self._call_each(_batches(batcher, texts))
        return (exchanges.document_of(result) for batch in results for result in batch)

    def _call(self, exchange: Exchange[T], sent: Any = None) -> T:
        """Make a call, or finish one that was sent, with retries."""
        retries = None
        while True:
            try:
                return self._read(exchange, sent.result() if sent else self._start(exchange))
            except grpc.RpcError as error:
                retries, sent = retries or self._retries(), None
                time.sleep(retries.pause_after(error))

    def _call_each(self, batches: Iterator[Exchange[T]]) -> Iterator[T]:
        """Keep enough calls in flight for every worker, and yield their results in order."""
        flying: deque[tuple[Exchange[T], Any]] = deque()
        failure = None
        try:
            while True:
                try:
                    exchange = next(batches)
                    flying.append((exchange, self._start(exchange, future=True)))
                except StopIteration:
                    break
                except Exception as error:
                    failure = error  # the results before bad input are still due
                    break
                if len(flying) > 1:
                    self._window = self._window or CALLS_PER_WORKER * self.info().workers
                    if len(flying) > self._window:
                        yield self._call(*flying.popleft())
            while flying:
                yield self._call(*flying.popleft())
        finally:
            for _, sent in flying:
                sent.cancel()
        if failure:
            raise failure


def _batches(batcher: DocumentBatcher, texts: Iterable[str | Document]) -> Iterator[Exchange[Any]]:
    try:
        for text in texts:
            yield from batcher.add(text)
    except Exception:
        yield from batcher.rest()
        raise
    yield from batcher.rest()
