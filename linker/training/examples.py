"""The ranker's examples from corpora. Each document is seen in the ways that users give theirs."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from linker.concept import Concept
from linker.document import Mention
from linker.index.layout import Entry
from linker.index.stack import Index
from linker.index.traits import equivalent_of
from linker.kinds.table import CHEMICAL, DISEASE, GENE, kind_of
from linker.linking.batch import Batch, Query
from linker.linking.hits import Route
from linker.linking.model import UNTRAINED, Lexicon
from linker.linking.options import Options
from linker.linking.pipeline import Pipeline
from linker.linking.prepare.spans import queries_of
from linker.text.analysis import Analysis
from linker.training.gold import Gold

_UNTYPED_SHARE = 0.2
_ALONE_SHARE = 0.5
_HARDER_SHARE = 0.3
_HIDDEN_SHARE = 0.06
_PLAIN_WORDS = re.compile(r"(?<= )[a-z]{4,}(?: [a-z]{4,})?(?= )")


class Example(Struct, frozen=True, gc=False):
    rows: list[bytes]
    right: list[bool]
    """With none right, the answer is no link."""
    weight: float


class Without(Index):
    """An index that lacks some concepts."""

    def __init__(self, index: Index, hidden: Iterable[Concept]) -> None:
        super().__init__(index.stores)
        self.hidden = {id_ for concept in hidden for id_ in (concept.id, equivalent_of(concept))}

    def entries(self, key: str) -> list[Entry]:
        return [entry for entry in super().entries(key) if entry.id not in self.hidden]

    def concept(self, id_: str) -> Concept | None:
        return None if id_ in self.hidden else super().concept(id_)


def untrained(index: Index, lexicon: Lexicon) -> Pipeline:
    return Pipeline(index, replace(UNTRAINED, lexicon=lexicon))


def lone_query(pipeline: Pipeline, text: str, type_: str | None, options: Options) -> Query:
    """Return a name with its candidates."""
    scope = pipeline.scope(options)
    query = Query(text, type_, scope, scope.view)
    pipeline.find_candidates(Batch([query]))
    return query


def examples_of(
    query: Query, ids: Iterable[str], weight: float, by_curators: bool = True
) -> Iterator[Example]:
    gold, candidates = set(ids), query.candidates
    right = [candidate.entry.id in gold for candidate in candidates]
    for part in query.parts if len(gold) > 1 else ():
        yield from examples_of(part, gold, weight / len(query.parts), by_curators)
    if not right or query.refusal or any(c.is_barred for c in candidates) or (query.parts and len(gold) > 1):
        return
    # Curators who had one vocabulary say nothing about a concept that only the other has.
    named = (c.entry for c in candidates if c.hit.route <= Route.LAST_IN_DICTIONARY)
    if any(right) or not (by_curators and any(query.view.avoids(entry.type, entry.id) for entry in named)):
        yield Example([candidate.row for candidate in candidates], right, weight)


def _in_document(
    pipeline: Pipeline, gold: Gold, mentions: Sequence[Mention], weight: float
) -> Iterator[Example]:
    scope = pipeline.document_scope(Analysis(gold.document), gold.options, {m.type for m in mentions})
    queries = queries_of(mentions, scope, pipeline.resources)
    pipeline.find_candidates(Batch(list(dict.fromkeys(queries))))
    for (query, ids), count in Counter(zip(queries, (m.ids for m in mentions), strict=True)).items():
        yield from examples_of(query, ids, weight * count**0.5)


def _untyped(mentions: Iterable[Mention]) -> list[Mention]:
    return [replace(mention, type=None) for mention in mentions if mention.ids]


def corpus_examples(
    index: Index, lexicon: Lexicon, golds: Sequence[Gold], rng: random.Random
) -> Iterator[Example]:
    """The lexicon must not have counted these documents, or it would seem never to be wrong."""
    pipeline = untrained(index, lexicon)
    for gold in golds:
        yield from _in_document(pipeline, gold, gold.mentions, 1)
        if rng.random() < _UNTYPED_SHARE * len({mention.type for mention in gold.mentions}):
            yield from _in_document(pipeline, gold, _untyped(gold.mentions), 0.4)
        if rng.random() < _ALONE_SHARE:
            alone = [rng.choice(gold.mentions)]
            yield from _in_document(pipeline, gold, alone, 0.7)
            yield from _in_document(pipeline, gold, _untyped(alone), 0.7)
    yield from _without_context(pipeline, index, golds, rng)
    yield from _with_less_known(index, lexicon, [gold for gold in golds if rng.random() < _HARDER_SHARE], rng)


def _without_context(
    pipeline: Pipeline, index: Index, golds: Sequence[Gold], rng: random.Random
) -> Iterator[Example]:
    names = {
        (m.text, m.type or "", m.ids, gold.options): None for gold in golds for m in gold.mentions if m.ids
    }
    for text, type_, ids, options in rng.sample(list(names), len(names) // 2):
        if kind_of(type_).per_species:  # without a text, the right gene of any species will do
            groups = (index.group(index.card(id_).homolog_group) for id_ in ids)
            ids += tuple(gene for group in groups for genes in group.values() for gene in genes)
        query = lone_query(pipeline, text, rng.choice((type_, type_, None)), options)
        if not query.parts:
            yield from examples_of(query, ids, 0.4)
    for gold in golds:
        if len({mention.type for mention in gold.mentions}) > 2:  # so its other words are no entity
            for found in list(_PLAIN_WORDS.finditer(gold.document.text))[::12]:
                if not any(m.start < found.end() and found.start() < m.end for m in gold.mentions):
                    query = lone_query(
                        pipeline, found[0], rng.choice((None, None, GENE, DISEASE, CHEMICAL)), Options()
                    )
                    if query.search and not query.search.is_known:
                        yield from examples_of(query, (), 0.4)


def _with_less_known(
    index: Index, lexicon: Lexicon, golds: Sequence[Gold], rng: random.Random
) -> Iterator[Example]:
    """Other corpora have names that were never counted, and other indexes lack concepts."""
    ids = sorted({id_ for gold in golds for m in gold.mentions if m.type != DISEASE for id_ in m.ids})
    hidden = filter(None, map(index.concept, rng.sample(ids, int(len(ids) * _HIDDEN_SHARE))))
    pipeline = untrained(Without(index, hidden), replace(lexicon, names={}, concepts={}, phrases={}))
    for gold in golds:
        yield from _in_document(pipeline, gold, gold.mentions, 0.4)
