"""Choosing the sentences of one corpus that can be added to another."""

import random
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from types import MappingProxyType

from msgspec import Struct, field

from linker.corpus.labels import labels_of, matching, new_names
from linker.corpus.mentions import Documents, checked, label
from linker.corpus.transfer import Tagger
from linker.document import Document, Mention
from linker.errors import InputError
from linker.evaluation.spans import Cover
from linker.formats.assembly import Assembly, outermost
from linker.text.sentences import sentence_spans


class Selection(Struct, frozen=True):
    documents: list[Document]
    """Each has the chosen sentences of one document, with the outermost of their kept mentions."""
    sentences: int
    mentions: int
    sentences_read: int
    accepted: int
    """The doubtful mentions among `mentions`."""


class _Sentence(Struct):
    document: int
    start: int
    end: int
    mentions: list[Mention] = field(default_factory=list)


def select(
    documents: Documents,
    keep: Iterable[str] = (),
    *,
    incompatible: Iterable[str] = (),
    doubtful: Iterable[str] = (),
    tagger: Tagger | None = None,
    labels: Mapping[str, str] = MappingProxyType({}),
    skip_empty: bool = False,
    sample: int | None = None,
    seed: int = 0,
) -> Selection:
    """Return the sentences that have no `incompatible` mention, with only the mentions to `keep`.

    A `doubtful` mention is kept where the `tagger` finds its very span, and dropped where the tagger finds
    nothing new in it; else its sentence goes. `labels` renames what is kept, `skip_empty` leaves out
    sentences with nothing kept, and `sample` draws that many of the rest at random.
    """
    if not documents:
        raise InputError("the corpus has no documents to select from")
    kept, unsure, barred = _roles(labels_of(documents), keep, doubtful, incompatible)
    if bool(unsure) != bool(tagger):
        raise InputError("doubtful labels and a tagger that decides them go together: give both or neither")
    names, chosen, read = new_names(kept | unsure, labels), [], 0
    for number, document in enumerate(documents):
        sentences = _sentences(number, document)
        read += len(sentences)
        sentences = [s for s in sentences if barred.isdisjoint(map(label, s.mentions))]
        if tagger and any(label(mention) in unsure for s in sentences for mention in s.mentions):
            sentences = list(_decided(sentences, tagger(document).mentions, kept, unsure))
        for sentence in sentences:
            sentence.mentions = outermost(m for m in sentence.mentions if label(m) in names)
        chosen += [sentence for sentence in sentences if sentence.mentions or not skip_empty]
    if sample is not None:
        chosen = _sampled(chosen, sample, seed)
    made = [_document(documents[n], own, names) for n, own in groupby(chosen, lambda s: s.document)]
    used = [label(mention) for sentence in chosen for mention in sentence.mentions]
    return Selection(made, len(chosen), len(used), read, sum(name in unsure for name in used))


def _roles(labels: set[str], *patterns: Iterable[str]) -> tuple[set[str], set[str], set[str]]:
    """A label has the role that names it in full, else the first role whose pattern fits it."""
    given = [[role] if isinstance(role, str) else list(role) for role in patterns]
    named = [labels.intersection(role) for role in given]
    if twice := sorted(name for name in labels if sum(name in role for role in named) > 1):
        raise InputError(f"the label {twice[0]!r} can only be one of kept, doubtful and incompatible")
    roles, taken = [], set().union(*named)
    for role, own in zip(given, named, strict=True):
        roles.append(own | (matching(role, labels) - taken))
        taken |= roles[-1]
    return roles[0] if given[0] else labels - taken, roles[1], roles[2]


def _sentences(number: int, document: Document) -> list[_Sentence]:
    """Sentences that a mention joins count as one."""
    spans = [(start, end, None) for start, end in sentence_spans(document)]
    sentences: list[_Sentence] = []
    for start, end, mention in sorted(
        [*spans, *((m.start, m.end, m) for m in checked(document))], key=_start
    ):
        if not sentences or start >= sentences[-1].end:
            sentences.append(_Sentence(number, start, end))
        sentences[-1].end = max(sentences[-1].end, end)
        if mention:
            sentences[-1].mentions.append(mention)
    return sentences


def _start(span: tuple[int, int, Mention | None]) -> int:
    return span[0]


def _decided(
    sentences: list[_Sentence], found: Sequence[Mention], kept: set[str], unsure: set[str]
) -> Iterator[_Sentence]:
    """Where the tagger finds only part of a doubtful mention, neither keeping nor dropping it is right."""
    spans = {(mention.start, mention.end) for mention in found}
    known = {(m.start, m.end) for s in sentences for m in s.mentions if label(m) in kept | unsure}
    new = Cover(("", "", *span) for span in spans - known)
    for sentence in sentences:
        refused = {(m.start, m.end) for m in sentence.mentions if label(m) in unsure} - spans
        if not any(new.overlaps(("", "", *span)) for span in refused):
            sentence.mentions = [
                m for m in sentence.mentions if label(m) in kept or (m.start, m.end) in spans
            ]
            yield sentence


def _sampled(sentences: list[_Sentence], size: int, seed: int) -> list[_Sentence]:
    if not 0 <= size <= len(sentences):
        raise InputError(f"cannot draw {size:,} sentences from the {len(sentences):,} that are left")
    return [sentences[number] for number in sorted(random.Random(seed).sample(range(len(sentences)), size))]


def _document(source: Document, sentences: Iterable[_Sentence], names: Mapping[str, str]) -> Document:
    assembly, mentions = Assembly(" "), []
    starts = [passage.start for passage in source.passages]
    for sentence in sentences:
        passage = bisect_right(starts, sentence.start)
        section = source.passages[passage - 1].section if passage else ""
        shift = assembly.add(source.text[sentence.start : sentence.end], section) - sentence.start
        mentions += [
            Mention(m.start + shift, m.end + shift, names[label(m)], source.text[m.start : m.end], m.ids)
            for m in sentence.mentions
        ]
    return assembly.document(source.id, mentions, **source.metadata)
