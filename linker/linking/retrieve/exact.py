"""Hits of a text as it stands: the index's names, and those learned from the corpora."""

from msgspec.structs import replace

from linker.index.layout import HUMAN, Entry, NameKind
from linker.index.species_words import MAMMALS
from linker.kinds.table import kind_of
from linker.linking.batch import Search
from linker.linking.hits import Hit, Level, Route, guess, name_hits
from linker.linking.model import NO_ID, Counted, name_key
from linker.linking.resources import Resources
from linker.text.keys import loose_key
from linker.text.rewrites import LONGEST_SYMBOL, ordinary_words

_LONGEST_REWRITTEN = 400


def exact_names(search: Search, resources: Resources) -> None:
    text, type_, key, view = search.text, search.type, search.key, search.view
    if not key or (type_ is None and key.isdigit()):
        search.is_settled = True
        return
    learned, all_rules = resources.lexicon.names, resources.rules[type_]
    search.hits = name_hits(text, view.entries(key, type_), Route.NAME, True)
    search.is_settled = settles(search.hits, key)
    counted = as_written = learned.get(name_key(text, key), ())
    if not search.is_settled or any(rules.needs_loose_key(search) for rules in all_rules):
        loose = loose_key(text)
        counted = counted or learned.get(loose, ())
        if loose != key:
            search.hits += name_hits(text, view.entries(loose, type_), Route.NAME, False)
            search.is_settled = settles(search.hits, key)
    if text.lower() in ordinary_words() and not (text.isupper() and text.isalpha()):
        search.hits = [hit for hit in search.hits if text.isalpha() and (type_ or _is_word_sense(hit, text))]
        counted = as_written if text.isalpha() else ()  # its loose key may be another word's
        search.is_settled = True
    add_learned(search, text, counted, type_, resources)
    for rules in all_rules:
        rules.revise_exact(search)
    search.is_known = bool(search.hits) and any(hit.route != Route.LEARNED for hit in search.hits)
    search.is_settled |= len(text) > _LONGEST_REWRITTEN


def settles(hits: list[Hit], text: str) -> bool:
    """Whether to look no further. Far species have so many symbols that a short text meets one by chance."""
    if len(text) > LONGEST_SYMBOL:
        return bool(hits)
    for hit in hits:
        species = hit.entry.species
        if not species or species == HUMAN or (hit.level < Level.LOOSE and species in MAMMALS):
            return True
    return False


def add_learned(search: Search, text: str, counted: Counted, type_: str | None, resources: Resources) -> None:
    for its_type, id_, count in counted:
        if type_ not in (None, its_type):
            continue
        if id_ == NO_ID:
            search.counts[NO_ID] = search.counts.get(NO_ID, 0) + count
        elif entry := _among(search.hits, id_) or resources.entry(id_):
            search.counts[entry.id] = search.counts.get(entry.id, 0) + count
            search.hits.append(guess(entry, its_type, Route.LEARNED, text))


def _among(hits: list[Hit], id_: str) -> Entry | None:
    """Most learned names are the index's too, and their entry need not be made again."""
    for hit in hits:
        if hit.entry.id == id_ and hit.route <= Route.LAST_IN_DICTIONARY:
            return replace(hit.entry, kind=_NO_KIND)
    return None


_NO_KIND = NameKind.NONE.value


def learned_entries(key: str, type_: str, resources: Resources) -> list[Entry]:
    """Return the concepts that curators gave for a key, where the index has them."""
    counted = resources.lexicon.names.get(key, ())
    return [entry for its_type, id_, _ in counted if its_type == type_ and (entry := resources.entry(id_))]


def _is_word_sense(hit: Hit, text: str) -> bool:
    """An ordinary word may be "water", but it is not the gene `WAS` unless the caller asks for a gene."""
    kind = kind_of(hit.entry.type)
    if hit.name.isupper() or len(hit.name) <= 2 or kind.has_codes:
        return False
    if hit.entry.kind <= NameKind.SYNONYM:
        return hit.level < Level.SAME_KEY
    return kind.fewest_words == 1 and hit.name == text.lower()
