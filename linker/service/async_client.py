"""`AsyncClient`: the client for asyncio."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Callable, Iterable, Mapping
from contextlib import aclosing
from functools import partial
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
Texts = Iterable[str | Document] | AsyncIterable[str | Document]


class AsyncClient(Connection):
    """`Client`, with methods to await. It belongs to the event loop of its first call.

    Cancelling a task stops its work on the server.
    """

    _grpc = grpc.aio

    async def link(
        self, text: str, type: str | None = None, *, context: str | None = None, **choices: Unpack[Choices]
    ) -> Link:
        return await self._call(exchanges.link(text, type, context, choices))

    async def link_many(
        self,
        texts: Iterable[str],
        type: str | None = None,
        *,
        context: str | None = None,
        **choices: Unpack[Choices],
    ) -> list[Link]:
        mentions, links = exchanges.mentions_of(texts), {}
        async for batch in self._call_each(_each(exchanges.link_batches(mentions, type, context, choices))):
            links.update(batch)
        return list(map(links.__getitem__, mentions))

    async def link_document(
        self, document: Document, *, labels: Mapping[str, str] | None = None, **choices: Unpack[Choices]
    ) -> Document:
        return await self._call(exchanges.link_document(document, labels, choices))

    def link_documents(
        self,
        documents: Iterable[Document] | AsyncIterable[Document],
        *,
        labels: Mapping[str, str] | None = None,
        **choices: Unpack[Choices],
    ) -> AsyncGenerator[Document, None]:
        """Use it with `async for`. The documents may come from an asynchronous iterable."""
        return self._stream(partial(exchanges.linking, documents, labels, choices), documents)

    async def annotate(
        self,
        text: str | Document,
        *,
        tagger: str | None = None,
        relations: bool | str = False,
        **choices: Unpack[Choices],
    ) -> Document:
        return await self._call(exchanges.annotate(text, tagger, relations, choices))

    def annotate_many(
        self,
        texts: Texts,
        *,
        tagger: str | None = None,
        relations: bool | str = False,
        **choices: Unpack[Choices],
    ) -> AsyncGenerator[Document, None]:
        """Use it with `async for`. The texts may come from an asynchronous iterable."""
        return self._stream(partial(exchanges.annotating, texts, tagger, relations, choices), texts)

    async def _stream(
        self, start: Callable[[], DocumentBatcher], texts: Texts
    ) -> AsyncGenerator[Document, None]:
        batcher = start()
        await self._call(batcher.batch())
        async with aclosing(self._call_each(_batches(batcher, texts))) as results:
            async for batch in results:
                for result in batch:
                    yield exchanges.document_of(result)

    async def relate(
        self, document: Document, relation_set: str = DEFAULT_RELATION_SET, *, threshold: float | None = None
    ) -> Document:
        return await self._call(exchanges.relate(document, relation_set, threshold))

    async def lookup(self, id: str) -> Concept | None:
        return await self._call(exchanges.lookup(id))

    async def suggest(self, prefix: str, type: str | None = None, *, top: int = 10) -> list[Suggestion]:
        return await self._call(exchanges.suggest(prefix, type, top))

    async def info(self) -> ServerInfo:
        return await self._call(exchanges.info())

    async def close(self) -> None:
        if self._channel:
            await self._channel.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _call(self, exchange: Exchange[T], sent: Any = None) -> T:
        retries = None
        while True:
            try:
                return self._read(exchange, await (sent or self._start(exchange)))
            except grpc.RpcError as error:
                retries, sent = retries or self._retries(), None
                await asyncio.sleep(retries.pause_after(error))

    async def _call_each(self, batches: AsyncIterator[Exchange[T]]) -> AsyncGenerator[T, None]:
        flying: deque[tuple[Exchange[T], Any]] = deque()
        failure = None
        try:
            while True:
                try:
                    exchange = await anext(batches)
                    flying.append((exchange, self._start(exchange)))
                except StopAsyncIteration:
                    break
                except Exception as error:
                    failure = error  # the results before bad input are still due
                    break
                if len(flying) > 1:
                    self._window = self._window or CALLS_PER_WORKER * (await self.info()).workers
                    if len(flying) > self._window:
                        yield await self._call(*flying.popleft())
            while flying:
                yield await self._call(*flying.popleft())
        finally:
            for _, sent in flying:
                sent.cancel()
        if failure:
            raise failure


async def _each(items: Iterable[T] | AsyncIterable[T]) -> AsyncIterator[T]:
    if isinstance(items, AsyncIterable):
        async for item in items:
            yield item
    else:
        for item in items:
            yield item


async def _batches(batcher: DocumentBatcher, texts: Texts) -> AsyncIterator[Exchange[Any]]:
    try:
        async for text in _each(texts):
            for batch in batcher.add(text):
                yield batch
    except Exception:
        for batch in batcher.rest():
            yield batch
        raise
    for batch in batcher.rest():
        yield batch
