"""Other ways to write a mention, for when the dictionary does not have it as it stands."""

import re
from collections.abc import Iterator
from functools import cache

from linker.data import read_rows, read_words
from linker.kinds.table import GENE, SPECIES
from linker.text.brackets import is_balanced
from linker.text.keys import words

_WORD = re.compile(r"[^\W_]+")
_ASIDE = re.compile(r"\s*[(\[]([^()\[\]]+)[)\]]")
_PIECE = re.compile(r"[A-Z]+(?![a-z]{2})|[A-Z]?[a-z]+|\d+|[^\W\d_]+")
_DIGITS = re.compile(r"\d+")
_STRAIN_WORDS = re.compile(r" (?:strain|str\.|isolate|serotype|type)(?= )| ?\(T\)$")
_AFFIX = re.compile(
    r"^(?:[a-z]{1,3}-?(?=[A-Z]|mi[rR])|[A-Z][a-z](?=[A-Z]\w\w|[A-Z]{2})|[DX](?=[A-Z][a-z]))"
    r"|(?<=\d)p$|(?<=\d[-a-z])-?[35]p$"
)
_CODE = re.compile(r"[\d/]|.[A-Z]").search
_MICRORNA = re.compile(
    r"(?:[a-z]{3}-)?(?:pr[ei]-)?(?:(?:miR|mir|MiR|[Mm]iRNA|[Mm]icro-?RNA)[- ]?|(?=[Ll]et))([Ll]et)?-?"
    r"(\d+)([a-z]?)(?:-(\d))?(?:-[35]p|\*)?"
).fullmatch
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
# Besides long numbers: the loci of yeast and of the worm.
_SERIAL_NUMBER = re.compile(r"\d{5}|^Y[A-P][LR]\d{3}[CW]|(?:^|CELE_)[A-Z]+\d+[A-Z]\d+[A-Z]?\.\d").search
_RECEPTOR = re.compile(r"[ -]receptors?$")
LONGEST_ACRONYM = 4
LONGEST_SYMBOL = 9
_MOST_PIECES = 10
_SHORT_WORD = 3
_LONGEST_LABELLED = 24


@cache
def _head_words() -> dict[tuple[str, str], frozenset[str]]:
    lists = {(type_, place): frozenset(cell.split()) for type_, place, cell in read_rows("head_words.tsv")}
    organisms = (cell for _, kind, cell in read_rows("species_words.tsv") if kind in ("name", "animal"))
    lists[GENE, "before"] |= {word for cell in organisms for word in cell.split("|")}  # "porcine TNF"
    return lists


@cache
def _type_by_head() -> dict[str, str]:
    return {w: type_ for (type_, place), heads in _head_words().items() if place == "head" for w in heads}


def type_of_head(text: str) -> str | None:
    """Return the type that a mention's last word tells: `gene` for "adrenoleukodystrophy gene"."""
    rest, _, last = text.rpartition(" ")
    return _type_by_head().get(last.lower()) if rest else None


def qualifiers(text: str) -> frozenset[str]:
    """Return the words of a mention that make it another gene than the one that it is named after."""
    lower = text.lower()
    return frozenset([word for word in _head_words()[GENE, "kind"] if word in lower])


def receptor_symbols(text: str) -> list[str]:
    """Return the symbols that "IL-6 receptor" may have."""
    ligand = _RECEPTOR.sub("", text)
    return [ligand + ending for ending in ("R", "RA", "R1")] if ligand != text and " " not in ligand else []


def microrna_symbols(text: str) -> list[str]:
    """Return the gene symbols that a mature microRNA may have: its own, then those with a locus added."""
    found = _MICRORNA(text)
    if not found:
        return []
    let, number, letter, locus = found.groups("")
    symbol = f"MIR{let}{number}{letter}"
    if locus:
        return [f"{symbol}-{locus}"]
    return [symbol, f"{symbol}-1", f"{symbol}-2", *(() if letter else (f"{symbol}A", f"{symbol}A1"))]


def has_microrna_prefix(microrna: str) -> bool:
    """Whether three letters come before the name itself: `mmu-miR-21`, but not `miR-21`."""
    return microrna[3:4] == "-" and microrna[4:5].isalpha()


def has_serial_number(text: str) -> bool:
    """Whether a name is one database's own code, which no other species shares: `AT4G35730`, `Gm20578`."""
    return _SERIAL_NUMBER(text) is not None


@cache
def ordinary_words() -> frozenset[str]:
    return (
        read_words("ordinary_words.txt") | read_words("function_words.txt") | read_words("missing_values.txt")
    )


def trimmed(text: str, type_: str) -> Iterator[str]:
    """Yield the mention with ever more of the words around its name left out."""
    lists = _head_words()
    before, head, after = (lists.get((type_, place), ()) for place in ("before", "head", "after"))
    lower = list(map(str.lower, _WORD.findall(text)))
    first, last = 0, len(lower) - 1
    while last > 0 and (lower[last] in head or lower[last] in after):
        last -= 1
    while first < len(lower) - 1 and lower[first] in before:
        first += 1
    if not first and last == len(lower) - 1:
        return
    found = list(_WORD.finditer(text))
    cuts = [(i, j) for i in range(first + 1) for j in range(max(last, i), len(found))]
    for i, j in sorted(cuts, key=lambda cut: cut[0] - cut[1])[1:_MOST_PIECES]:
        yield text[found[i].start() if i else 0 : found[j].end()]


def aside(text: str) -> str:
    return found[1] if (found := _ASIDE.search(text)) else ""


def without_asides(text: str) -> Iterator[str]:
    """Yield "Toll-like receptor-2" and "TLR-2" for "Toll-like receptor (TLR)-2"."""
    if (found := _ASIDE.search(text)) and is_balanced(rest := text[found.end() :]):
        yield text[: found.start()] + rest
        if any(map(str.isupper, found[1])):
            yield found[1] + rest


def without_thousands(text: str) -> list[str]:
    """Drug codes are printed both ways: "SR 48,968" and "SR 48968"."""
    return [joined] if "," in text and (joined := _THOUSANDS.sub("", text)) != text else []


def singular_acronym(text: str) -> list[str]:
    return [text[:-1]] if text[-1:] == "s" and text[-2:-1].isupper() else []


def strain_spellings(text: str) -> list[str]:
    """Spell a strain as NCBI Taxonomy does: "Vibrio strain MED222" is "Vibrio sp. MED222"."""
    if not text[:1].isupper() or " " not in text:
        return []
    short = _STRAIN_WORDS.sub("", text)
    genus, _, rest = short.partition(" ")
    unnamed = f"{genus} sp. {rest}" if genus[1:].islower() and not rest[:1].islower() else short
    return [spelling for spelling in dict.fromkeys((short, unnamed)) if spelling != text]


def after_strain(text: str) -> str:
    """Return the last word where all before it are a strain's code or describe it: "male C57BL/6 mice"."""
    *before, last = text.split(" ")
    describing = _head_words()[SPECIES, "animal"]
    return last if before and all(w.lower() in describing or _CODE(w) for w in before) else ""


def without_affix(symbol: str) -> str:
    """Drop what may be a species prefix (`hTERT`, `AtMYB2`), or yeast's mark of a protein (`Cdc28p`)."""
    return _AFFIX.sub("", symbol)


def is_symbol(text: str) -> bool:
    """Whether a text is too short and too much of a code for a changed letter to be a typo."""
    if len(text) > LONGEST_SYMBOL or " " in text:
        return False
    return not (text.isalpha() and text[1:].islower())


def fragments(text: str) -> Iterator[tuple[str, str, str]]:
    """Yield what is dropped before, what is kept and what is dropped after, keeping the most first."""
    pieces = list(_PIECE.finditer(text))
    if len(pieces) <= _MOST_PIECES:
        for dropped in range(1, len(pieces)):
            start, end = pieces[dropped].start(), pieces[-1 - dropped].end()
            yield text[:start], text[start:], ""
            yield "", text[:end], text[end:]


@cache
def _look_alikes() -> list[tuple[re.Pattern[str], str]]:
    rows = read_rows("look_alikes.tsv")
    return [(re.compile(a), b.rstrip("$")) for row in rows for a in row for b in row if a != b]


def numbers(key: str) -> list[str]:
    return _DIGITS.findall(key)


def is_typo_of(text: str, name: str) -> bool:
    """Tell a slip from a look-alike: another letter of a series, another symbol, or an opposite."""
    ours, theirs = set(words(text)), set(words(name))
    typed, meant = ours - theirs, theirs - ours
    if meant and max(map(len, typed | meant)) <= _SHORT_WORD:
        # "oxo" is an ordinary word in a long name, where "B" and "IL" are labels.
        return len(text) > _LONGEST_LABELLED and all(
            len(word) == _SHORT_WORD and word in name for word in meant
        )
    if typed and not meant and min(map(len, typed)) == 1:
        return False
    return not any(are_look_alikes(word, other) for word in typed for other in meant)


def are_look_alikes(word: str, other: str) -> bool:
    return any(
        word[: found.start()] + swap + word[found.end() :] == other
        for pattern, swap in _look_alikes()
        if swap in other
        for found in pattern.finditer(word)
    )
