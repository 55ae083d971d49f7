"""The keys under which names are stored and mentions are looked up.

A change to what these functions return needs a new `RULES_VERSION` in `linker.index.layout`.
"""

import re
import string
import unicodedata
from functools import lru_cache

_GREEK = dict(
    zip(
        "αβγδεζηθικλμνξοπρστυφχψω",
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma"
        " tau upsilon phi chi psi omega".split(),
        strict=True,
    )
)
# The German sharp s is a common stand-in for beta.
_LOOK_ALIKES = {"ß": "beta", "ς": "sigma", "∆": "delta", "−": "-", "ø": "o", "æ": "ae", "œ": "oe", "ł": "l"}
_APOSTROPHES = "‘’′´`ʼ"


class _Folding(dict[int, str]):
    """A translation table that works each character out when it is first met."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        if char in _APOSTROPHES:
            folded = "'"
        elif char in "®™©":
            folded = ""
        else:
            folded = "".join(map(_fold_character, unicodedata.normalize("NFKD", char)))
        self[code] = folded
        return folded


def _fold_character(char: str) -> str:
    lower = char.lower()
    if spelled := _GREEK.get(lower) or _LOOK_ALIKES.get(lower):
        return spelled
    if char.isascii() or char.isalnum():
        return char
    category = unicodedata.category(char)
    return "" if category in ("Mn", "Cf") else "-" if category == "Pd" else " "


_FOLDING = _Folding()


def plain(text: str) -> str:
    """Spell Greek letters out, drop accents, and make dashes, quotes and spaces ordinary. Case stays."""
    return " ".join((text if text.isascii() else text.translate(_FOLDING)).split())


_LOWER = bytes.maketrans(string.ascii_uppercase.encode() + b"\1", string.ascii_lowercase.encode() + b".")
_NOT_ALPHANUMERIC = bytes(code for code in range(128) if code != 1 and not chr(code).isalnum())
_BETWEEN_DIGITS = re.compile(r"(?<=[0-9])[\W_]+(?=[0-9])")
_DIGITS_APART = re.compile(r"[0-9][\W_]+[0-9]").search


def strict_key(text: str) -> str:
    """Return the letters and digits in lower case, so that `IL-1β` meets `il1beta`.

    Numbers stay apart: `H1-2` is not `H12`.
    """
    if not text.isascii():
        text = text.translate(_FOLDING).lower()
    if "\1" in text:
        text = text.replace("\1", " ")
    if _DIGITS_APART(text):
        text = _BETWEEN_DIGITS.sub("\1", text)
    return text.encode().translate(_LOWER, _NOT_ALPHANUMERIC).decode()


_NOT_IN_LINES = _NOT_ALPHANUMERIC.replace(b"\n", b"")
_BETWEEN_DIGITS_OF_LINE = re.compile(r"[^0-9A-Za-z\n](?<=[0-9].)[^0-9A-Za-z\n]*+(?=[0-9])")


def strict_keys(texts: list[str]) -> list[str]:
    """Return the `strict_key` of each text, in a few passes over them all."""
    if len(texts) == 1:
        return [strict_key(texts[0])]
    lines = "\n".join([text if text.isascii() else "" for text in texts])
    if "\1" in lines or lines.count("\n") != len(texts) - 1:
        return list(map(strict_key, texts))
    marked = _BETWEEN_DIGITS_OF_LINE.sub("\1", lines).encode()
    keys = marked.translate(_LOWER, _NOT_IN_LINES).decode().split("\n")
    return [key or strict_key(text) for key, text in zip(keys, texts, strict=True)]


_TOKEN = re.compile(r"[^\W\d_]+|\d+")


def tokens(text: str) -> list[str]:
    """Return the runs of letters and the runs of digits, in lower case."""
    return _TOKEN.findall((text if text.isascii() else text.translate(_FOLDING)).lower())


_FILLERS = frozenset({"of", "the", "and", "in", "to", "with", "for", "type", "by", "or", "on", "from"})
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split()
_SHORT_FORMS = {numeral: str(number) for number, numeral in enumerate(_ROMAN, 1)} | {
    name: name[0] for name in ("alpha", "beta", "gamma", "delta", "epsilon", "zeta", "kappa")
}
_GLUED_GREEK = re.compile("(alpha|beta|gamma|delta|epsilon|zeta|kappa)")
_POSSESSIVE = re.compile(r"(?<=\w\w)['’][sS]\b")
_SPELLINGS = (
    (re.compile(r"ies$"), "y"),
    (re.compile(r"(ss|x|ch|sh|[^a]us)es$"), r"\1"),
    (re.compile(r"([ao])ses$"), r"\1sis"),
    (re.compile(r"(?<![siu])s$"), ""),
    (re.compile(r"(?<=..)ae$"), "a"),
    (re.compile(r"[ao]e(?=..)"), "e"),
    (re.compile(r"(?<=...)our"), "or"),
    (re.compile(r"sulph"), "sulf"),
    (re.compile(r"(?<=...)is(e|ed|ing|ation)$"), r"iz\1"),
    (re.compile(r"(?<=..[bt])re$"), "er"),
    (re.compile(r"leuc(?=o|em)"), "leuk"),
    # Plurals of enzymes and `disease` end like those of `metastasis`.
    (re.compile(r"asis$"), "ase"),
)
_MAY_RESPELL = re.compile("|".join(pattern.pattern for pattern, _ in _SPELLINGS)).search


@lru_cache(maxsize=1 << 17)
def _normal_words(token: str) -> tuple[str, ...]:
    if token in _FILLERS:
        return ()
    if token in _SHORT_FORMS:
        return (_SHORT_FORMS[token],)
    if len(token) < 4:
        return (token,)
    if len(pieces := _GLUED_GREEK.split(token)) > 1:
        return tuple(_SHORT_FORMS.get(piece, piece) for piece in pieces if piece)
    for pattern, replacement in _SPELLINGS if _MAY_RESPELL(token) else ():
        token = pattern.sub(replacement, token)
    return (token,)


def words(text: str) -> list[str]:
    """Return the words, without fillers, plurals, possessives, British spelling and Roman numerals."""
    if "'" in text or "’" in text:
        text = _POSSESSIVE.sub("", text)
    return [word for token in tokens(text) for word in _normal_words(token)]


def key_of_words(normal: list[str]) -> str:
    """Join words in an order that ignores how they came. Numbers and letters keep theirs."""
    long = [word for word in normal if len(word) > 3 and word > ":"]
    if len(long) == len(normal):
        return "".join(sorted(long))
    long.sort()
    key = "".join(long)
    for word in normal:
        if word < ":":
            key += "." + word if key[-1:].isdigit() else word
        elif len(word) <= 3:
            key += word
    return key


@lru_cache(maxsize=1 << 12)
def loose_key(text: str) -> str:
    """Return a key under which `tumours of the breast` meets `Breast Tumor`."""
    return key_of_words(words(text))


_ENDING = re.compile(
    r"(?:ically|ical|icity|ation|ating|ative|ated|ator|ory|osis|otic|itis|ious|ous|ion|ive|ity|ism"
    r"|ence|ency|ent|ance|ant|ial|ing|ary|ic|ia|al|ar|ed|um|us|is|y|e|a|i)$"
).search
_SHORTEST_STEM, _LONGEST_ENDING = 4, 6


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """Cut a word so that `hypertensive` meets `hypertension`. Inflammations stay apart from their organs."""
    if word.endswith(("itis", "itic")):
        return word[:-2]
    ending = _ENDING(word, max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING))
    return word[: ending.start()] if ending else word
