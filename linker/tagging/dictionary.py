"""The fast tagger: the longest names of the index, and learned phrases, that are likely to be meant."""

from collections.abc import Mapping
from functools import lru_cache

from linker.data import read_words
from linker.index.layout import NameKind
from linker.kinds.table import CELL_LINE, GENE, SPECIES, VARIANT
from linker.tagging.consistency import short_form_labels
from linker.tagging.definitions import Definition
from linker.tagging.model import Phrase, TaggerModel
from linker.tagging.names import NAMED_TYPES, SAME, SAME_BUT_CASE, SAME_WORDS, Name, Names, Sense
from linker.tagging.phrases import PhraseFinder
from linker.tagging.tokens import Guess, Span, Tokens, form, longest_first, tokenize, without_overlaps
from linker.tagging.variants import variant_ranges

_CHANCE = 0.5  # enough to be kept, and too little to be sought again
_KNOWN_GENE = 3  # the popularity below which a gene that is spelled like a word is taken for the word
_SPECIES_RANK = 1  # the standing of a species, as against a genus or a strain


class DictionaryTagger:
    def __init__(self, model: TaggerModel, names: Names) -> None:
        self._names = names
        self._known: Mapping[str, Phrase] = model.phrases
        self._learned = {
            key: model.labels[phrase.label]
            for key, phrase in model.phrases.items()
            if phrase.share > 1 and _stands_alone(key, phrase, model.labels[phrase.label])
        }
        self._phrases = PhraseFinder(self._learned)
        self._ordinary = read_words("ordinary_words.txt")
        self._type = lru_cache(maxsize=1 << 17)(self._likely_type)

    def guess(self, tokens: Tokens, forms: list[str], definitions: list[Definition]) -> list[Guess]:
        found: list[Span] = [(first, end, VARIANT) for first, end in variant_ranges(tokens)]
        found += [(first, end, self._learned[key]) for first, end, key in self._phrases.find(forms)]
        found += [
            (first, end, type_)
            for first, end, name in self._names.find(tokens)
            if (type_ := self._type(name))
        ]
        spans = without_overlaps(longest_first(found))
        # A short form that the text defines as something else is not the dictionary's.
        if others := {
            key for key, label in short_form_labels(forms, spans, definitions).items() if not label
        }:
            spans = [span for span in spans if " ".join(forms[span[0] : span[1]]) not in others]
        return [(*span, _CHANCE) for span in spans]

    def _likely_type(self, name: Name) -> str:
        words = [form(word) for word in ([name.text] if name.text.isalnum() else tokenize(name.text).words)]
        known = self._known.get(" ".join(words))
        if known and known.share < 2:
            return ""
        if sum(map(str.isalpha, name.text)) < 3 and (len(name.text) < 3 or len(words) > 1):
            return ""
        ordinary = [word in self._ordinary for word in words if word.isalpha()]
        # `WithOwnTerms` tags the other types.
        senses = (sense for sense in name.senses if sense.type in NAMED_TYPES)
        return next((sense.type for sense in senses if _is_likely(name.text, sense, ordinary)), "")


def _stands_alone(key: str, phrase: Phrase, label: str) -> bool:
    """A short name needs more than one document's word for it."""
    return label != VARIANT and (len(key) > 4 or (len(key) > 1 and phrase.support + len(key) > 4))


def _is_likely(text: str, sense: Sense, ordinary: list[bool]) -> bool:
    """`ordinary` tells of each word of the text whether it is an everyday one."""
    # Without its spaces and its order, "he did" or "per se as" is the key of some name.
    if sense.fit > SAME_BUT_CASE and " " in text and len(text) < 12 and any(ordinary):
        return False
    is_word = text[1:].islower() and text.isalpha()
    if sense.type == CELL_LINE:
        return sense.fit < SAME_WORDS and len(text) > 3 and not is_word and not any(ordinary)
    if sense.type == GENE and is_word:
        is_symbol = text[0].isupper() and sense.fit == SAME and sense.kind == NameKind.PREFERRED
        return not any(ordinary) and sense.popularity >= _KNOWN_GENE and (is_symbol or len(text) > 6)
    if sense.type == GENE:
        return not (ordinary and all(ordinary) and len(text) < 12)
    if sense.type == SPECIES and is_word:
        return not any(ordinary) and sense.fit <= SAME_BUT_CASE and sense.standing == _SPECIES_RANK
    return not is_word or len(text) > 4 or sense.fit == SAME
