"""What a corpus has: mentions by label, their length, and how steady their boundaries are."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import log2

from msgspec import Struct, field

from linker.corpus.mentions import checked, is_discontinuous, label
from linker.document import Document, Mention
from linker.evaluation.report import ALL
from linker.text.keys import strict_key
from linker.text.sentences import sentence_spans

_REACH = 100  # characters in which a neighbour is looked for
_NEIGHBOUR = re.compile(r"\s+([^\W_](?:\S*[^\W_])?)")
_WORD = re.compile(r"[^\W_](?:\S*[^\W_])?")


class LabelStatistics(Struct, frozen=True):
    label: str
    documents: int
    """For `all`, every document; for a label, those that have it."""
    sentences: int | None
    """Given for `all`."""
    mentions: int
    names: int
    """Distinct texts, whatever their case, spaces and punctuation."""
    with_ids: int
    mean_words: float | None
    """Words are what white space separates."""
    nested: int
    """Mentions that lie inside another one, or share the span of an earlier one."""
    crossing: int
    """Mentions that start inside another one and end after it."""
    discontinuous: int
    boundary_entropy: float | None
    """The mean entropy of the boundary words, each weighted by how often it stands at a boundary."""


class BoundaryWord(Struct, frozen=True, gc=False):
    label: str
    side: str
    """`left` or `right`."""
    word: str
    inside: int
    """How often it is the word at that end of a mention of several words."""
    outside: int
    """How often it is the next word beyond that end of a mention."""
    entropy: float
    """In bits: 0 for a word that is always inside or always outside, 1 for one that is each as often."""


class _Tally(Struct):
    documents: int = 0
    mentions: int = 0
    with_ids: int = 0
    words: int = 0
    nested: int = 0
    crossing: int = 0
    discontinuous: int = 0
    names: set[str] = field(default_factory=set)


def statistics(documents: Sequence[Document]) -> list[LabelStatistics]:
    """Return a row for `all` mentions, then one for each label, the commonest first."""
    total, by_label = _Tally(len(documents)), defaultdict[str, _Tally](_Tally)
    for document in documents:
        _count(document, total, by_label)
    every, words = boundary_words(documents), defaultdict(list)
    for word in every:
        words[word.label].append(word)
    sentences = sum(len(sentence_spans(document)) for document in documents)
    order = sorted(by_label, key=lambda name: (-by_label[name].mentions, name))
    return [_row(ALL, total, sentences, every), *(_row(n, by_label[n], None, words[n]) for n in order)]


def boundary_words(documents: Iterable[Document]) -> list[BoundaryWord]:
    """Return the words at the edges of mentions, first those that most often go against their own habit."""
    counts = Counter(
        (label(mention), side, word.lower(), is_inside)
        for document in documents
        for mention in checked(document)
        for side, word, is_inside in _edges(mention, document.text)
    )
    words = []
    for key in {key[:3] for key in counts}:
        inside, outside = counts[*key, True], counts[*key, False]
        shares = [count / (inside + outside) for count in (inside, outside) if count]
        words.append(BoundaryWord(*key, inside, outside, round(sum(p * log2(1 / p) for p in shares), 3)))
    return sorted(words, key=lambda w: (-min(w.inside, w.outside), -w.entropy, w.label, w.side, w.word))


def _count(document: Document, total: _Tally, by_label: dict[str, _Tally]) -> None:
    mentions, reach = checked(document), 0
    for name in set(map(label, mentions)):
        by_label[name].documents += 1
    for mention in mentions:
        text = mention.text or document.text[mention.start : mention.end]
        words, name, has_gaps = len(text.split()), strict_key(text), is_discontinuous(mention, document.text)
        for tally in (total, by_label[label(mention)]):
            tally.mentions += 1
            tally.with_ids += bool(mention.ids)
            tally.words += words
            tally.nested += mention.end <= reach
            tally.crossing += mention.start < reach < mention.end
            tally.discontinuous += has_gaps
            tally.names.add(name or text)
        reach = max(reach, mention.end)


def _row(name: str, tally: _Tally, sentences: int | None, words: list[BoundaryWord]) -> LabelStatistics:
    uses = sum(word.inside + word.outside for word in words)
    bits = sum((word.inside + word.outside) * word.entropy for word in words)
    return LabelStatistics(
        label=name,
        documents=tally.documents,
        sentences=sentences,
        mentions=tally.mentions,
        names=len(tally.names),
        with_ids=tally.with_ids,
        mean_words=round(tally.words / tally.mentions, 2) if tally.mentions else None,
        nested=tally.nested,
        crossing=tally.crossing,
        discontinuous=tally.discontinuous,
        boundary_entropy=round(bits / uses, 3) if uses else None,
    )


def _edges(mention: Mention, text: str) -> Iterator[tuple[str, str, bool]]:
    """Yield the side, the word and whether it is inside. A neighbour beyond punctuation is no choice."""
    inner = _WORD.findall(text, mention.start, mention.end)
    if len(inner) > 1:
        yield "left", inner[0], True
        yield "right", inner[-1], True
    if before := _NEIGHBOUR.match(text[max(0, mention.start - _REACH) : mention.start][::-1]):
        yield "left", before[1][::-1], False
    if after := _NEIGHBOUR.match(text, mention.end, mention.end + _REACH):
        yield "right", after[1], False
