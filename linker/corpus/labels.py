"""Choosing and renaming labels, and making those of several corpora comparable."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase

from msgspec.structs import replace

from linker.corpus.mentions import Documents, label
from linker.document import Document, Mention
from linker.errors import InputError
from linker.formats.nesting import Gapped
from linker.formats.origin import MentionOrigin, mention_record, stamp_mention
from linker.kinds.table import type_of_label

_MOST_LISTED = 40


def labels_of(*corpora: Iterable[Document]) -> set[str]:
    return {label(mention) for corpus in corpora for document in corpus for mention in document.mentions}


def matching(patterns: Iterable[str], labels: Collection[str]) -> set[str]:
    """Return the labels that are named, with `*` for any text. A name that fits none is a slip."""
    found: set[str] = set()
    for pattern in [patterns] if isinstance(patterns, str) else patterns:
        fitting = {pattern} if pattern in labels else {own for own in labels if fnmatchcase(own, pattern)}
        if not fitting:
            raise InputError(f"no mention has the label {pattern!r}: the labels are {listed(labels)}")
        found |= fitting
    return found


def listed(labels: Collection[str]) -> str:
    names = [" ".join(name.split()) for name in sorted(labels)[:_MOST_LISTED]]
    return ", ".join(names + ["…"] * (len(labels) > _MOST_LISTED)) or "none"


def new_names(
    labels: Collection[str], renames: Mapping[str, str], types: Iterable[str] = ()
) -> dict[str, str]:
    """Return the new name of each label that stays. `types` may give a label's old name or its new one."""
    names = {own: own for own in labels}
    # A label's own name wins over a pattern, and a later pattern over an earlier one.
    for pattern in sorted(renames, key=lambda pattern: pattern in labels):
        names |= dict.fromkeys(matching([pattern], labels), renames[pattern])
    wanted = matching(types, {*names, *names.values()})
    return {old: new for old, new in names.items() if not wanted or wanted & {old, new}}


def renamed(documents: Iterable[Document], names: Mapping[str, str]) -> list[Document]:
    """Give mentions their new labels, and leave out those that have none."""
    return [
        replace(
            document,
            mentions=[
                mention if name == mention.type else _renamed(mention, name)
                for mention in document.mentions
                if (name := names.get(label(mention)))
            ],
        )
        for document in documents
    ]


def _renamed(mention: Mention, name: str) -> Mention:
    """Writers prefer the label that a mention was read with, so its origin has to change too."""
    new = replace(mention, type=name, source=None)
    if not isinstance(mention.source, MentionOrigin):
        return new
    return stamp_mention(new, mention.source.line, mention_record(mention, Gapped))


def relabelled(documents: Documents, labels: Mapping[str, str], types: Iterable[str] = ()) -> list[Document]:
    """Rename labels, as in `{"protein_*": "protein"}`, and keep only the `types`, if any are given."""
    return renamed(documents, new_names(labels_of(documents), labels, types))


def comparable(corpora: Sequence[Documents]) -> list[list[Document]]:
    """Where the corpora have no label in common for an entity type, call it by the type's own name."""
    by_type: dict[str, list[set[str]]] = defaultdict(list)
    for own in map(labels_of, corpora):
        for type_ in filter(None, set(map(type_of_label, own))):
            by_type[type_].append({name for name in own if type_of_label(name) == type_})
    names = {name: name for name in labels_of(*corpora)}
    for type_, spellings in by_type.items():
        if not set.intersection(*spellings):
            names |= dict.fromkeys(set.union(*spellings), type_)
    return [renamed(corpus, names) for corpus in corpora]
