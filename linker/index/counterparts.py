"""For a concept that only one of its kind's vocabularies has: the nearest thing in the other.

MeSH has one heading for calcium, where ChEBI has the atom and its ions. These are not cross-references,
as the two are not the same; they are candidates, for a caller who asks for the other vocabulary.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from linker.concept import Concept
from linker.index.layout import stored_key
from linker.index.stack import Index
from linker.index.traits import other_vocabularies
from linker.text.keys import loose_key, strict_key

_FORM = re.compile(
    r"^(?:elemental |di(?=oxygen|nitrogen|hydrogen)|(?:alpha-|beta-)?(?:DL|[DL])-|\((?:[RS]|[-+]|\+-)\)-)"
    r"|\(\d?[-+]\)$| (?:zwitterion|anion|cation|ion|atom|residue|group|macromolecule|polymer)$"
)
_SHORTEST, _LONGEST = 5, 50  # characters of a name


def _key(id_: str) -> bytes:
    return stored_key("near " + id_)


def counterpart(index: Index, id_: str) -> str:
    found = index.read("groups", _key(id_))
    return found[0].decode() if found else ""


def find_counterparts(index: Index, without_twin: Iterable[str]) -> Iterator[tuple[bytes, bytes]]:
    for concept in filter(None, map(index.concept, without_twin)):
        if near := _nearest(index, concept, other_vocabularies(concept)):
            yield _key(concept.id), near.encode()


def _nearest(index: Index, concept: Concept, other: tuple[str, ...]) -> str | None:
    keys = {strict_key(name): 1 for name in concept.names[1:] if _SHORTEST <= len(name) <= _LONGEST}
    if len(concept.name) <= _LONGEST:
        bare = _FORM.sub("", concept.name)
        keys |= {loose_key(re.sub("ate$", "ic acid", bare)): 2, loose_key(bare): 3}
    votes: Counter[str] = Counter()
    for key, weight in keys.items():
        for entry in index.entries(key):
            if entry.type == concept.type and entry.id.startswith(other):
                votes[entry.id] += weight * (1 if entry.kind else 2)
    (best, most), (_, next_most), *_ = [*votes.most_common(2), ("", 0), ("", 0)]
    return best if most > next_most else None
