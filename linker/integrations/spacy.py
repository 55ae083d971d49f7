"""A spaCy component that links `doc.ents`, or finds its own.

    nlp.add_pipe("biolinker", config={"index": "index"})
    [(ent.text, ent.kb_id_, ent._.link) for ent in nlp(text).ents]

spaCy imports this module for every pipeline, through an entry point, so the linker itself is imported late.
"""

import shutil
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import msgspec

from linker.extras import needing

with needing("spacy"):
    from spacy.language import Language
    from spacy.tokens import Doc

from linker.document import Document, Mention
from linker.errors import InputError
from linker.integrations.spacy_extensions import add_extensions, kb_id, store
from linker.integrations.spacy_spans import add_spans
from linker.kinds.table import CHEMICAL, DISEASE, GENE, SPECIES, label_key

if TYPE_CHECKING:
    from linker.facade import Linker

__all__ = ["LinkerComponent", "add_extensions"]

NAME = "biolinker"
ANY = "any"
# The labels of scispaCy's models that the linker does not know from corpora.
_SCISPACY_LABELS = {
    "ENTITY": ANY,
    **dict.fromkeys(("GGP", "DNA", "RNA"), GENE),
    **dict.fromkeys(("CANCER", "PATHOLOGICAL_FORMATION"), DISEASE),
    **dict.fromkeys(("CHEBI", "SIMPLE_CHEMICAL", "AMINO_ACID"), CHEMICAL),
    "TAXON": SPECIES,
}
_SAVED = "paths.json"
PathsBySetting = dict[str, list[str]]


class LinkerComponent:
    """Sets `kb_id_` and the extensions of entities. Each process opens the index at its first document."""

    def __init__(
        self,
        paths: PathsBySetting,
        find: bool | None,
        tagger: str | None,
        labels: Mapping[str, str | None],
        choices: Mapping[str, Any],
    ) -> None:
        add_extensions()
        self._configured, self._find, self._choices = paths, find, choices
        self._paths = {setting: list(map(_absolute, names)) for setting, names in paths.items()}
        self._tagging: dict[str, Any] = {"tagger": tagger} if tagger else {}
        self._labels = {label_key(label): type_ for label, type_ in {**_SCISPACY_LABELS, **labels}.items()}

    @cached_property
    def linker(self) -> "Linker":
        """The `Linker` behind the component, for `lookup` and `relate`."""
        from linker.facade import Linker

        paths = self._paths
        models: dict[str, Any] = {name: next(iter(paths[name]), None) for name in ("ranker", "model")}
        linker = Linker.open(paths["index"], dictionary=paths["dictionary"], **models)
        for type_ in set(self._labels.values()) - {ANY}:
            linker.link_many([], type_)  # a mistyped type must not pass for an unknown label
        return linker

    def __call__(self, doc: Doc) -> Doc:
        # A recogniser that found nothing has still marked every token as outside an entity.
        finds = not doc.has_annotation("ENT_IOB") if self._find is None else self._find
        if finds:
            found = self.linker.annotate(doc.text, **self._tagging, **self._choices)
            doc, ranges = add_spans(doc, found.mentions, NAME)
            store(doc, found, ranges)
        else:
            self._link_entities(doc)
        return doc

    def _link_entities(self, doc: Doc) -> None:
        entities, mentions = [], []
        for entity in doc.ents:
            if type_ := self._labels.get(label_key(entity.label_), entity.label_):
                entities.append(entity)
                mentions.append(Mention(entity.start_char, entity.end_char, None if type_ == ANY else type_))
        linked = self.linker.link_document(Document(doc.text, mentions), **self._choices)
        for entity, mention in zip(entities, linked.mentions, strict=True):
            if mention.link:
                id_ = doc.vocab.strings.add(kb_id(mention))
                for place in range(entity.start, entity.end):
                    doc[place].ent_kb_id = id_
        store(doc, linked, [(mention.start, mention.end) for mention in mentions])

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "linker"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        add_extensions()
        vars(self).update(state)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save copies of dictionaries and models. An index is too large, so only its place is saved."""
        folder = Path(path)
        folder.mkdir(parents=True, exist_ok=True)
        saved = {
            setting: [_copied(name, folder, f"{setting}-{place}") for place, name in enumerate(names)]
            for setting, names in self._paths.items()
            if setting != "index"
        }
        saved["index"] = self._paths["index"]
        (folder / _SAVED).write_bytes(msgspec.json.encode([self._configured, saved]))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Use what was saved, but for the settings that were changed since, as by `spacy.load(config=…)`."""
        configured, saved = msgspec.json.decode(
            Path(path, _SAVED).read_bytes(), type=tuple[PathsBySetting, PathsBySetting]
        )
        for setting, names in saved.items():
            if configured[setting] == self._configured[setting]:
                self._paths[setting] = [_absolute(name, Path(path)) for name in names]
        vars(self).pop("linker", None)
        return self


def _absolute(name: str, folder: Path = Path()) -> str:
    """Return a path, or a dictionary's `TYPE=FILE`, that means the same in any working folder."""
    from linker.index.dictionaries import Dictionary

    named = Dictionary.named(name)
    return named._replace(path=folder / named.path).argument()


def _copied(name: str, folder: Path, subfolder: str) -> str:
    """A file keeps its name, which tells its format."""
    from linker.index.dictionaries import Dictionary

    named = Dictionary.named(name)
    copy = Path(subfolder, named.path.name)
    (folder / subfolder).mkdir(exist_ok=True)
    if (folder / copy).resolve() != named.path.resolve():
        shutil.copyfile(named.path, folder / copy)
    return f"{named.type}={copy.as_posix()}" if named.type else copy.as_posix()


@Language.factory(
    NAME,
    default_config={
        **dict.fromkeys(("index", "dictionary", "ranker", "model", "find", "tagger")),
        **dict.fromkeys(("species", "threshold", "homologs_in")),
        **{"labels": {}, "top": 5, "chemicals": "mesh", "families": False},
    },
    assigns=["doc.ents", "doc.spans", "token.ent_kb_id", "span._.link", "span._.mention", "doc._.linked"],
)
def make_component(
    nlp: Language,
    name: str,
    index: str | list[str] | None,
    dictionary: str | list[str] | None,
    ranker: str | None,
    model: str | None,
    find: bool | None,
    tagger: str | None,
    labels: dict[str, str | None],
    species: str | int | None,
    top: int,
    threshold: float | None,
    chemicals: str,
    homologs_in: str | int | None,
    families: bool,
) -> LinkerComponent:
    """Check the settings, which docs/spacy.md describes."""
    from linker.linking.options import Options
    from linker.tagging import DICTIONARY, TAGGERS

    choices: dict[str, Any] = {"species": species, "top": top, "threshold": threshold}
    choices |= {"chemicals": chemicals, "homologs_in": homologs_in, "families": families}
    Options(**choices)
    if tagger not in (None, *TAGGERS):
        raise InputError(f"unknown tagger {tagger!r}: use one of {', '.join(TAGGERS)}")
    if model and tagger == DICTIONARY:
        raise InputError("model does not apply to the dictionary tagger")
    if tagger or model:
        if find is False:
            raise InputError("tagger and model do not apply unless the component finds its own entities")
        find = True
    if labels:
        if find:
            raise InputError("labels do not apply when the component finds its own entities")
        find = False
    given = {"index": index, "dictionary": dictionary, "ranker": ranker, "model": model}
    paths = {key: [value] if isinstance(value, str) else list(value or ()) for key, value in given.items()}
    return LinkerComponent(paths, find, tagger, labels, choices)
