"""Diseases: stages and grades, and names that MEDIC has left behind."""

import re

from linker.index.layout import NameKind
from linker.kinds.table import DISEASE
from linker.linking.batch import Search
from linker.linking.hits import Level, Route
from linker.linking.rules import Rules
from linker.text.entry_words import without_extras

_NUMERAL = r"(?:[0-5]|I{1,3}|IV|V)[a-c]?"
_STAGE = rf"(?:stage|grade|class)\s{_NUMERAL}(?:[-/]{_NUMERAL})?"
_STAGES = re.compile(rf"(?i)\({_STAGE}\)|(?<!\S){_STAGE}(?![^\s,])")
_STAGE_WORD = re.compile("stage|grade|class").search


class DiseaseRules(Rules):
    def shorter_forms(self, text: str) -> list[str]:
        return without_extras(text, DISEASE, _STAGES if _STAGE_WORD(text.lower()) else None)

    def revise_exact(self, search: Search) -> None:
        """MEDIC leaves a name on a broader heading after MeSH has given it to a disease of its own."""
        if len(search.hits) < 2:
            return
        named = [hit for hit in search.hits if hit.entry.type == DISEASE and hit.route == Route.NAME]
        if any(hit.entry.kind <= NameKind.SYNONYM and hit.level < Level.LOOSE for hit in named):
            outdated = [hit for hit in named if hit.entry.kind >= NameKind.RELATED]
            search.hits = [hit for hit in search.hits if hit not in outdated]


RULES = DiseaseRules
