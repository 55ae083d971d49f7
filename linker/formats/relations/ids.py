"""The IDs at the ends of relations. A file gives them no label, so its mentions say what they mean."""

import re
from collections import defaultdict
from collections.abc import Iterable

from linker.document import Mention
from linker.formats.spelling import id_field, label_of, parse_ids, to_curie
from linker.kinds.table import GENE, VARIANT, type_of_label

_SEPARATOR = re.compile(r"[,;|+]")
_VARIANT_FIELD = re.compile(r"tmVar:|HGVS:|RS#:|[a-z]?\|[A-Za-z]+\|")
# PubTator 3 names a variant that has no rs number by these parts of its mention's field.
_VARIANT_PARTS = re.compile(r"(?:HGVS|CorrespondingGene):[^;]+")


class Spellings:
    """How one document spells its concepts, from each mention with its ID field in the file."""

    def __init__(self, mentions: Iterable[tuple[Mention, str]]) -> None:
        self._of_type: dict[str | None, set[str]] = defaultdict(set)
        self._written: dict[str, str] = {}
        self._variants: dict[frozenset[str], tuple[str, ...]] = {}
        for ids, label, field in dict.fromkeys((m.concepts, label_of(m), field) for m, field in mentions):
            self._of_type[type_of_label(label)].update(ids)
            parts = {to_curie(part, label): part.strip() for part in _SEPARATOR.split(field)}
            for id_ in ids:
                self._written.setdefault(id_, parts.get(id_) or _short(id_, label))
            if "HGVS:" in field:
                self._variants.setdefault(frozenset(_VARIANT_PARTS.findall(field)), ids)

    def read(self, field: str) -> tuple[str, ...]:
        """Return the IDs in a relation's field. A number is a gene's, unless only another type has it."""
        field = field.strip()
        if field in self._written:
            return (field,)
        if _VARIANT_FIELD.match(field):
            is_named = field.startswith("HGVS:") and "RS#:" not in field
            named = self._variants.get(frozenset(_VARIANT_PARTS.findall(field))) if is_named else None
            return named or parse_ids(field, VARIANT)
        for type_ in (GENE, *self._of_type):
            ids = parse_ids(field, type_)
            if ids and self._of_type.get(type_, set()).issuperset(ids):
                return ids
        return parse_ids(field, GENE)

    def write(self, id_: str) -> str:
        """Return an ID as its mentions have it in the file, where that reads back as the same ID."""
        short = self._written.get(id_) or _short(id_, VARIANT if id_.startswith("dbSNP:") else GENE)
        return short if self.read(short) == (id_,) else id_


def _short(id_: str, label: str) -> str:
    return id_field(Mention(0, 0, label, ids=(id_,)))
