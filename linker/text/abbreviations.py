"""Find the short forms that a text defines with brackets."""

import re
from collections.abc import Iterator

from linker.document import Abbreviation
from linker.text.alignment import (
    CLAUSE_WORDS,
    FUNCTION_WORDS,
    GREEK_NAME,
    find_shuffled_start,
    find_start,
    letters_of,
)
from linker.text.brackets import is_balanced

_LONGEST_LONG_FORM = 200
_LONGEST_SHORT_FORM = 16
_MOST_LETTERS = 10


def _bracketed(opening: str, closing: str) -> re.Pattern[str]:
    """Match an opening bracket and capture what it holds. The bounded depth keeps unbalanced text linear."""
    plain = f"[^{opening}{closing}]++"
    content = plain
    for _ in range(2):
        content = f"(?:{plain}|{opening}{content}{closing})++"
    return re.compile(f"{opening}(?=({content}){closing})")


# Two patterns, because the search for one literal character is several times faster than for a class.
_ROUND = _bracketed(r"\(", r"\)")
_SQUARE = _bracketed(r"\[", r"\]")
_SEPARATOR = re.compile(r"[;,:]\s|;|\s?=|\sor\s")
_INTRODUCTION = re.compile(r"(?:abbreviated|hereafter|termed|called|or)(?: (?:referred )?(?:to|as))*,? ")
_NOT_SHORT_FORM = re.compile(
    r"[<>=%±≤≥]|^[\W\d]*$|^[-+]|^\d[\d.,-]*\s|^[IVX]+$|^[ivx]+$|^(?:19|20)\d\d|\s(?:19|20)\d\d"
    r"|^(?:[Ff]ig(?:ure)?s?|[Tt]ables?|[Rr]efs?|[Gg]roups?|[Dd]ays?|and|or|in|of|see|e\.g|i\.e)\b"
)
_CLAUSE_END = re.compile(
    r"[.?!;:\n](?:(?<=[;:])\s|(?<=\n)\s*\n|(?<!\n)(?<!\b[A-Z]\.)(?<!\bSt\.)\s++(?![a-z]+\b))"
)
_INNER_SHORT_FORM = re.compile(r"(?<=\s)\((?=[^\s()]{0,8}[A-Z])[^\s()]{1,12}\)")
_SUBSCRIPT = re.compile(r"\([a-z]\)$|\][a-z]$")
_CITATION = re.compile(r" (?:et al\b|(?:19|20)\d\d[a-z]?(?:[;,]|$))")
_HAS_LETTER = re.compile(r"[^\W\d]").search
_NUMBER = re.compile(r"\d+")
_NOT_LONG_FORM = re.compile(r"[(\[]\S*[)\]],?\s|[^A-Za-z]*$")
# What a chemical name may have before the first letter of its short form: "2,4-", "N-", "(+/-)-", "17beta-".
_LOCANTS = re.compile(rf"(?:[\W\d]|(?<![^\W\d])(?:{GREEK_NAME}|cis|trans|[^\W\d])(?![^\W\d]))*+")
_ORDINARY_WORDS = FUNCTION_WORDS | CLAUSE_WORDS
_QUOTES = "\"“”‘’' \t\r\n\xa0"


def find_abbreviations(text: str) -> list[Abbreviation]:
    """Return the distinct definitions of a text, as written and in order of appearance.

    >>> find_abbreviations("Tissue factor (TF) starts coagulation (Fig. 2).")
    [Abbreviation(short='TF', long='Tissue factor')]
    """
    return list({pair: None for _, pair in find_definitions(text)})


def find_definitions(text: str) -> list[tuple[int, Abbreviation]]:
    """Return each definition with the offset of its bracket, in order."""
    brackets = list(_ROUND.finditer(text))
    if "[" in text:
        brackets = sorted([*brackets, *_SQUARE.finditer(text)], key=re.Match.start)
    return [(each.start(), pair) for each in brackets if (pair := _definition(text, each.start(), each[1]))]


def _definition(text: str, opening: int, content: str) -> Abbreviation | None:
    """Read the bracket at `opening` as "long (SF)", as "SF (long)" or as "(long, SF)"."""
    if len(content) > _LONGEST_LONG_FORM or not _HAS_LETTER(content):
        return None
    if introduction := _INTRODUCTION.match(content):
        content = content[introduction.end() :]
    pieces = _SEPARATOR.split(content)
    first = pieces[0].strip(_QUOTES)
    before = text[max(0, opening - _LONGEST_LONG_FORM) : opening]
    spaced = before[-1:].isspace()
    is_candidate = _is_short_form(first) and _fits_place(
        first, spaced, content[1:].lstrip()[:1] not in ("=", ":")
    )
    if is_candidate and (long := _long_form_ending(first, before)):
        return Abbreviation(first, long)
    if len(first) < 5 or _CITATION.search(content):
        return None
    if spaced and (pair := _short_form_first(before, first, content)):
        return pair
    if len(pieces) > 1:
        second = pieces[1].strip(_QUOTES)
        if _is_symbol(second) and _is_long_form(second, first):
            return Abbreviation(second, first)
    return None


def _is_short_form(name: str) -> bool:
    if name.isalpha() and 1 < len(name) < 8 and name.isupper():
        return bool(name.strip("IVX")) or name == "IV"
    if not 0 < len(name) <= _LONGEST_SHORT_FORM or name.count(" ") > 2 or _NOT_SHORT_FORM.search(name):
        return False
    if name in _ORDINARY_WORDS:
        return False
    # An ordinary word or two in brackets is an aside.
    return not name.islower() or (" " not in name and (len(name) < 6 or not name.isalpha()))


def _is_symbol(name: str) -> bool:
    """Tell whether a name looks like a short form even without brackets around it."""
    tail = name[1:]
    return (
        tail != tail.lower() or (len(name) < 6 and not name.islower() and len(name) > 1)
    ) and _is_short_form(name)


def _fits_place(short: str, spaced: bool, valueless: bool) -> bool:
    """Rule out subscripts such as "T(max)" and "poly(A)", and statistics such as "(P = 0.1)"."""
    if len(short) == 1:
        return spaced and valueless and short.isupper() and short not in "AB"  # those mark figure panels
    return spaced or (short[0].isalpha() and not short.islower())


def _long_form_ending(short: str, before: str) -> str | None:
    """Return the long form with which the text before a short form ends."""
    letters = letters_of(short)
    if not 0 < len(letters) <= _MOST_LETTERS:
        return None
    if (plain := _one_word_per_letter(letters, before)) and _expands(short, plain):
        return plain
    phrase = _CLAUSE_END.split(before)[-1].rstrip(_QUOTES + ",")
    if len(letters) == 1:
        phrase = phrase.rpartition(" ")[2]
    start = None
    if ")" in phrase:
        # The letters of "growth hormone (GH) receptor (GHR)" are in its words, not in the inner short form.
        start = _align(short, letters, _INNER_SHORT_FORM.sub(lambda inner: " " * len(inner[0]), phrase))
    if start is None and (start := _align(short, letters, phrase)) is None:
        return None
    long = phrase[_name_start(phrase, start) :].lstrip(_QUOTES)
    return long if _expands(short, long) else None


def _one_word_per_letter(letters: str, before: str) -> str | None:
    """Settle the commonest kind of definition without a search."""
    words = before.rsplit(" ", len(letters) + 1)[-len(letters) - 1 : -1]
    if not before.endswith(" ") or len(words) < len(letters):
        return None
    for letter, word in zip(letters, map(str.lower, words), strict=True):
        if not word.isalpha() or word[0] != letter or word in _ORDINARY_WORDS:
            return None
    return " ".join(words)


def _align(short: str, letters: str, phrase: str) -> int | None:
    """Return where the long form starts, trying the letters as written and then the usual liberties."""
    rotated = letters[-1] + letters[:-1]
    if _SUBSCRIPT.search(short) and (start := find_start(rotated, phrase)) is not None:
        return start
    if (start := find_start(letters, phrase)) is not None or len(letters) == 1:
        return start
    if (start := find_shuffled_start(letters, phrase)) is not None:
        return start
    for variant in _variants(short, letters, phrase):
        if (start := find_start(variant, phrase, strict=True)) is not None:
            return start
    return None


def _variants(short: str, letters: str, phrase: str) -> Iterator[str]:
    if short[-1] == "s" and len(letters) > 2:
        yield letters[:-1]
    if "OH" in short and "hydroxy" in phrase:
        yield letters.replace("oh", "h")
    if len(letters) > 2 and not short.isupper():  # "fetal hemoglobin (HbF)"
        yield letters[-1] + letters[:-1]
    bare = _NUMBER.sub("", letters)
    if 1 < len(bare) < len(letters):
        # The number may be elsewhere or left out, but a different number is a different thing.
        numbers = _NUMBER.findall(" ".join(phrase.split()[-len(letters) :]))
        if not numbers or set(numbers) & set(_NUMBER.findall(letters)):
            yield bare


def _name_start(phrase: str, start: int) -> int:
    """Move a start within a chemical name to the front of that name."""
    if not start or phrase[start - 1].isspace():
        return start
    front = start - len(phrase[:start].rsplit(None, 1)[-1])
    if (
        phrase[front].lower() == phrase[start].lower()
        and phrase[front : start - 1].isalpha()
        and phrase[start - 1] == "-"
    ):
        return front  # "tissue-type plasminogen activator (tPA)"
    for candidate in (front, front + 1):
        if _LOCANTS.fullmatch(phrase, candidate, start) and is_balanced(phrase[candidate:]):
            return candidate
    return start if is_balanced(phrase[start:]) else front


def _short_form_first(before: str, first: str, content: str) -> Abbreviation | None:
    words = before.rsplit(None, 1)
    short = words[-1].lstrip("([").strip(_QUOTES) if words else ""
    if _is_symbol(short):
        for long in dict.fromkeys((first, content.partition(";")[0].strip(_QUOTES))):
            if _is_long_form(short, long):
                return Abbreviation(short, long)
    return None


def _is_long_form(short: str, phrase: str) -> bool:
    """Tell whether the whole phrase is what the short form stands for."""
    return _long_form_ending(short, phrase) == phrase


def _expands(short: str, long: str) -> bool:
    if len(long) <= len(short) + 1 or _NOT_LONG_FORM.match(long):
        return False
    words = long.split()
    is_cut_off = words[-1] in FUNCTION_WORDS and words[-1] != "a"
    return not is_cut_off and short not in words and is_balanced(long)
