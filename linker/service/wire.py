"""The library's types to and from their messages.

A message is built from a dictionary of its fields, which protobuf reads in C. Repeated fields are read
through a slice, which is faster than iterating them.
"""

from typing import Any, cast

from msgspec import to_builtins

from linker.concept import Concept, Term
from linker.document import Abbreviation, Document, Evidence, Mention, Passage, Relation
from linker.link import Candidate, Family, Link, Status, Variant
from linker.linking.options import Choices, Options
from linker.service import linker_pb2 as pb

Fields = dict[str, Any]


def options_fields(choices: Choices) -> Fields | None:
    """Check the choices as the library does, and return those that were made."""
    if not choices:
        return None
    Options(**choices)
    species = {name: str(choices.get(name) or "") for name in ("species", "homologs_in")}
    return {**choices, **species, "families": bool(choices.get("families"))}


def read_options(message: pb.Options) -> Choices:
    return cast(Choices, {field.name: value for field, value in message.ListFields()})


def document_fields(document: Document) -> Fields:
    return {
        "text": document.text,
        "mentions": [_mention_fields(mention) for mention in document.mentions],
        "id": document.id,
        "abbreviations": to_builtins(document.abbreviations),
        "passages": [{"start": p.start, "end": p.end, "section": p.section} for p in document.passages],
        "metadata": document.metadata,
        "relations": [_relation_fields(relation) for relation in document.relations],
    }


def _relation_fields(relation: Relation) -> Fields:
    fields: Fields = to_builtins(relation)
    for evidence in fields["evidence"]:
        evidence.update({end: None for end in ("subject", "object") if evidence[end] < 0})
    return fields


def _mention_fields(mention: Mention) -> Fields:
    return {
        "start": mention.start,
        "end": mention.end,
        "type": mention.type,
        "text": mention.text,
        "ids": mention.ids,
        "link": to_builtins(mention.link),
        "id": mention.id,
        "problem": mention.problem,
    }


def read_document(message: pb.Document) -> Document:
    return Document(
        message.text,
        tuple([_read_mention(mention) for mention in message.mentions[:]]),
        message.id,
        tuple([Abbreviation(each.short, each.long) for each in message.abbreviations[:]]),
        tuple([Passage(each.start, each.end, each.section) for each in message.passages[:]]),
        dict(message.metadata),
        read_relations(message),
    )


def read_relations(message: pb.Document) -> tuple[Relation, ...]:
    return tuple(map(_read_relation, message.relations[:]))


def _read_relation(message: pb.Relation) -> Relation:
    return Relation(
        message.type,
        message.subject,
        message.object,
        message.score,
        message.novel if message.HasField("novel") else None,
        message.polarity,
        tuple(map(_read_evidence, message.evidence[:])),
    )


def _read_evidence(message: pb.Evidence) -> Evidence:
    return Evidence(
        message.start,
        message.end,
        message.score,
        message.subject if message.HasField("subject") else -1,
        message.object if message.HasField("object") else -1,
    )


def _read_mention(message: pb.Mention) -> Mention:
    return Mention(
        message.start,
        message.end,
        message.type if message.HasField("type") else None,
        message.text,
        tuple(message.ids[:]),
        read_link(message.link) if message.HasField("link") else None,
        message.id,
        message.problem,
    )


def read_link(message: pb.Link) -> Link:
    organs, parts = message.organs, message.parts
    status: Status = message.status  # type: ignore[assignment]
    return Link(
        message.text,
        tuple(message.ids[:]),
        message.name,
        message.type,
        message.score,
        status,
        tuple(map(_read_candidate, message.candidates[:])),
        message.species,
        message.homolog_group,
        _read_terms(organs[:]) if organs else (),
        _read_family(message.family) if message.HasField("family") else None,
        _read_variant(message.variant) if message.HasField("variant") else None,
        tuple(map(read_link, parts[:])) if parts else (),
        message.reason,
    )


def _read_candidate(message: pb.Candidate) -> Candidate:
    return Candidate(
        message.id,
        message.name,
        message.type,
        message.score,
        message.matched,
        message.why,
        tuple(message.xrefs[:]),
        message.species,
        message.homolog_group,
        message.via,
        message.note,
    )


def _read_terms(messages: list[pb.Term]) -> tuple[Term, ...]:
    return tuple([Term(message.id, message.name) for message in messages])


def _read_family(message: pb.Family) -> Family:
    return Family(message.id, message.name, _read_terms(message.members[:]))


def _read_variant(message: pb.Variant) -> Variant:
    return Variant(*[getattr(message, name) for name in Variant.__struct_fields__])


def read_concept(message: pb.Concept) -> Concept:
    fields = {
        field.name: tuple(value[:]) if field.is_repeated else value for field, value in message.ListFields()
    }
    return Concept(**{**fields, "organs": _read_terms(message.organs[:])})  # type: ignore[arg-type]
