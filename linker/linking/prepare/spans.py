"""From a document's mentions to queries, and from their links back to the document."""

import re
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from linker.document import Document, Mention
from linker.errors import LimitError
from linker.kinds.table import kind_of
from linker.linking.batch import Query, Scope
from linker.linking.evidence.species import species_evidence
from linker.linking.explain import Problem
from linker.linking.options import LONGEST_DOCUMENT, LONGEST_MENTION
from linker.linking.resources import Resources
from linker.text.analysis import Span
from linker.text.keys import plain
from linker.text.rewrites import type_of_head

_NEXT_WORD = re.compile(r" [A-Za-z]+").match


def check_length(text: str) -> None:
    if len(text) > LONGEST_DOCUMENT:
        raise LimitError(f"a document may have {LONGEST_DOCUMENT:,} characters, not {len(text):,}: split it")


def span_problem(mention: Mention, text: str) -> str:
    if not 0 <= mention.start < mention.end <= len(text):
        return Problem.OUTSIDE
    if mention.end - mention.start > LONGEST_MENTION:
        return Problem.TOO_LONG
    given, spanned = mention.text, text[mention.start : mention.end]
    return Problem.DIFFERS if given and given != spanned and given.split() != spanned.split() else ""


def type_by_form(text: str, resources: Resources) -> str | None:
    """Return the type that a mention has by its form alone, unless a user's dictionary speaks of it."""
    for type_ in resources.types:
        for rules in resources.rules[type_]:
            if rules.claims(text) and not (resources.own_terms and resources.own_terms.has_ruling(text)):
                return type_
    return None


class Spans:
    """A document's mentions, checked. One with a bad span or an unknown label is passed through."""

    def __init__(self, document: Document, labels: Mapping[str, str], resources: Resources) -> None:
        self.document, self._resources = document, resources
        self._mentions = list(document.mentions)
        text, usable = document.text, []
        for place, mention in enumerate(self._mentions):
            start, end, label = mention.start, mention.end, mention.type
            type_ = resources.type_of(labels.get(label, label)) if label else None
            if problem := span_problem(mention, text) or (label and not type_ and Problem.UNKNOWN_LABEL):
                self._mentions[place] = replace(mention, link=None, problem=problem)
            else:
                usable.append((start, place, Mention(start, end, type_, plain(text[start:end]))))
        self.usable = {place: mention for _, place, mention in sorted(usable)}
        """By their place among the mentions, in the order of the text, with plain text and our types."""
        self.types = {mention.type for mention in self.usable.values()}

    def queries(self, scope: Scope) -> list[Query]:
        return queries_of(list(self.usable.values()), scope, self._resources)

    def linked(self, queries: Sequence[Query], scope: Scope) -> Document:
        mentions, whole = self._mentions, self.document.text
        for place, query in zip(self.usable, queries, strict=True):
            given, link = mentions[place], query.link
            text = whole[given.start : given.end]
            if link.text != text:
                link = replace(link, text=text)
            type_ = query.type or link.type or None
            mentions[place] = Mention(
                given.start, given.end, type_, text, link.ids, link, given.id, "", given.source
            )
        abbreviations = scope.document.abbreviations() if scope.document else ()
        return replace(self.document, mentions=tuple(mentions), abbreviations=abbreviations)


def queries_of(mentions: Sequence[Mention], scope: Scope, resources: Resources) -> list[Query]:
    """Return the query of each mention. The occurrences of a name share one, if its kind is ranked."""
    scope.mentions = mentions
    queries = []
    by_name: dict[object, tuple[Query, list[Span]]] = {}
    for mention in mentions:
        span = mention.start, mention.end
        type_ = mention.type or type_by_form(mention.text, resources) or _type_by_head(mention, scope)
        kind = kind_of(type_)
        needs_species = (kind.per_species or not type_) and not scope.species
        attached = species_evidence(scope, resources).attached(*span) if needs_species else 0
        name = (mention.text, type_, attached if kind.is_ranked else span)
        if name not in by_name:
            spans: list[Span] = []
            by_name[name] = Query(mention.text, type_, scope, scope.view, spans, attached), spans
        query, spans = by_name[name]
        spans.append(span)
        queries.append(query)
    return queries


def _type_by_head(mention: Mention, scope: Scope) -> str | None:
    """The word after a mention decides its type, if it is a name of that type: "the DMD gene"."""
    following = _NEXT_WORD(scope.document.text, mention.end) if scope.document else None
    type_ = type_of_head(mention.text + following[0]) if following else None
    return type_ if type_ and scope.view.named(mention.text, type_) else None
