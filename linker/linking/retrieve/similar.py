"""Hits of a text that is no name: a name cut short, one in other words, or one that is part of the text."""

from msgspec.structs import replace

from linker.kinds.table import RANKED_TYPES, kind_of
from linker.linking.batch import Search
from linker.linking.hits import Hit, Route, Wording, guess
from linker.linking.model import name_key
from linker.linking.resources import Resources
from linker.linking.retrieve.exact import learned_entries
from linker.linking.retrieve.trimmed import qualified
from linker.linking.retrieve.wording import Phrase
from linker.text import rewrites
from linker.text.keys import key_of_words, loose_key, words


def similar_names(search: Search, resources: Resources) -> None:
    normal, hits = words(search.text), []
    has_words = any(len(word) > 3 and not word[0].isdigit() for word in normal)
    for type_ in [search.likely_type] if search.likely_type else RANKED_TYPES:
        phrase = Phrase(resources.thesaurus, type_, normal)
        hits += _completed(search, type_)
        if has_words and kind_of(type_).by_wording:
            hits += _reworded(search, phrase, resources)
        for text in dict.fromkeys((search.text, search.bare)) if search.likely_type else ():
            if fragments := _fragments(text, search, phrase, resources):
                hits += fragments
                break
    # A look-alike bars a link, which is wrong where "ectodysplasin" is short for "ectodysplasin A".
    reached = {h.entry.group or h.entry.id for h in hits if h.route in (Route.COMPLETED, Route.PHRASE)}
    kept = [h for h in search.hits if not h.is_look_alike or (h.entry.group or h.entry.id) not in reached]
    search.hits = kept + qualified(hits, search.text, resources)


def _completed(search: Search, type_: str) -> list[Hit]:
    return [
        guess(entry, type_, Route.COMPLETED, entry.names[0], Wording(similarity=90, extra=place))
        for place, ending in enumerate(kind_of(type_).completions)
        for entry in search.view.entries(loose_key(search.bare + ending), type_)
    ]


def _reworded(search: Search, phrase: Phrase, resources: Resources) -> list[Hit]:
    type_, hits = phrase.type, []
    in_index, learned = phrase.closest()
    for wording, name in in_index:
        entries = search.view.entries(key_of_words(name), type_)
        hits += [guess(entry, type_, Route.PHRASE, entry.names[0], wording) for entry in entries]
    for wording, name in learned:
        entries = learned_entries(key_of_words(name), type_, resources)
        hits += [guess(entry, type_, Route.LEARNED_PHRASE, " ".join(name), wording) for entry in entries]
    return hits


def _fragments(text: str, search: Search, phrase: Phrase, resources: Resources) -> list[Hit]:
    """Match the longest start and the longest end of the mention that are names."""
    type_, kind = phrase.type, kind_of(phrase.type)
    hits: list[Hit] = []
    sides = set()
    for before, kept, after in rewrites.fragments(text):
        is_end = bool(before)
        inside_word = before[-1:].isalnum() or after[:1].isalnum()
        if is_end in sides or len(kept) < 2 or (inside_word and not kind.splits_words):
            continue
        is_lettered = len(after) == 1 and after.isupper() and kept[-1].islower()  # LipY is not Lip
        if kind.numbered and (is_lettered or after.strip(" -")[:1].isdigit()):
            continue
        if not is_end and kept.count(" ") + 1 < kind.fewest_words and not kept.isupper():
            continue
        named = search.view.hits(kept, type_, Route.FRAGMENT)
        learned = learned_entries(name_key(kept), type_, resources)
        if named or learned:
            sides.add(is_end)
            share, side = 100 * len(kept) // len(text), 1 + is_end + 2 * inside_word
            wording = replace(phrase.compare(words(kept)), similarity=share, replaced=side)
            hits += [guess(hit.entry, type_, Route.FRAGMENT, hit.name, wording, hit.level) for hit in named]
            hits += [guess(entry, type_, Route.FRAGMENT, kept, wording) for entry in learned]
    return hits
