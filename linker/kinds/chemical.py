"""Chemicals: the dose, form and route that stand beside a drug's name."""

import re
from functools import cache

from linker.kinds.table import CHEMICAL
from linker.linking.rules import Rules
from linker.text.entry_words import any_of, without_extras

_NUMBER = r"\d*[.,]?\d+"
_INTO_A_VEIN = r"^IV\s|\s(?:(?-i:iv)|i\.v\.?)(?!\S)"  # Elsewhere, `IV` is the four of `astragaloside IV`.
_MAY_HAVE_MEASURE = re.compile(r"(?:^|[\s(])(?:[.,]?[0-9]|[Ii]\.?[Vv]\b)").search


@cache
def _measures() -> re.Pattern[str]:
    per = rf"(?:\s?/\s?(?:{_NUMBER}\s?)?(?:{any_of('unit')}|{any_of('per')}))*"
    dose = rf"{_NUMBER}(?:\s?[-/]\s?{_NUMBER}){{0,2}}\s?{any_of('unit')}{per}"
    return re.compile(rf"(?i)\({dose}\)|(?<!\S){dose}(?:\sIV)?(?![^\s,])|\s\d+/\d+(?!\S)|{_INTO_A_VEIN}")


class ChemicalRules(Rules):
    def shorter_forms(self, text: str) -> list[str]:
        return without_extras(text, CHEMICAL, _measures() if _MAY_HAVE_MEASURE(text) else None)


RULES = ChemicalRules
