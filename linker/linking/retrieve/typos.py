"""Hits of a misspelt name: the nearest names that have the same numbers."""

from linker.index import spellings
from linker.linking.batch import Guessing, Search
from linker.linking.hits import Hit, Route, Wording, guess
from linker.linking.resources import Resources
from linker.linking.retrieve.trimmed import qualified
from linker.text import rewrites
from linker.text.keys import words

_LONG_NAME = 24  # one edit from a name of this length is no accident
_LONG_NUMBER = 5  # nor is one from a name with as many digits
_SHORTEST_LOOK_ALIKE = 9


def typos(search: Search, resources: Resources) -> None:
    only_typos = search.guessing is Guessing.TYPOS
    hits, are_sure = ([], False) if search.is_known and not only_typos else _nearest(search)
    if not only_typos:
        search.hits += qualified(hits, search.text, resources)
    elif are_sure and not search.is_known and not any(hit.is_look_alike for hit in hits):
        search.hits = hits
    else:
        search.hits += hits
    search.is_settled = are_sure or only_typos


def _nearest(search: Search) -> tuple[list[Hit], bool]:
    """Return the hits, and whether they make it needless to look on."""
    text, key, index = search.text, search.key, search.view.index
    if len(key) < spellings.SHORTEST_KEY or rewrites.is_symbol(text):
        return [], False
    digits = "".join(rewrites.numbers(key))
    near = [pair for pair in spellings.near_keys(index, key) if "".join(rewrites.numbers(pair[0])) == digits]
    if not near or any(text.lower() in map(str.lower, e.names) for e in search.view.read(key)):
        return [], False  # "aspirin" is no slip for the gene "asporin"
    # A mention made of real words is more likely another name than a slip.
    real_words = all(map(index.is_word, words(text)))
    hits = [hit for near_key, edits in near for hit in _hits(search, near_key, edits, real_words)]
    slips = [hit for hit in hits if not hit.is_look_alike]
    if near[0][1] > 1:
        return slips, False
    if not (len(key) >= _LONG_NAME or len(digits) >= _LONG_NUMBER or (slips and not real_words)):
        # A look-alike is never linked, but a person who sees it among the candidates can tell.
        return slips or (hits if len(text) >= _SHORTEST_LOOK_ALIKE else []), False
    return slips or hits, bool(hits)


def _hits(search: Search, near_key: str, edits: int, real_words: bool) -> list[Hit]:
    key, hits = search.key, []
    entries = [entry for entry in search.view.entries(near_key, search.likely_type) if not entry.loose]
    same_numbers = rewrites.numbers(near_key) == rewrites.numbers(key)
    names = {entry.names[0] for entry in entries}
    slips = {name for name in names if same_numbers and rewrites.is_typo_of(search.text, name)}
    for entry in entries:
        is_look_alike, similarity = entry.names[0] not in slips, 100 - 100 * edits // len(key)
        wording = Wording(similarity, edits, is_look_alike, needed=real_words, replaced=near_key[0] != key[0])
        hits.append(guess(entry, entry.type, Route.TYPO, entry.names[0], wording))
        hits[-1].is_look_alike = is_look_alike
    return hits
