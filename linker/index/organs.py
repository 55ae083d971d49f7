"""Deriving the target organs of diseases from the MeSH tree and `dictionaries/organs.tsv`."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from linker.concept import Concept, Term
from linker.data import read_rows
from linker.index.stack import Index
from linker.kinds.table import ANATOMY, DISEASE

_NO_ORGAN = "-"
_SIDE_FINDINGS = "side"


def _site_pattern(words: str) -> re.Pattern[str]:
    """Compile a list of site words, which are whole but for a `*` at either end."""
    spaced = (f" {word} ".replace(" *", "").replace("* ", "") for word in words.split(", "))
    return re.compile("|".join(map(re.escape, spaced)))


class OrganTable:
    def __init__(self) -> None:
        self.of_heading: dict[str, list[Term]] = defaultdict(list)
        self.organs: dict[str, Term] = {}
        self.side_findings: set[str] = set()
        self._words: list[tuple[Term, re.Pattern[str]]] = []
        for id_, name, headings, *words in read_rows("organs.tsv"):
            if id_ == _SIDE_FINDINGS:
                self.side_findings.update(headings.split("; "))
                continue
            organ = self.organs[id_] = Term(id_, name)
            for heading in headings.split("; "):
                self.of_heading[heading] += [] if id_ == _NO_ORGAN else [organ]
            if words:
                self._words.append((organ, _site_pattern(words[0])))

    def named_in(self, name: str) -> set[Term]:
        """Return the organs that the words of a disease's name point to, up to any "without"."""
        name = re.sub(r"\W+", " ", f" {name.lower()} ")
        name = name.partition(" without ")[0] + " "
        return {organ for organ, words in self._words if words.search(name)}


class OrganSurvey:
    """Watches the concepts go by, and then gives each disease its organs, whatever it had before."""

    def __init__(self) -> None:
        self._table = OrganTable()
        self._concepts: dict[str, Concept] = {}
        self._listed: dict[str, list[Term]] = {}

    def see(self, concept: Concept) -> None:
        if concept.type not in (DISEASE, ANATOMY):
            return
        self._concepts[concept.id] = concept
        # A supplementary record may be mapped to an organ, or to a part of one.
        if organ := self._table.organs.get(concept.id):
            self._listed |= {number: [organ] for number in concept.tree_numbers}
        # MeSH keeps a renamed heading as a synonym.
        for name in (*concept.synonyms, concept.name):
            if name in self._table.of_heading:
                self._listed |= dict.fromkeys(concept.tree_numbers, self._table.of_heading[name])

    def revise(self, index: Index) -> Iterator[Concept]:
        """Yield the diseases whose organs change."""
        for disease in (concept for concept in self._concepts.values() if concept.type == DISEASE):
            organs = tuple(sorted(self._organs(disease), key=lambda organ: organ.name))
            if organs != disease.organs:
                yield replace(disease, organs=organs)

    def _organs(self, disease: Concept) -> set[Term]:
        organs: set[Term] = set()
        aside: set[Term] = set()
        for source in self._up_to_the_tree(disease):
            (aside if source.name in self._table.side_findings else organs).update(self._own_organs(source))
        if organs or aside or disease.tree_numbers:
            return organs or aside
        # An eponym says nothing of the site, but its synonyms often describe it.
        return {organ for name in disease.synonyms for organ in self._table.named_in(name)}

    def _own_organs(self, concept: Concept) -> set[Term]:
        """Return the organs of a concept's places in the tree, or, if none is listed, those of its name."""
        places = [
            organs for number in concept.tree_numbers if (organs := self._nearest_listed(number)) is not None
        ]
        if places or concept.type == ANATOMY:
            return {organ for organs in places for organ in organs}
        return self._table.named_in(concept.name)

    def _up_to_the_tree(self, disease: Concept) -> list[Concept]:
        """Return a disease with its ancestors, as far as the first that have a place in the tree."""
        found, seen = [disease], {disease.id}
        for concept in found:
            for parent in () if concept.tree_numbers else concept.parents:
                if parent in self._concepts and parent not in seen:
                    seen.add(parent)
                    found.append(self._concepts[parent])
        return found

    def _nearest_listed(self, tree_number: str) -> list[Term] | None:
        while tree_number and tree_number not in self._listed:
            tree_number = tree_number.rpartition(".")[0]
        return self._listed.get(tree_number)
