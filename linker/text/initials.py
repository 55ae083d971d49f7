"""Guess the long form of a short form that a text never defines, from word initials alone."""

import re
from functools import cache

from linker.text.alignment import CLAUSE_WORDS, FUNCTION_WORDS

_SHORT_FORM = re.compile(r"(?=.*[A-Z].*[A-Z])[A-Za-z][A-Za-z\d-]{1,9}")
_PIECE = re.compile(r"[A-Za-z]|\d+")
_WORD = re.compile(r"[^\W_]+(?:['’]s)?")
_GAP = r"[\s\-‐‑–]{1,8}+"
_REST_OF_WORD = r"[^\W_]*+(?:['’]s)?+"
_SKIPPED = f"(?:{'|'.join(sorted(FUNCTION_WORDS))}){_GAP}"
_NEXT_WORD = re.compile(rf"{_GAP}([^\W_]++(?:['’]s)?+)").match
_MOST_SKIPPED = 2
_LETTERS = re.compile(r"[^\W_]+").match


def find_spelled_out(short: str, text: str) -> list[str]:
    """Return the distinct runs of words whose initials spell the short form, as written and in order.

    Runs that differ only in case count as one. Most are chance, so the caller has to look them up.

    >>> find_spelled_out("AML", "Adults with acute myeloid leukemia were treated.")
    ['acute myeloid leukemia']
    """
    initials = _initials(short)
    if len(initials) < 2:
        return []
    found: dict[str, str] = {}
    for first in _first_word(initials[0]).finditer(text):
        # The second word's first letter rules out nearly all, unless a function word comes between.
        if first[1] or first[2].lower() == initials[1][0]:
            run = text[first.start() : _end_of_run(text, first.end(), initials[1:])]
            if run and _is_name(short, run):
                found.setdefault(run.lower(), run)
    return list(found.values())


def _initials(short: str) -> tuple[str, ...]:
    """Return the letters and numbers of a short form without its plural, or nothing for any other name."""
    if len(short) > 10 or not _SHORT_FORM.fullmatch(short):
        return ()
    return tuple(_PIECE.findall(short.removesuffix("s").lower()))


def _end_of_run(text: str, place: int, initials: tuple[str, ...], skipped: int = 0) -> int:
    """Return where the words that follow a place have spelled the initials, or 0 if they do not."""
    if not initials:
        return place
    if (found := _NEXT_WORD(text, place)) is None:
        return 0
    word = found[1]
    spells = (word if word.isdigit() else word[0].lower()) == initials[0]
    end = _end_of_run(text, found.end(), initials[1:]) if spells else 0
    if not end and word in FUNCTION_WORDS and skipped < _MOST_SKIPPED:
        return _end_of_run(text, found.end(), initials, skipped + 1)
    return end


def _is_name(short: str, run: str) -> bool:
    words = _WORD.findall(run)
    # A capital "A" at the end is a letter, as in "protein kinase A".
    if words[0].lower() in FUNCTION_WORDS or words[-1] in FUNCTION_WORDS:
        return False
    return short not in words and CLAUSE_WORDS.isdisjoint(map(str.lower, words))


@cache
def _first_word(initial: str) -> re.Pattern[str]:
    """Match a word with this initial. Capture a function word after it, or else the next initial."""
    start = rf"[{initial}{initial.upper()}](?<!\w.)(?<!\w['’].)"
    return re.compile(rf"{start}{_REST_OF_WORD}(?={_GAP}(?:({_SKIPPED})|(\w)))")


def longer_words(short: str, text: str) -> list[str]:
    """Return the first word in lower case, and in title case, that a short form may be the start of."""
    found = []
    for head in (short.lower(), short.title()):
        start = text.find(head)
        while start >= 0:
            word = _LETTERS(text, start)
            if word and not text[start - 1 : start].isalnum() and len(word[0]) > 2 * len(short):
                found.append(word[0])
                break
            start = text.find(head, start + 1)
    return found
