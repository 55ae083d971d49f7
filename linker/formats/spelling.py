"""How PubTator and BioC files spell IDs and labels."""

import re
from functools import lru_cache

from linker.document import Document, Mention
from linker.formats.origin import label_read
from linker.kinds.table import KINDS, VARIANT, kind_of, type_of_label
from linker.kinds.vocabularies import as_curie

NO_LINK = "-"
_NO_IDS = frozenset({"", NO_LINK, "-1", "None"})
# A corpus's IDs of other vocabularies stay as they are written.
_RESPELLED = {prefix for kind in KINDS.values() for prefix in (*kind.vocabularies, kind.number_prefix)}
_UNDERSCORED = re.compile(r"^(?!CVCL)([A-Za-z]+)_(?=[\w-]+$)")
_RS_NUMBER = re.compile(r"(?:rs|RS#:)(\d+)")
_TAXON_NOTE = re.compile(r"\(tax:\d+\)", re.IGNORECASE)
_SEPARATOR = re.compile(r"[,;|+]")
# Tabs, and whatever `str.splitlines` takes for the end of a line.
_BREAK = re.compile("[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@lru_cache(maxsize=4096)
def parse_ids(field: str, label: str | None) -> tuple[str, ...]:
    """Return the CURIEs in an ID field. What is in no known spelling stays as it is.

    >>> parse_ids("D001943|OMIM_114480", "Disease")
    ('MESH:D001943', 'OMIM:114480')
    """
    if type_of_label(label or "") == VARIANT:
        # A notation holds `|` and `+`, and tmVar appends the gene and more after `;`.
        rs_numbers = [f"rs{number}" for number in _RS_NUMBER.findall(field)]
        parts = rs_numbers or field.removeprefix("tmVar:").partition(";")[0].split(",")
    else:
        parts = _SEPARATOR.split(_TAXON_NOTE.sub("", field))
    return tuple(dict.fromkeys(curie for part in parts if (curie := to_curie(part, label))))


def to_curie(id_: str, label: str | None) -> str:
    """Return one ID as a CURIE, or nothing for the spellings of "no ID"."""
    id_ = id_.strip()
    if id_.rpartition(":")[2] in _NO_IDS and (":" not in id_ or as_curie(id_.partition(":")[0] + ":1")):
        return ""
    if id_.isdecimal() and (prefix := kind_of(type_of_label(label or "")).number_prefix):
        return f"{prefix}:{id_}"
    curie = as_curie(id_) or as_curie(_UNDERSCORED.sub(r"\1:", id_))
    return curie if curie and curie.partition(":")[0] in _RESPELLED else id_


def id_field(mention: Mention) -> str:
    """Return a mention's IDs as PubTator spells them, else its variant notation, else `-`."""
    if mention.ids:
        label = label_of(mention)
        return ",".join(_shorten(curie, label) for curie in mention.ids)
    variant = mention.link.variant if mention.link else None
    return variant.notation if variant and variant.notation else NO_LINK


def _shorten(curie: str, label: str) -> str:
    prefix, _, bare = curie.partition(":")
    # A prefix goes only where the label lets a reader put it back.
    is_implied = prefix not in ("MESH", "OMIM") and to_curie(bare, label) == curie
    return bare if is_implied else curie


def label_of(mention: Mention) -> str:
    """Return the label that the mention had in its file, else PubTator's label for its type."""
    type_ = mention.type or (mention.link.type if mention.link else "")
    return label_read(mention) or kind_of(type_).label or type_


def text_of(mention: Mention, document: Document) -> str:
    """Return a mention's own text, else what it spans."""
    return mention.text or document.text[mention.start : mention.end]


def xml_safe(text: str) -> str:
    """Put a space for each character that XML cannot hold, which keeps the offsets."""
    return _NOT_XML.sub(" ", text)


def one_word(label: str) -> str:
    """Return a label for a format that ends it at white space."""
    return "_".join(label.split())


def one_line(text: str) -> str:
    """Put a space for each tab and line break, which keeps the offsets."""
    return _BREAK.sub(" ", text)
