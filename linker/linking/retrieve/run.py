"""Running the retrievers. Each sees the distinct searches of a batch that are still unsettled."""

from collections.abc import Callable, Hashable, Sequence

from msgspec.structs import replace

from linker.linking.batch import Batch, Guessing, Query, Search
from linker.linking.hits import Form
from linker.linking.resources import Resources
from linker.linking.retrieve.exact import exact_names
from linker.linking.retrieve.own import own_names
from linker.linking.retrieve.similar import similar_names
from linker.linking.retrieve.trimmed import trimmed_names
from linker.linking.retrieve.typos import typos
from linker.text.keys import strict_key

Retriever = Callable[[Search, Resources], None]
_EXACT: Sequence[Retriever] = (own_names, exact_names, trimmed_names)
_FUZZY: Sequence[Retriever] = (typos, similar_names)


def retrieve_exact(batch: Batch, resources: Resources) -> None:
    new: dict[Hashable, Search] = {}
    for query in batch.searched():
        key = (query.name, query.type, query.view)
        query.search = new.get(key) or resources.searches.get(key)
        if query.search is None:
            query.search = new[key] = Search(*key, strict_key(query.name))
    _run(_EXACT, new, resources)


def retrieve_fuzzy(batch: Batch, resources: Resources) -> None:
    """Go on from a copy of each exact search, which other queries may take as it is."""
    new: dict[Hashable, Search] = {}
    # All are chosen before any search is replaced, as the choice looks at other queries' searches.
    for query in [one for each in batch.queries for one in _worth_guessing(each)]:
        exact = query.search
        if exact and exact.guessing is not Guessing.NONE and not exact.is_settled:
            query.search = new.get(exact) or resources.searches.get(exact)
            if query.search is None:
                query.search = new[exact] = replace(exact, hits=exact.hits.copy())
    _run(_FUZZY, new, resources)


def _worth_guessing(query: Query) -> list[Query]:
    """Return a query and its forms, less those for which a guess would hardly ever change the answer."""
    if query.is_defined:
        return [form for form in query.forms if form.form == Form.DEFINED]
    if query.parts and all(part.is_found for part in query.parts):
        return []
    if any(form.is_found for form in query.forms):
        return []
    return [query] if query.is_found else [query, *query.forms]


def _run(retrievers: Sequence[Retriever], searches: dict[Hashable, Search], resources: Resources) -> None:
    for retrieve in retrievers:
        for search in searches.values():
            if not search.is_settled:
                retrieve(search, resources)
    resources.searches.keep(searches)
