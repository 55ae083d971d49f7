"""Names that say the same as a mention in other words."""

from collections import defaultdict
from functools import cache, lru_cache
from itertools import islice

from linker.index.phrases import PhraseIndex
from linker.index.stack import Index
from linker.kinds.table import kind_of
from linker.linking.hits import Wording
from linker.linking.model import Lexicon
from linker.text.keys import stem
from linker.text.rewrites import are_look_alikes

Compared = list[tuple[Wording, list[str]]]
"""The words of some names, each with how they differ from the mention's."""
_RETRIEVED = 10
_RETRIEVED_LEARNED = 4
_MOST_KEPT = 5
_LEAST_SIMILARITY = 35
_FAR_BEHIND = 30  # points of similarity
_COMMON = 40
_MOST_SUBSTITUTES = 3
_SHARED_START = 6  # `cardiotoxic` and `cardiotoxicities` need no list to be related
_RARE = 10  # the weight of a word that a handful of names have
_RELATED = 0.6
_USUALLY_NEEDLESS = 0.3
NO_NUMBERS, SAME_NUMBERS, NUMBER_MISSING, NUMBER_EXTRA, OTHER_NUMBERS = range(5)


def _labels(words: list[str]) -> set[str]:
    return {word for word in words if len(word) == 1 or word[0].isdigit()}


class Thesaurus:
    """How much each word of a type's names tells, and which words can stand for it."""

    def __init__(self, index: Index, lexicon: Lexicon) -> None:
        self.phrases = PhraseIndex(index)
        self.lexicon = lexicon
        self.substitutes = lru_cache(maxsize=1 << 14)(self._substitutes)
        self.learned_postings = cache(self._learned_postings)

    def _substitutes(self, word: str, type_: str) -> list[str]:
        found = self.lexicon.substitutions.get(word, {})
        likeliest = sorted(found, key=lambda other: (-found[other], other))
        return likeliest[:_MOST_SUBSTITUTES] or self._root(word, type_)

    def _root(self, word: str, type_: str) -> list[str]:
        """Return the longest stem of a name that a rare word starts with: `epilept` for "epileptiform"."""
        weight = self.phrases.weigher(type_)
        if weight(word) < _RARE:
            return []
        starts = (word[:end] for end in range(len(word) - 1, _SHARED_START - 1, -1))
        return list(islice((start for start in starts if weight(start) < weight("")), 1))

    def _learned_postings(self, type_: str) -> dict[str, list[str]]:
        postings = defaultdict(list)
        for phrase in self.lexicon.phrases.get(type_, ()):
            for word in set(map(stem, phrase.split())):
                postings[word].append(phrase)
        return postings


class Phrase:
    """A mention's words, ready to be compared with many names of one type."""

    def __init__(self, thesaurus: Thesaurus, type_: str, words: list[str]) -> None:
        self._thesaurus = thesaurus
        self.type = type_
        self._weight = thesaurus.phrases.weigher(type_)
        self._weights = {word: self._weight(word) for word in map(stem, words)}
        self._labels = _labels(words)
        self._by_start = {word[:_SHARED_START]: word for word in self._weights if len(word) >= _SHARED_START}
        self._stands_for = {
            other: (word, likeness)
            for word in self._weights
            for other, likeness in thesaurus.lexicon.substitutions.get(word, {}).items()
        }

    def closest(self) -> tuple[Compared, Compared]:
        """Return the closest of the index's names, and of the learned ones."""
        substitutes = (
            each for word in self._weights for each in self._thesaurus.substitutes(word, self.type)
        )
        stems = sorted({*self._weights, *substitutes})
        in_index = self._thesaurus.phrases.search(self.type, stems, _RETRIEVED)
        return self._closest(in_index), self._closest(self._learned(stems))

    def _learned(self, stems: list[str]) -> list[list[str]]:
        shared: dict[str, float] = defaultdict(float)
        postings = self._thesaurus.learned_postings(self.type)
        lists = [(postings.get(word, ()), word) for word in stems]
        for phrases, word in sorted(lists, key=lambda pair: len(pair[0])):
            weight = self._weight(word)
            # A common word adds to the phrases that rarer ones found, and brings no others.
            for phrase in shared.keys() & phrases if len(phrases) > _COMMON and shared else phrases:
                shared[phrase] += weight
        size = len(self._weights) + 1
        best = sorted([(total / -(size + phrase.count(" ")), phrase) for phrase, total in shared.items()])
        return [phrase.split() for _, phrase in best[:_RETRIEVED_LEARNED]]

    def _closest(self, names: list[list[str]]) -> Compared:
        refused = (OTHER_NUMBERS, NUMBER_MISSING) if kind_of(self.type).numbered else (OTHER_NUMBERS,)
        compared = [(each, name) for name in names if (each := self.compare(name)).numbers not in refused]
        compared.sort(reverse=True)
        least = max(_LEAST_SIMILARITY, compared[0][0].similarity - _FAR_BEHIND) if compared else 0
        return [pair for pair in compared[:_MOST_KEPT] if pair[0].similarity >= least]

    def compare(self, words: list[str]) -> Wording:
        """Say how a name's words differ from the mention's."""
        left = self._weights.copy()
        shared = missing = extra = needed = 0.0
        replaced = 0
        others = []
        for word in dict.fromkeys(map(stem, words)):
            if word in left:
                shared += left.pop(word)
            else:
                others.append(word)
        for other in others:
            word, likeness = self._stands_for.get(other) or self._relative(other)
            if word in left:
                worth = left.pop(word)
                shared += likeness * worth
                missing += (1 - likeness) * worth
                extra += (1 - likeness) * self._weight(other)
                replaced += 1
            else:
                extra += self._weight(other)
        for word, worth in left.items():
            missing += worth
            needed = max(needed, 1 - self._thesaurus.lexicon.needless.get(word, _USUALLY_NEEDLESS))
        similarity = int(200 * shared / (2 * shared + missing + extra or 1))
        lacks, adds = min(int(missing * 2), 60), min(int(extra * 2), 60)
        return Wording(similarity, lacks, adds, int(needed * 20), min(replaced, 9), self._numbers(words))

    def _relative(self, other: str) -> tuple[str, float]:
        word = self._by_start.get(other[:_SHARED_START], "")
        start = min(len(word), len(other)) - 2
        is_related = word and word[:start] == other[:start] and not are_look_alikes(word, other)
        return (word, _RELATED) if is_related else ("", 0)

    def _numbers(self, words: list[str]) -> int:
        ours, theirs = self._labels, _labels(words)
        if ours == theirs:
            return SAME_NUMBERS if ours else NO_NUMBERS
        return NUMBER_MISSING if theirs < ours else NUMBER_EXTRA if ours < theirs else OTHER_NUMBERS
