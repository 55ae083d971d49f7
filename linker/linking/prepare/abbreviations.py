"""The other texts that stand for a mention in its document: its long form, or the name beside it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from linker.document import Mention
from linker.kinds.table import kind_of
from linker.linking.batch import Query
from linker.linking.hits import Form
from linker.linking.resources import Resources
from linker.text.analysis import Analysis
from linker.text.initials import find_spelled_out, longer_words
from linker.text.keys import plain

_NEARBY = 2_000  # characters searched on each side of an undefined short form
_WORD = re.compile(r"[^\W_]+")


class Definitions:
    """What one document says its short forms mean."""

    def __init__(self, document: Analysis, mentions: Sequence[Mention], resources: Resources) -> None:
        self._text = text = document.text
        self._rules = resources.rules
        self._long: dict[str, str] = {}
        for _, pair in document.definitions:
            self._long.setdefault(plain(pair.short), plain(pair.long))
        for short, long in list(self._long.items()):
            if short[-1] == "s" and long[-1] == "s":
                self._long.setdefault(short[:-1], long[:-1])
            else:
                self._long.setdefault(short + "s", long)
        # In "tacrolimus (FK506)" the two mentions are likely to mean the same.
        self._beside: dict[str, str] = {}
        for first, second in pairwise(mentions):
            if second.start - first.end <= 2 and first.type == second.type and first.text != second.text:
                opens = text[first.end : second.start].strip() in ("(", "[")
                if opens and text[second.end : second.end + 1] in ")];,":
                    self._beside.setdefault(second.text, first.text)
                    self._beside.setdefault(first.text, second.text)

    def long_forms(self, name: str) -> list[str]:
        """Return what the text defines a name as, surest first."""
        if not (long := self._long.get(name)):
            return []
        # A marked span has better boundaries than an alignment of letters can give.
        beside = self._beside.get(name, "")
        forms = (beside, long) if len(beside) > len(name) else (long,)
        return [each for form in forms for each in (form, self._expanded(form))]

    def forms(self, query: Query) -> list[Query]:
        """Return a further query for each text that stands for a query's name, surest first."""
        forms = dict.fromkeys(self.long_forms(query.name), Form.DEFINED) or self._likely(query)
        return [query.in_form(text, form) for text, form in forms.items() if text != query.name]

    def _likely(self, query: Query) -> dict[str, int]:
        name = query.name
        forms = {self._expanded(name): Form.EXPANDED}
        for rules in self._rules[query.type]:
            for long in rules.long_forms(query):
                forms[long] = Form.DEFINED
        if name in self._beside:
            forms.setdefault(self._beside[name], Form.APPOSITION)
        elif 2 <= len(name) <= 6 and name[:2].isupper() and name.isalpha():
            forms |= self._spelled_out(query)
        return forms

    def _expanded(self, text: str) -> str:
        """Spell out the short forms inside a longer name: "type 1 DM"."""
        if not self._long or text.islower() or self._long.keys().isdisjoint(_WORD.findall(text)):
            return text
        return _WORD.sub(lambda word: self._long.get(word[0], word[0]), text)

    def _spelled_out(self, query: Query) -> dict[str, int]:
        """Return the names nearby that have the initials of a short form that the text never defines."""
        short, start = query.name, query.spans[0][0]
        nearby = self._text[max(0, start - _NEARBY) : start + _NEARBY]
        runs = list(map(plain, find_spelled_out(short, nearby)))
        if len(short) > 2:  # `DOX` after "doxycycline"
            runs += longer_words(short, nearby)
        named = [(run, entries) for run in runs if (entries := query.view.named(run, query.type))]
        is_sure = len(named) == 1 and any(kind_of(entry.type).is_spelled_out for entry in named[0][1])
        return {run: Form.DEFINED if is_sure else Form.GUESSED for run, _ in named[:2]}
