"""Relations as arcs from one mention to another, which is how stand-off formats hold them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from msgspec import Struct
from msgspec.structs import replace

from linker.document import Document, Evidence, Relation
from linker.formats.relations import facts
from linker.text.sentences import sentence_spans

_NO_EVIDENCE = "none"
_EVIDENCE = re.compile(r"([0-9]{1,18}) ([0-9]{1,18}) (\S+)")


class Arc(Struct, frozen=True):
    type: str
    subject: int
    """A place in the document's mentions."""
    object: int
    notes: Mapping[str, str] = {}
    """The relation's other facts, by name. It has the IDs, since a mention may have several."""


def arcs_of(document: Document) -> list[Arc]:
    """Return an arc for each supporting sentence. A relation with none joins its concepts' first mentions."""
    usable = {
        place: mention
        for place, mention in enumerate(document.mentions)
        if 0 <= mention.start < mention.end <= len(document.text)
    }
    first = {id_: place for place in reversed(usable) for id_ in usable[place].concepts}
    arcs: list[Arc] = []
    left_out = 0
    for relation in document.relations:
        before = len(arcs)
        for evidence in relation.evidence or (Evidence(0, 0),):
            subject = evidence.subject if evidence.subject in usable else first.get(relation.subject)
            object_ = evidence.object if evidence.object in usable else first.get(relation.object)
            if subject is not None and object_ is not None:
                arc = Arc(relation.type or facts.UNTYPED, subject, object_)
                arcs.append(replace(arc, notes=_notes(arc, relation, evidence)))
        left_out += len(arcs) == before
    facts.warn_left_out(document, left_out, "this format needs a mention at both ends")
    return arcs


def _notes(arc: Arc, relation: Relation, evidence: Evidence) -> dict[str, str]:
    notes = facts.words_of(relation)
    notes |= {end: id_ for end, id_ in (("subject", relation.subject), ("object", relation.object)) if id_}
    if not relation.evidence:
        notes["evidence"] = _NO_EVIDENCE
    elif evidence.score or (evidence.subject, evidence.object) != (arc.subject, arc.object):
        notes["evidence"] = f"{evidence.start} {evidence.end} {round(evidence.score, 4)}"
    return notes


def relations_of(arcs: Sequence[Arc], document: Document) -> tuple[Relation, ...]:
    """Return what arcs say. Those that say the same of the same concepts are one relation's evidence."""
    sentences = sentence_spans(document) if arcs else []
    evidence: dict[tuple[Relation, int], list[Evidence]] = {}
    for number, arc in enumerate(arcs):
        for relation in _claims(arc, document):
            key = relation, -1 if relation.subject and relation.object else number
            evidence.setdefault(key, []).extend(_evidence(arc, document, sentences))
    return tuple(replace(relation, evidence=tuple(each)) for (relation, _), each in evidence.items())


def _claims(arc: Arc, document: Document) -> Iterator[Relation]:
    ends = [
        (arc.notes[end],) if end in arc.notes else document.mentions[place].concepts or ("",)
        for end, place in (("subject", arc.subject), ("object", arc.object))
    ]
    return (facts.relation_of(arc.type, subject, object_, arc.notes) for subject, object_ in product(*ends))


def _evidence(arc: Arc, document: Document, sentences: Sequence[tuple[int, int]]) -> list[Evidence]:
    note, pair = arc.notes.get("evidence", ""), [document.mentions[at] for at in (arc.subject, arc.object)]
    if note == _NO_EVIDENCE:
        return []
    if given := _EVIDENCE.fullmatch(note):
        start, end = int(given[1]), int(given[2])
        subject, object_ = (
            place if start <= document.mentions[place].start < end else -1
            for place in (arc.subject, arc.object)
        )
        return [Evidence(start, end, facts.probability_of(given[3]), subject, object_)]
    start, end = min(mention.start for mention in pair), max(mention.end for mention in pair)
    first = bisect_right(sentences, start, key=lambda span: span[1])
    last = bisect_left(sentences, end, key=lambda span: span[0]) - 1
    if first <= last:
        start, end = min(start, sentences[first][0]), max(end, sentences[last][1])
    return [Evidence(start, end, 0.0, arc.subject, arc.object)]
