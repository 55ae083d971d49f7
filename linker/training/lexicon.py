"""Counting names, word substitutions and type cues."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import permutations

from linker.concept import Concept
from linker.index.layout import HUMAN
from linker.kinds.table import GENE, TYPES, kind_of
from linker.linking.evidence.document import cue_words
from linker.linking.evidence.species import topic_words
from linker.linking.model import NO_ID, Counted, Lexicon, name_key
from linker.linking.prepare.abbreviations import Definitions
from linker.linking.resources import Resources
from linker.text.analysis import Analysis
from linker.text.composites import split_composite
from linker.text.keys import loose_key, stem, words
from linker.text.rewrites import are_look_alikes
from linker.training.gold import Gold

_RODENT = re.compile(r"\b(?:mice|mouse|murine|rats?)\b").search
_LEAST_LIKENESS = 0.3
_LEAST_CUE_COUNT = 4
_DOUBT = 1.5  # counts of imagined counter-examples
Stems = frozenset[str]
Name = tuple[str, str, str]  # the type, the text and the ID


def _stems(text: str) -> Stems:
    return frozenset(map(stem, words(text)))


def _swap(ours: Stems, theirs: Stems) -> tuple[str, str] | None:
    """Return the two words in which two names differ, if that is all and they share another."""
    if len(ours) == len(theirs) > 1 and len(only := ours - theirs) == 1:
        (word,), (other,) = only, theirs - ours
        if min(len(word), len(other)) > 2 and (word + other).isalpha() and not are_look_alikes(word, other):
            return word, other
    return None


class Swaps:
    """The dictionary's own evidence on which words can stand for each other."""

    def __init__(self) -> None:
        self.counts: Counter[tuple[str, str]] = Counter()
        self._frames: dict[str, dict[int, str]] = defaultdict(dict)
        self.clashes = cache(self._clashes)

    def see(self, concept: Concept) -> None:
        if concept.category != "descriptor" and (concept.type, concept.species) != (
            GENE,
            f"NCBITaxon:{HUMAN}",
        ):
            return
        # MEDIC's names are among the related ones, and its licence keeps them out of the model.
        names = {
            _stems(name)
            for name in (
                concept.names if concept.species else (concept.name, *concept.synonyms, *concept.aliases)
            )
        }
        self.counts.update({swap for pair in permutations(names, 2) if (swap := _swap(*pair))})
        for name in names:
            for word in name if len(name) > 1 else ():
                self._frames[word][hash(name - {word})] = concept.id

    def _clashes(self, word: str, other: str) -> int:
        """Count the names in which swapping the words leads to another concept."""
        ours, theirs = self._frames.get(word, {}), self._frames.get(other, {})
        return sum(ours[frame] != theirs[frame] for frame in ours.keys() & theirs.keys())


class Counting:
    """Makes lexicons from any share of the gold documents."""

    def __init__(self, resources: Resources, swaps: Swaps, base: Lexicon) -> None:
        self._resources, self._index = resources, resources.index
        self._swaps = swaps
        self._base = base
        self._names_of = cache(self._read_names)
        self._seen: dict[int, set[Name]] = {}

    def lexicon(self, golds: Sequence[Gold]) -> Lexicon:
        articles: dict[str, set[Name]] = defaultdict(set)
        for gold in golds:
            if id(gold) not in self._seen:
                self._seen[id(gold)] = _names_in(gold, self._resources)
            articles[gold.article] |= self._seen[id(gold)]
        counts = Counter(name for names in articles.values() for name in names)
        shorthand = {name for name, count in counts.items() if count == 1 and self._lacks_label(*name)}
        articles = {article: names - shorthand for article, names in articles.items()}
        worded = sorted(
            {
                (type_, " ".join(words(text)), id_)
                for names in articles.values()
                for type_, text, id_ in names
                if id_ and kind_of(type_).by_wording and not text.isupper()
            }
        )
        concepts = Counter(id_ for names in articles.values() for id_ in {name[2] for name in names} if id_)
        phrases = defaultdict(set, {type_: set(known) for type_, known in self._base.phrases.items()})
        for type_, phrase, _ in worded:
            if any(len(word) > 4 for word in phrase.split()):
                phrases[type_].add(phrase)
        return Lexicon(
            self._name_counts(articles.values()),
            dict(concepts + Counter(self._base.concepts)),
            {type_: sorted(known) for type_, known in phrases.items()},
            self._substitutions(worded),
            self._needless(worded) | self._base.needless,
            self._base.leanings or self._leanings(golds),
            self._base.cues or _cues(golds),
            self._base.types if self._base.cues else TYPES,
        )

    def _name_counts(self, articles: Iterable[set[Name]]) -> dict[str, Counted]:
        counts = Counter({(key, t, id_): n for key, rows in self._base.names.items() for t, id_, n in rows})
        for names in articles:
            counts.update({(key, type_, id_) for type_, text, id_ in names for key in _keys(text)})
        table = defaultdict(list)
        for (key, type_, id_), count in sorted(counts.items()):
            table[key].append((type_, id_, count))
        return {key: tuple(rows) for key, rows in table.items()}

    def _lacks_label(self, type_: str, text: str, id_: str) -> bool:
        """One article's "influenza virus" may be its influenza B virus, and no other article's."""
        ours, names = _stems(text), self._names_of(id_)
        longer = [name - ours for name in names if ours < name]
        return (
            not kind_of(type_).per_species
            and ours not in names
            and any(len("".join(rest)) == 1 for rest in longer)
        )

    def _read_names(self, id_: str) -> set[Stems]:
        concept = self._index.concept(id_)
        return set(map(_stems, concept.names)) if concept else set()

    def _substitutions(self, worded: list[Name]) -> dict[str, dict[str, float]]:
        swaps = self._swaps.counts.copy()
        found = set()
        for _, phrase, id_ in worded:
            ours, names = _stems(phrase), self._names_of(id_)
            if ours not in names:
                found |= {(swap, id_) for name in names if (swap := _swap(ours, name))}
        swaps.update(pair for swap, _ in found for pair in (swap, swap[::-1]))
        table: dict[str, dict[str, float]] = defaultdict(dict)
        for (word, other), count in swaps.items():
            if count > 1:
                likeness = count / (count + self._swaps.clashes(word, other) + _DOUBT)
                if likeness >= _LEAST_LIKENESS:
                    table[word][other] = round(likeness, 2)
        for word, others in self._base.substitutions.items():
            table[word] |= others
        return dict(table)

    def _leanings(self, golds: Sequence[Gold]) -> dict[str, float]:
        """Documents that name a rodent are compared with their like, as that word is a feature of its own."""
        shares = {}
        for gold in golds:
            species = [self._index.card(i).species for m in gold.mentions if m.type == GENE for i in m.ids]
            if species:
                shares[gold.article] = (
                    gold.document.text,
                    species.count(f"NCBITaxon:{HUMAN}") / len(species),
                )
        sums: dict[str, float] = defaultdict(float)
        counts: Counter[str] = Counter()
        for named in (True, False):
            texts = [
                (topic_words(text), share) for text, share in shares.values() if bool(_RODENT(text)) == named
            ]
            mean = sum(share for _, share in texts) / (len(texts) or 1)
            for found, share in texts:
                counts.update(found)
                for word in found:
                    sums[word] += share - mean
        leanings = {word: round(sums[word] / (count + 12), 3) for word, count in counts.items() if count >= 5}
        return {word: leaning for word, leaning in leanings.items() if abs(leaning) >= 0.03}

    def _needless(self, worded: list[Name]) -> dict[str, float]:
        seen: Counter[str] = Counter()
        absent: Counter[str] = Counter()
        for _, phrase, id_ in worded:
            ours = _stems(phrase)
            seen.update(ours)
            absent.update(ours.difference(*self._names_of(id_)))
        return {
            word: round((absent[word] + 0.3) / (count + 1), 2) for word, count in seen.items() if count > 1
        }


@cache
def _keys(text: str) -> tuple[str, ...]:
    return tuple({name_key(text), loose_key(text)} - {""})


def _names_in(gold: Gold, resources: Resources) -> set[Name]:
    """A defined short form also teaches its long form. A composite teaches nothing: its parts are linked."""
    definitions = Definitions(Analysis(gold.document), gold.mentions, resources)
    names = set()
    for type_, text, ids in {(m.type or "", m.text, m.ids) for m in gold.mentions}:
        if len(ids) < 2 or not split_composite(text):
            long_forms = definitions.long_forms(text)[:1]
            names |= {(type_, name, id_) for name in (text, *long_forms) for id_ in ids or (NO_ID,)}
    return names


def _cues(golds: Sequence[Gold]) -> dict[str, list[int]]:
    """Count the types beside each word, as if every type were equally common."""
    seen = {
        (gold.article, cue, mention.type)
        for gold in golds
        for mention in gold.mentions
        for cue in cue_words(gold.document.text, mention.start, mention.end)
    }
    counts: dict[str, Counter[str | None]] = defaultdict(Counter)
    for _, cue, type_ in seen:
        counts[cue][type_] += 1
    totals = Counter(type_ for _, _, type_ in seen)
    mean = totals.total() / max(len(totals), 1)
    return {
        cue: [2 + round(min(mean / (totals[type_] or 1), 3) * 2 * by_type[type_]) for type_ in TYPES]
        for cue, by_type in counts.items()
        if by_type.total() >= _LEAST_CUE_COUNT
    }
