"""The index's names in a text, each with what speaks for and against it."""

import re
from bisect import bisect_right
from functools import lru_cache

from msgspec import Struct

from linker.index.automaton import NameFinder
from linker.index.layout import Entry, NameKind
from linker.index.own_terms import OwnTerms
from linker.index.species_words import species_words
from linker.index.stack import Index
from linker.kinds.table import CELL_LINE, CHEMICAL, DISEASE, GENE, SPECIES, kind_of
from linker.tagging.tokens import Tokens
from linker.text.alignment import CLAUSE_WORDS, FUNCTION_WORDS
from linker.text.brackets import is_balanced
from linker.text.keys import plain, strict_key
from linker.text.rewrites import ordinary_words

SAME, SAME_BUT_CASE, SAME_KEY, SAME_WORDS = range(4)
NAMED_TYPES = (GENE, DISEASE, CHEMICAL, SPECIES, CELL_LINE)
_BITS_OF_TYPE = 15
QUALITY_BITS = _BITS_OF_TYPE * len(NAMED_TYPES)
_POPULARITY_STEPS = {GENE: (4, 9, 14)}
_NAME_COUNT_STEPS = (4, 7, 10)
_LONGEST_ACRONYM = 4
_SENTENCE_STARTS = CLAUSE_WORDS | FUNCTION_WORDS | {"all", "no", "not", "one", "other", "some"}
_CROSSES_CLAUSE = re.compile(r"[,;:]\s|\w\w[.?!]\s|\n\s*\n|[=<>%]").search


class Sense(Struct, frozen=True, gc=False):
    """The best concept of one type that a piece of text names."""

    type: str
    fit: int
    """How closely the text follows the name, from `SAME` to `SAME_WORDS`."""
    kind: int
    standing: int
    popularity: int
    """A gene's rank by papers; for other types, a measure of how many names the concept has."""


class Name(Struct, frozen=True, eq=False, gc=False):
    text: str
    senses: tuple[Sense, ...]
    """Likeliest first."""
    types: int
    """A bit for each of `NAMED_TYPES` that it has a sense of."""
    qualities: int
    """`QUALITY_BITS` bits that describe those senses."""
    own_type: str = ""
    """Its type, if it is a name from a user's dictionary or of a user's type."""


Hit = tuple[int, int, Name]
"""The first token, the token after the last, and the name."""


class Names:
    def __init__(self, index: Index, terms: OwnTerms | None = None) -> None:
        self._index = index
        self._terms = terms
        self._last: tuple[Tokens | None, list[Hit]] = (None, [])
        self._finder = NameFinder(index, species_words().names)
        self._name = lru_cache(maxsize=1 << 17)(self._read)

    def find(self, tokens: Tokens) -> list[Hit]:
        """Return every name, nested and overlapping ones too, in the order of the text."""
        last, hits = self._last
        if tokens is last:  # a tagger and what wraps it both ask
            return hits
        text, starts, ends, read = tokens.text, tokens.starts, tokens.ends, self._name
        hits = [
            (first, end, name)
            for first, end, key in self._finder.find(tokens.words)
            if (name := read(text[starts[first] : ends[end - 1]], key, tokens.hidden_taxa))
        ]
        self._last = (tokens, hits)
        return hits

    def _read(self, text: str, key: str, hidden_taxa: frozenset[int]) -> Name | None:
        text = plain(text)
        if not is_balanced(text) or key.replace(".", "").isdigit():
            return None
        own_key = strict_key(text)
        written = text[:-1] if own_key == key + "s" else text
        best: dict[str, Sense] = {}
        entries = [entry for entry in self._index.entries(key) if entry.species not in hidden_taxa]
        if self._terms and self._terms.blocked(text):
            entries = [entry for entry in entries if not self._terms.bars(text, entry.id, entry.group)]
        for entry in entries:
            if not kind_of(entry.type).is_ranked:
                continue  # a grammar finds those
            sense = _sense(entry, written)
            if entry.type not in best or _order(sense) < _order(best[entry.type]):
                best[entry.type] = sense
        if own_key in species_words().names:
            best[SPECIES] = Sense(SPECIES, SAME, NameKind.PREFERRED.value, 1, 9)
        senses = sorted(best.values(), key=_order)
        if _CROSSES_CLAUSE(text):
            senses = [sense for sense in senses if sense.fit <= SAME_BUT_CASE]
        if not senses:
            return None
        return Name(text, tuple(senses), *_bits(senses), self._own_type(text, entries, senses))

    def _own_type(self, text: str, entries: list[Entry], senses: list[Sense]) -> str:
        if text.istitle() and text.lower() in _SENTENCE_STARTS:
            return ""  # "All" is the root of many an ontology
        claimed = {id_ for id_, _ in self._terms.claims(text)} if self._terms else ()
        types = {entry.type for entry in entries if entry.id in claimed}
        if sense := next((sense for sense in senses if sense.type in types), None):
            return sense.type
        best = senses[0]
        is_sure = best.fit == SAME or (len(text) > _LONGEST_ACRONYM and best.fit < SAME_WORDS)
        if best.kind == NameKind.RELATED and text.lower() in ordinary_words():
            return ""
        return best.type if is_sure and len(text) > 2 and best.type not in NAMED_TYPES else ""


def _bits(senses: list[Sense]) -> tuple[int, int]:
    types = qualities = 0
    for sense in senses:
        if sense.type in NAMED_TYPES:
            place = NAMED_TYPES.index(sense.type)
            popularity = bisect_right(_POPULARITY_STEPS.get(sense.type, _NAME_COUNT_STEPS), sense.popularity)
            standing = (sense.standing > 1) + (sense.standing > 3)
            bits = 1 << sense.fit | 16 << min(sense.kind, 3) | 256 << popularity | 4096 << standing
            types |= 1 << place
            qualities |= bits << place * _BITS_OF_TYPE
    return types, qualities


def _sense(entry: Entry, text: str) -> Sense:
    if entry.loose:
        fit = SAME_WORDS
    elif text in entry.names:
        fit = SAME
    else:
        fit = SAME_BUT_CASE if text.lower() in map(str.lower, entry.names) else SAME_KEY
    standing, popularity, name_count, _ = entry.traits
    return Sense(
        entry.type, fit, entry.kind, standing, popularity if kind_of(entry.type).per_species else name_count
    )


def _order(sense: Sense) -> int:
    """A type that a user added to the index comes first."""
    return 6 * sense.fit + 3 * sense.kind - sense.popularity - 100 * (sense.type not in NAMED_TYPES)
