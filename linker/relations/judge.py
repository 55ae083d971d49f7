"""Joins the two stages: the probability, class and novelty of each pair of a window."""

from itertools import compress

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from linker.models.trees import Forest
from linker.relations.features import Rows, pair_rows
from linker.relations.linear import FirstStage, Floats, Leads
from linker.relations.model import Head, SetModel
from linker.relations.window import Integers, Window

FEWEST_WORDS = 50
"""The trees know abstracts. A shorter text is judged by its phrases alone."""
_PLAIN = 0.75  # a phrase this sure counts wherever it stands
_OUTWEIGHS_DENIAL = 0.5


class Verdicts(Struct):
    """The pairs of a window that reach the threshold."""

    pairs: Integers
    scores: Floats
    classes: Integers
    novel: Floats | None
    meetings: Floats
    """By meeting and class: the probability that the phrase alone states it."""


class _Answerer:
    def __init__(self, head: Head) -> None:
        self.head = head
        self._forest: Forest | None = None

    def __call__(self, rows: list[bytes]) -> Floats:
        margins = np.zeros(len(rows))
        if self.head.trees and rows:
            self._forest = self._forest or Forest(self.head.trees, len(rows[0]))
            margins = self._forest.margins(rows)
        return np.asarray(1 / (1 + np.exp(-(margins * self.head.scale + self.head.shift))))


class Judge:
    def __init__(self, model: SetModel, by_polarity: bool) -> None:
        """With `by_polarity`, a score is the probability of the best class, and otherwise of any class."""
        self.model, self._by_polarity = model, by_polarity
        self.kinds = {(a, b): [c in classes for c in model.classes] for a, b, classes in model.kinds}
        self._first_stage = FirstStage(model.knowledge, len(model.classes))
        heads = model.heads
        self._related = _Answerer(heads.related) if heads and heads.related else None
        self._novel = _Answerer(heads.novel) if heads and heads.novel else None
        self._by_class = list(map(_Answerer, heads.by_class)) if heads else []

    def verdicts(self, window: Window, threshold: float) -> Verdicts:
        leads = self._first_stage.leads(window)
        said = _Said(window, leads, self._by_polarity)
        rows = _as_bytes(pair_rows(window, leads)) if self._by_class else []
        is_long = sum(len(sentence.words) for sentence in window.sentences) >= FEWEST_WORDS
        chances = said.pooled
        if not (rows and is_long):
            scores, is_open = (chances.max if self._by_polarity else chances.sum)(axis=1), said.meet
        else:
            # Deep in a full text, two concepts that never meet are seldom about each other.
            is_open = said.meet | window.opens_text
            if self._related:
                scores = _with_plain(self._related(rows), said.best[:, 0])
            else:
                chances = self._polarity_chances(rows, said)
                scores = chances.max(axis=1)
        pairs = np.flatnonzero((scores >= threshold) & is_open & ~said.is_denied)
        chosen = [rows[pair] for pair in pairs.tolist()] if rows else []
        possible = self._possible_classes(window, pairs)
        chances = np.where(possible, chances[pairs], -1)
        if is_long and self._related:
            chances = chances / 2 + self._class_chances(chosen, possible)
        novel = self._novel(chosen) if self._novel else None
        return Verdicts(pairs, scores[pairs], chances.argmax(axis=1), novel, said.meetings)

    def _polarity_chances(self, rows: list[bytes], said: "_Said") -> Floats:
        """The phrases decide a polarity that the corpus had too few of for trees."""
        by_trees = np.array([answer(rows) for answer in self._by_class]).T
        has_trees = [bool(answer.head.trees) for answer in self._by_class]
        return np.where(has_trees, _with_plain(by_trees, said.best), said.pooled)

    def _possible_classes(self, window: Window, pairs: Integers) -> NDArray[np.bool_]:
        ends = zip(window.subjects[pairs].tolist(), window.objects[pairs].tolist(), strict=True)
        possible = [self.kinds[window.types[a], window.types[b]] for a, b in ends]
        return np.array(possible, bool).reshape(len(pairs), len(self.model.classes))

    def _class_chances(self, rows: list[bytes], possible: NDArray[np.bool_]) -> Floats:
        chances = np.zeros(possible.shape)
        for class_, (answer, asked) in enumerate(zip(self._by_class, possible.T.tolist(), strict=True)):
            if any(asked):
                chances[asked, class_] = answer(list(compress(rows, asked)))
        return chances


class _Said:
    """What the phrases say of each pair, without those that deny it."""

    def __init__(self, window: Window, leads: Leads, by_polarity: bool) -> None:
        meetings, pairs = window.meetings, window.meeting_pairs
        odds = leads.phrases[meetings.phrase] * (1 - meetings.denied[:, None])
        self.meetings = _chances(odds)
        pooled = np.zeros((len(window.subjects), odds.shape[1]))
        np.add.at(pooled, pairs, odds)
        self.pooled = _chances(pooled)
        surest = self.meetings if by_polarity else self.meetings.sum(axis=1, keepdims=True)
        self.best = np.zeros((len(pooled), surest.shape[1]))
        np.maximum.at(self.best, pairs, surest)
        self.meet = np.bincount(pairs, minlength=len(pooled)) > 0
        denials = np.bincount(pairs, meetings.denied, len(pooled))
        self.is_denied: NDArray[np.bool_] = (denials > 0) & (self.best.max(axis=1) < _OUTWEIGHS_DENIAL)


def _chances(odds: Floats) -> Floats:
    return np.asarray(odds / (1 + odds.sum(axis=1, keepdims=True)))


def _with_plain(by_trees: Floats, by_phrase: Floats) -> Floats:
    return np.where(by_phrase >= _PLAIN, np.maximum(by_trees, (by_trees + by_phrase) / 2), by_trees)


def _as_bytes(rows: Rows) -> list[bytes]:
    return [row.tobytes() for row in rows]
