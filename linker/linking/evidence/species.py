"""Weighing which species a document is about."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from msgspec import Struct

from linker.index.layout import HUMAN
from linker.index.species_words import HINT, NAMED, PERSON
from linker.linking.batch import Scope
from linker.linking.features import ORGANISM_CODES, OTHER_ORGANISM, OfSpecies, OfSpeciesNearby, packed
from linker.linking.resources import Resources
from linker.linking.view import View
from linker.text.analysis import Analysis, Span
from linker.text.sentences import sentence_end

FROM_CELL_LINE = "cell line"
_WEIGHTS = {NAMED: 2.0, PERSON: 1.0, HINT: 0.7, FROM_CELL_LINE: 1.5}
_MOST_SPECIES = 4
_NO_LEANING = 10
_TOPIC_LENGTH = 2_500
_MOST_OCCURRENCES = 12
_LONGEST_SENTENCE = 400
# Values of the feature `attached`.
_OTHER_NAMED, _OTHER_PREFIX, _NOTHING_ATTACHED, _NAMED_BEFORE, _PREFIXED = range(5)


class Clue(Struct, gc=False, order=True):
    """A place where a text points to a species. Species 0 marks a phrase that is no evidence."""

    start: int
    end: int
    species: int
    kind: str


@cache
def certain_species(species: int) -> bytes:
    """Return the features of a species that is not in doubt: as if it stood before the mention."""
    organism = ORGANISM_CODES.get(species, OTHER_ORGANISM)
    whole = OfSpecies(organism, named=3, in_title=True, share=10, place=1, organisms=1)
    whole.symbol_share, whole.late, whole.leaning = 10, 10, _NO_LEANING + 2
    return packed(whole) + packed(OfSpeciesNearby(attached=_NAMED_BEFORE, in_sentence=4, precedes=4))


def species_evidence(scope: Scope, resources: Resources) -> "SpeciesEvidence":
    """Return a document's evidence. Only one with genes or cell lines pays for it."""
    if scope.species_evidence is None:
        assert scope.document
        found = sorted(clue for rules in resources.all_rules for clue in rules.species_clues(scope))
        clues, end = [], 0
        for clue in {clue.start: clue for clue in found}.values():  # the longest of each start
            if clue.start >= end and clue.species:
                clues.append(clue)
            end = max(end, clue.end)
        scope.species_evidence = SpeciesEvidence(scope.document, clues, scope.view, resources)
    return scope.species_evidence


def topic_words(text: str) -> set[str]:
    return set(text[:_TOPIC_LENGTH].lower().split())


def _leaning(text: str, leanings: dict[str, float]) -> int:
    """Say, from 0 to 20, how much a text sounds like a study of human genes: "carcinoma", "siRNA"."""
    found = [leanings[word] for word in topic_words(text) & leanings.keys()]
    leaning = round(_NO_LEANING + 25 * math.fsum(found) / (len(found) + 10) ** 0.75)
    return max(0, min(2 * _NO_LEANING, leaning))


def _title_end(document: Analysis) -> int:
    passages = document.document.passages
    if passages and passages[0].section == "title":
        return passages[0].end
    return sentence_end(document.text, 0, _LONGEST_SENTENCE)


class SpeciesEvidence:
    """The species of one document, as features for its gene mentions."""

    def __init__(self, document: Analysis, clues: list[Clue], view: View, resources: Resources) -> None:
        self.clues, self._document = clues, document
        self._with_genes = with_genes = resources.taxa.with_genes - view.hidden_taxa
        self._is_host = resources.taxa.is_host
        self._leaning = _leaning(document.text, resources.lexicon.leanings)
        # The first sentences of an abstract give the background, which is often another species'.
        self._late = Counter(clue.species for clue in clues if clue.start > 0.4 * len(document.text))
        self._placed = [clue for clue in clues if clue.kind != HINT]
        self._starts = [clue.start for clue in self._placed]
        self._counts = Counter((clue.species, clue.kind) for clue in clues)
        title_end = _title_end(document) if clues else 0
        self._in_title = {clue.species for clue in clues if clue.start < title_end}
        self._weights: dict[int, float] = defaultdict(float)
        for clue in clues:
            self._weights[clue.species] += _WEIGHTS[clue.kind] * (2 if clue.start < title_end else 1)
        ranked = sorted(self._weights, key=lambda species: -self._weights[species])
        self.indexed = [species for species in ranked if species in with_genes][:_MOST_SPECIES]
        """The likeliest of the species that have genes."""
        self._focus = ranked[0] if ranked else 0
        self.has_named = any(clue.species in self.indexed for clue in self._placed)
        self._symbols: dict[int, float] = defaultdict(float)
        self._rows: dict[int, bytes] = {}

    def see_symbols(self, spellings: Iterable[list[int]]) -> None:
        """Let the spelling of all the document's symbols vote: `Trp53` is a mouse's, `unc-40` a worm's."""
        for spelled in spellings:
            for species in spelled:
                self._symbols[species] += 1 / len(spelled)

    def without_genes(self, attached: int) -> int:
        """Return the animal or plant that a mention must belong to, if the index has none of its genes."""
        species = attached or (0 if self.has_named else self._focus)
        if not species or species in self._with_genes:
            return 0
        return species if (attached or self._counts[species, NAMED]) and self._is_host(species) else 0

    def attached(self, start: int, end: int) -> int:
        """Return the species named in a mention or just before it: "mouse Per2"."""
        place = bisect_right(self._starts, end - 2) - 1
        if place > 0 and self._placed[place].kind == FROM_CELL_LINE:  # "rat PC12" is a clue twice over
            place -= 1
        if place < 0 or (clue := self._placed[place]).kind != NAMED or start - clue.end > 1:
            return 0
        return clue.species if clue.start >= start or self._document.text[clue.end : start] in " -" else 0

    def nearby(self, spans: Sequence[Span]) -> tuple[list[int], list[int]]:
        """Return, for each occurrence, the nearest species in its sentence, and the last one before it."""
        in_sentence, preceding = [], []
        for start, end in spans[:_MOST_OCCURRENCES] if self._placed else ():
            place = bisect_right(self._starts, start)
            sides = [(start - clue.end, clue) for clue in self._placed[max(place - 1, 0) : place]]
            preceding.append(sides[0][1].species if sides else 0)
            sides += [(clue.start - end, clue) for clue in self._placed[place : place + 1]]
            in_sentence.append(self._nearest_in_sentence(start, sides))
        return in_sentence, preceding

    def _nearest_in_sentence(self, start: int, sides: list[tuple[int, Clue]]) -> int:
        for gap, clue in sorted(sides):
            if gap < _LONGEST_SENTENCE and self._document.in_one_sentence(start, clue.start):
                return clue.species
        return 0

    def features(
        self, species: int, attached: int, prefixed: int, nearby: tuple[list[int], list[int]]
    ) -> tuple[bytes, OfSpeciesNearby]:
        """Return what the whole document says of a species, and what stands near one mention."""
        in_sentence, preceding = nearby
        here, spans = in_sentence.count(species), len(in_sentence) or 1
        by_prefix = _PREFIXED if prefixed == species else _OTHER_PREFIX if prefixed else _NOTHING_ATTACHED
        near = OfSpeciesNearby(
            attached=_NAMED_BEFORE if attached == species else _OTHER_NAMED if attached else by_prefix,
            in_sentence=-(-4 * here // spans),
            other_in_sentence=-(-4 * (len(in_sentence) - here - in_sentence.count(0)) // spans),
            precedes=-(-4 * preceding.count(species) // spans),
        )
        if species not in self._rows:
            self._rows[species] = packed(self._of_document(species))
        return self._rows[species], near

    def _of_document(self, species: int) -> OfSpecies:
        total, symbols, counts = sum(self._weights.values()), sum(self._symbols.values()), self._counts
        return OfSpecies(
            organism=ORGANISM_CODES.get(species, OTHER_ORGANISM),
            named=counts.get((species, NAMED), 0).bit_length(),
            people=counts.get((species, PERSON), 0).bit_length(),
            hints=counts.get((species, HINT), 0).bit_length(),
            cell_lines=counts.get((species, FROM_CELL_LINE), 0).bit_length(),
            in_title=species in self._in_title,
            share=round(10 * self._weights.get(species, 0) / total) if total else 0,
            place=self.indexed.index(species) + 1 if species in self.indexed else 0,
            organisms=len(self.indexed),
            focus_without_genes=self._focus != 0 and self._focus not in self._with_genes,
            symbol_share=round(10 * self._symbols.get(species, 0) / (symbols + 0.5)),
            late=10 * self._late.get(species, 0) // (self._late.total() or 1),
            leaning=self._leaning if species == HUMAN else 2 * _NO_LEANING - self._leaning,
        )
