"""Mentions that may name several things: "Smad2/3", "breast and ovarian cancer", "asthma, eczema"."""

import re

from linker.index.layout import NameKind
from linker.index.traits import FAMILY_STANDING
from linker.kinds.table import kind_of
from linker.linking.batch import Batch, Query
from linker.linking.prepare import items
from linker.text.composites import split_composite
from linker.text.entry_words import is_inverted
from linker.text.keys import strict_key
from linker.text.rewrites import ordinary_words

# A comma alone makes no composite: "Sodium, Fluorescein" is one name, inverted.
_CONJUNCTION = re.compile(r"\b(?:and|or)\b|[/&+;]|\d(?:, ?-?|-)\d+$").search
# These also stand inside names, so they part a list only if every item is a name.
_WEAK_SEPARATOR = re.compile(r",\s|\s(?:[+&/]|and)\s")
_LIKELIEST_SPLITS = 2


class _WeakList(list[Query]):
    """A split at weak separators. If it is chosen, its items do not compete with the whole."""


def splits_of(query: Query, is_name: bool) -> list[list[Query]]:
    """Return the ways to read a query as several names, likeliest first."""
    name, splits = query.name, []
    may_be = not query.refusal and (kind_of(query.type).per_species or _CONJUNCTION(name))
    if may_be and (ways := split_composite(name)) and not _is_one_name(query):
        splits = [[query.further(part, query.type) for part in way] for way in ways]
    if not is_name and (listed := items.split(name, _WEAK_SEPARATOR)) and not is_inverted(name):
        splits.append(_WeakList(query.further(item, query.type) for item in listed))
    return splits


def _is_one_name(query: Query) -> bool:
    """`Smad2/3` is composite even where a dictionary lists it, but `Nkx2-5` is a gene's own symbol."""
    named = query.view.named(query.name, query.type)
    symbols = [entry for entry in named if kind_of(entry.type).per_species]
    if not symbols:
        return bool(named) or query.name.lower() in ordinary_words()
    is_family = any(entry.standing == FAMILY_STANDING for entry in symbols)
    spelled = query.view.entries(strict_key(query.name), query.type)
    return not is_family and any(e.species and e.kind <= NameKind.SYNONYM and not e.loose for e in spelled)


def choose_parts(batch: Batch) -> None:
    """Give each query the split that the dictionary knows best, and add its parts to the batch."""
    queries: list[Query] = []
    for query in batch.queries:
        if query.splits:
            chosen = _best_split(query)
            query.parts, query.splits, query.is_list = chosen, (), isinstance(chosen, _WeakList)
            queries += chosen
            if query.is_list:
                query.name, query.search, query.refusal = "", None, None
        queries.append(query)
    batch.queries = queries


def _best_split(query: Query) -> list[Query]:
    for split in query.splits:
        if _are_names(split) if isinstance(split, _WeakList) else all(part.is_found for part in split):
            return split
    composites = [s for s in query.splits if not isinstance(s, _WeakList) and not any(p.refusal for p in s)]
    if not composites or (query.search and query.search.is_known):
        return []
    return max(composites[:_LIKELIEST_SPLITS], key=lambda parts: sum(p.is_found for p in parts) / len(parts))


def _are_names(listed: list[Query]) -> bool:
    """A list may deny a later item. But in `no asthma, eczema`, the denial may be of both."""
    kept = [listed[0], *(item for item in listed[1:] if not item.refusal)]
    searches = [item.search for item in kept if item.search]
    return all(item.is_found for item in kept) and all(each.is_known or each.counts for each in searches)
