"""Tagging the names and types that no model has seen, such as those of a user's dictionary."""

from linker.index.own_terms import EVERY_CONCEPT, OwnTerms
from linker.tagging.consistency import Tagger
from linker.tagging.definitions import Definition
from linker.tagging.names import Names
from linker.tagging.tokens import Guess, Tokens, longest_first, without_overlaps

_CERTAIN = 1.0
_LIKELY = 0.4


class WithOwnTerms:
    """A user's name is a mention wherever it stands, unless it is part of a longer name that is one."""

    def __init__(self, tagger: Tagger, names: Names, terms: OwnTerms | None) -> None:
        self._tagger = tagger
        self._names = names
        self._terms = terms

    def guess(self, tokens: Tokens, forms: list[str], definitions: list[Definition]) -> list[Guess]:
        guesses = self._tagger.guess(tokens, forms, definitions)
        if self._terms and self._terms.has_blocks:
            guesses = [g for g in guesses if not self._terms.bars(tokens.spanned(*g[:2]), EVERY_CONCEPT)]
        hits = self._names.find(tokens)
        if not (own := [(first, end, name.own_type) for first, end, name in hits if name.own_type]):
            return guesses
        named = {hit[:2] for hit in hits}
        longer = [guess[:3] for guess in guesses if guess[3] >= _LIKELY and guess[:2] in named]
        chosen = set(own).intersection(without_overlaps(longest_first(own + longer)))
        taken = {place for first, end, _ in chosen for place in range(first, end)}
        others = [guess for guess in guesses if taken.isdisjoint(range(*guess[:2]))]
        return others + [(*span, _CERTAIN) for span in sorted(chosen)]
