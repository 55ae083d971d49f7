"""`Linker`: the one entry to the library. The command line and the server call it and add no logic."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self, Unpack

from msgspec.structs import replace

from linker.concept import Concept
from linker.document import Document, Mention
from linker.errors import InputError
from linker.index import identifiers
from linker.index.layout import Manifest
from linker.index.opening import Paths, StrPath, named_folders, open_index
from linker.index.stack import Index
from linker.kinds.table import SPECIES
from linker.link import Link
from linker.linking.model import Model, load_ranker
from linker.linking.options import LONGEST_MENTION, Choices, Options
from linker.linking.pipeline import Pipeline
from linker.linking.prepare.spans import check_length
from linker.relations import DEFAULT_RELATION_SET, RELATION_SETS
from linker.suggestion import Suggestion
from linker.tagging import DEFAULT_TAGGER, shipped_tagger_version

if TYPE_CHECKING:
    from linker.relations.relater import Relater
    from linker.suggestions import Suggester
    from linker.tagging.annotator import Annotator
    from linker.tagging.model import TaggerModel

_DEFAULTS = Options()
_DOCUMENTS_AT_ONCE, _CHARACTERS_AT_ONCE = 256, 250_000


class Linker:
    """Links mentions to database IDs. One instance may be shared by threads.

    Every linking method takes the keyword arguments that `linker.linking.options.Options` describes.
    """

    def __init__(
        self, index: Index, model: Model, model_version: str = "", *, uses_starter: bool = False
    ) -> None:
        self.index = index
        self._pipeline = Pipeline(index, model)
        self._checked_type = self._pipeline.resources.checked_type
        self._lexicon = model.lexicon
        self.uses_starter = uses_starter
        self.manifests: tuple[Manifest, ...] = tuple(store.manifest() for store in index.stores)
        self.versions = {"index": "+".join(m.version for m in self.manifests), "model": model_version}
        self.types = self._pipeline.resources.types
        self._tagger_model: TaggerModel | None = None
        self._relation_model: Path | None = None

    @classmethod
    def open(
        cls,
        path: Paths = None,
        *,
        dictionary: Paths = None,
        ranker: StrPath | None = None,
        model: StrPath | None = None,
        relation_model: StrPath | None = None,
    ) -> Self:
        """Open the index at a path, else at `$LINKER_INDEX`, else the starter.

        Several paths are read as one, the first on top. `dictionary` lays one or more files of your own
        terms over them. `ranker` is a model from `linker train ranker`, `model` one from
        `linker train tagger`, and `relation_model` one from `linker train relations`.
        """
        index = open_index(path, dictionary)
        linker = cls(
            index,
            *load_ranker(Path(ranker).expanduser() if ranker else None),
            uses_starter=not named_folders(path),
        )
        if model:
            from linker.tagging.model import load_tagger

            linker._tagger_model, version = load_tagger(Path(model).expanduser())
        else:
            version = shipped_tagger_version()
        linker.versions["model"] += f"+{version}"
        if relation_model:
            linker._relation_model = Path(relation_model).expanduser()
            linker.versions["model"] += f"+{linker.relation_version}"
        return linker

    def link(
        self, text: str, type: str | None = None, *, context: str | None = None, **choices: Unpack[Choices]
    ) -> Link:
        """Link one mention. `context` is the text around it."""
        return self.link_many((text,), type, context=context, **choices)[0]

    def link_many(
        self,
        texts: Iterable[str],
        type: str | None = None,
        *,
        context: str | None = None,
        **choices: Unpack[Choices],
    ) -> list[Link]:
        """Return the links of mentions, in order. With a `context`, they are linked together in it."""
        if isinstance(texts, str):
            raise InputError("link_many takes a list of mentions: use link for one")
        options, type_ = _options(choices), self._checked_type(type)
        mentions = [text if text.__class__ is str else as_text(text) for text in texts]
        if not context:
            return self._pipeline.link_names(mentions, type_, options)
        # A number that is not in the context is an ID.
        distinct = [
            text
            for text in dict.fromkeys(mentions)
            if text.strip()
            and len(text) <= LONGEST_MENTION
            and not (text.isdecimal() and text not in context)
        ]
        [document] = self._pipeline.link_documents([_placed(distinct, type_, context)], options, {})
        links = {
            text: replace(m.link, text=text)
            for text, m in zip(distinct, document.mentions, strict=True)
            if m.link
        }
        return [links.get(text) or self._pipeline.link_names([text], type_, options)[0] for text in mentions]

    def link_document(
        self, document: Document, *, labels: Mapping[str, str] | None = None, **choices: Unpack[Choices]
    ) -> Document:
        """Link any tagger's spans together. `labels` maps its labels to types: `{"DRUG": "chemical"}`.

        A mention with a bad span or an unknown label comes back as it was, with its `problem` set.
        """
        check_linking(document)
        return self._pipeline.link_documents([document], _options(choices), self._checked_labels(labels))[0]

    def link_documents(
        self,
        documents: Iterable[Document],
        *,
        labels: Mapping[str, str] | None = None,
        **choices: Unpack[Choices],
    ) -> Iterator[Document]:
        """Yield what `link_document` gives for each of a stream, in order, reading a batch ahead."""
        check_stream(documents)
        link, options, labels = self._pipeline.link_documents, _options(choices), self._checked_labels(labels)
        self._pipeline.scope(options)  # bad options fail now, and not at the first document
        return (linked for batch in _batches(documents) for linked in link(batch, options, labels))

    def _checked_labels(self, labels: Mapping[str, str] | None) -> Mapping[str, str]:
        for type_ in (labels or {}).values():
            self._checked_type(type_)
        return labels or {}

    def annotate(
        self,
        text: str | Document,
        *,
        tagger: str = DEFAULT_TAGGER,
        relations: bool | str = False,
        **choices: Unpack[Choices],
    ) -> Document:
        """Find the mentions in a text and link them. `tagger="dictionary"` is the fast mode.

        `relations` is a relation set to find as well, or `True` for the default one. Without it, a
        document keeps the relations that it has.
        """
        return next(self.annotate_many((text,), tagger=tagger, relations=relations, **choices))

    def annotate_many(
        self,
        texts: Iterable[str | Document],
        *,
        tagger: str = DEFAULT_TAGGER,
        relations: bool | str = False,
        **choices: Unpack[Choices],
    ) -> Iterator[Document]:
        """Annotate texts one by one, as they are asked for."""
        if isinstance(texts, str):
            raise InputError("annotate_many takes a list of texts: use annotate for one")
        options, annotate = _options(choices), self._annotator.using(tagger)
        relation_set = relation_set_of(relations)

        def one(given: Document) -> Document:
            done = annotate(given, options)
            if relation_set:
                return self._relater.relate(done, relation_set, None)
            return replace(done, relations=given.relations_over(done.mentions))

        return (one(as_document(text)) for text in texts)

    def relate(
        self, document: Document, relation_set: str = DEFAULT_RELATION_SET, *, threshold: float | None = None
    ) -> Document:
        """Find the relations between a linked document's concepts. They replace those that it had.

        `relation_set` is `biored` or `cause`. `threshold` is the lowest probability; the model has a default.
        """
        check_relating(document, relation_set, threshold)
        return self._relater.relate(document, relation_set, threshold)

    @property
    def relation_version(self) -> str:
        """The version of the relation model, which this loads."""
        return self._relater.version

    @cached_property
    def _relater(self) -> "Relater":
        from linker.relations.relater import Relater

        return Relater(self.index, self._relation_model)

    @cached_property
    def _annotator(self) -> "Annotator":
        from linker.tagging.annotator import Annotator  # only tagging pays for the automaton

        return Annotator(self._pipeline, self._tagger_model)

    def suggest(self, prefix: str, type: str | None = None, *, top: int = 10) -> list[Suggestion]:
        """Return the concepts that have a name or an ID with this start, best known first."""
        return self._suggester.suggest(as_text(prefix).strip(), self._checked_type(type), top)

    @cached_property
    def _suggester(self) -> "Suggester":
        from linker.suggestions import Suggester

        return Suggester(self.index, self._lexicon)

    def lookup(self, id: str) -> Concept | None:
        """Return the concept that an ID means, following retired IDs and cross-references."""
        found = identifiers.resolve(self.index, as_text(id).strip())
        if not found or len(found) > 1:
            return None
        concept = found[0]
        homologs = sorted(
            gene for genes in self.index.group(concept.homolog_group).values() for gene in genes
        )
        lineage = self.index.lineage(concept) if concept.type == SPECIES else []
        return replace(
            concept,
            homologs=tuple(gene for gene in homologs if gene != concept.id),
            lineage=tuple(ancestor.id for ancestor in lineage),
        )


def _options(choices: Choices) -> Options:
    return Options(**choices) if choices else _DEFAULTS


def relation_set_of(relations: bool | str | None) -> str:
    """Return the relation set that the `relations` of `annotate` asks for, if any."""
    if relations is True:
        return DEFAULT_RELATION_SET
    if relations:
        _check_relation_set(relations)
    return relations or ""


def _check_relation_set(name: object) -> None:
    if name not in RELATION_SETS:
        raise InputError(f"unknown relation set {str(name)[:80]!r}: use one of {', '.join(RELATION_SETS)}")


def check_linking(document: Document) -> Document:
    """Check the argument of `link_document`."""
    if not isinstance(document, Document):
        raise InputError("link_document takes a Document with its mentions: for a text, use annotate")
    return document


def check_stream(documents: object) -> None:
    """Check the argument of `link_documents`."""
    if isinstance(documents, str | Document):
        raise InputError("link_documents takes a list of Documents: use link_document for one")


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """The documents before a bad one, or before a failure of their source, still get their turn."""
    batch: list[Document] = []
    characters = 0
    try:
        for document in documents:
            check_length(check_linking(document).text)
            batch.append(document)
            characters += len(document.text)
            if len(batch) == _DOCUMENTS_AT_ONCE or characters >= _CHARACTERS_AT_ONCE:
                yield batch
                batch, characters = [], 0
    except Exception:
        yield batch
        raise
    yield batch


def check_relating(document: Document, relation_set: str, threshold: float | None) -> None:
    """Check the arguments of `relate`."""
    if not isinstance(document, Document):
        raise InputError("relate takes a linked Document: for a text, use annotate(text, relations=True)")
    _check_relation_set(relation_set)
    Options(threshold=threshold)
    # A file's mention may have been linked to nothing, which most formats cannot tell from never linked.
    if document.mentions and not any(
        m.ids or m.link or m.problem or m.source is not None for m in document.mentions
    ):
        raise InputError("the document's mentions are not linked: call link_document before relate")


def as_document(text: str | Document) -> Document:
    if not isinstance(text, str | Document):
        raise InputError(f"a text must be a str or a Document, not {type(text).__name__}")
    return Document(text) if isinstance(text, str) else text


def as_text(value: object) -> str:
    """A column's missing values are no mentions, though `nan` is a gene of the fly."""
    return "" if value is None or value != value else str(value)


def _placed(texts: list[str], type_: str | None, context: str) -> Document:
    """Make a document of a context, with each mention where it stands there, or else after it."""
    mentions, pieces, end = [], [context], len(context)
    for text in texts:
        name = text.strip()
        start = context.find(name)
        while start >= 0 and (
            context[start - 1 : start].isalnum()
            or context[start + len(name) : start + len(name) + 1].isalnum()
        ):
            start = context.find(name, start + 1)
        if start >= 0:
            mentions.append(Mention(start, start + len(name), type_))
        else:
            pieces.append(f". {name}")
            end += len(pieces[-1])
            mentions.append(Mention(end - len(name), end, type_))
    return Document("".join(pieces), mentions)
