"""Learning the model of one relation set from annotated documents."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from linker.errors import InputError
from linker.index.progress import Progress
from linker.index.stack import Index
from linker.kinds.table import CHEMICAL, DISEASE
from linker.relations import CAUSE, NEGATIVE, POSITIVE
from linker.relations.facts import facts_reader
from linker.relations.features import Rows, pair_rows
from linker.relations.linear import FirstStage, Floats
from linker.relations.model import Heads, SetModel
from linker.training.relation_examples import (
    Corpus,
    Example,
    Flags,
    Use,
    class_of,
    count_classes,
    read_examples,
)
from linker.training.relation_sentences import plain_sentences
from linker.training.relation_trees import Question, fit_calibrated_head, fit_head
from linker.training.relation_weights import KnowledgeFitter

MOST_CLASSES = 50
FEWEST_FOR_TREES = 50
"""Documents with a pair of concepts."""
_RAREST_KIND = 1 / 200  # of all relations; rarer kinds would cost time and precision
_FOLDS = 5
_USUAL_THRESHOLD = 0.35
_SENTENCES_WEIGHT = 0.5


def train_relations(
    corpora: Sequence[Corpus], relation_set: str, index: Index, progress: Progress
) -> SetModel:
    classes, kinds = _inventory(corpora, relation_set)
    plain = list(plain_sentences())
    if any(class_of(r, relation_set) in classes for document in plain for r in document.relations):
        corpora = [*corpora, Corpus(plain, _SENTENCES_WEIGHT, Use.SENTENCES)]
    pairs_of, facts_of = {kind[:2] for kind in kinds}, facts_reader(index)
    examples = [
        example
        for corpus in progress(corpora, "Reading corpora", len(corpora))
        for example in read_examples(corpus, relation_set, classes, pairs_of, facts_of)
    ]
    articles = {example.article for example in examples if example.corpus.use is Use.MAIN}
    if not articles:
        raise InputError("no related concepts are mentioned near each other: check the mentions' offsets")
    originals = [example for example in examples if example.corpus.use is not Use.COPY]
    fitter, heads, threshold = KnowledgeFitter(originals), None, _USUAL_THRESHOLD
    if len(articles) >= FEWEST_FOR_TREES:
        folds = np.array([example.fold(_FOLDS) for example in originals])
        stages = [
            FirstStage(fitter.fit(folds != fold), len(classes))
            for fold in progress(range(_FOLDS), "Weighing words", _FOLDS)
        ]
        judged = [example for example in examples if example.corpus.use in (Use.MAIN, Use.COPY)]
        rows = [pair_rows(e.window, stages[e.fold(_FOLDS)].leads(e.window)) for e in judged]
        heads, threshold = _fit_heads(judged, np.concatenate(rows), relation_set == CAUSE)
    return SetModel(classes, kinds, fitter.fit(np.ones(len(originals), bool)), heads, threshold)


def _inventory(
    corpora: Sequence[Corpus], relation_set: str
) -> tuple[list[str], list[tuple[str, str, list[str]]]]:
    """Return the classes and the kinds of pair that the corpora have."""
    counts = count_classes(corpora, relation_set)
    if not counts:
        wanted = "Cause_Disease or CID relations from a chemical to a disease"
        raise InputError(
            f"nothing to learn from: the corpora have no {wanted if relation_set == CAUSE else 'relations'}"
            " between IDs that typed mentions have"
        )
    if relation_set == CAUSE:
        return [POSITIVE, NEGATIVE], [(CHEMICAL, DISEASE, [POSITIVE, NEGATIVE])]
    fewest = _RAREST_KIND * sum(count.total() for count in counts.values())
    kept = {kind: count for kind, count in sorted(counts.items()) if count.total() >= fewest}
    classes = [class_ for class_, _ in sum(kept.values(), Counter[str]()).most_common()]
    if len(classes) > MOST_CLASSES:
        raise InputError(f"the corpora have {len(classes)} relation types, and a model holds {MOST_CLASSES}")
    return classes, [(*kind, sorted(count)) for kind, count in kept.items()]


def _fit_heads(examples: Sequence[Example], rows: Rows, by_polarity: bool) -> tuple[Heads, float]:
    sizes = [len(example.allowed) for example in examples]
    allowed = np.concatenate([example.allowed for example in examples])
    novel = np.concatenate([example.novel for example in examples])
    silent = np.repeat([example.silent for example in examples], sizes, axis=0)
    weights = np.repeat([example.corpus.weight for example in examples], sizes)
    folds = np.repeat([example.fold(_FOLDS) for example in examples], sizes)
    missed = sum(example.missed * example.corpus.weight for example in examples)
    related, classes = ~allowed[:, -1], range(silent.shape[1])

    def ask(answers: Flags, of: Flags) -> Question:
        return Question(rows, answers, weights, folds).part(of)

    if by_polarity:
        questions = [ask(allowed[:, c], ~silent[:, c] & (related | ~allowed[:, c])) for c in classes]
        fitted = [fit_calibrated_head(question) for question in questions]
        return Heads(None, [head for head, _ in fitted], None), _best_threshold(
            questions[0], fitted[0][1], missed
        )
    # A corpus that is silent on some classes cannot say that a pair is unrelated.
    is_told = silent.sum(axis=1) == 0
    question = ask(related, is_told if is_told.any() else ~is_told)
    head, chances = fit_calibrated_head(question)
    by_class = [fit_head(ask(allowed[:, c], related)) for c in classes]
    novelty = fit_head(ask(novel == 1, novel >= 0)) if (novel >= 0).any() else None
    return Heads(head, by_class, novelty), _best_threshold(question, chances, missed)


def _best_threshold(question: Question, chances: Floats, missed: float) -> float:
    """Return the threshold around which F1 is highest. `missed` is the weight of relations with no pair."""
    thresholds = np.arange(15, 56) / 100
    chosen, right = chances >= thresholds[:, None], question.weights * question.answers
    halves = chosen @ right / (chosen @ question.weights + right.sum() + missed + 1e-9)
    return float(thresholds[5 + np.convolve(halves, np.ones(11), "valid").argmax()])
