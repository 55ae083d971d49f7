"""The odds of each candidate against there being no link."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from linker.errors import InputError
from linker.linking.batch import Batch
from linker.linking.features import FEATURES, matrix
from linker.linking.hits import FIRST_GUESS, Form
from linker.linking.model import Model
from linker.linking.resources import Cache
from linker.models.trees import Forest

_MOST_REMEMBERED = 65_000


class Ranker:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._columns = columns_of(model)
        self._forest = cache(self._make_forest)
        # Many mentions have equal rows. Those of lone names have trees, and so odds, of their own.
        self._odds = {is_alone: Cache[bytes, float](_MOST_REMEMBERED) for is_alone in (True, False)}

    def _make_forest(self, is_alone: bool) -> Forest:
        return Forest(self._model.lone_trees if is_alone else self._model.trees, len(FEATURES), self._columns)

    def rank(self, batch: Batch) -> None:
        for is_alone in (True, False):
            queries = (query for query in batch.queries if query.scope.is_alone == is_alone)
            if candidates := [candidate for query in queries for candidate in query.candidates]:
                rows = [candidate.row for candidate in candidates]
                for candidate, odds in zip(candidates, self.odds(rows, is_alone), strict=True):
                    candidate.odds = odds

    def odds(self, rows: Sequence[bytes], is_alone: bool) -> list[float]:
        remembered = self._odds[is_alone]
        table = {row: remembered.get(row, 0.0) for row in rows}
        if new := [row for row, odds in table.items() if not odds]:
            odds = np.exp(self._forest(is_alone).margins(new)) if self._model.trees else prior_odds(new)
            table |= (found := dict(zip(new, odds.tolist(), strict=True)))
            remembered.keep(found)
        return list(map(table.__getitem__, rows))


def columns_of(model: Model) -> list[int]:
    """Models name their features, so one that was trained before a feature was added or moved still works."""
    if unknown := set(model.features) - set(FEATURES):
        raise InputError(
            f"the ranker needs features that this release lacks ({min(unknown)}): upgrade linker"
        )
    return list(map(FEATURES.index, model.features))


def prior_odds(rows: Sequence[bytes]) -> NDArray[np.float64]:
    """Return the odds of candidates for a model that has learned nothing."""
    value = matrix(rows).astype([(name, float) for name in FEATURES])
    is_defined = (value["other_form"] <= Form.EXPANDED) & (value["other_quality"] < FIRST_GUESS)
    quality = np.minimum(value["own_quality"], value["other_quality"] + np.where(is_defined, -10, 8))
    points = 15 - np.minimum(quality, 12 + quality / 8) + value["popularity"] / 4 + value["name_count"] / 2
    points += value["attached"] - value["standing"] - np.take((0, 3, 8), value["vocabulary"].astype(int))
    points += np.where(value["organism"], (value["share"] - 10) / 2 + (value["organism"] == 1), 0)
    return np.asarray(1.5**points)
