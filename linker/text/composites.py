"""Split a mention that names several things, such as "Smad2/3" or "breast and ovarian cancer"."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product

from linker.text.alignment import GREEK_NAME
from linker.text.brackets import is_balanced

Reading = tuple[str, ...]

_LONGEST_MENTION = 200
_MOST_PARTS = 12
_MOST_READINGS = 4

_DASHES = str.maketrans("‐‑–−", "----")
_JOINING_WORDS = frozenset({"and", "or", "to", "through", "well"})
_RANGE_HINT = re.compile(r"[-‐‑–−](?<=\d.)\d")
_RANGE = re.compile(
    r"(.*[^\d\W][- ]?)([1-9]\d?)(?:-| to (?:\1)?| through (?:\1)?)([1-9]\d?)(?<!\d{3})( \D+)?"
)
_RANGE_END = re.compile(r"\d(?:-\d| to | through )").search  # many times faster than a failure of `_RANGE`
_ASIDE = re.compile(r" \([^()]*\)(?=[- ,]|$)| both(?= )")
_CONJUNCTION = r"(?:and/or|and|or|as well as|&)"
# A comma without a space is a chemical locant ("2,4-"), and a slash between signs a genotype ("+/-").
_SEPARATOR = re.compile(
    rf",? {_CONJUNCTION} (?:the )?|, |(?<!&amp); ?|,(?=-)"
    r"|(?<=\d)&(?:amp;)?(?=\d)|(?<![+(])(?<!-(?=/-))/(?![+)])"
)
_PREFIX = "(hypo|hyper|micro|macro|pre|post|intra|extra|mono|di|tri|poly|brady|tachy)"
_SUSPENDED_PREFIX = re.compile(rf"(?i){_PREFIX}-(?: {_CONJUNCTION} |/){_PREFIX}(.+)")
_FINAL_CONJUNCTION = re.compile(rf" {_CONJUNCTION} ")

# What tells the members of a series apart: "2", "3a", "II", "B", "beta", "1A1", "A9", "2 alpha".
_GREEK = rf"(?:{GREEK_NAME}|[α-ω])"
_LABEL = (
    rf"(?:\d+(?:[A-Z]\d+|[A-Za-z]|-[35]p| ?{_GREEK})?|[IVX]+[ABab]?"
    rf"|[A-Za-z]\d*(?: {_GREEK})?|{_GREEK}(?:\d*|[IV]+))"
)
_LABEL_AND_HEAD = re.compile(rf"(-?)({_LABEL})((?:[- ].+)?)")
# The end of the first name that a later label replaces, by the look of that label.
_REPLACED = [
    (re.compile(label), [re.compile(f"(?:{end})$") for end in ends])
    for label, ends in (
        (r"\d+[A-Z]\d+", [r"\d+[A-Z]\d+"]),
        (r"\d.*", [rf"\d+(?:[a-z]|-[35]p| ?{_GREEK})?", r"\d+[A-Z]"]),
        (rf"{_GREEK}.*", [rf"{_GREEK}(?: ?\d*|[IV]+)"]),
        (r"[IVX]+[ABab]?", [r"[IVX]+[ABab]?", r"[A-Z]"]),
        (r"[A-Z]\d.*", [r"[A-Z]\d+"]),
        (r"[a-z]\d.*", [r"(?<![A-Za-z])[a-z]\d+"]),
        (r"[A-Z]", [r"[A-Z]", r"[A-Z]\d+"]),
        (r"[a-z]", [r"(?<![a-z])[a-z]", r"[α-ω]"]),
    )
]
_SERIES_WORD = re.compile(r" (?:isoforms?|subunits?)(?=[- ]$)")
_PLURAL = re.compile(r"(?<=[^\Wsiu])(?<!diabete)(?<!herpe)s(?=[- ]$)")
_PREPOSITION = re.compile(r" (?:of|in|on|to)(?: the)? ")


def split_composite(text: str) -> list[Reading]:
    """Return the ways to read a mention as several full names, likeliest first; none for a plain name.

    Grammar alone cannot tell "renal and hepatic failure" from "nausea and chest pain", and some single names
    look composite, so the caller looks up the whole name first and then picks a reading that it knows.

    >>> split_composite("MMP-1, -2")
    [('MMP-1', 'MMP-2')]
    """
    if not _may_be_composite(text) or len(text) > _LONGEST_MENTION:
        return []
    return _likeliest_readings(text).copy()


@lru_cache(maxsize=1 << 12)  # several stages ask
def _likeliest_readings(text: str) -> list[Reading]:
    text = " ".join((text if text.isascii() else text.translate(_DASHES)).split())
    readings = (reading for reading in _readings(_ASIDE.sub("", text)) if _is_sound(reading))
    return list(islice(dict.fromkeys(readings), _MOST_READINGS))


def _is_sound(reading: Reading) -> bool:
    return len(set(reading)) > 1 and all(is_balanced(part) and not part.isdigit() for part in reading)


def _may_be_composite(text: str) -> bool:
    if text.isalnum():
        return False
    if "/" in text or "," in text or ";" in text or "&" in text or _RANGE_HINT.search(text):
        return True
    return not _JOINING_WORDS.isdisjoint(text.split())


def _readings(text: str) -> Iterator[Reading]:
    if _RANGE_END(text) and (match := _RANGE.fullmatch(text)):
        stem, first, last, head = match.groups("")
        if 0 < int(last) - int(first) < _MOST_PARTS:
            yield tuple(f"{_singular(stem)}{number}{head}" for number in range(int(first), int(last) + 1))
        return
    if match := _SUSPENDED_PREFIX.fullmatch(text):
        yield match[1] + match[3], match[2] + match[3]
        return
    items = [item.strip() for item in _SEPARATOR.split(text)]
    if not 1 < len(items) <= _MOST_PARTS or not all(any(map(str.isalnum, item)) for item in items):
        return
    announced = [f"{items[0]} {items[1]}", *items[2:]]  # "DNA polymerases, alpha or delta"
    if series := list(_series(items)) or (
        len(items) > 2 and items[0].endswith("s") and list(_series(announced))
    ):
        yield from series
    elif "/" in text or _FINAL_CONJUNCTION.search(text) or all(map(_is_symbol, items)):
        if len(items) > 3 and text.count(" and ") > 1:  # "lung, breast and head and neck cancers"
            yield from islice(_coordinations([*items[:-2], " and ".join(items[-2:])]), 1)
        # Commas alone mark an inverted name: "diabetes mellitus, insulin-dependent".
        yield from _coordinations(items)
    elif text.count(";") == len(items) - 1:
        yield tuple(items)


def _series(items: list[str]) -> Iterator[Reading]:
    """Read "Smad2/3" and "type I and II collagen": later items are labels that replace the first one's."""
    matches = [match for item in items[1:] if (match := _LABEL_AND_HEAD.fullmatch(item))]
    if len(matches) < len(items) - 1 or any(match[3] for match in matches[:-1]):
        return
    labels, head = [match[2] for match in matches], matches[-1][3]
    first = items[0].rstrip("-")
    ends = next((ends for label, ends in _REPLACED if label.fullmatch(labels[0])), [])
    own = next((match for end in ends if (match := end.search(first))), None)
    if own is None:
        return
    stem = first[: own.start()]
    for name in dict.fromkeys((_singular(_SERIES_WORD.sub("", stem)), stem)):
        yield tuple(name + label + head for label in (own[0], *labels))
    if stem and labels[0][0].isalpha() and labels[0][-1].isdigit() and not matches[0][1]:
        yield (first + head, *(label + head for label in labels))  # "CD4/C3"


def _singular(stem: str) -> str:
    """Turn the "vitamins " of "vitamins A and C" into "vitamin "."""
    return _PLURAL.sub("", stem)


def _coordinations(items: list[str]) -> Iterator[Reading]:
    """Read items that may share words before the first of them, after the last, or both."""
    first, *middle, last = items
    if first.endswith("-") and "-" in last:  # "L- and T-type channels"
        head = last.partition("-")[2]
        yield (*(f"{item.rstrip('-')}-{head}" for item in items[:-1]), last)
    if preposition := _PREPOSITION.search(first):  # "cancer of the breast and ovary"
        yield (first, *(first[: preposition.end()] + item for item in items[1:]))
    opening, closing = first.split(" "), last.split(" ")
    whole = _is_symbol(first) and _is_symbol(last)
    for shared, own in _cuts(len(opening), len(closing), whole):
        before, after = opening[:shared], closing[own:]
        cores = [opening[shared:], *(item.split(" ") for item in middle), closing[:own]]
        if "and" in (closing[own - 1], *after[:1]):
            continue
        if not any(word in core for core in cores for word in (*before, *after)):
            yield tuple(" ".join((*before, *core, *after)) for core in cores)


@lru_cache(maxsize=1 << 10)
def _cuts(opening: int, closing: int, whole: bool) -> list[tuple[int, int]]:
    """Return how many of the first item's words may be shared, with how many of the last may be its own."""
    cuts = product(range(min(opening, 6)), range(1, min(closing, 6) + 1))
    return sorted(cuts, key=lambda cut: _oddness(cut, opening, closing, whole))


def _oddness(cut: tuple[int, int], opening: int, closing: int, whole: bool) -> float:
    """Rank a cut: items of equal length are likeliest, then those that share only a last word."""
    shared, own = cut
    first_length, head_length = opening - shared, closing - own
    if not shared and not head_length:
        return 0 if whole else 1.5
    if not shared and head_length == 1:
        return min(abs(first_length - own), 1) + 0.1
    return abs(first_length - own) + 0.2 * (first_length - 1) + (0.5 if not head_length else 0)


def _is_symbol(item: str) -> bool:
    return " " not in item and not item.islower()
