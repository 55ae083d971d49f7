# mypy: ignore-errors
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class OffsetUnit(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    OFFSET_UNIT_UNSPECIFIED: _ClassVar[OffsetUnit]
    OFFSET_UNIT_CODE_POINTS: _ClassVar[OffsetUnit]
    OFFSET_UNIT_UTF16: _ClassVar[OffsetUnit]
    OFFSET_UNIT_BYTES: _ClassVar[OffsetUnit]
OFFSET_UNIT_UNSPECIFIED: OffsetUnit
OFFSET_UNIT_CODE_POINTS: OffsetUnit
OFFSET_UNIT_UTF16: OffsetUnit
OFFSET_UNIT_BYTES: OffsetUnit

class LinkRequest(_message.Message):
    __slots__ = ("text", "type", "context", "options", "id")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    text: str
    type: str
    context: str
    options: Options
    id: str
    def __init__(self, text: _Optional[str] = ..., type: _Optional[str] = ..., context: _Optional[str] = ..., options: _Optional[_Union[Options, _Mapping]] = ..., id: _Optional[str] = ...) -> None: ...

class LinkResponse(_message.Message):
    __slots__ = ("link", "versions", "id")
    LINK_FIELD_NUMBER: _ClassVar[int]
    VERSIONS_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    link: Link
    versions: Versions
    id: str
    def __init__(self, link: _Optional[_Union[Link, _Mapping]] = ..., versions: _Optional[_Union[Versions, _Mapping]] = ..., id: _Optional[str] = ...) -> None: ...

class LinkBatchRequest(_message.Message):
    __slots__ = ("texts", "type", "context", "options", "ids", "types")
    TEXTS_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    TYPES_FIELD_NUMBER: _ClassVar[int]
    texts: _containers.RepeatedScalarFieldContainer[str]
    type: str
    context: str
    options: Options
    ids: _containers.RepeatedScalarFieldContainer[str]
    types: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, texts: _Optional[_Iterable[str]] = ..., type: _Optional[str] = ..., context: _Optional[str] = ..., options: _Optional[_Union[Options, _Mapping]] = ..., ids: _Optional[_Iterable[str]] = ..., types: _Optional[_Iterable[str]] = ...) -> None: ...

class LinkBatchResponse(_message.Message):
    __slots__ = ("links", "versions", "ids", "errors")
    class ErrorsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: int
        value: Error
        def __init__(self, key: _Optional[int] = ..., value: _Optional[_Union[Error, _Mapping]] = ...) -> None: ...
    LINKS_FIELD_NUMBER: _ClassVar[int]
    VERSIONS_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    links: _containers.RepeatedCompositeFieldContainer[Link]
    versions: Versions
    ids: _containers.RepeatedScalarFieldContainer[str]
    errors: _containers.MessageMap[int, Error]
    def __init__(self, links: _Optional[_Iterable[_Union[Link, _Mapping]]] = ..., versions: _Optional[_Union[Versions, _Mapping]] = ..., ids: _Optional[_Iterable[str]] = ..., errors: _Optional[_Mapping[int, Error]] = ...) -> None: ...

class LinkStreamRequest(_message.Message):
    __slots__ = ("text", "type", "context", "options", "id")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    text: str
    type: str
    context: str
    options: Options
    id: str
    def __init__(self, text: _Optional[str] = ..., type: _Optional[str] = ..., context: _Optional[str] = ..., options: _Optional[_Union[Options, _Mapping]] = ..., id: _Optional[str] = ...) -> None: ...

class LinkStreamResponse(_message.Message):
    __slots__ = ("link", "versions", "id", "error")
    LINK_FIELD_NUMBER: _ClassVar[int]
    VERSIONS_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    link: Link
    versions: Versions
    id: str
    error: Error
    def __init__(self, link: _Optional[_Union[Link, _Mapping]] = ..., versions: _Optional[_Union[Versions, _Mapping]] = ..., id: _Optional[str] = ..., error: _Optional[_Union[Error, _Mapping]] = ...) -> None: ...

class LinkDocumentRequest(_message.Message):
    __slots__ = ("document", "options", "offset_unit", "labels")
    class LabelsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    OFFSET_UNIT_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    document: Document
    options: Options
    offset_unit: OffsetUnit
    labels: _containers.ScalarMap[str, str]
    def __init__(self, document: _Optional[_Union[Document, _Mapping]] = ..., options: _Optional[_Union[Options, _Mapping]] = ..., offset_unit: _Optional[_Union[OffsetUnit, str]] = ..., labels: _Optional[_Mapping[str, str]] = ...) -> None: ...

class LinkDocumentResponse(_message.Message):
    __slots__ = ("document", "versions")
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    VERSIONS_FIELD_NUMBER: _ClassVar[int]
    document: Document
    versions: Versions
    def __init__(self, document: _Optional[_Union[Document, _Mapping]] = ..., versions: _Optional[_Union[Versions, _Mapping]] = ...) -> None: ...

class LinkDocumentBatchRequest(_message.Message):
    __slots__ = ("documents", "options", "offset_unit", "labels")
    class LabelsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    DOCUMENTS_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    OFFSET_UNIT_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    documents: _containers.RepeatedCompositeFieldContainer[Document]
    options: Options
    offset_unit: OffsetUnit
    labels: _containers.ScalarMap[str, str]
    def __init__(self, documents: _Optional[_Iterable[_Union[Document, _Mapping]]] = ..., options: _Optional[_Union[Options, _Mapping]] = ..., offset_unit: _Optional[_Union[OffsetUnit, str]] = ..., labels: _Optional[_Mapping[str, str]] = ...) -> None: ...

class LinkDocumentBatchResponse(_message.Message):
    __slots__ = ("results", "versions")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    VERSIONS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[DocumentResult]
    versions: Versions
    def __init__(self, results: _Optional[_Iterable[_Union[DocumentResult, _Mapping]]] = ..., versions: _Optional[_Union[Versions, _Mapping]] = ...) -> None: ...

class LinkDocumentStreamRequest(_message.Message):
    __slots__ = ("document", "options", "offset_unit", "labels")
    class LabelsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    OFFSET_UNIT_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    document: Document
    options: Options
    offset_unit: OffsetUnit
    labels: _containers.ScalarMap[str, str]
    def __init__(self, document: _Optional[_Union[Document, _Mapping]] = ..., options: _Optional[_Union[Options, _Mapping]] = ..., offset_unit: _Optional[_Union[OffsetUnit, str]] = ..., labels: _Optional[_Mapping[str, str]] = ...) -> None: ...

class LinkDocumentStreamResponse(_message.Message):
    __slots__ = ("document", "versions", "error")
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    VERSIONS_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    document: Document
    versions: Versions
    error: Error
    def __init__(self, document: _Optional[_Union[Document, _Mapping]] = ..., versions: _Optional[_Union[Versions, _Mapping]] = ..., error: _Optional[_Union[Error, _Mapping]] = ...) -> None: ...

class AnnotateRequest(_message.Message):
    __slots__ = ("document", "options", "offset_unit", "tagger", "relations")
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    OFFSET_UNIT_FIELD_NUMBER: _ClassVar[int]
    TAGGER_FIELD_NUMBER: _ClassVar[int]
    RELATIONS_FIELD_NUMBER: _ClassVar[int]
    document: Document
    options: Options
    offset_unit: OffsetUnit
    tagger: str
    relations: str
    def __init__(self, document: _Optional[_Union[Document, _Mapping]] = ..., options: _Optional[_Union[Options, _Mapping]] = ..., offset_unit: _Optional[_Union[OffsetUnit, str]] = ..., tagger: _Optional[str] = ..., relations: _Optional[str] = ...) -> None: ...

class AnnotateResponse(_message.Message):
    __slots__ = ("document", "versions")
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    VERSIONS_FIELD_NUMBER: _ClassVar[int]
    document: Document
    versions: Versions
    def __init__(self, document: _Optional[_Union[Document, _Mapping]] = ..., versions: _Optional[_Union[Versions, _Mapping]] = ...) -> None: ...

class AnnotateBatchRequest(_message.Message):
    __slots__ = ("documents", "options", "offset_unit", "tagger", "relations")
    DOCUMENTS_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    OFFSET_UNIT_FIELD_NUMBER: _ClassVar[int]
    TAGGER_FIELD_NUMBER: _ClassVar[int]
    RELATIONS_FIELD_NUMBER: _ClassVar[int]
    documents: _containers.RepeatedCompositeFieldContainer[Document]
    options: Options
    offset_unit: OffsetUnit
    tagger: str
    relations: str
    def __init__(self, documents: _Optional[_Iterable[_Union[Document, _Mapping]]] = ..., options: _Optional[_Union[Options, _Mapping]] = ..., offset_unit: _Optional[_Union[OffsetUnit, str]] = ..., tagger: _Optional[str] = ..., relations: _Optional[str] = ...) -> None: ...

class AnnotateBatchResponse(_message.Message):
    __slots__ = ("results", "versions")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    VERSIONS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[DocumentResult]
    versions: Versions
    def __init__(self, results: _Optional[_Iterable[_Union[DocumentResult, _Mapping]]] = ..., versions: _Optional[_Union[Versions, _Mapping]] = ...) -> None: ...

class AnnotateStreamRequest(_message.Message):
    __slots__ = ("document", "options", "offset_unit", "tagger", "relations")
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    OFFSET_UNIT_FIELD_NUMBER: _ClassVar[int]
    TAGGER_FIELD_NUMBER: _ClassVar[int]
    RELATIONS_FIELD_NUMBER: _ClassVar[int]
    document: Document
    options: Options
    offset_unit: OffsetUnit
    tagger: str
    relations: str
    def __init__(self, document: _Optional[_Union[Document, _Mapping]] = ..., options: _Optional[_Union[Options, _Mapping]] = ..., offset_unit: _Optional[_Union[OffsetUnit, str]] = ..., tagger: _Optional[str] = ..., relations: _Optional[str] = ...) -> None: ...

class AnnotateStreamResponse(_message.Message):
    __slots__ = ("document", "versions", "error")
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    VERSIONS_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    document: Document
    versions: Versions
    error: Error
    def __init__(self, document: _Optional[_Union[Document, _Mapping]] = ..., versions: _Optional[_Union[Versions, _Mapping]] = ..., error: _Optional[_Union[Error, _Mapping]] = ...) -> None: ...

class RelateRequest(_message.Message):
    __slots__ = ("document", "relation_set", "offset_unit", "threshold")
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    RELATION_SET_FIELD_NUMBER: _ClassVar[int]
    OFFSET_UNIT_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    document: Document
    relation_set: str
    offset_unit: OffsetUnit
    threshold: float
    def __init__(self, document: _Optional[_Union[Document, _Mapping]] = ..., relation_set: _Optional[str] = ..., offset_unit: _Optional[_Union[OffsetUnit, str]] = ..., threshold: _Optional[float] = ...) -> None: ...

class RelateResponse(_message.Message):
    __slots__ = ("document", "versions")
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    VERSIONS_FIELD_NUMBER: _ClassVar[int]
    document: Document
    versions: Versions
    def __init__(self, document: _Optional[_Union[Document, _Mapping]] = ..., versions: _Optional[_Union[Versions, _Mapping]] = ...) -> None: ...

class RelateBatchRequest(_message.Message):
    __slots__ = ("documents", "relation_set", "offset_unit", "threshold")
    DOCUMENTS_FIELD_NUMBER: _ClassVar[int]
    RELATION_SET_FIELD_NUMBER: _ClassVar[int]
    OFFSET_UNIT_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    documents: _containers.RepeatedCompositeFieldContainer[Document]
    relation_set: str
    offset_unit: OffsetUnit
    threshold: float
    def __init__(self, documents: _Optional[_Iterable[_Union[Document, _Mapping]]] = ..., relation_set: _Optional[str] = ..., offset_unit: _Optional[_Union[OffsetUnit, str]] = ..., threshold: _Optional[float] = ...) -> None: ...

class RelateBatchResponse(_message.Message):
    __slots__ = ("results", "versions")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    VERSIONS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[DocumentResult]
    versions: Versions
    def __init__(self, results: _Optional[_Iterable[_Union[DocumentResult, _Mapping]]] = ..., versions: _Optional[_Union[Versions, _Mapping]] = ...) -> None: ...

class RelateStreamRequest(_message.Message):
    __slots__ = ("document", "relation_set", "offset_unit", "threshold")
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    RELATION_SET_FIELD_NUMBER: _ClassVar[int]
    OFFSET_UNIT_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    document: Document
    relation_set: str
    offset_unit: OffsetUnit
    threshold: float
    def __init__(self, document: _Optional[_Union[Document, _Mapping]] = ..., relation_set: _Optional[str] = ..., offset_unit: _Optional[_Union[OffsetUnit, str]] = ..., threshold: _Optional[float] = ...) -> None: ...

class RelateStreamResponse(_message.Message):
    __slots__ = ("document", "versions", "error")
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    VERSIONS_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    document: Document
    versions: Versions
    error: Error
    def __init__(self, document: _Optional[_Union[Document, _Mapping]] = ..., versions: _Optional[_Union[Versions, _Mapping]] = ..., error: _Optional[_Union[Error, _Mapping]] = ...) -> None: ...

class LookupRequest(_message.Message):
    __slots__ = ("id",)
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class LookupResponse(_message.Message):
    __slots__ = ("concept", "versions")
    CONCEPT_FIELD_NUMBER: _ClassVar[int]
    VERSIONS_FIELD_NUMBER: _ClassVar[int]
    concept: Concept
    versions: Versions
    def __init__(self, concept: _Optional[_Union[Concept, _Mapping]] = ..., versions: _Optional[_Union[Versions, _Mapping]] = ...) -> None: ...

class SuggestRequest(_message.Message):
    __slots__ = ("prefix", "type", "top")
    PREFIX_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    TOP_FIELD_NUMBER: _ClassVar[int]
    prefix: str
    type: str
    top: int
    def __init__(self, prefix: _Optional[str] = ..., type: _Optional[str] = ..., top: _Optional[int] = ...) -> None: ...

class SuggestResponse(_message.Message):
    __slots__ = ("suggestions", "versions")
    SUGGESTIONS_FIELD_NUMBER: _ClassVar[int]
    VERSIONS_FIELD_NUMBER: _ClassVar[int]
    suggestions: _containers.RepeatedCompositeFieldContainer[Suggestion]
    versions: Versions
    def __init__(self, suggestions: _Optional[_Iterable[_Union[Suggestion, _Mapping]]] = ..., versions: _Optional[_Union[Versions, _Mapping]] = ...) -> None: ...

class Suggestion(_message.Message):
    __slots__ = ("id", "name", "type", "matched", "species")
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    MATCHED_FIELD_NUMBER: _ClassVar[int]
    SPECIES_FIELD_NUMBER: _ClassVar[int]
    id: str
    name: str
    type: str
    matched: str
    species: str
    def __init__(self, id: _Optional[str] = ..., name: _Optional[str] = ..., type: _Optional[str] = ..., matched: _Optional[str] = ..., species: _Optional[str] = ...) -> None: ...

class GetInfoRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class GetInfoResponse(_message.Message):
    __slots__ = ("versions", "types", "uses_starter", "workers")
    VERSIONS_FIELD_NUMBER: _ClassVar[int]
    TYPES_FIELD_NUMBER: _ClassVar[int]
    USES_STARTER_FIELD_NUMBER: _ClassVar[int]
    WORKERS_FIELD_NUMBER: _ClassVar[int]
    versions: Versions
    types: _containers.RepeatedScalarFieldContainer[str]
    uses_starter: bool
    workers: int
    def __init__(self, versions: _Optional[_Union[Versions, _Mapping]] = ..., types: _Optional[_Iterable[str]] = ..., uses_starter: _Optional[bool] = ..., workers: _Optional[int] = ...) -> None: ...

class Options(_message.Message):
    __slots__ = ("species", "top", "threshold", "chemicals", "homologs_in", "families")
    SPECIES_FIELD_NUMBER: _ClassVar[int]
    TOP_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    CHEMICALS_FIELD_NUMBER: _ClassVar[int]
    HOMOLOGS_IN_FIELD_NUMBER: _ClassVar[int]
    FAMILIES_FIELD_NUMBER: _ClassVar[int]
    species: str
    top: int
    threshold: float
    chemicals: str
    homologs_in: str
    families: bool
    def __init__(self, species: _Optional[str] = ..., top: _Optional[int] = ..., threshold: _Optional[float] = ..., chemicals: _Optional[str] = ..., homologs_in: _Optional[str] = ..., families: _Optional[bool] = ...) -> None: ...

class Versions(_message.Message):
    __slots__ = ("index", "model", "relations")
    INDEX_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    RELATIONS_FIELD_NUMBER: _ClassVar[int]
    index: str
    model: str
    relations: str
    def __init__(self, index: _Optional[str] = ..., model: _Optional[str] = ..., relations: _Optional[str] = ...) -> None: ...

class Error(_message.Message):
    __slots__ = ("code", "message")
    CODE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    code: int
    message: str
    def __init__(self, code: _Optional[int] = ..., message: _Optional[str] = ...) -> None: ...

class DocumentResult(_message.Message):
    __slots__ = ("document", "error")
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    document: Document
    error: Error
    def __init__(self, document: _Optional[_Union[Document, _Mapping]] = ..., error: _Optional[_Union[Error, _Mapping]] = ...) -> None: ...

class Document(_message.Message):
    __slots__ = ("text", "mentions", "id", "abbreviations", "passages", "metadata", "relations")
    class MetadataEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    TEXT_FIELD_NUMBER: _ClassVar[int]
    MENTIONS_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    ABBREVIATIONS_FIELD_NUMBER: _ClassVar[int]
    PASSAGES_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    RELATIONS_FIELD_NUMBER: _ClassVar[int]
    text: str
    mentions: _containers.RepeatedCompositeFieldContainer[Mention]
    id: str
    abbreviations: _containers.RepeatedCompositeFieldContainer[Abbreviation]
    passages: _containers.RepeatedCompositeFieldContainer[Passage]
    metadata: _containers.ScalarMap[str, str]
    relations: _containers.RepeatedCompositeFieldContainer[Relation]
    def __init__(self, text: _Optional[str] = ..., mentions: _Optional[_Iterable[_Union[Mention, _Mapping]]] = ..., id: _Optional[str] = ..., abbreviations: _Optional[_Iterable[_Union[Abbreviation, _Mapping]]] = ..., passages: _Optional[_Iterable[_Union[Passage, _Mapping]]] = ..., metadata: _Optional[_Mapping[str, str]] = ..., relations: _Optional[_Iterable[_Union[Relation, _Mapping]]] = ...) -> None: ...

class Relation(_message.Message):
    __slots__ = ("type", "subject", "object", "score", "novel", "polarity", "evidence")
    TYPE_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    OBJECT_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    NOVEL_FIELD_NUMBER: _ClassVar[int]
    POLARITY_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    type: str
    subject: str
    object: str
    score: float
    novel: bool
    polarity: str
    evidence: _containers.RepeatedCompositeFieldContainer[Evidence]
    def __init__(self, type: _Optional[str] = ..., subject: _Optional[str] = ..., object: _Optional[str] = ..., score: _Optional[float] = ..., novel: _Optional[bool] = ..., polarity: _Optional[str] = ..., evidence: _Optional[_Iterable[_Union[Evidence, _Mapping]]] = ...) -> None: ...

class Evidence(_message.Message):
    __slots__ = ("start", "end", "score", "subject", "object")
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    OBJECT_FIELD_NUMBER: _ClassVar[int]
    start: int
    end: int
    score: float
    subject: int
    object: int
    def __init__(self, start: _Optional[int] = ..., end: _Optional[int] = ..., score: _Optional[float] = ..., subject: _Optional[int] = ..., object: _Optional[int] = ...) -> None: ...

class Mention(_message.Message):
    __slots__ = ("start", "end", "type", "text", "ids", "link", "id", "problem")
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    LINK_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    start: int
    end: int
    type: str
    text: str
    ids: _containers.RepeatedScalarFieldContainer[str]
    link: Link
    id: str
    problem: str
    def __init__(self, start: _Optional[int] = ..., end: _Optional[int] = ..., type: _Optional[str] = ..., text: _Optional[str] = ..., ids: _Optional[_Iterable[str]] = ..., link: _Optional[_Union[Link, _Mapping]] = ..., id: _Optional[str] = ..., problem: _Optional[str] = ...) -> None: ...

class Abbreviation(_message.Message):
    __slots__ = ("short", "long")
    SHORT_FIELD_NUMBER: _ClassVar[int]
    LONG_FIELD_NUMBER: _ClassVar[int]
    short: str
    long: str
    def __init__(self, short: _Optional[str] = ..., long: _Optional[str] = ...) -> None: ...

class Passage(_message.Message):
    __slots__ = ("start", "end", "section")
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    SECTION_FIELD_NUMBER: _ClassVar[int]
    start: int
    end: int
    section: str
    def __init__(self, start: _Optional[int] = ..., end: _Optional[int] = ..., section: _Optional[str] = ...) -> None: ...

class Link(_message.Message):
    __slots__ = ("text", "ids", "name", "type", "score", "status", "candidates", "species", "homolog_group", "organs", "family", "variant", "parts", "reason")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    CANDIDATES_FIELD_NUMBER: _ClassVar[int]
    SPECIES_FIELD_NUMBER: _ClassVar[int]
    HOMOLOG_GROUP_FIELD_NUMBER: _ClassVar[int]
    ORGANS_FIELD_NUMBER: _ClassVar[int]
    FAMILY_FIELD_NUMBER: _ClassVar[int]
    VARIANT_FIELD_NUMBER: _ClassVar[int]
    PARTS_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    text: str
    ids: _containers.RepeatedScalarFieldContainer[str]
    name: str
    type: str
    score: float
    status: str
    candidates: _containers.RepeatedCompositeFieldContainer[Candidate]
    species: str
    homolog_group: str
    organs: _containers.RepeatedCompositeFieldContainer[Term]
    family: Family
    variant: Variant
    parts: _containers.RepeatedCompositeFieldContainer[Link]
    reason: str
    def __init__(self, text: _Optional[str] = ..., ids: _Optional[_Iterable[str]] = ..., name: _Optional[str] = ..., type: _Optional[str] = ..., score: _Optional[float] = ..., status: _Optional[str] = ..., candidates: _Optional[_Iterable[_Union[Candidate, _Mapping]]] = ..., species: _Optional[str] = ..., homolog_group: _Optional[str] = ..., organs: _Optional[_Iterable[_Union[Term, _Mapping]]] = ..., family: _Optional[_Union[Family, _Mapping]] = ..., variant: _Optional[_Union[Variant, _Mapping]] = ..., parts: _Optional[_Iterable[_Union[Link, _Mapping]]] = ..., reason: _Optional[str] = ...) -> None: ...

class Candidate(_message.Message):
    __slots__ = ("id", "name", "type", "score", "matched", "why", "xrefs", "species", "homolog_group", "via", "note")
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    MATCHED_FIELD_NUMBER: _ClassVar[int]
    WHY_FIELD_NUMBER: _ClassVar[int]
    XREFS_FIELD_NUMBER: _ClassVar[int]
    SPECIES_FIELD_NUMBER: _ClassVar[int]
    HOMOLOG_GROUP_FIELD_NUMBER: _ClassVar[int]
    VIA_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    id: str
    name: str
    type: str
    score: float
    matched: str
    why: str
    xrefs: _containers.RepeatedScalarFieldContainer[str]
    species: str
    homolog_group: str
    via: str
    note: str
    def __init__(self, id: _Optional[str] = ..., name: _Optional[str] = ..., type: _Optional[str] = ..., score: _Optional[float] = ..., matched: _Optional[str] = ..., why: _Optional[str] = ..., xrefs: _Optional[_Iterable[str]] = ..., species: _Optional[str] = ..., homolog_group: _Optional[str] = ..., via: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...

class Term(_message.Message):
    __slots__ = ("id", "name")
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    id: str
    name: str
    def __init__(self, id: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...

class Family(_message.Message):
    __slots__ = ("id", "name", "members")
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    MEMBERS_FIELD_NUMBER: _ClassVar[int]
    id: str
    name: str
    members: _containers.RepeatedCompositeFieldContainer[Term]
    def __init__(self, id: _Optional[str] = ..., name: _Optional[str] = ..., members: _Optional[_Iterable[_Union[Term, _Mapping]]] = ...) -> None: ...

class Variant(_message.Message):
    __slots__ = ("level", "kind", "position", "reference", "alternate", "notation", "gene")
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_FIELD_NUMBER: _ClassVar[int]
    ALTERNATE_FIELD_NUMBER: _ClassVar[int]
    NOTATION_FIELD_NUMBER: _ClassVar[int]
    GENE_FIELD_NUMBER: _ClassVar[int]
    level: str
    kind: str
    position: str
    reference: str
    alternate: str
    notation: str
    gene: str
    def __init__(self, level: _Optional[str] = ..., kind: _Optional[str] = ..., position: _Optional[str] = ..., reference: _Optional[str] = ..., alternate: _Optional[str] = ..., notation: _Optional[str] = ..., gene: _Optional[str] = ...) -> None: ...

class Concept(_message.Message):
    __slots__ = ("id", "type", "name", "xrefs", "species", "homolog_group", "organs", "members", "category", "parents", "synonyms", "aliases", "related_names", "retired_ids", "tree_numbers", "papers", "homologs", "lineage")
    ID_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    XREFS_FIELD_NUMBER: _ClassVar[int]
    SPECIES_FIELD_NUMBER: _ClassVar[int]
    HOMOLOG_GROUP_FIELD_NUMBER: _ClassVar[int]
    ORGANS_FIELD_NUMBER: _ClassVar[int]
    MEMBERS_FIELD_NUMBER: _ClassVar[int]
    CATEGORY_FIELD_NUMBER: _ClassVar[int]
    PARENTS_FIELD_NUMBER: _ClassVar[int]
    SYNONYMS_FIELD_NUMBER: _ClassVar[int]
    ALIASES_FIELD_NUMBER: _ClassVar[int]
    RELATED_NAMES_FIELD_NUMBER: _ClassVar[int]
    RETIRED_IDS_FIELD_NUMBER: _ClassVar[int]
    TREE_NUMBERS_FIELD_NUMBER: _ClassVar[int]
    PAPERS_FIELD_NUMBER: _ClassVar[int]
    HOMOLOGS_FIELD_NUMBER: _ClassVar[int]
    LINEAGE_FIELD_NUMBER: _ClassVar[int]
    id: str
    type: str
    name: str
    xrefs: _containers.RepeatedScalarFieldContainer[str]
    species: str
    homolog_group: str
    organs: _containers.RepeatedCompositeFieldContainer[Term]
    members: _containers.RepeatedScalarFieldContainer[str]
    category: str
    parents: _containers.RepeatedScalarFieldContainer[str]
    synonyms: _containers.RepeatedScalarFieldContainer[str]
    aliases: _containers.RepeatedScalarFieldContainer[str]
    related_names: _containers.RepeatedScalarFieldContainer[str]
    retired_ids: _containers.RepeatedScalarFieldContainer[str]
    tree_numbers: _containers.RepeatedScalarFieldContainer[str]
    papers: int
    homologs: _containers.RepeatedScalarFieldContainer[str]
    lineage: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, id: _Optional[str] = ..., type: _Optional[str] = ..., name: _Optional[str] = ..., xrefs: _Optional[_Iterable[str]] = ..., species: _Optional[str] = ..., homolog_group: _Optional[str] = ..., organs: _Optional[_Iterable[_Union[Term, _Mapping]]] = ..., members: _Optional[_Iterable[str]] = ..., category: _Optional[str] = ..., parents: _Optional[_Iterable[str]] = ..., synonyms: _Optional[_Iterable[str]] = ..., aliases: _Optional[_Iterable[str]] = ..., related_names: _Optional[_Iterable[str]] = ..., retired_ids: _Optional[_Iterable[str]] = ..., tree_numbers: _Optional[_Iterable[str]] = ..., papers: _Optional[int] = ..., homologs: _Optional[_Iterable[str]] = ..., lineage: _Optional[_Iterable[str]] = ...) -> None: ...
