"""Every score of one comparison of predictions with gold."""

from collections.abc import Iterable, Iterator, Sequence, Set

from msgspec import Struct

from linker.document import Document
from linker.errors import InputError
from linker.evaluation.concepts import away_from, id_scores, organ_scores
from linker.evaluation.items import Item, Side, collect
from linker.evaluation.links import Calibration, LinkScores, Verdict, calibration, judge, link_scores
from linker.evaluation.measures import Scores
from linker.evaluation.relations import (
    RelationMistake,
    cause_scores,
    is_cause,
    relation_mistakes,
    relation_scores,
    type_scores,
)
from linker.evaluation.spans import MATCHES, Comparison, compare
from linker.evaluation.tolerance import Lookup, strict, tolerant
from linker.kinds.table import type_of_label

ALL = "all"


class Mistake(Struct, frozen=True):
    """A span or a link that is not as in the gold."""

    document: str
    start: int
    end: int
    text: str
    type: str
    kind: str
    """`missed` or `spurious` for a span; `wrong`, `unlinked` or `incomplete` for a link."""
    gold: tuple[str, ...]
    predicted: tuple[str, ...]


class Report(Struct, frozen=True):
    """Scores by type, and for `all` the types that the gold has."""

    links: dict[str, LinkScores]
    spans: dict[str, Scores]
    document_ids: dict[str, Scores]
    organs: Scores | None
    calibration: Calibration | None
    relations: dict[str, Scores]
    """For the `pair` alone, with its `type`, with its `novelty`, and with `all` three."""
    relation_types: dict[str, Scores]
    causes: dict[str, Scores]
    """By polarity."""
    notes: list[str]
    """What was not scored, or may make the scores mislead."""
    errors: list[Mistake]
    relation_errors: list[RelationMistake]


def evaluate(
    gold: Iterable[Document],
    predicted: Iterable[Document],
    *,
    absent: Set[tuple[str, str]] = frozenset(),
    top: int = 5,
    match: str = "exact",
    alternatives: Iterable[Document] = (),
    own_labels: bool = False,
    lookup: Lookup | None = None,
) -> Report:
    """Score predictions against the gold documents of the same IDs.

    Gold mentions whose (type, CURIE) pairs are all `absent` are left out of the ID scores. `match` and
    `alternatives` loosen the span scores, and `lookup` makes the ID scores tolerant. With `own_labels`,
    labels are compared as they are written instead of as the six types.
    """
    if match not in MATCHES:
        raise InputError(f"unknown span matching {match!r}: give one of {', '.join(MATCHES)}")
    truth = collect(gold, own_labels)
    answers = collect(predicted, own_labels, truth)
    _check_gold(truth)
    types = {item.type for item in truth.items}
    rows = {ALL: types} | {type_: {type_} for type_ in sorted(types)}
    credit = tolerant(lookup) if lookup else strict

    with_ids = {(item.span, item.ids): item for item in truth.items if item.ids}.values()
    left_out = [item for item in with_ids if _is_absent(item, absent)]
    at_span = {item.span: item for item in answers.items}
    verdicts = [
        judge(item, at_span.get(item.span), credit) for item in with_ids if not _is_absent(item, absent)
    ]
    has_candidates = any(item.link and item.link.candidates for item in answers.items)

    accepted = {item.span for item in collect(alternatives, own_labels, truth).items}
    spans = compare({item.span for item in truth.items}, at_span.keys(), match, accepted)
    wanted, given = away_from(left_out, truth.items), away_from(left_out, answers.items)
    claims = truth.relations if answers.relations else []
    return Report(
        links=_link_rows(rows, verdicts, left_out, top if has_candidates else None),
        spans={name: spans.scores(row) for name, row in rows.items()},
        document_ids={name: id_scores(wanted, given, row, credit) for name, row in rows.items()},
        organs=organ_scores(wanted, given),
        calibration=calibration(verdicts),
        relations=relation_scores(claims, answers.relations),
        relation_types=type_scores(claims, answers.relations),
        causes=cause_scores(claims, answers.relations),
        notes=list(_notes(truth, answers)),
        errors=_errors(truth, at_span.values(), spans, verdicts),
        relation_errors=relation_mistakes(claims, answers.relations) if claims else [],
    )


def _check_gold(gold: Side) -> None:
    if gold.relations and not gold.other_labels:
        return
    if gold.other_labels and not gold.items:
        labels = ", ".join(label for label, _ in gold.other_labels.most_common(5))
        raise InputError(f"no gold label ({labels}) is an entity type: use --own-labels to score them")
    if not gold.items:
        raise InputError("the gold has no mentions")


def _is_absent(item: Item, absent: Set[tuple[str, str]]) -> bool:
    return all((type_of_label(item.type), id_) in absent for id_ in item.ids)


def _link_rows(
    rows: dict[str, set[str]], verdicts: Sequence[Verdict], left_out: Sequence[Item], top: int | None
) -> dict[str, LinkScores]:
    scores = {}
    for name, types in rows.items():
        judged = [verdict for verdict in verdicts if verdict.gold.type in types]
        skipped = sum(item.type in types for item in left_out)
        if judged or skipped:
            scores[name] = link_scores(judged, skipped, top)
    return scores


def _notes(gold: Side, predicted: Side) -> Iterator[str]:
    if missing := gold.documents - predicted.documents:
        yield f"gold documents with no prediction: {len(missing)}, such as {min(missing)}"
    if extra := predicted.documents - gold.documents:
        yield f"predicted documents that are not in the gold: {len(extra)}, such as {min(extra)}"
    if other := predicted.other_texts:
        yield f"documents whose text is not the gold's, so spans miss: {len(other)}, such as {min(other)}"
    if gold.other_labels:
        counts = ", ".join(f"{label} ({count})" for label, count in gold.other_labels.most_common())
        yield f"gold labels that are no entity type, and not scored: {counts}"
    if gold.relations and not predicted.relations:
        yield f"gold relations that are not scored, since the predictions have none: {len(gold.relations)}"
    if predicted.relations and not gold.relations:
        yield f"predicted relations that are not scored, since the gold has none: {len(predicted.relations)}"
    if len({any(map(is_cause, side.relations)) for side in (gold, predicted) if side.relations}) > 1:
        yield "only one side's relations are causes: check the --relation-set of the predictions"
    without_id = {item.span for item in gold.items} - {item.span for item in gold.items if item.ids}
    if linked := without_id & {item.span for item in predicted.items if item.ids}:
        yield f"links at gold mentions that have no ID, and not in the accuracy: {len(linked)}"


def _errors(
    gold: Side, predicted: Iterable[Item], spans: Comparison, verdicts: Iterable[Verdict]
) -> list[Mistake]:
    types = {item.type for item in gold.items}
    missed = {item.span: item for item in gold.items if item.span in spans.missed}
    errors = [_mistake("missed", item, item.ids, ()) for item in missed.values()]
    for item in predicted:
        if item.span in spans.spurious and item.type in types:
            errors.append(_mistake("spurious", item, (), item.ids))
    for verdict in verdicts:
        if verdict.predicted and not verdict.exact:
            kind = "incomplete" if verdict.right else "wrong" if verdict.answered else "unlinked"
            errors.append(_mistake(kind, verdict.gold, verdict.gold.ids, verdict.predicted.ids))
    return sorted(errors, key=lambda error: (error.document, error.start, error.end))


def _mistake(kind: str, item: Item, gold: Iterable[str], predicted: Iterable[str]) -> Mistake:
    place = (item.document, item.start, item.end)
    return Mistake(*place, item.text, item.type, kind, tuple(sorted(gold)), tuple(sorted(predicted)))
