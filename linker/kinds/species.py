"""Species: everyday names, strains, genus initials and lineages, and where a text names an organism."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

from linker.index.layout import Entry, NameKind
from linker.index.species_words import NAMED, species_words
from linker.kinds.table import GENE, SPECIES
from linker.linking.batch import Query, Scope, Search
from linker.linking.evidence.neighbours import Neighbours
from linker.linking.evidence.species import Clue
from linker.linking.hits import Form, Hit, Level, Route, quality
from linker.linking.rules import Rules
from linker.text import rewrites
from linker.text.entry_words import without_extras
from linker.text.keys import strict_key

if TYPE_CHECKING:
    import ahocorasick

_LATIN = re.compile(r"[A-Z][a-z]{2,}+ [a-z]{3,}+(?<!ed)(?<!ing)(?<!ion)(?<!ly)\b")
_GENUS_INITIAL = re.compile(r"([A-Z][a-z]{0,3})(?:\. ?| (?<=^. ))([a-z]{3,})\b(.*)").fullmatch
_STRAIN_OF_INITIAL = re.compile(r"([A-Z]\. ?[a-z]{3,}) (\S*\d.*)").fullmatch
_RANK = re.compile(r"(?:^|[;|])\s*([dkpcofgs])__([^;|]*)")
_MOST_GENERA = 30


class SpeciesRules(Rules):
    def shorter_forms(self, text: str) -> list[str]:
        """Microbiome tools write a taxon as its lineage: `k__Bacteria;g__Escherichia;s__coli`."""
        found = _RANK.findall(text) if "__" in text else ()
        ranks = {rank: name.replace("_", " ").strip() for rank, name in found if name.strip()}
        if ranks.get("s", "")[:1].islower() and "g" in ranks:
            return [f"{ranks['g']} {ranks['s']}"]
        return list(ranks.values())[-1:] or without_extras(text, SPECIES)

    def long_forms(self, query: Query) -> list[str]:
        """Spell out the genus of "E. coli" as the document does."""
        if not (query.scope.document and (found := _GENUS_INITIAL(query.name))):
            return []
        initial, epithet, rest = found.groups()
        epithets = query.scope.document.genera.get(initial[0], {})
        with_epithet = [genus for genus in epithets if epithet in epithets[genus]]
        genera = [g for g in (*with_epithet, *islice(epithets, _MOST_GENERA)) if g.startswith(initial)]
        fitting = (genus for genus in genera if query.view.named(f"{genus} {epithet}", SPECIES))
        if not (genus := next(fitting, "")) and not query.view.named(f"{initial} {epithet}", SPECIES):
            genus = next((g for g in genera if query.view.named(g, SPECIES)), "")  # a misspelt epithet
        return [f"{genus} {epithet}{rest}"] if genus else []

    @staticmethod
    def is_unique(text: str, entry: Entry, entries: Sequence[Entry], species: int) -> bool:
        return len(text) > 7 or not (entry.kind or len(text) <= 4)

    def needs_loose_key(self, search: Search) -> bool:
        return search.type == SPECIES and search.text.islower()  # a plural may be the name of a genus

    def revise_exact(self, search: Search) -> None:
        text, is_untyped = search.text, search.type is None
        if not (is_untyped and text.isupper()) and (hits := self._everyday(text, search.key, Route.NAME)):
            search.hits[:0], search.is_settled = hits, True
        is_word = is_untyped and text.islower() and len(search.key) <= rewrites.LONGEST_SYMBOL
        if is_word and any(map(_is_common_name, search.hits)):  # `cat` is the animal, and `CAT` the gene
            search.hits = [hit for hit in search.hits if hit.entry.type != GENE]

    def _everyday(self, text: str, key: str, route: int) -> list[Hit]:
        taxon = species_words().names.get(key)
        if not (taxon and (entry := self.resources.entry(f"NCBITaxon:{taxon}"))):
            return []
        named = Entry(entry.id, SPECIES, entry.traits, NameKind.PREFERRED.value, (text,))
        return [
            Hit(
                named,
                route,
                Level.SAME,
                text.lower(),
                quality(route, Level.SAME, named.kind),
                is_everyday=True,
            )
        ]

    def spellings(self, search: Search) -> list[str]:
        """Spell a strain as NCBI Taxonomy does, with the genus of "E. coli K-12" in full."""
        found = _STRAIN_OF_INITIAL(search.text)
        species = search.view.entries(strict_key(found[1]), SPECIES) if found else []
        in_full = [f"{self.resources.card(entry.id).name} {found[2]}" for entry in species if found]
        return rewrites.strain_spellings(search.text) + in_full

    def revise_trimmed(self, search: Search) -> None:
        animal = rewrites.after_strain(search.text)
        if hits := self._everyday(animal, animal, Route.TRIMMED):
            search.hits, search.is_settled = search.hits + hits, True

    def stands_for(self, query: Query, neighbours: Neighbours) -> dict[str, int]:
        """A code that is no name (`YIM 002`) may be a strain of what the document is about."""
        first, *rest = query.name.split()
        if query.sure_sense or any(map(str.islower, rest)) or (first.isalpha() and first[1:2].islower()):
            return {}
        everyday, preceding = species_words().clues, neighbours.preceding(query)
        rare = (name for name in neighbours.searches if name.lower() not in everyday)
        nearest = {preceding: Form.PRECEDING} if preceding and preceding.lower() not in everyday else {}
        return dict.fromkeys(islice(rare, 1), Form.FIRST) | nearest

    def species_clues(self, scope: Scope) -> Iterator[Clue]:
        assert scope.document
        text, lower, named = scope.document.text, scope.document.lower, self.resources.taxa.named
        listed = {}
        for last, (word, species, kind) in _everyday_words().iter(lower):
            start, end = last + 1 - len(word), last + 1
            is_inside = lower[start - 1 : start].isalpha() or lower[end : end + 1].isalpha()
            is_acronym = len(word) <= 4 and text[start:end].isupper()  # `MEN` and `RAT`
            if word == "-/-" or not (is_inside or is_acronym):
                listed[start] = end
                yield Clue(start, end, species, kind)
        for mention in scope.mentions:
            if mention.type == SPECIES and mention.start not in listed:
                yield Clue(mention.start, mention.end, named(mention.text), NAMED)
        for latin in _LATIN.finditer(text):
            if listed.get(latin.start(), 0) < latin.end() and (species := named(latin[0])):
                yield Clue(*latin.span(), species, NAMED)


def _is_common_name(hit: Hit) -> bool:
    return hit.entry.type == SPECIES and hit.level == Level.SAME and hit.entry.kind == NameKind.SYNONYM


@cache
def _everyday_words() -> "ahocorasick.Automaton":
    import ahocorasick

    automaton = ahocorasick.Automaton()
    for word, (species, kind) in species_words().clues.items():
        automaton.add_word(word, (word, species, kind))
    automaton.make_automaton()
    return automaton


RULES = SpeciesRules
