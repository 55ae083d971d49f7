"""From hits to senses, and from senses to candidates: families, equivalents and homologs are added here."""

from collections.abc import Iterable, Sequence

from linker.index.counterparts import counterpart
from linker.index.species_words import MAMMALS
from linker.kinds.table import kind_of
from linker.linking.batch import ABSENT, ANY_SPECIES, Batch, Candidate, Query, Search, Sense
from linker.linking.describe import candidate_of, coverage, describe_senses
from linker.linking.evidence.neighbours import borrowed_hits
from linker.linking.features import AS_MATCHED, AVOIDED, BY_EQUIVALENT, NO_SPECIES
from linker.linking.hits import Form, Hit, Level, Route, guess
from linker.linking.resources import Resources
from linker.linking.retrieve.own import own_among, without_blocked
from linker.linking.view import View
from linker.text.rewrites import LONGEST_ACRONYM

Senses = dict[str, Sense]
_MOST_SENSES = 10
_LONG_FORM_BONUS = 30
_MOSTLY_COVERED, _PARTLY_COVERED = 7, 3


def gather_senses(queries: Iterable[Query], resources: Resources) -> None:
    for query in queries:
        if search := query.search:
            key = (search, *[(form.form, form.search) for form in query.forms]) if query.forms else (search,)
            if (found := resources.senses.get(key)) is None:
                resources.senses.keep({key: (found := senses_of(search, query.forms, resources))})
            query.senses, query.family = found


def list_candidates(batch: Batch, resources: Resources) -> None:
    for _, queries in batch.by_scope():
        for rules in resources.all_rules:
            rules.weigh_scope(queries)
    for query in batch.queries:
        if query.senses:
            # A sense that depends on the species, as a gene does, gets its candidates from its kind.
            shared = [each for sense in query.senses for each in sense.candidates.get(ANY_SPECIES, ())]
            query.candidates = [candidate.with_features(NO_SPECIES) for candidate in shared]
            for rules in resources.rules[query.type]:
                rules.revise_candidates(query)


def senses_of(search: Search, forms: Sequence[Query], resources: Resources) -> tuple[list[Sense], Hit | None]:
    """Return what a name may mean, given the forms that stand for it; and the family that it names."""
    senses: Senses = {}
    hits, family = _expanded(search, resources)
    _add_hits(senses, hits, search, Form.OWN)
    known_long_form = ""
    for form in forms:
        assert form.search
        hits, its_family = _expanded(form.search, resources)
        if form.form >= Form.LONGER:
            hits = borrowed_hits(search.text, form, hits, resources)
        _add_hits(senses, hits, form.search, form.form)
        if form.form == Form.DEFINED and form.search.is_known and not known_long_form:
            known_long_form, family = form.name, its_family or family
    best_other = min([sense.other_quality for sense in senses.values()], default=ABSENT) if forms else ABSENT
    if forms and forms[0].form == Form.DEFINED:
        _apply_definition(senses, search.text, known_long_form, forms[0].name, resources)
    ranked = sorted(senses.values(), key=_likeliest_first)[:_MOST_SENSES] if senses else []
    if ranked:
        describe_senses(ranked, search, forms, family, best_other, resources)
    for sense in ranked:
        if not sense.best.entry.species:
            sense.candidates[ANY_SPECIES] = [_only_candidate(sense, search, resources)]
    return ranked, family


def _expanded(search: Search, resources: Resources) -> tuple[list[Hit], Hit | None]:
    """Return a search's hits with members for families and with counterparts, as a user's terms allow."""
    hits, family, terms = search.hits, None, resources.own_terms
    if terms and terms.has_blocks:
        hits = without_blocked(hits, search.text, terms)
    if terms and not any(hit.is_users for hit in hits):
        hits = own_among(hits, terms) or hits
    for rules in resources.rules[search.type]:
        hits, named = rules.open_families(hits)
        family = family or named
    if search.type and len(kind_of(search.type).vocabularies) < 2:
        return hits, family
    unpaired = [h for h in hits if not h.entry.group and search.view.avoids(h.entry.type, h.entry.id)]
    return _with_counterparts(hits, unpaired, search.view, resources) if unpaired else hits, family


def _with_counterparts(hits: list[Hit], unpaired: list[Hit], view: View, resources: Resources) -> list[Hit]:
    """`unpaired` are of concepts that the preferred vocabulary has no equivalent for."""
    # Two vocabularies may share a name that is too common for a cross-reference: "insulin".
    named = {
        hit.entry.type
        for hit in hits
        if hit.route == Route.NAME and not hit.entry.kind and hit.level < Level.SAME_KEY
        if not view.avoids(hit.entry.type, hit.entry.id)
    }
    outranked = {id(hit) for hit in unpaired if hit.entry.type in named}
    hits = [hit for hit in hits if id(hit) not in outranked]
    for hit in unpaired:
        near = hit.route <= Route.TYPO and id(hit) not in outranked and counterpart(view.index, hit.entry.id)
        if near and not hit.is_users and (entry := resources.entry(near)):
            hits.append(guess(entry, hit.entry.type, Route.COUNTERPART, hit.name, hit.wording, hit.level))
    return hits


def _add_hits(senses: Senses, hits: list[Hit], search: Search, form: int) -> None:
    view, is_other = search.view, form != Form.OWN
    counts = search.counts.copy() if form < Form.LONGER else {}
    for hit in hits:
        entry, quality = hit.entry, hit.quality
        id_, key, popularity = entry.id, entry.group, entry.popularity
        if not (key and (entry.species or view.avoids(entry.type, id_))):
            key = id_  # else a homolog group, or the equivalent in the preferred vocabulary
        order = quality - _LONG_FORM_BONUS if is_other and hit.route <= Route.LAST_SURE else quality
        sense = senses.get(key)
        if sense is None:
            sense = senses[key] = Sense(key, hit, form, order, {id_: hit})
        else:
            if order < sense.order:
                sense.best, sense.form, sense.order = hit, form, order
            if id_ not in sense.hits or quality < sense.hits[id_].quality:
                sense.hits[id_] = hit
        sense.votes += 1
        if hit.route == Route.MEMBER:
            sense.is_member = True
        if popularity > sense.popularity:
            sense.popularity = popularity
        if entry.species in MAMMALS and quality < sense.mammal_quality:
            sense.mammal_quality = quality
        if not is_other and quality < sense.own_quality:
            sense.own_quality = quality
        elif is_other and quality < sense.other_quality:
            sense.other_quality = quality
        if id_ in counts and is_other:
            sense.other_learned += counts.pop(id_)
        elif id_ in counts:
            sense.learned += counts.pop(id_)


def _apply_definition(senses: Senses, short: str, known: str, long: str, resources: Resources) -> None:
    """A definition overrides the dictionary, unless the short form's concept fits the long form too."""
    # A symbol such as `CSNB2` is too particular to have two meanings, so only a known name overrides it.
    if not known and not (len(short) <= LONGEST_ACRONYM and short.isalpha()):
        return
    enough = _MOSTLY_COVERED if known or len(short) <= 2 else _PARTLY_COVERED
    for key, sense in list(senses.items()):
        by_long_form = sense.own_quality == ABSENT or (sense.form and sense.best.route <= Route.LAST_SURE)
        if not by_long_form and coverage(sense, known or long, resources) < enough:
            del senses[key]


def _likeliest_first(sense: Sense) -> tuple[int, int, str]:
    order = min(sense.order, -min(sense.learned, 9)) if sense.learned else sense.order
    return (order, -sense.popularity, sense.key)


def _only_candidate(sense: Sense, search: Search, resources: Resources) -> Candidate:
    """A concept that matched in one vocabulary is reported in the preferred one."""
    own = sense.hits.get(sense.key)
    entry = own.entry if own else resources.entry(sense.key) or sense.best.entry
    is_avoided = search.view.avoids(entry.type, entry.id)
    vocabulary = AVOIDED if is_avoided else AS_MATCHED if own else BY_EQUIVALENT
    return candidate_of(sense, entry, own, search, resources, vocabulary)
