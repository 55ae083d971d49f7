"""Score relations as BioRED does, and causes by their polarity."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from msgspec import Struct

from linker.document import Document, Relation
from linker.evaluation.measures import Scores
from linker.kinds.table import DISEASE, GENE, SPECIES, VARIANT, type_of_label

_CAUSE = "Cause_Disease"
_INDUCES = "CID"  # BC5CDR's label
# BioRED has a few of these, and leaves them out of its scores.
_UNSCORED = ({DISEASE}, {GENE, VARIANT}, {GENE, SPECIES})


class Claim(Struct, frozen=True, gc=False):
    """A relation in the form in which it is compared. Its direction does not count."""

    document: str
    pair: tuple[str, ...]
    type: str
    novel: bool
    polarity: str

    @property
    def label(self) -> str:
        return " ".join(filter(None, (self.type, self.polarity, "Novel" if self.novel else "")))


class RelationMistake(Struct, frozen=True):
    """A pair of concepts that is not related as in the gold."""

    document: str
    pair: tuple[str, ...]
    kind: str
    """`missed`, `spurious`, or what is wrong: `type`, `polarity` or `novelty`."""
    gold: tuple[str, ...]
    predicted: tuple[str, ...]


_Key = Callable[[Claim], Hashable]
_SETTINGS: dict[str, _Key] = {
    "pair": lambda claim: None,
    "type": lambda claim: claim.type,
    "novelty": lambda claim: claim.novel,
    "all": lambda claim: (claim.type, claim.novel),
}


def claims_of(document: Document, id_: str) -> Iterator[Claim]:
    if not document.relations:
        return
    types = {
        concept: type_
        for mention in document.mentions
        if (type_ := type_of_label(mention.type or ""))
        for concept in mention.concepts
    }
    for relation in document.relations:
        pair = tuple(sorted(_ends(relation, document)))
        if {types.get(end) for end in pair} not in _UNSCORED:
            polarity = "positive" if relation.type == _INDUCES else relation.polarity
            yield Claim(id_, pair, relation.type, bool(relation.novel), polarity)


def _ends(relation: Relation, document: Document) -> Iterator[str]:
    """A span that has no ID goes by its offsets."""
    for end in ("subject", "object"):
        place = getattr(relation.evidence[0], end) if relation.evidence else -1
        if (id_ := getattr(relation, end)) or not 0 <= place < len(document.mentions):
            yield id_
        else:
            yield f"{document.mentions[place].start}-{document.mentions[place].end}"


def _scores(gold: Iterable[Claim], predicted: Iterable[Claim], key: _Key) -> Scores:
    return Scores.of_sets(*({(c.document, c.pair, key(c)) for c in side} for side in (gold, predicted)))


def relation_scores(gold: Sequence[Claim], predicted: Sequence[Claim]) -> dict[str, Scores]:
    """Score pairs alone, with their type, with their novelty, and with both."""
    return {name: _scores(gold, predicted, key) for name, key in _SETTINGS.items()} if gold else {}


def type_scores(gold: Sequence[Claim], predicted: Sequence[Claim]) -> dict[str, Scores]:
    """Score the pairs of each type that the gold has, causes aside."""
    return _by(lambda claim: claim.type, [claim for claim in gold if not is_cause(claim)], predicted)


def cause_scores(gold: Sequence[Claim], predicted: Sequence[Claim]) -> dict[str, Scores]:
    """Score the causes of each polarity that the gold has. `CID` is a positive one."""
    gold, predicted = ([c for c in side if is_cause(c) and c.polarity] for side in (gold, predicted))
    return _by(lambda claim: claim.polarity, gold, predicted)


def _by(row: Callable[[Claim], str], gold: Sequence[Claim], predicted: Sequence[Claim]) -> dict[str, Scores]:
    return {
        name: _scores([c for c in gold if row(c) == name], [c for c in predicted if row(c) == name], row)
        for name in sorted(set(map(row, gold)))
    }


def is_cause(claim: Claim) -> bool:
    return claim.type in (_CAUSE, _INDUCES)


def relation_mistakes(gold: Sequence[Claim], predicted: Sequence[Claim]) -> list[RelationMistake]:
    if all(claim.type == _INDUCES for claim in gold):
        # BC5CDR says nothing of what relieves a disease.
        predicted = [claim for claim in predicted if claim.polarity != "negative"]
    pairs: dict[tuple[str, tuple[str, ...]], tuple[list[Claim], list[Claim]]] = defaultdict(lambda: ([], []))
    for side, claims in enumerate((gold, predicted)):
        for claim in claims:
            pairs[claim.document, claim.pair][side].append(claim)
    return [
        RelationMistake(document, pair, kind, _labels(wanted), _labels(given))
        for (document, pair), (wanted, given) in sorted(pairs.items(), key=lambda item: item[0])
        if (kind := _fault(wanted, given))
    ]


def _labels(claims: Iterable[Claim]) -> tuple[str, ...]:
    return tuple(sorted({claim.label for claim in claims}))


def _fault(gold: Sequence[Claim], predicted: Sequence[Claim]) -> str:
    if not (gold and predicted):
        return "missed" if gold else "spurious"
    keys: dict[str, _Key] = {
        "type": lambda claim: _CAUSE if is_cause(claim) else claim.type,
        "polarity": lambda claim: claim.polarity,
        "novelty": _SETTINGS["novelty"],
    }
    return next((name for name, key in keys.items() if set(map(key, gold)) != set(map(key, predicted))), "")
