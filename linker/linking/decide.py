"""From ranked candidates to links: the user's names and blocks, the threshold, identifiers and composites."""

import math
from collections import defaultdict

from msgspec.structs import replace

from linker import link as results
from linker.concept import WITHDRAWN, Concept
from linker.index.layout import Card
from linker.index.own_terms import OwnTerms
from linker.index.traits import equivalent_of
from linker.kinds.table import kind_of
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
        for rules in resources.rules[None]:
            rules.link_together(queries)
        for query in queries:
            if scope.homologs_in and query.link.ids and kind_of(query.link.type).per_species:
                query.link = _homolog(query.link, scope.homologs_in, resources)
            if query.parts:
                query.link = _with_parts(query)


def _link(query: Query, resources: Resources) -> None:
    all_rules, terms = resources.rules[query.type], resources.own_terms
    if query.identified is not None:
        query.link = _identified(query, query.identified, resources)
    else:
        if terms:
            _overrule(query, terms)
        for rules in all_rules if query.candidates else ():
            rules.revise_odds(query)
        query.link = _ranked(query, resources)
    for rules in all_rules:
        rules.revise_link(query)


def _overrule(query: Query, terms: OwnTerms) -> None:
    """Drop what the user blocks, and let the user's names win."""
    if terms.has_blocks and query.name and terms.blocked(query.name):
        # Homologs, long forms and neighbours lead to concepts that the search for the name itself left out.
        query.candidates = [
            c for c in query.candidates if not terms.bars(query.name, c.entry.id, c.entry.group)
        ]
        query.refusal = query.refusal if query.candidates else Reason.BLOCKED
    # A definition in the text overrides the user's dictionary, as it does any other.
    defined = [c for c in query.candidates if c.form == Form.DEFINED and c.hit.route == Route.NAME]
    own = [c for c in defined or query.candidates if c.hit.is_own and c.form <= Form.EXPANDED]
    if own:
        by_sense: dict[str, float] = defaultdict(
            float
        )  # between the user's own meanings only the species decides
        for candidate in own:
            by_sense[candidate.sense] += candidate.odds
        others = 1 + sum(candidate.odds for candidate in query.candidates) - sum(by_sense.values())
        for candidate in own:
            candidate.odds *= _OWN_ODDS * others / by_sense[candidate.sense] / len(by_sense)
        query.parts = ()


def favour(query: Query, favourite: Candidate, odds: float) -> None:
    """Give a candidate at least these odds against all others and no link together."""
    others = 1 + sum(candidate.odds for candidate in query.candidates if candidate is not favourite)
    favourite.odds = max(favourite.odds, odds * others)


def _ranked(query: Query, resources: Resources) -> Link:
    ranked, type_, scope = query.candidates, query.type or "", query.scope
    if not ranked:
        return Link(
            query.text, type=type_, reason=_refused(query, query.refusal or Reason.NO_HITS, resources)
        )
    total = 1 + sum([candidate.odds for candidate in ranked])
    if len(ranked) > 1:
        ranked.sort(key=lambda candidate: (candidate.is_barred, -candidate.odds))
    best, note = ranked[0], query.note
    shown = [_shown(each, total, note, resources) for each in ranked[: scope.options.top]]
    candidates, status = tuple([candidate for candidate, _ in shown]), shown[0][1]
    if refusal := query.refusal or (Reason.LOOK_ALIKE if best.hit.is_look_alike else None):
        type_ = best.entry.type if query.species else type_
        status = "ambiguous" if refusal is Reason.SHARED_SYMBOL else "none"
        return Link(
            query.text, (), "", type_, 0.0, status, candidates, reason=_refused(query, refusal, resources)
        )
    if candidates[0].score < scope.threshold:
        reason = Reason.BELOW_THRESHOLD.words(threshold=scope.threshold)
        return Link(query.text, (), "", type_, candidates[0].score, "none", candidates, reason=reason)
    if len(ranked) > 1 and ranked[1].odds >= _CLOSE_RUNNER_UP * best.odds:
        status = "ambiguous"
    return link_to(query.text, resources.card(best.entry.id), candidates, status)


def _refused(query: Query, reason: Reason, resources: Resources) -> str:
    return reason.words(species=query.species and resources.taxa.name(query.species))


def _shown(
    candidate: Candidate, total: float, note: str, resources: Resources
) -> tuple[results.Candidate, Status]:
    entry, hit = candidate.entry, candidate.hit
    card, via = resources.card(entry.id), hit.entry.id if hit.entry.id != entry.id else ""
    is_everyday = hit.is_everyday and hit.name != card.name.lower()
    why, status = explain.why(
        hit.route, hit.level, hit.entry.kind, candidate.form, via and entry.type, is_everyday
    )
    shown = results.Candidate(
        card.id, card.name, entry.type, rounded(candidate.odds / total), hit.name, why,
        card.xrefs, card.species, card.homolog_group, via, candidate.note or note,
    )  # fmt: skip
    return shown, status


def rounded(score: float) -> float:
    return int(score * 10_000 + 0.5) / 10_000


def link_to(text: str, card: Card, candidates: tuple[results.Candidate, ...], status: Status) -> Link:
    """Return a link to the first of the candidates, whose card this is."""
    type_, score = candidates[0].type, candidates[0].score
    return Link(
        text,
        (card.id,),
        card.name,
        type_,
        score,
        status,
        candidates,
        card.species,
        card.homolog_group,
        card.organs,
    )


def _identified(query: Query, concepts: list[Concept], resources: Resources) -> Link:
    text, type_, avoids = query.text, query.type or "", query.view.avoids
    if not (live := [concept for concept in concepts if concept.category != WITHDRAWN]):
        reason = Reason.WITHDRAWN_ID if concepts else Reason.UNKNOWN_ID
        return Link(text, type=type_, reason=reason.words(type=type_ or "concept"))
    wanted = ((avoids(c.type, c.id) and resources.index.concept(equivalent_of(c))) or c for c in live)
    cards = [resources.index.card(id_) for id_ in {concept.id: None for concept in wanted}]
    cards = [card for card in cards if not avoids(card.type, card.id)] or cards
    score, matched = round(1 / len(cards), 4), text.strip()
    candidates = tuple(
        results.Candidate(
            c.id, c.name, c.type, score, matched, explain.IDENTIFIER, c.xrefs, c.species, c.homolog_group
        )
        for c in cards[: query.scope.options.top]
    )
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
    if not kind_of(linked[0].type).listed_in_part and (
        not is_complete or [whole.ids] == [p.ids for p in linked]
    ):
        return False
    best = query.senses[0].best if query.senses else None
    if best and best.route == Route.TYPO and best.wording.missing == 1:  # a slip in one name
        return all(part.sure_sense for part in query.parts)
    is_other = whole.ids and all(whole.ids != part.ids for part in linked)
    return not (is_other and whole.score > sum(part.score for part in linked) / len(query.parts))
