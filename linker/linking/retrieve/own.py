"""The names of a user's dictionary, which leave no room for the index's."""

from msgspec.structs import replace

from linker.index.layout import NameKind
from linker.index.own_terms import EVERY_CONCEPT, OwnTerms
from linker.linking.batch import Search
from linker.linking.hits import Hit, Level, Route, quality
from linker.linking.resources import Resources
from linker.text.rewrites import LONGEST_ACRONYM


def own_names(search: Search, resources: Resources) -> None:
    if not (terms := resources.own_terms):
        return
    for id_, name in terms.claims(search.text):
        entry = resources.entry(id_)
        if entry and search.type in (None, entry.type) and not terms.bars(search.text, id_, entry.group):
            kind = (NameKind.PREFERRED if name == resources.card(entry.id).name else NameKind.SYNONYM).value
            named, best = replace(entry, kind=kind, names=(name,)), quality(Route.NAME, Level.SAME, kind)
            search.hits.append(Hit(named, Route.NAME, Level.SAME, name, best, is_users=True))
    search.is_known = search.is_settled = bool(search.hits) or terms.bars(search.text, EVERY_CONCEPT)


def without_blocked(hits: list[Hit], text: str, terms: OwnTerms) -> list[Hit]:
    # A typo of a blocked name must not reach its concept by another name either.
    by_name = [hit for hit in hits if terms.bars(hit.name, hit.entry.id, hit.entry.group)]
    ids = {hit.entry.id for hit in by_name if hit.route == Route.TYPO}
    ids |= {hit.entry.id for hit in hits if terms.bars(text, hit.entry.id, hit.entry.group)}
    return [hit for hit in hits if hit.entry.id not in ids and hit not in by_name]


def own_among(hits: list[Hit], terms: OwnTerms) -> list[Hit]:
    """Return the user's names, where none of the index is nearer to the text: "the guardianin gene"."""
    named = [hit for hit in hits if hit.route <= Route.LAST_IN_DICTIONARY]
    nearest = min([(hit.route, hit.level == Level.LOOSE) for hit in named], default=None)
    return [
        replace(hit, is_users=True)
        for hit in named
        if (hit.route, hit.level == Level.LOOSE) == nearest
        and (hit.level == Level.SAME or (len(hit.name) > LONGEST_ACRONYM and nearest != (Route.NAME, False)))
        and any(id_ == hit.entry.id for id_, _ in terms.claims(hit.name))
    ]
