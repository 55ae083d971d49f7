"""What a column holds, judged by its values together: their type, and the species of genes."""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from zlib import crc32

from linker.columns.answers import AnyLinker
from linker.errors import InputError
from linker.kinds.table import KINDS
from linker.kinds.vocabularies import may_be_identifier
from linker.link import Link
from linker.text import spreadsheet_damage as damage

_NEAR_FIT = 0.5  # of a name in another case, which alone is too little to choose a species
_TYPE_SAMPLE, _SPECIES_SAMPLE = 100, 200
_ONE_TYPE = 0.9  # of the values that are known at all
_HUMAN, _MOUSE, _RAT = (f"NCBITaxon:{taxon}" for taxon in (9606, 10090, 10116))
# Zebrafish, fly, worm, yeast, Arabidopsis, rice, E. coli, chicken and frog. Where a name is also a human
# alias, as most of yeast's are, linking it alone would never suggest these.
_MODELS = [f"NCBITaxon:{taxon}" for taxon in (7955, 7227, 6239, 559292, 3702, 39947, 511145, 9031, 8364)]
_MOST_SUGGESTED = 5
_WITH_SYMBOLS = next(kind.name for kind in KINDS.values() if kind.per_species)


def infer_type(linker: AnyLinker, texts: Sequence[str], header: str) -> str | None:
    """Return the type that fits nearly all of the values, or `None` for a mixed column."""
    sample = _sample(texts, _TYPE_SAMPLE)
    if damage.holds_ids(sample) or all(map(str.isdecimal, sample)):
        for kind in reversed(KINDS.values()):  # "gene_tax_id" has taxa
            if any(word in header.lower() for word in kind.number_headers):
                return kind.name
        raise InputError("the column holds numbers: give its type, gene for Entrez IDs or species for taxa")
    sample = [text for text in sample if not text.isdecimal()]
    links = list(filter(_is_known, linker.link_many(sample)))
    votes = Counter(link.type for link in links)
    if len(votes) == 1 and len(links) == len(sample):
        return links[0].type
    known = {
        type_: {link.text for link in linker.link_many(sample, type_) if _is_known(link)}
        for type_ in dict.fromkeys([_WITH_SYMBOLS, *votes])
    }
    if _WITH_SYMBOLS in votes and len(known[_WITH_SYMBOLS]) < _ONE_TYPE * len(set().union(*known.values())):
        # Linked alone, most of yeast's symbols are no human genes, and some are cell lines.
        links = linker.link_many(sample, _WITH_SYMBOLS, species=infer_species(linker, sample, _WITH_SYMBOLS))
        known[_WITH_SYMBOLS] |= {link.text for link in links if link.ids and link.name == link.text}
    best = max(known, key=lambda type_: (len(known[type_]), votes[type_]))
    anywhere = set().union(*known.values())
    return best if anywhere and len(known[best]) >= _ONE_TYPE * len(anywhere) else None


def type_of_cell(link: Link) -> str:
    """Return the type of one cell of a mixed column, where a date is taken for a damaged symbol."""
    is_damaged = damage.date_symbols(link.text) is not None or damage.is_float(link.text)
    return _WITH_SYMBOLS if is_damaged else link.type


def infer_species(linker: AnyLinker, texts: Sequence[str], type_: str) -> str:
    """Return the taxon whose gene names the values are, letter for letter. Human wins a tie, then mouse."""
    sample = _sample(texts, _SPECIES_SAMPLE)
    best = _Fit(linker, sample, type_, _HUMAN, set())
    in_human = best.symbols_in_any_case
    suggested = Counter(link.species for link in linker.link_many(best.misfits, type_) if link.species)
    for species in dict.fromkeys([_MOUSE, _RAT, *_MODELS, *dict(suggested.most_common(_MOST_SUGGESTED))]):
        # `p53` and `Akt` are everyday names of human genes, and only by chance the fly's symbols.
        margin = 1 + len(sample) / 20 if best.total else _NEAR_FIT
        is_rodent = species in (_MOUSE, _RAT)
        if _Fit(linker, best.misfits, type_, species, in_human).total <= (0 if is_rodent else margin):
            continue
        rival = _Fit(linker, sample, type_, species, in_human)
        if is_rodent and rival.symbols > best.symbols:
            margin = 0
        elif best.total and not rival.symbols:
            margin = 2 + len(sample) / 5
        if rival.total > best.total + margin:
            best = rival
    return best.species


class _Fit:
    """How well values fit the genes of one species. `in_human` are those that spell a human symbol."""

    def __init__(
        self, linker: AnyLinker, texts: Sequence[str], type_: str, species: str, in_human: set[str]
    ) -> None:
        self.species, self._in_human = species, in_human
        links = []
        with suppress(InputError):  # The index may not know the species.
            links = [link for link in linker.link_many(texts, type_, species=species) if link.ids]
        fits = {link.text: self._fit(link) for link in links}
        self.total = sum(fits.values())
        self.misfits = [text for text in texts if fits.get(text, 0) < 1]
        self.symbols = sum(link.name == link.text or link.score == 1 for link in links if fits[link.text])
        self.symbols_in_any_case = {link.text for link in links if link.name.lower() == link.text.lower()}

    def _fit(self, link: Link) -> float:
        best = link.candidates[0]
        if link.score == 1 and may_be_identifier(link.text):
            return link.species == self.species
        if link.family and self.species == _HUMAN:
            return 1
        if best.via or best.matched.lower().replace("-", "") != link.text.lower().replace("-", ""):
            return 0
        # Tables age, so an alias counts in full. But the mouse's `Tp53` is only borrowed from other species.
        is_own = link.name == link.text or link.text not in self._in_human
        return 1 if best.matched == link.text and is_own else _NEAR_FIT


def _is_known(link: Link) -> bool:
    if not link.ids or link.status == "fuzzy":
        return link.variant is not None
    return link.score >= 0.5 or link.candidates[0].matched.lower() == link.text.lower()


def _sample(texts: Iterable[str], size: int) -> list[str]:
    """Choose values by their hash, so that sorting a table changes nothing."""
    return heapq.nsmallest(size, texts, key=lambda text: crc32(text.encode("utf-8", "replace")))
