"""Unique names: a lone mention that is, letter for letter, a name of one concept and of no other.

Most of a column is like this. Such a name has one candidate, and the ranker is shown only a few facts about
it. So once one name has been ranked, all with the same facts leave the pipeline early with its score.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache

from linker.index.counterparts import counterpart
from linker.index.identifiers import resolve
from linker.index.layout import HUMAN, Entry
from linker.index.species_words import species_words
from linker.kinds.table import KINDS
from linker.kinds.vocabularies import may_be_identifier
from linker.link import Candidate, Link
from linker.linking.batch import Batch, Query, Scope, Search
from linker.linking.decide import link_to, shown
from linker.linking.hits import Route, name_hits
from linker.linking.model import CASE_MATTERS, name_key
from linker.linking.resources import Resources
from linker.linking.rules import Rules
from linker.linking.view import View
from linker.text.cells import MISSING_MARKS
from linker.text.keys import strict_key, strict_keys
from linker.text.rewrites import LONGEST_ACRONYM, ordinary_words

_SHORTEST_ALIAS = 7  # shorter ones are symbols, which are often meant otherwise
_SHORTEST_SYMBOL = 3


class UniqueNames:
    def __init__(self, resources: Resources, link: Callable[[Batch], None]) -> None:
        self._resources, self._link = resources, link
        everyday = [*species_words().names, *ordinary_words(), *strict_keys(list(MISSING_MARKS))]
        self._never_unique = dict.fromkeys([*resources.lexicon.names, *everyday])  # a set takes more memory
        self._paired = {kind.name for kind in KINDS.values() if len(kind.vocabularies) > 1}
        checks = ((type_, rules.is_unique) for type_ in resources.types for rules in resources.rules[type_])
        self._checks = {type_: check for type_, check in checks if check is not Rules.is_unique}
        self._ranked: Callable[[str | None, Scope], dict[Hashable, Link]] = lru_cache(256)(lambda *_: {})

    def settle(self, query: Query, name: str) -> bool:
        """Give a lone query its one hit, if this name is unique."""
        for _, entry in self._owners([name], query.type, query.scope, query.view.read):
            hits = name_hits(name, [entry], Route.NAME, True)
            search = Search(name, query.type, query.view, strict_key(name), hits, is_unique=True)
            query.name, query.search, search.is_known, search.is_settled = name, search, True, True
        return query.search is not None

    def links(self, texts: list[str], type_: str | None, scope: Scope) -> dict[str, Link | None]:
        """Return the link of each unique name among some texts, or `None` if it may not leave early."""
        index, ranked = self._resources.index, self._ranked(type_, scope)
        is_one_store = len(index.stores) == 1  # else another store may know more of a concept
        links: dict[str, Link | None] = {}
        for text, entry in self._owners(texts, type_, scope, index.entries):
            id_, its_type = entry.id, entry.type
            is_avoided = its_type in self._paired and scope.view.avoids(its_type, id_)
            via = id_ if is_avoided and entry.group else ""
            # These must settle the whole row of features, which `describe` sees to.
            facts = (its_type, entry.kind, entry.species, is_avoided, not via)
            if (like := ranked.get(facts)) is None:
                self._link(Batch([first := Query(text, type_, scope, scope.view)]))
                like = ranked[facts] = first.link
            score, why = like.score, like.candidates[0].why
            if scope.homologs_in or not like.ids:
                links[text] = None
            elif entry.whole and is_one_store:
                candidates = (Candidate(id_, entry.names[0], its_type, score, text, why),)
                links[text] = Link(text, (id_,), entry.names[0], its_type, score, like.status, candidates)
            else:
                card = index.card(entry.group if via else id_)
                candidates = (shown(card, its_type, score, text, why, via),)
                links[text] = link_to(text, card, candidates, like.status)
        return links

    def _owners(
        self, texts: list[str], type_: str | None, scope: Scope, read: Callable[[str], list[Entry]]
    ) -> Iterator[tuple[str, Entry]]:
        """Yield each unique name with the one entry that has it."""
        index, terms = self._resources.index, self._resources.own_terms
        species, view = scope.species, scope.view
        never_unique, checks, is_minor = self._never_unique, self._checks, index.is_minor(species)
        for text, key in zip(texts, strict_keys(texts), strict=True):
            if key in never_unique or (len(text) <= CASE_MATTERS and name_key(text) in never_unique):
                continue
            entries = view.entries(key, None) if is_minor else read(key)
            entry = entries[0] if len(entries) == 1 else _sole_entry(entries, text, type_, species or HUMAN)
            if (
                entry is not None
                and text in entry.names
                and not entry.loose
                and (type_ is None or entry.type == type_)
                and (len(key) >= _SHORTEST_ALIAS or _is_particular(text, key, entry, type_))
                and (entry.type not in checks or checks[entry.type](text, entry, entries, species))
                and not (entry.type in self._paired and _has_counterpart(entry, view))
                and not (may_be_identifier(text) and resolve(index, text, type_, numbers=True) is not None)
                and not (terms and terms.has_ruling(text))
            ):
                yield text, entry


def _has_counterpart(entry: Entry, view: View) -> bool:
    return not entry.group and view.avoids(entry.type, entry.id) and bool(counterpart(view.index, entry.id))


def _is_particular(text: str, key: str, entry: Entry, type_: str | None) -> bool:
    """Whether a short name is as sure as a long one. An acronym, such as `DDP`, is often meant otherwise."""
    is_acronym = len(text) <= LONGEST_ACRONYM
    if type_ is None or key.isdigit() or len(key) < _SHORTEST_SYMBOL:
        return not (is_acronym or entry.kind)
    return not (is_acronym and key.isalpha()) or bool(entry.species and not entry.kind)


def _sole_entry(entries: Sequence[Entry], text: str, type_: str | None, species: int) -> Entry | None:
    """Return the entry that is left without other types, other species, loose keys and its equivalent."""
    found = None
    for entry in entries:
        if entry.loose or (type_ and entry.type != type_) or (entry.species and entry.species != species):
            continue
        if found is None:
            found = entry
        elif found.group != entry.id:
            return None
        elif text in entry.names:
            found = entry
    return found
