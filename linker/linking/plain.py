"""Plain names: a lone mention that is, letter for letter, a name of one concept and of no other.

Most of a column is like this. Such a name has one candidate, whose row follows from a few facts about it, so
it may leave the pipeline early with the score that the ranker gives that row.
"""

from collections.abc import Hashable, Sequence

from linker.index import identifiers
from linker.index.counterparts import counterpart
from linker.index.layout import HUMAN, Entry
from linker.index.species_words import species_words
from linker.kinds.vocabularies import may_be_identifier
from linker.link import Candidate, Link
from linker.linking import explain
from linker.linking.batch import Query, Scope, Search
from linker.linking.decide import link_to, rounded
from linker.linking.describe import candidate_of
from linker.linking.evidence.species import certain_species
from linker.linking.expand import senses_of
from linker.linking.features import NO_DOCUMENT, NO_SPECIES, shape_of
from linker.linking.hits import Form, Level, Route, name_hits
from linker.linking.model import CASE_MATTERS, name_key
from linker.linking.prepare.cleaning import MISSING_MARKS
from linker.linking.rank import Ranker
from linker.linking.resources import Cache, Resources
from linker.text.keys import strict_keys
from linker.text.rewrites import ordinary_words

_SHORTEST_ALIAS = 7  # shorter ones are symbols, which are often meant otherwise
_SHORTEST_SYMBOL = 3


class PlainNames:
    def __init__(self, resources: Resources, ranker: Ranker) -> None:
        self._resources, self._ranker = resources, ranker
        everyday = [*species_words().names, *ordinary_words(), *strict_keys(list(MISSING_MARKS))]
        self._need_rivals = dict.fromkeys([*resources.lexicon.names, *everyday])  # a set takes more memory
        self._scores: Cache[Hashable, float] = Cache(1 << 16)

    def narrowed(self, queries: list[Query]) -> list[Query]:
        """Leave each plain name that did not leave early with its one hit. Return all the queries."""
        for query in queries:
            if query.scope.document is None and query.search and query.search.is_known:
                for entry in self._owners([query.name], query.type, query.scope).values():
                    query.search, query.is_plain = _search(query.name, query.type, query.scope, entry), True
        return queries

    def links(self, texts: list[str], type_: str | None, scope: Scope) -> dict[str, Link]:
        """Return the links of the texts that may leave early."""
        owners = {} if scope.homologs_in else self._owners(texts, type_, scope)
        index, least = self._resources.index, max(scope.threshold, self._resources.default_threshold)
        is_one_store = len(index.stores) == 1  # else another store may know more of a concept
        links = {}
        for (text, entry), score in zip(owners.items(), self._ranked(owners, type_, scope), strict=True):
            if score < least:
                continue
            id_, its_type = entry.id, entry.type
            via = id_ if entry.group and scope.view.avoids(its_type, id_) else ""
            why, status = explain.why(Route.NAME, Level.SAME, entry.kind, Form.OWN, via and its_type)
            if entry.whole and is_one_store:
                candidates = (Candidate(id_, entry.names[0], its_type, score, text, why),)
                links[text] = Link(text, (id_,), entry.names[0], its_type, score, status, candidates)
            else:
                c = index.card(entry.group if via else id_)
                shown = Candidate(
                    c.id, c.name, c.type, score, text, why, c.xrefs, c.species, c.homolog_group, via
                )
                links[text] = link_to(text, c, (shown,), status)
        return links

    def _ranked(self, owners: dict[str, Entry], type_: str | None, scope: Scope) -> list[float]:
        """Return the score of each name. Only the first with the same facts has its row made."""
        documents, view = self._resources.lexicon.concepts.get, scope.view
        facts = [
            (type_, e.type, e.kind, e.traits, e.species, documents(e.id), shape_of(text), e.id[:3], view)
            if not (e.group and view.avoids(e.type, e.id))
            else (type_, text, view)
            for text, e in owners.items()
        ]
        scores = {each: self._scores.get(each, -1.0) for each in facts}
        if new := {each: pair for each, pair in zip(facts, owners.items(), strict=True) if scores[each] < 0}:
            rows = [self._row(_search(text, type_, scope, entry)) for text, entry in new.values()]
            odds = self._ranker.odds(rows, is_alone=True)
            scores |= (found := {each: rounded(o / (1 + o)) for each, o in zip(new, odds, strict=True)})
            self._scores.keep(found)
        return list(map(scores.__getitem__, facts))

    def _row(self, search: Search) -> bytes:
        [sense], _ = senses_of(search, (), self._resources)
        if species := (entry := sense.best.entry).species:
            gene = candidate_of(sense, entry, sense.best, search, self._resources)
            return gene.row + certain_species(species) + NO_DOCUMENT
        return sense.candidates[0][0].row + NO_SPECIES + NO_DOCUMENT

    def _owners(self, texts: list[str], type_: str | None, scope: Scope) -> dict[str, Entry]:
        """Return the one entry that has each plain name."""
        resources, species, view = self._resources, scope.species, scope.view
        index, need_rivals, terms = resources.index, self._need_rivals, resources.own_terms
        is_minor = index.is_minor(species)
        owners = {}
        for text, key in zip(texts, strict_keys(texts), strict=True):
            if key in need_rivals or (len(text) <= CASE_MATTERS and name_key(text) in need_rivals):
                continue
            entries = view.entries(key, None) if is_minor else index.entries(key)
            entry = entries[0] if len(entries) == 1 else _only_rival(entries, text, type_, species or HUMAN)
            if (
                entry is None
                or text not in entry.names
                or entry.loose
                or (type_ and entry.type != type_)
                or not text.isascii()
                or (len(key) < _SHORTEST_ALIAS and not _is_particular(text, key, entry, type_))
                or (not entry.group and view.avoids(entry.type, entry.id) and counterpart(index, entry.id))
                or (may_be_identifier(text) and identifiers.resolve(index, text, type_, True) is not None)
                or (terms and terms.has_ruling(text))
            ):
                continue
            for rules in resources.rules[entry.type]:
                if not rules.is_plain(text, entry, entries, species):
                    break
            else:
                owners[text] = entry
        return owners


def _search(text: str, type_: str | None, scope: Scope, entry: Entry) -> Search:
    hits = name_hits(text, [entry], Route.NAME, True)
    return Search(text, type_, scope.view, "", hits, is_known=True, is_settled=True)


def _is_particular(text: str, key: str, entry: Entry, type_: str | None) -> bool:
    """Whether a short name is as sure as a long one. An acronym, such as `DDP`, is often meant otherwise."""
    is_acronym = len(text) <= CASE_MATTERS
    if type_ is None or key.isdigit() or len(key) < _SHORTEST_SYMBOL:
        return not (is_acronym or entry.kind)
    return not (is_acronym and key.isalpha()) or bool(entry.species and not entry.kind)


def _only_rival(entries: Sequence[Entry], text: str, type_: str | None, species: int) -> Entry | None:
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
