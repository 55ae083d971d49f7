"""Whether a mention says that what it names is absent."""

import re

from linker.text.entry_words import without_end, without_start

_AS_SPACE = re.compile(r"[ :(-]{2,}|[:(-]").sub
_ABSENCE = re.compile(r"[Nn]on-?[a-z]+|\S+[ -](?:negative|free)").fullmatch


def is_denied(text: str) -> bool:
    """Tell `no diabetes`, `r/o pneumonia` and `HIV negative`. In capitals, `NO donor` has nitric oxide."""
    if text.startswith("NO ") and not text.isupper():
        return False
    spaced = _AS_SPACE(" ", text.rstrip(")"))
    is_doubted = "?" in (text[:1], text[-1:])
    return (
        is_doubted
        or without_start(text, "denied before") != text
        or without_end(spaced, "denied after") != spaced
    )


def says_absent(text: str) -> bool:
    """Tell "non-diabetic", whose nearest name is what it denies. It may still be a name of its own."""
    return _ABSENCE(text) is not None
