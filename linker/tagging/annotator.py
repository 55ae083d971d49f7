"""From raw text to linked mentions."""

import re
from collections.abc import Callable
from functools import cached_property, partial

from msgspec.structs import replace

from linker.document import Document, Mention
from linker.errors import InputError
from linker.kinds.table import kind_of
from linker.linking.options import Options
from linker.linking.pipeline import Pipeline
from linker.linking.prepare.spans import Spans
from linker.tagging import DICTIONARY, TAGGERS
from linker.tagging.consistency import Tagger, tag
from linker.tagging.crf import CrfTagger
from linker.tagging.dictionary import DictionaryTagger
from linker.tagging.mending import Mended
from linker.tagging.model import SHIPPED_TAGGER, TaggerModel, load_tagger
from linker.tagging.names import NAMED_TYPES, Names
from linker.tagging.own_terms import WithOwnTerms
from linker.tagging.tokens import tokenize
from linker.text.analysis import Analysis

# A single line break may only wrap a line.
_BREAK = re.compile(r"[\t\n\u2029](?:(?<!\n)|[ \r]*+\n)")


class Annotator:
    """`model` is a user's own, which takes the shipped one's place as the trained tagger."""

    def __init__(self, pipeline: Pipeline, model: TaggerModel | None = None) -> None:
        self._pipeline = pipeline
        self._resources = pipeline.resources
        self._terms = pipeline.resources.own_terms
        self._model = model

    def using(self, tagger: str) -> Callable[[Document, Options], Document]:
        """Return a function that replaces a document's mentions with those that the tagger finds."""
        if tagger not in TAGGERS:
            raise InputError(f"unknown tagger {str(tagger)[:80]!r}: use one of {', '.join(TAGGERS)}")
        chosen = self._dictionary if tagger == DICTIONARY else self._trained
        if self._terms or any(kind_of(t).is_ranked and t not in NAMED_TYPES for t in self._resources.types):
            chosen = WithOwnTerms(chosen, self._names, self._terms)
        return partial(self._annotate, chosen)

    @cached_property
    def _names(self) -> Names:
        return Names(self._resources.index, self._terms)

    @cached_property
    def _shipped(self) -> TaggerModel:
        return load_tagger(SHIPPED_TAGGER)[0]

    @cached_property
    def _dictionary(self) -> DictionaryTagger:
        return DictionaryTagger(self._shipped, self._names)

    @cached_property
    def _trained(self) -> Tagger:
        model = self._model or self._shipped
        tagger = CrfTagger(model, self._names)
        is_like_shipped = set(model.labels) == set(self._shipped.labels)
        return Mended(tagger, self._pipeline, self._names, model.phrases) if is_like_shipped else tagger

    def _annotate(self, tagger: Tagger, document: Document, options: Options) -> Document:
        text, analysis = document.text, Analysis(document)
        scope = self._pipeline.document_scope(analysis, options, [None])
        tokens = tokenize(text, analysis, scope.view.hidden_taxa)
        breaks = [passage.start for passage in document.passages]
        breaks = sorted([*breaks, *(gap.start() for gap in _BREAK.finditer(text))])
        found = [
            Mention(tokens.starts[first], tokens.ends[end - 1], label)
            for first, end, label in tag(tagger, tokens, breaks)
        ]
        spans = Spans(replace(document, mentions=found), {}, self._resources)
        [linked] = self._pipeline.link_spans([spans], [scope])
        # Mentions keep a model's own labels, and a label that stands for no type is no problem here.
        mentions = [
            m
            if m.link and m.type == own.type
            else replace(m, type=own.type, text=text[m.start : m.end], problem="")
            for m, own in zip(linked.mentions, found, strict=True)
        ]
        if self._terms and self._terms.has_blocks:
            mentions = [m for m in mentions if m.ids or not self._terms.blocked(m.text)]
        return replace(linked, mentions=tuple(mentions))
