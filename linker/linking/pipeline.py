"""The stages of linking, in order. Every interface comes through here."""

import gc
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import filterfalse
from typing import cast

from msgspec.structs import replace

from linker.document import Document
from linker.errors import InputError
from linker.index.stack import Index
from linker.kinds.table import KINDS, avoided_vocabularies
from linker.link import Link
from linker.linking import explain
from linker.linking.batch import Batch, Query, Scope
from linker.linking.decide import decide
from linker.linking.evidence.document import add_document_evidence
from linker.linking.evidence.neighbours import add_neighbours
from linker.linking.expand import gather_senses, list_candidates
from linker.linking.model import Model
from linker.linking.options import Options
from linker.linking.prepare import prepare
from linker.linking.prepare.composites import choose_parts
from linker.linking.prepare.spans import Spans, check_length
from linker.linking.rank import Ranker
from linker.linking.resources import Resources
from linker.linking.retrieve.run import retrieve_exact, retrieve_fuzzy
from linker.linking.unique import UniqueNames
from linker.linking.view import View
from linker.text.analysis import Analysis

_NAMES_AT_ONCE = 256


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A batch makes many containers and no cycles, so looking for cycles in it wastes a tenth of the time."""
    if not gc.isenabled():  # by the caller, or by another thread, which will undo it
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


class Pipeline:
    def __init__(self, index: Index, model: Model) -> None:
        self.resources = Resources(index, model)
        self._ranker = Ranker(model)
        self._unique_names = UniqueNames(self.resources, self.link)
        self.scope = lru_cache(maxsize=256)(self._scope)

    @_collector_paused()
    def link(self, batch: Batch) -> None:
        """Give each query its link. Those that share a document are evidence for each other."""
        self.find_candidates(batch)
        self._ranker.rank(batch)
        decide(batch, self.resources)

    def find_candidates(self, batch: Batch) -> None:
        """Give each query its candidates, each with its row of features. Training stops here."""
        resources = self.resources
        prepare(batch, resources, self._unique_names)
        retrieve_exact(batch, resources)
        choose_parts(batch)
        retrieve_fuzzy(batch, resources)
        gather_senses(batch.queries, resources)
        gather_senses(add_neighbours(batch, resources), resources)  # the second pass, for doubtful mentions
        list_candidates(batch, resources)
        add_document_evidence(batch, resources)

    def link_names(self, texts: Sequence[str], type_: str | None, options: Options) -> list[Link]:
        """Link mentions that have no document, each on its own."""
        scope, distinct = self.scope(options), list(dict.fromkeys(texts))
        links = self._unique_names.links(distinct, type_, scope)
        others = list(filterfalse(links.get, distinct))
        for start in range(0, len(others), _NAMES_AT_ONCE):
            some = others[start : start + _NAMES_AT_ONCE]
            queries = [Query(text, type_, scope, scope.view, may_be_unique=text in links) for text in some]
            self.link(Batch(queries))
            links.update({query.text: query.link for query in queries})
        return cast("list[Link]", list(map(links.__getitem__, texts)))

    @_collector_paused()
    def link_documents(
        self, documents: Iterable[Document], options: Options, labels: Mapping[str, str]
    ) -> list[Document]:
        spans = [Spans(document, labels, self.resources) for document in documents]
        scopes = [self.document_scope(Analysis(each.document), options, each.types) for each in spans]
        return self.link_spans(spans, scopes)

    def link_spans(self, documents: Sequence[Spans], scopes: Sequence[Scope]) -> list[Document]:
        """Link documents whose scopes are made already, as they are by a tagger."""
        queries = list(map(Spans.queries, documents, scopes))
        self.link(Batch([query for of_one in queries for query in dict.fromkeys(of_one)]))
        return list(map(Spans.linked, documents, queries, scopes))

    def document_scope(self, document: Analysis, options: Options, types: Iterable[str | None]) -> Scope:
        """Return the scope of a document with mentions of these types, which a tagger may not have yet."""
        check_length(document.text)
        scope = replace(self.scope(options), document=document)
        for rules in {rules: None for type_ in types for rules in self.resources.rules[type_]}:
            rules.narrow(scope)
        return scope

    def _scope(self, options: Options) -> Scope:
        resources, taxa = self.resources, self.resources.taxa
        species, homologs_in = (taxa.resolve(s) if s else 0 for s in (options.species, options.homologs_in))
        if homologs_in and homologs_in not in taxa.with_genes:
            raise InputError(explain.NO_HOMOLOGS_IN.format(taxa.name(homologs_in)))
        chosen = {k.name: getattr(options, k.preference) for k in KINDS.values() if k.preference}
        avoided = avoided_vocabularies(chosen)
        threshold = resources.default_threshold if options.threshold is None else options.threshold
        view = View(resources.index, resources.entries, avoided)
        scope = Scope(options, view, threshold, species, homologs_in)
        for rules in resources.all_rules:
            rules.narrow(scope)
        return scope
