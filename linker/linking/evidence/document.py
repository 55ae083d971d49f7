"""The last features of each row: what the other mentions and the words nearby say of a candidate."""

import math
import re
from collections import Counter

from linker.linking.batch import Batch, Query
from linker.linking.features import NO_DOCUMENT, OfDocument, packed
from linker.linking.resources import Resources
from linker.text.analysis import Analysis

_NEIGHBOURING = re.compile(r"\w+|[^\w\s]").findall
_MOST_CUES = 6
_LONGEST_SYMBOL = 7
_NEARBY = 1_500  # characters on each side of a symbol in which its full name may stand
_MANY = 3


def add_document_evidence(batch: Batch, resources: Resources) -> None:
    for scope, queries in batch.by_scope():
        if not scope.document:
            for candidate in [candidate for query in queries for candidate in query.candidates]:
                candidate.row += NO_DOCUMENT
            continue
        sure = [query.sure_sense for query in queries if query.search and not query.is_aside]
        support, company = Counter(sure), max(1, min(len(sure), _MANY))
        for query in queries:
            if query.candidates:
                _add_evidence(query, scope.document, support, company, resources)


def _add_evidence(
    query: Query, document: Analysis, support: Counter[str], company: int, resources: Resources
) -> None:
    cues = _type_cues(query, document.text, resources) if query.type is None else {}
    own = "" if query.is_aside else query.sure_sense
    is_ambiguous = len(query.name) <= _LONGEST_SYMBOL and len(query.senses) > 1
    by_sense: dict[str, bytes] = {}
    for candidate in query.candidates:
        if (sense := candidate.sense) not in by_sense:
            features = OfDocument(
                company=company,
                support=min(support.get(sense, 0) - (sense == own), _MANY),
                cue=cues.get(resources.type_codes[candidate.entry.type], 0),
                occurrences=len(query.spans).bit_length(),
                described=is_ambiguous
                and _described(query, resources.description(candidate.entry.id), document),
            )
            by_sense[sense] = packed(features)
        candidate.row += by_sense[sense]


def _described(query: Query, stems: list[str], document: Analysis) -> int:
    """Say, from 1 to 5, how much of a concept's full name stands near its symbol."""
    find, start = document.lower.find, query.spans[0][0]
    first, last = max(0, start - _NEARBY), start + _NEARBY
    return 1 + 4 * sum([find(stem, first, last) >= 0 for stem in stems]) // (len(stems) or 1)


def _type_cues(query: Query, text: str, resources: Resources) -> dict[int, int]:
    """Return, from 1 to 21, how well the type of each code fits the words around the occurrences."""
    spans, lexicon = query.spans[:_MOST_CUES], resources.lexicon
    scores = [0.0] * len(lexicon.types)
    for start, end in spans:
        for cue in cue_words(text, start, end):
            for place, count in enumerate(lexicon.cues.get(cue, ())):
                scores[place] += math.log(count) / len(spans) ** 0.5
    mean = sum(scores) / len(scores)
    return {code: max(1, min(21, round(11 + score - mean))) for code, score in enumerate(scores, 1)}


def cue_words(text: str, start: int, end: int) -> tuple[str, ...]:
    """Return the words on each side of a mention, marked with their side."""
    before = _NEIGHBOURING(text[max(0, start - 30) : start].lower())
    after = _NEIGHBOURING(text[end : end + 30].lower())
    return (
        "<" + " ".join(before[-1:]),
        "<" + " ".join(before[-2:]),
        ">" + " ".join(after[:1]),
        ">" + " ".join(after[:2]),
    )
