"""Families and complexes, whose names stand for several genes: "AKT", "NF-κB"."""

from bisect import bisect_left

from msgspec.structs import replace

from linker.concept import FAMILY, Term
from linker.index.layout import Card, NameKind
from linker.index.traits import FAMILY_STANDING
from linker.kinds.table import GENE
from linker.link import Family, Link, Status
from linker.linking.batch import Candidate, Query
from linker.linking.evidence.neighbours import Neighbours, singular_key
from linker.linking.hits import Form, Hit, Level, Route, guess, quality
from linker.linking.resources import Resources

_MOST_MEMBERS = 5
_NEARLY_AS_GOOD = 4  # in `Hit.quality`
_OWN_SYMBOL = quality(Route.NAME, Level.SAME_KEY, NameKind.PREFERRED)


def opened(hits: list[Hit], resources: Resources) -> tuple[list[Hit], Hit | None]:
    """Replace the family that a name matches best with its best-known members."""
    groups = (hit for hit in hits if not hit.entry.species and hit.entry.type == GENE)
    if not (families := [hit for hit in groups if hit.entry.standing == FAMILY_STANDING]):
        return hits, None
    hits = [hit for hit in hits if hit.entry.species or hit not in families]
    best = min(families, key=lambda hit: (hit.quality, hit.entry.id))
    if best.route > Route.TYPO and any(hit.quality < best.quality for hit in hits):
        return hits, None
    members = filter(None, map(resources.entry, resources.card(best.entry.id).members))
    ranked = sorted(members, key=lambda entry: -entry.popularity)[:_MOST_MEMBERS]
    return hits + [guess(entry, GENE, Route.MEMBER, best.name, best.wording) for entry in ranked], best


def keep_members(query: Query) -> None:
    """With no text to say otherwise, a family's name means a member, unless it is a gene's own symbol."""
    genes = [sense for sense in query.senses if sense.best.entry.species]
    others = {sense.key for sense in genes if not sense.is_member and sense.mammal_quality > _OWN_SYMBOL}
    kept = [candidate for candidate in query.candidates if candidate.sense not in others]
    if query.family and query.family.route == Route.NAME and any(each.entry.species for each in kept):
        query.candidates = kept


def named_members(query: Query, neighbours: Neighbours) -> dict[str, int]:
    """`BMP` may be the `BMP4` that the document is about."""
    key = singular_key(query)
    if len(key) < 2 or key[-1].isdigit():
        return {}
    place = bisect_left(neighbours.keys, key + "0")
    longer = (k for k in neighbours.keys[place : place + 2] if k.startswith(key) and len(k) <= len(key) + 3)
    return {neighbours.names[other]: Form.LONGER for other in longer}


def name_family(query: Query, resources: Resources) -> None:
    """Add the family to a link, unless the mention is better read as one gene, as `TNF` is."""
    link, named, scope = query.link, query.family, query.scope
    if named is None:
        if link.ids and link.type == GENE and any(each.category == FAMILY for each in query.identified or ()):
            query.link = replace(link, family=_family(resources.card(link.ids[0]), resources))
        return
    card = resources.card(named.entry.id)
    if link.ids and not _means_family(query.candidates[0], named, card, resources):
        return
    if scope.options.families and not query.refusal:
        share = sum(c.score for c in link.candidates if _is_member(c.id, c.homolog_group, card, resources))
        if (score := max(link.score, round(min(1.0, share), 4))) >= scope.threshold:
            link = Link(link.text, (card.id,), card.name, GENE, score, "ambiguous", link.candidates)
    status: Status = "ambiguous" if link.ids else "none"
    query.link = replace(link, family=_family(card, resources), type=GENE, status=status)


def _means_family(best: Candidate, named: Hit, family: Card, resources: Resources) -> bool:
    hit, gene = best.hit, best.entry
    if gene.type != GENE:
        return False
    if hit.route > Route.LAST_IN_DICTIONARY:
        return True
    is_symbol = hit.entry.kind <= NameKind.SYNONYM and hit.level < Level.LOOSE
    # A fly's only `Akt` does not make the name specific in a species that has three.
    is_specific = best.form or (best.is_named and hit.quality <= named.quality + _NEARLY_AS_GOOD)
    if is_symbol and is_specific and hit.entry.group == gene.group:
        return False
    return hit.quality >= named.quality or _is_member(gene.id, gene.group, family, resources)


def _is_member(id_: str, group: str, family: Card, resources: Resources) -> bool:
    groups = (resources.card(member).homolog_group for member in family.members)
    return id_ in family.members or bool(group and group in groups)


def _family(card: Card, resources: Resources) -> Family:
    return Family(card.id, card.name, tuple(Term(id_, resources.card(id_).name) for id_ in card.members))
