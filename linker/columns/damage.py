"""Flagging the symbols that a spreadsheet has turned into dates or numbers, with what they may have been."""

from collections.abc import Iterable, Sequence

from linker.columns.answers import Answer, AnyLinker, CellStatus, each_link, shown
from linker.link import Candidate, Link
from linker.linking.explain import Reason
from linker.linking.options import Choices
from linker.text import spreadsheet_damage as damage

_MOST_RIKEN_SEARCHES = 50  # each tries up to a few thousand names
_CANDIDATES = 10  # room for a symbol's namesakes in subspecies


class DamagedCells:
    """Only the column as a whole tells a count of days from an Entrez ID."""

    def __init__(self, linker: AnyLinker, texts: Sequence[str], type_: str, choices: Choices) -> None:
        self._linker, self._type = linker, type_
        self._holds_ids, self._only_numbers = damage.holds_ids(texts), all(map(str.isdecimal, texts))
        self._choices: Choices = {**choices, "top": _CANDIDATES, "homologs_in": None}
        self._riken_searches = 0
        self._possible: dict[str, list[Candidate]] = {}

    def flag(self, link: Link) -> Answer | None:
        if not damage.may_be_damaged(text := link.text):
            return None
        if not link.ids and (symbols := damage.date_symbols(text)) is not None:
            return self._flagged("date", self._named(symbols), Reason.DATE)
        if not link.ids and damage.is_float(text):
            self._riken_searches += 1
            symbols = damage.riken_symbols(text) if self._riken_searches <= _MOST_RIKEN_SEARCHES else []
            return self._flagged("number", self._named(symbols), Reason.ROUNDED_NUMBER)
        symbols = [] if self._holds_ids else damage.serial_symbols(text)
        if (possible := self._named(symbols)) or (symbols and not self._only_numbers):
            return self._flagged("date", [*possible, *link.candidates], Reason.DAY_NUMBER)
        return None

    def _flagged(self, status: CellStatus, possible: list[Candidate], reason: Reason) -> Answer:
        return Answer(status, type=self._type, runner_up=shown(possible), note=reason.words())

    def _named(self, symbols: Iterable[str]) -> list[Candidate]:
        """Return the genes that have one of these names, or whose homologs do."""
        symbols = list(symbols)
        new = [symbol for symbol in symbols if symbol not in self._possible]
        for link in each_link(self._linker, new, self._type, self._choices):
            named = [c for c in link.candidates if c.matched.upper() == link.text.upper() and link.score]
            self._possible[link.text] = [c for c in named if not c.via] or named
        return list({c.id: c for symbol in symbols for c in self._possible[symbol]}.values())
