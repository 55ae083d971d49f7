"""Cell lines: the species that they tell of, and the species that tells which of them is meant."""

import re
from collections.abc import Iterator
from functools import lru_cache

from linker.index.layout import HUMAN, NameKind
from linker.kinds.table import CELL_LINE
from linker.linking.batch import Query, Scope
from linker.linking.evidence.species import FROM_CELL_LINE, Clue, species_evidence
from linker.linking.resources import Resources
from linker.linking.rules import Rules
from linker.text.keys import strict_key

_CELLS = re.compile(r" (?:cells|cell line|xenograft)")
_CODE = re.compile(r"\b[A-Z][A-Za-z]*-?[A-Za-z]*-?\d[\w-]*|HeLa|LNCaP|HaCaT")
_BEFORE, _AFTER = 30, 70  # characters around "cells" in which a line is sought


class CellLineRules(Rules):
    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._species_named = lru_cache(maxsize=1 << 14)(self._read_species)

    def revise_candidates(self, query: Query) -> None:
        """Of cell lines that share a name, keep those of a species, if there are any: "rat PC12"."""
        scope, lines = query.scope, [each for each in query.candidates if each.entry.type == CELL_LINE]
        if len(lines) < 2 or not (scope.species or scope.document):
            return
        species = scope.species or species_evidence(scope, self.resources).attached(*query.spans[0])
        others = [line for line in lines if species and self._species_of(line.entry.id) not in (0, species)]
        if len(others) < len(lines):
            query.candidates = [each for each in query.candidates if each not in others]

    def species_clues(self, scope: Scope) -> Iterator[Clue]:
        assert scope.document
        for mention in scope.mentions:
            if mention.type == CELL_LINE and (species := self._species_named(mention.text)):
                yield Clue(mention.start, mention.end, species, FROM_CELL_LINE)
        for cells in _CELLS.finditer(scope.document.lower):
            yield from self._lines_near(scope.document.text, cells.start())

    def _lines_near(self, text: str, place: int) -> Iterator[Clue]:
        """Yield the line in "RAW 264.7 cells", and those in "cell lines such as H513 and A549"."""
        before = text[max(0, place - _BEFORE) : place].split(" ")
        for name in (" ".join(before[-2:]), before[-1]):
            if not name.islower() and (species := self._species_named(name)):
                yield Clue(place - len(name), place, species, FROM_CELL_LINE)
                break
        if text.startswith((" cell line", " cells ("), place):
            for code in _CODE.finditer(text, place, place + _AFTER):
                if (species := self._species_named(code[0])) and not self._is_gene(code[0]):
                    yield Clue(*code.span(), species, FROM_CELL_LINE)

    def _is_gene(self, name: str) -> bool:
        return any(e.species == HUMAN and not e.kind for e in self.resources.index.entries(strict_key(name)))

    def _read_species(self, name: str) -> int:
        key = strict_key(name)
        # "T cells", "ES cells" and "CD4 cells" are kinds of cell, whatever Cellosaurus lists.
        if len(key) < 4 or key.startswith("cd") or (key.isalpha() and " " in name):
            return 0
        lines = [e for e in self.resources.entries(key) if e.type == CELL_LINE and e.kind <= NameKind.ALIAS]
        best = max(lines, key=lambda line: (line.popularity, line.name_count, -line.kind), default=None)
        return self._species_of(best.id) if best else 0

    def _species_of(self, line: str) -> int:
        return self.resources.index.species_of(self.resources.card(line).species)


RULES = CellLineRules
