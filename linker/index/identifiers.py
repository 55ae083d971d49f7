"""What an identifier means in an index. It resolves exactly or not at all."""

from linker.concept import Concept
from linker.index.stack import Index
from linker.kinds.table import kind_of
from linker.kinds.vocabularies import RICE_LOCI, as_curie, may_be_identifier
from linker.text.keys import strict_key


def resolve(index: Index, text: str, type_: str | None = None, numbers: bool = False) -> list[Concept] | None:
    """Return what an identifier means, or `None` where the text is no identifier.

    With `numbers`, a bare number is an ID of the type's own database.
    """
    if not may_be_identifier(text):
        return None
    curie, kind = as_curie(text), kind_of(type_)
    if numbers and text.isdecimal() and kind.number_prefix in kind.vocabularies:
        curie = f"{kind.number_prefix}:{text}"
    if curie is None and ":" not in text:
        return None
    if (concept := index.concept(curie or text)) and type_ in (None, concept.type):
        return [concept]
    others = filter(None, map(index.concept, index.known_as(curie or text) or _at_locus(index, curie or "")))
    found = [other for other in others if type_ in (None, other.type)]
    return found if found or curie else None


def _at_locus(index: Index, curie: str) -> list[str]:
    """NCBI lists a rice gene's locus among its names, not among its cross-references."""
    prefix, _, locus = curie.partition(":")
    entries = index.entries(strict_key(locus)) if prefix in RICE_LOCI else []
    return [entry.id for entry in entries if locus in entry.names]
