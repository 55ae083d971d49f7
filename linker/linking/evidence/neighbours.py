"""Other mentions of a document that a doubtful one may stand for: `CPA` for "cyproterone acetate"."""

from bisect import bisect_left
from collections import defaultdict
from functools import cached_property

from linker.kinds.table import kind_of
from linker.linking.batch import Batch, Query, Search
from linker.linking.hits import Form, Hit, Route, guess
from linker.linking.resources import Resources
from linker.linking.retrieve.wording import Phrase
from linker.text.analysis import Span
from linker.text.keys import tokens, words

_LONGEST_SHORT_FORM = 7
_MOST_COMPARED = 40
_LEAST_ALIKE = 30


class Neighbours:
    """The sure mentions of one type in a document."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        """By the key of each as it is written: its name spelled out."""
        self.searches: dict[str, Search] = {}
        """By those names."""
        self.sure: list[tuple[Query, str]] = []
        self.doubtful: list[Query] = []

    def preceding(self, query: Query) -> str:
        """Return the name of the last sure mention before a query's first."""
        place = bisect_left(self._in_order, (query.spans[0],))
        return self._in_order[place - 1][1] if place else ""

    @cached_property
    def _in_order(self) -> list[tuple[Span, str]]:
        return sorted((span, name) for query, name in self.sure for span in query.spans)

    @cached_property
    def keys(self) -> list[str]:
        return sorted(self.names)

    @cached_property
    def by_word(self) -> dict[str, str]:
        return {word: name for name in reversed(self.searches) for word in tokens(name)}

    @cached_property
    def by_initial(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for name in self.searches:
            names[name[0].lower()].append(name)
        return names


def add_neighbours(batch: Batch, resources: Resources) -> list[Query]:
    """Add other mentions to the forms of those that are unknown or short. Return those that gained any."""
    changed = []
    documents = (queries for scope, queries in batch.by_scope() if scope.document and len(queries) > 1)
    for neighbours in [each for queries in documents for each in _by_type(queries) if each.searches]:
        for query in neighbours.doubtful:
            found = {(form, name) for name, form in _stands_for(query, neighbours, resources).items()}
            found -= {(each.form, each.name) for each in query.forms}
            if new := [
                query.in_form(n, f, neighbours.searches[n]) for f, n in sorted(found) if n != query.name
            ]:
                query.forms = [*query.forms, *new]
                changed.append(query)
    return changed


def _by_type(queries: list[Query]) -> list[Neighbours]:
    by_type: dict[str, Neighbours] = defaultdict(Neighbours)
    for query in queries:
        if not (query.search and query.type) or query.parts or query.is_aside:
            continue
        neighbours, is_sure, is_defined = by_type[query.type], bool(query.sure_sense), query.is_defined
        if not is_sure or (len(query.name) <= _LONGEST_SHORT_FORM and (query.family or not is_defined)):
            neighbours.doubtful.append(query)
        if is_sure and (spelled_out := query.forms[0].search if is_defined else query.search):
            neighbours.names[query.search.key] = spelled_out.text
            neighbours.searches[spelled_out.text] = spelled_out
            neighbours.sure.append((query, spelled_out.text))
    return list(by_type.values())


def _stands_for(query: Query, neighbours: Neighbours, resources: Resources) -> dict[str, int]:
    name, found = query.name, dict[str, int]()
    for rules in resources.rules[query.type]:
        found |= rules.stands_for(query, neighbours)
    if not query.sure_sense:
        alike = (neighbours.by_word.get(word) for word in sorted(tokens(name), key=len, reverse=True))
        if (other := next(filter(None, alike), None)) and found.get(other) != Form.LONGER:
            found[other] = Form.ALIKE
    is_known_symbol = query.sure_sense and kind_of(query.type).per_species
    key = singular_key(query)
    if 2 <= len(key) <= _LONGEST_SHORT_FORM and not name[1:].islower() and not is_known_symbol:
        for other in neighbours.by_initial.get(key[0], ())[:_MOST_COMPARED]:
            letters = iter(other.lower())
            if len(other) > 2 * len(key) + 1 and all(letter in letters for letter in key):
                return found | {other: Form.GUESSED}
    return found


def singular_key(query: Query) -> str:
    key = query.search.key if query.search else ""
    return key.removesuffix("s") if query.name[-1] == "s" else key


def borrowed_hits(text: str, neighbour: Query, hits: list[Hit], resources: Resources) -> list[Hit]:
    """Return the best of another mention's hits, as a weak guess at a text."""
    if not (hits and neighbour.search):
        return []
    counts = neighbour.search.counts
    best = min(hits, key=lambda hit: (-counts.get(hit.entry.id, 0), hit.quality, -hit.entry.popularity))
    wording = Phrase(resources.thesaurus, best.entry.type, words(text)).compare(words(neighbour.name))
    if neighbour.form == Form.ALIKE and wording.similarity < _LEAST_ALIKE and wording.missing:
        return []
    return [guess(best.entry, best.entry.type, Route.NEIGHBOUR, best.name, wording)]
