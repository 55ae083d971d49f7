"""The features that follow from a name and its forms: those of the mention, of a sense and of a concept."""

from collections.abc import Sequence

from linker.index.layout import Entry
from linker.index.traits import TRAITS
from linker.linking.batch import ABSENT, Candidate, Query, Search, Sense
from linker.linking.features import (
    ORGANISM_CODES,
    OTHER_ORGANISM,
    OfConcept,
    OfMention,
    OfSense,
    packed,
    shape_of,
    steps,
)
from linker.linking.hits import Form, Hit, Level, Route
from linker.linking.model import NO_ID
from linker.linking.resources import Resources
from linker.text.keys import stem, words

_MOST_VOTES = 12
# Unique names all get this shape and these traits, so that equal facts give equal scores: see `unique`.
_USUAL_SHAPE = shape_of("usual name")
_USUAL_TRAITS = bytes({"standing": 1, "name_count": 5}.get(trait, 0) for trait in TRAITS)


def describe_senses(
    senses: list[Sense],
    search: Search,
    forms: Sequence[Query],
    family: Hit | None,
    best_other: int,
    resources: Resources,
) -> None:
    """Give each sense the start of its candidates' rows."""
    total = sum(search.counts.values())
    others = [sum(f.search.counts.values()) for f in forms if f.search and f.form < Form.LONGER]
    length, word_count, shape = _USUAL_SHAPE if search.is_unique else shape_of(search.text)
    mention = OfMention(
        typed=search.type is not None,
        length=length,
        word_count=word_count,
        shape=shape,
        other_form=forms[0].form if forms else Form.OWN,
        best_other=best_other,
        other_learned_total=steps(max(others)) if others else 0,
        senses=len(senses),
        best_own=min([sense.own_quality for sense in senses]),
        learned_total=steps(total),
        learned_without_id=total and steps(search.counts.get(NO_ID, 0)),
        family=family.route + 1 if family else 0,
        unique=search.is_unique,
    )
    start, long_form = packed(mention), forms[0].name if mention.other_form == Form.DEFINED else ""
    qualities = [sense.best.quality for sense in senses]
    top_quality, top_popularity = min(qualities), max([sense.popularity for sense in senses])
    for sense in senses:
        hit = sense.best
        features = OfSense(
            type=resources.type_codes[hit.entry.type],
            form=sense.form,
            route=hit.route,
            level=hit.level,
            kind=hit.entry.kind,
            own_quality=sense.own_quality,
            other_quality=sense.other_quality,
            quality_gap=hit.quality - top_quality,
            rivals=sum(map(hit.quality.__ge__, qualities)),
            votes=min(sense.votes, _MOST_VOTES),
            learned=sense.learned and steps(sense.learned),
            learned_share=total and 1 + 10 * sense.learned // total,
            other_learned=sense.other_learned and steps(sense.other_learned),
            popularity_gap=top_popularity - sense.popularity,
            is_member=sense.is_member,
            covered=coverage(sense, long_form, resources) if long_form and sense.form == Form.OWN else 0,
            match_organism=ORGANISM_CODES.get(hit.entry.species, OTHER_ORGANISM),
            mammal_quality=sense.mammal_quality,
        )
        sense.row = start + packed(features) + packed(hit.wording)


def candidate_of(
    sense: Sense, entry: Entry, own: Hit | None, search: Search, resources: Resources, vocabulary: int = 0
) -> Candidate:
    """Make a candidate of one concept of a sense. `own` is that concept's hit, if it has one."""
    features = OfConcept(
        concept_level=(own.level if own.route <= Route.LAST_SURE else Level.LOOSE + 1) if own else ABSENT,
        concept_kind=own.entry.kind if own else ABSENT,
        concept_learned=steps(search.counts.get(entry.id, 0)),
        frequency=0 if search.is_unique else steps(resources.lexicon.concepts.get(entry.id, 0)),
        vocabulary=vocabulary,
    )
    hit = own if own and own.route == sense.best.route and sense.form == Form.OWN else sense.best
    traits = _USUAL_TRAITS if search.is_unique else entry.traits
    return Candidate(entry, hit, sense.form, sense.key, sense.row + traits + packed(features))


def coverage(sense: Sense, long_form: str, resources: Resources) -> int:
    """Say, from 1 to 11, how much of a long form is in the names of a sense."""
    wanted = set(map(stem, words(long_form)))
    return 1 + 10 * resources.count_in_names(wanted, sense.best.entry.id) // (len(wanted) or 1)
