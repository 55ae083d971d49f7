"""Letting the linker settle what the tagger is unsure of, or has never seen."""

from collections import defaultdict
from collections.abc import Container

from linker.index.layout import NameKind
from linker.kinds.table import CHEMICAL, GENE, VARIANT
from linker.link import Link
from linker.linking.options import Options
from linker.linking.pipeline import Pipeline
from linker.tagging.consistency import THRESHOLD, Tagger
from linker.tagging.definitions import Definition
from linker.tagging.names import SAME, SAME_BUT_CASE, Name, Names
from linker.tagging.tokens import Guess, Tokens

_UNSURE = (0.25, 0.65)  # the best link cannot lift a lower chance to the 0.4 at which a guess is kept
# The odds of a guess are multiplied by the first where nothing links, and by up to the second.
_LEAST_FACTOR, _MOST_FACTOR = 0.35, 2.0
_SURE_LINK, _POOR_LINK = 0.8, 0.3
_SHORTEST_SYMBOL = 4
_SHORTEST_DRUG = 8
_MOST_REMEMBERED = 50_000
_OPTIONS = Options(top=1)


class Mended:
    """`counted` are the phrases whose tagging the corpora have taught."""

    def __init__(self, tagger: Tagger, pipeline: Pipeline, names: Names, counted: Container[str]) -> None:
        self._tagger = tagger
        self._pipeline = pipeline
        self._names = names
        self._counted = counted
        self._known: dict[tuple[str, str], Link] = {}

    def guess(self, tokens: Tokens, forms: list[str], definitions: list[Definition]) -> list[Guess]:
        guesses = self._tagger.guess(tokens, forms, definitions)
        # What a defined short form means elsewhere says nothing here.
        short_forms = {forms[first] for (first, _), _ in definitions}
        self._weigh_unsure(guesses, tokens, forms, short_forms)
        self._follow_plain_names(guesses, tokens, forms, short_forms)
        return guesses

    def _weigh_unsure(self, guesses: list[Guess], tokens: Tokens, forms: list[str], skip: set[str]) -> None:
        """Of rival boundaries or types, the one that links well gains on the others."""
        unsure: dict[str, list[int]] = defaultdict(list)
        for place, (first, _, label, chance) in enumerate(guesses):
            if _UNSURE[0] < chance < _UNSURE[1] and label != VARIANT and forms[first] not in skip:
                unsure[label].append(place)
        for label, places in unsure.items():
            texts = [tokens.spanned(*guesses[place][:2]) for place in places]
            for place, link in zip(places, self._links(texts, label), strict=True):
                first, end, _, chance = guesses[place]
                weight = chance * _LEAST_FACTOR * (_MOST_FACTOR / _LEAST_FACTOR) ** link.score
                guesses[place] = (first, end, label, weight / (weight + 1 - chance))

    def _follow_plain_names(
        self, guesses: list[Guess], tokens: Tokens, forms: list[str], skip: set[str]
    ) -> None:
        """Give a drug or an official symbol its own type, and find drugs that are newer than the corpora."""
        kept = {guess[:2]: place for place, guess in enumerate(guesses) if guess[3] >= THRESHOLD}
        for first, end, name in self._names.find(tokens):
            sense = name.senses[0]
            if sense.kind != NameKind.PREFERRED or sense.fit > SAME_BUT_CASE or forms[first] in skip:
                continue
            if (place := kept.get((first, end))) is None:
                is_word = len(name.text) >= _SHORTEST_DRUG and name.text.isalpha() and name.text[-1] != "s"
                if is_word and forms[first] not in self._counted and self._is_drug(name):
                    guesses.append((first, end, CHEMICAL, THRESHOLD))
            elif self._is_mistyped(name, guesses[place][2]):
                guesses[place] = (first, end, sense.type, guesses[place][3])

    def _is_mistyped(self, name: Name, label: str) -> bool:
        if label == VARIANT or any(sense.type == label for sense in name.senses):
            return False
        sense = name.senses[0]
        is_symbol = sense.type == GENE and sense.fit == SAME and not name.text.isalpha()
        is_plain = len(name.text) >= _SHORTEST_SYMBOL and (is_symbol or self._is_drug(name))
        return is_plain and self._links([name.text], label)[0].score < _POOR_LINK

    def _is_drug(self, name: Name) -> bool:
        """MeSH files proteins and "wastewater" under chemicals too, but ChEBI does not have those."""
        if name.senses[0].type != CHEMICAL:
            return False
        [link] = self._links([name.text], CHEMICAL)
        return link.score >= _SURE_LINK and (
            name.text.endswith("mab") or any(x.startswith("CHEBI:") for x in link.candidates[0].xrefs)
        )

    def _links(self, texts: list[str], label: str) -> list[Link]:
        if len(self._known) > _MOST_REMEMBERED:
            self._known = {}
        known = self._known
        if new := [text for text in texts if (text, label) not in known]:
            links = self._pipeline.link_names(new, label, _OPTIONS)
            known.update({(text, label): link for text, link in zip(new, links, strict=True)})
        return [known[text, label] for text in texts]
