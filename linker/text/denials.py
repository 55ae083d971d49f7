"""Whether a mention says that what it names is absent."""

import re
from functools import cache

from linker.text.entry_words import any_of

_ABSENCE = re.compile(r"[Nn]on-?[a-z]+|\S+[ -](?:negative|free)").fullmatch


@cache
def _denials() -> tuple[re.Pattern[str], re.Pattern[str]]:
    before, after = any_of("denied before"), any_of("denied after", backwards=True)
    return re.compile(rf"(?i)\?|{before}[\s:]+\w"), re.compile(rf"(?i)\?|\)?{after}[\s:(-]+\w")


def is_denied(text: str) -> bool:
    """Tell `no diabetes`, `r/o pneumonia` and `HIV negative`. In capitals, `NO donor` has nitric oxide."""
    before, after = _denials()
    is_gas = text.startswith("NO ") and not text.isupper()
    return not is_gas and bool(before.match(text) or after.match(text[::-1]))


def says_absent(text: str) -> bool:
    """Tell "non-diabetic", whose nearest name is what it denies. It may still be a name of its own."""
    return _ABSENCE(text) is not None
