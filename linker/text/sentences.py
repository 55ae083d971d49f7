"""Split biomedical prose into sentences."""

import re
from itertools import pairwise

from linker.data import read_words
from linker.document import Document

_NEVER_LAST = read_words("sentence_abbreviations.txt")
# These are shortened words only before a number: "cat. no. A12", but "in the cat. It".
_BEFORE_NUMBERS = frozenset({"no", "nos", "cat", "ca", "tab", "vol", "pp", "ref", "refs", "eq", "eqs"})
_OPENERS = read_words("sentence_openers.txt")

# One leading character class lets the search skip ordinary text quickly.
_BREAK = re.compile(
    r"""[.?!\n\r\u2029](?:
        (?<=[.?!])
            (?: (?<=[a-z)]{2}\.)  # a citation after the stop
                (?: \[[\d,–-]{1,20}\] | \d{1,3}(?:[,–-]\d{1,3}){0,9}(?=\s++[A-Z][a-z]) ) )?
            [)\]"'”’]{0,3} (?=\s++(?P<next>\S{1,24}))
      | (?: (?<=\n) | (?<=\r)\n?+ ) [^\S\r\n]*+ [\r\n]  # a blank line
      | (?<=\u2029)
    )""",
    re.VERBOSE,
)
_LOOKS_AHEAD = 60  # characters past a full stop that `_BREAK` reads
_OPENING = "([\"'“‘"
_DOTTED = re.compile(r"(?:[A-Za-z]\.)*[A-Za-z]|al|etc|spp?|Inc|Ltd|Co|Corp|Jr|resp")
# "p53", "mRNA", "β-catenin" and "c-Myc" keep their small letter at the start of a sentence.
_SYMBOL = re.compile(r"[a-z]{1,5}-?[A-Z\d]|[α-ω]|(?:[a-z]|alpha|beta|gamma|cis|trans)-")


def split_sentences(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each sentence, without the white space around it.

    A blank line ends a sentence; a single line break does not.

    >>> split_sentences("E. coli grew (Fig. 2). p53 fell.")
    [(0, 22), (23, 32)]
    """
    ends = [match.end() for match in _BREAK.finditer(text) if _ends_sentence(text, match)]
    spans = []
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        piece = text[start:end].lstrip()
        if piece:
            start = end - len(piece)
            spans.append((start, start + len(piece.rstrip())))
    return spans


def sentence_end(text: str, start: int, end: int) -> int:
    """Return where the first sentence to end between two offsets ends, or -1."""
    for match in _BREAK.finditer(text, start, end + _LOOKS_AHEAD):
        if match.start() < end and _ends_sentence(text, match):
            return match.end()
    return -1


def sentence_spans(document: Document) -> list[tuple[int, int]]:
    """Return the start and end of each sentence. None crosses the edge of a passage."""
    text = document.text
    edges = {edge for p in document.passages for edge in (p.start, p.end) if 0 < edge < len(text)}
    return [
        (offset + start, offset + end)
        for offset, limit in pairwise([0, *sorted(edges), len(text)])
        for start, end in split_sentences(text[offset:limit])
    ]


def _ends_sentence(text: str, match: re.Match[str]) -> bool:
    if match["next"] is None:
        return True
    following = match["next"].lstrip(_OPENING)
    if not following[:1].isalnum() or (following[0].islower() and not _SYMBOL.match(following)):
        return False
    stop = match.start()
    if match[0] != ".":
        return not match["next"].startswith(("(", "[")) or following.istitle()
    words = text[max(0, stop - 16) : stop + 1].rsplit(None, 2)[-2:]
    last = words[-1][:-1].lstrip(_OPENING)
    if last.lower() in _BEFORE_NUMBERS:
        return following.rstrip(",:").isalpha()
    if last.lower() in _NEVER_LAST and not last.isupper():
        return False
    if _DOTTED.fullmatch(last):
        return _starts_afresh(last, following, words[0])
    return True


def _starts_afresh(last: str, following: str, earlier: str) -> bool:
    """Decide after "et al.", "i.v." or a single letter, whose full stop may also end the sentence."""
    if following.rstrip(",:") in _OPENERS or (following.endswith(":") and following.isupper()):
        return True
    # "vitamin D. Patients" ends a sentence; "by J. Smith" and "E. Coli" do not.
    is_label = len(last) == 1 and len(earlier) > 4 and earlier.isalpha() and earlier.islower()
    return is_label and following[0].isalpha() and not following.endswith(".")
