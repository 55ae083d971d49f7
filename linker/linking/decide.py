"""From ranked candidates to links: the user's names and blocks, the threshold, identifiers and composites."""

import math

from msgspec.structs import replace

from linker.concept import WITHDRAWN, Concept
from linker.index.layout import Card
from linker.index.own_terms import OwnTerms
from linker.index.traits import equivalent_of
from linker.kinds.table import kind_of
from linker.link import Candidate as Shown
from linker.link import Link, Status
from linker.linking import explain
from linker.linking.batch import Batch, Candidate, Query
from linker.linking.explain import Reason
from linker.linking.hits import Form, Route
from linker.linking.resources import Resources

_CLOSE_RUNNER_UP = 0.5  # of the best odds
_OWN_ODDS = 99.0
_WEAKEST_FIRST: tuple[Status, ...] = ("ambiguous", "fuzzy", "alias", "exact")


def decide(batch: Batch, resources: Resources) -> None:
    for scope, queries in batch.by_scope():
        for query in queries:
            _link(query, resources)
        for rules in resources.all_rules:
            rules.link_together(queries)
        for query in queries:
            if scope.homologs_in and query.link.ids and kind_of(query.link.type).per_species:
                query.link = _homolog(query.link, scope.homologs_in, resources)
            if query.parts:
                query.link = _with_parts(query)


def _link(query: Query, resources: Resources) -> None:
    all_rules = resources.rules[query.type]
    if query.identified is not None:
        query.link = _identified(query, query.identified, resources)
    else:
        if resources.own_terms:
            _overrule(query, resources.own_terms)
        for rules in all_rules if query.candidates else ():
            rules.revise_odds(query)
        query.link = _ranked(query, resources)
    for rules in all_rules:
        rules.revise_link(query)


def _overrule(query: Query, terms: OwnTerms) -> None:
    """Drop what the user blocks, and let the user's names win."""
    if blocked := query.name and terms.blocked(query.name):
        # Homologs, long forms and neighbours lead to concepts that the search for the name itself left out.
        query.candidates = [c for c in query.candidates if blocked.isdisjoint((c.entry.id, c.entry.group))]
        if all(candidate.is_barred for candidate in query.candidates):
            query.refusal = Reason.BLOCKED
    # A definition in the text overrides the user's dictionary, as it does any other.
    defined = [c for c in query.candidates if c.form == Form.DEFINED and c.hit.route == Route.NAME]
    own = [c for c in defined or query.candidates if c.hit.is_users and c.form <= Form.EXPANDED]
    query.parts = () if own else query.parts
    # The user's senses share the winning odds equally. Within one, the ranker still chooses the species.
    by_sense = {c.sense: sum(same.odds for same in own if same.sense == c.sense) for c in own}
    others = 1 + sum(candidate.odds for candidate in query.candidates) - sum(by_sense.values())
    for candidate in own:
        candidate.odds *= _OWN_ODDS * others / by_sense[candidate.sense] / len(by_sense)


def favour(query: Query, favourite: Candidate, odds: float) -> None:
    """Give a candidate at least these odds against all others and no link together."""
    others = 1 + sum(candidate.odds for candidate in query.candidates if candidate is not favourite)
    favourite.odds = max(favourite.odds, odds * others)


def _ranked(query: Query, resources: Resources) -> Link:
    ranked, type_, scope = query.candidates, query.type or "", query.scope
    total = 1 + sum([candidate.odds for candidate in ranked])
    if len(ranked) > 1:
        ranked.sort(key=lambda candidate: (candidate.is_barred, -candidate.odds))
    described = [_described(each, total, query.note, resources) for each in ranked[: scope.options.top]]
    candidates = tuple([candidate for candidate, _ in described])
    if query.refusal or not ranked or ranked[0].hit.is_look_alike:
        refusal = query.refusal or (Reason.LOOK_ALIKE if ranked else Reason.NO_HITS)
        reason = refusal.words(species=query.species and resources.taxa.name(query.species))
        type_ = ranked[0].entry.type if ranked and query.species else type_
        status: Status = "ambiguous" if refusal is Reason.SHARED_SYMBOL else "none"
        return Link(query.text, (), "", type_, 0.0, status, candidates, reason=reason)
    if candidates[0].score < scope.threshold:
        reason = Reason.BELOW_THRESHOLD.words(threshold=scope.threshold)
        return Link(query.text, (), "", type_, candidates[0].score, "none", candidates, reason=reason)
    is_close = len(ranked) > 1 and ranked[1].odds >= _CLOSE_RUNNER_UP * ranked[0].odds
    card = resources.card(ranked[0].entry.id)
    return link_to(query.text, card, candidates, "ambiguous" if is_close else described[0][1])


def _described(candidate: Candidate, total: float, note: str, resources: Resources) -> tuple[Shown, Status]:
    type_, hit, card = candidate.entry.type, candidate.hit, resources.card(candidate.entry.id)
    via = hit.entry.id if hit.entry.id != card.id else ""
    kind = explain.EVERYDAY if hit.is_everyday and hit.name != card.name.lower() else hit.entry.kind
    why, status = explain.why(hit.route, hit.level, kind, candidate.form, via and type_)
    score = int(candidate.odds / total * 10_000 + 0.5) / 10_000
    return shown(card, type_, score, hit.name, why, via, candidate.note or note), status


def shown(card: Card, type_: str, score: float, name: str, why: str, via: str = "", note: str = "") -> Shown:
    return Shown(
        card.id, card.name, type_, score, name, why, card.xrefs, card.species, card.homolog_group, via, note
    )


def link_to(text: str, card: Card, candidates: tuple[Shown, ...], status: Status) -> Link:
    """Return a link to the first of the candidates, whose card this is."""
    best, species, group = candidates[0], card.species, card.homolog_group
    return Link(
        text, (card.id,), card.name, best.type, best.score, status, candidates, species, group, card.organs
    )


def _identified(query: Query, concepts: list[Concept], resources: Resources) -> Link:
    text, type_, avoids = query.text, query.type or "", query.view.avoids
    if not (live := [concept for concept in concepts if concept.category != WITHDRAWN]):
        reason = Reason.WITHDRAWN_ID if concepts else Reason.UNKNOWN_ID
        return Link(text, type=type_, reason=reason.words(type=type_ or "concept"))
    wanted = ((avoids(c.type, c.id) and resources.index.concept(equivalent_of(c))) or c for c in live)
    cards = [resources.index.card(id_) for id_ in {concept.id: None for concept in wanted}]
    cards = [card for card in cards if not avoids(card.type, card.id)] or cards
    score, top = round(1 / len(cards), 4), query.scope.options.top
    candidates = tuple([shown(c, c.type, score, text.strip(), explain.IDENTIFIER) for c in cards[:top]])
    if len(cards) > 1:
        return Link(text, (), "", type_, score, "ambiguous", candidates, reason=Reason.SHARED_ID.words())
    return link_to(text, cards[0], candidates, "exact")


def _homolog(link: Link, species: int, resources: Resources) -> Link:
    if not link.species or resources.index.species_of(link.species) == species:
        return link
    if not (cards := list(map(resources.card, resources.index.homologs(link.homolog_group, species)))):
        reason = Reason.NO_HOMOLOG.words(name=link.name, species=resources.taxa.name(species))
        return replace(link, ids=(), name="", species="", status="none", reason=reason)
    namesakes = [card for card in cards if card.name.lower() == link.name.lower()]
    card = (namesakes or cards)[0]
    if len(cards) > 1 and not namesakes:
        link = replace(link, status="ambiguous", score=round(link.score / len(cards), 4))
    return replace(link, ids=(card.id,), name=card.name, species=card.species)


def _with_parts(query: Query) -> Link:
    """Choose between a mention as one name and as several."""
    whole, parts = query.link, tuple(part.link for part in query.parts)
    linked = list({part.ids: part for part in parts if part.ids}.values())
    if not linked or not (query.is_list or _is_composite(query, linked)):
        return replace(whole, reason=Reason.NO_ITEM.words(), parts=parts) if query.is_list else whole
    statuses = {"ambiguous" if part.status == "none" else part.status for part in parts}
    return Link(
        whole.text,
        tuple({id_: None for part in linked for id_ in part.ids}),
        "; ".join(part.name for part in linked),
        linked[0].type,
        round(math.prod(part.score for part in linked), 4),
        next(status for status in _WEAKEST_FIRST if status in statuses),
        tuple(part.candidates[0] for part in linked[: query.scope.options.top]),
        linked[0].species if len({part.species for part in linked}) == 1 else "",
        organs=tuple({organ: None for part in linked for organ in part.organs}),
        family=whole.family or next((part.family for part in linked if part.family), None),
        variant=linked[0].variant if len(linked) == 1 else None,
        parts=parts,
    )


def _is_composite(query: Query, linked: list[Link]) -> bool:
    whole, is_complete = query.link, all(part.link.ids for part in query.parts)
    if len({part.type for part in linked}) > 1:
        return False
    adds_nothing = [whole.ids] == [part.ids for part in linked]
    if not kind_of(linked[0].type).listed_in_part and (adds_nothing or not is_complete):
        return False
    best = query.senses[0].best if query.senses else None
    if best and best.route == Route.TYPO and best.wording.missing == 1:  # a slip in one name
        return all(part.sure_sense for part in query.parts)
    is_other = whole.ids and all(whole.ids != part.ids for part in linked)
    return not (is_other and whole.score > sum(part.score for part in linked) / len(query.parts))
