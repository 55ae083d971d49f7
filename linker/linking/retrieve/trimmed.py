"""Hits of a mention that has more in it than a name: an aside, a head word, a plural."""

from linker.kinds.table import RANKED_TYPES
from linker.linking.batch import Guessing, Search
from linker.linking.hits import Hit, Level, Route
from linker.linking.model import NO_ID, name_key
from linker.linking.resources import Resources
from linker.linking.retrieve.exact import add_learned, settles
from linker.text import rewrites
from linker.text.denials import says_absent
from linker.text.keys import stem

_SHORTEST_MEANT = 5  # a shorter text may be a far species' alias by chance


def trimmed_names(search: Search, resources: Resources) -> None:
    text = search.text
    search.likely_type = type_ = search.type or search.likely_type or rewrites.type_of_head(text)
    # Where some species has the text as a name, its trimmed forms are tried as rivals, but no guesses are.
    is_long = len(text) >= _SHORTEST_MEANT
    is_meant = any(hit.is_preferred_name or (is_long and hit.level == Level.SAME) for hit in search.hits)
    trimmed = list(rewrites.trimmed(text, type_)) if type_ else []
    search.bare = trimmed[-1] if trimmed else text
    search.is_settled = _try_rewrites(search, trimmed, resources)
    for rules in resources.rules[type_]:
        rules.revise_trimmed(search)
    if is_meant or search.counts.keys() - {NO_ID} or says_absent(text):
        search.guessing = Guessing.NONE
    if search.is_settled and search.guessing is Guessing.ANY and text[-1] in ")]":
        search.guessing = Guessing.TYPOS  # the brackets may be part of a misspelt name: "tRNA, serine (AGA)"
    search.is_settled = search.is_settled and search.guessing is not Guessing.TYPOS


def _try_rewrites(search: Search, trimmed: list[str], resources: Resources) -> bool:
    """Add the hits of the text's other spellings, and say whether one of them is a name."""
    text, type_ = search.text, search.likely_type
    found = [_try_asides(search, resources)]
    others = rewrites.singular_acronym(text)
    others += [other for rules in resources.rules[type_] for other in rules.spellings(search)]
    found += [try_form(search, form, type_, Route.TRIMMED, resources) for form in others]
    found += [try_form(search, f, type_, Route.NAME, resources) for f in rewrites.without_thousands(text)]
    found.append(any(try_form(search, form, type_, Route.TRIMMED, resources) for form in trimmed))
    for each in RANKED_TYPES if type_ is None and not text.isalnum() else ():
        forms = rewrites.trimmed(text, each)
        found.append(any(try_form(search, form, each, Route.TRIMMED, resources) for form in forms))
    return any(found)


def _try_asides(search: Search, resources: Resources) -> bool:
    """Where a name and its aside have a concept in common, that is meant: "Advil (ibuprofen)"."""
    if not (aside := rewrites.aside(search.text)):
        return False
    type_, first = search.likely_type, len(search.hits)
    forms = rewrites.without_asides(search.text)
    found = [try_form(search, form, type_, Route.TRIMMED, resources) for form in forms]
    new = search.hits[first:]
    if len({hit.entry.type for hit in new}) > 1:
        meant = {hit.entry.id for hit in search.view.hits(aside, type_, Route.TRIMMED)}
        search.hits[first:] = [hit for hit in new if hit.entry.id in meant] or new
    return any(found)


def try_form(search: Search, form: str, type_: str | None, route: int, resources: Resources) -> bool:
    """Add the hits of another form of the text, and say whether they settle the search."""
    hits = qualified(search.view.hits(form, type_, route), search.text, resources)
    search.hits += hits
    counted = resources.lexicon.names.get(name_key(form))
    if counted and not search.counts and not rewrites.qualifiers(search.text):
        add_learned(search, form, counted, type_, resources)
    return settles(hits, form)


def qualified(hits: list[Hit], text: str, resources: Resources) -> list[Hit]:
    """Keep the genes that are what is said: "CB1 receptor" is CB1, but "IL-6 receptor" is not IL-6."""
    if not (hits and (said := set(map(stem, rewrites.qualifiers(text))))):
        return hits
    return [h for h in hits if not h.entry.species or resources.count_in_names(said, h.entry.id) == len(said)]
