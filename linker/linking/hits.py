"""A hit: one way in which a text leads to a concept."""

import re

from msgspec import Struct

from linker.index.layout import Entry

# Routes, levels and forms are features of trained models. They are plain numbers, as enum members are slow.


class Route:
    """How the text was changed on its way to a name, least first."""

    NAME, TRIMMED, PREFIXED, LEARNED = range(4)
    MEMBER, TYPO, COMPLETED, PHRASE, FRAGMENT, LEARNED_PHRASE, NEIGHBOUR, COUNTERPART = range(4, 12)
    LAST_IN_DICTIONARY, LAST_SURE = PREFIXED, LEARNED


class Level:
    """How closely the changed text and the name agree."""

    SAME, SAME_LETTERS, OTHER_CASE, SAME_KEY, LOOSE = range(5)


class Form:
    """Which text stood for the mention."""

    OWN, DEFINED, EXPANDED, APPOSITION, GUESSED = range(5)
    LONGER, ALIKE, PRECEDING, FIRST = range(5, 9)  # other mentions of the document, which lend their best hit


class Wording(Struct, frozen=True, order=True, gc=False):
    """How the words of a text differ from those of a name, as features.

    A typo, a completion or a fragment has no such differences, and puts facts of its own in these fields.
    """

    similarity: int = 100
    missing: int = 0
    """The weight of the text's words that the name lacks."""
    extra: int = 0
    needed: int = 0
    """How seldom curators let the most needed of the missing words go."""
    replaced: int = 0
    numbers: int = 0


SAME_WORDING = Wording()


class Hit(Struct, gc=False):
    entry: Entry
    route: int
    level: int
    name: str
    """The concept's name that matched."""
    quality: int
    """The order of hits before any learning: lower is better."""
    wording: Wording = SAME_WORDING
    is_users: bool = False
    """The name is from a user's dictionary."""
    is_everyday: bool = False
    """The name is one that people use, and the vocabulary may lack."""
    is_look_alike: bool = False
    """The name is a letter from the text, but means something else."""

    @property
    def is_preferred_name(self) -> bool:
        """Whether the text is that name letter for letter. Weaker names may share its key."""
        return self.quality == _BEST and self.name == self.entry.names[0]


_BEST = 1
FIRST_GUESS = 20
"""The qualities below it are those of the dictionary's names."""


def quality(route: int, level: int, kind: int, similarity: int = 100) -> int:
    if route <= Route.LAST_IN_DICTIONARY:
        return _BEST + (route > 0) * 6 + level + 2 * kind
    return FIRST_GUESS + route + (100 - similarity) // 2


def guess(
    entry: Entry, type_: str, route: int, name: str, wording: Wording = SAME_WORDING, level: int = Level.LOOSE
) -> Hit:
    """Make a hit that no key of the text led to."""
    if entry.type != type_:  # curators also use MeSH headings from outside the type's own trees
        entry = Entry(entry.id, type_, entry.traits)
    return Hit(entry, route, level, name, quality(route, level, entry.kind, wording.similarity), wording)


_NOT_LETTERS = re.compile(r"[\W_]+").sub
_SIGN = re.compile(r"\((\+-|\+/-|[-+]|[RSEZ])\)|(?<![A-Za-z0-9])([DL])-(?=[a-zA-Z]{3})").findall


def name_hits(text: str, entries: list[Entry], route: int, strict: bool) -> list[Hit]:
    """Say how closely a text agrees with each entry that its strict or loose key found."""
    hits, signs = [], _SIGN(text) if entries and "-" in text else None
    for entry in entries:
        names = entry.names
        if text in names:
            level, name = Level.SAME, text
        else:
            level, name = Level.LOOSE, names[0]
            if strict and not entry.loose:
                level, name = min([(_level(text, name), name) for name in names])
            if signs and _SIGN(name) not in ([], signs):
                continue  # the mirror image
        hits.append(Hit(entry, route, level, name, quality(route, level, entry.kind)))
    return hits


def _level(text: str, name: str) -> int:
    if text.lower() == name.lower():
        return Level.OTHER_CASE
    if text.count("+") == name.count("+") and _NOT_LETTERS("", text) == _NOT_LETTERS("", name):
        return Level.SAME_LETTERS
    return Level.SAME_KEY
