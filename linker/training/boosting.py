"""Fitting the ranker's trees: a softmax over each mention's candidates and the answer "no link"."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linker.extras import needing
from linker.linking.features import FEATURES
from linker.models.trees import MOST_LEAVES, Forest, Tree
from linker.training.examples import Example

Floats = NDArray[np.float64]

PLAIN_AND_REPEATABLE = {
    "use_missing": False,
    "min_data_in_bin": 1,
    "deterministic": True,
    "force_row_wise": True,
    "num_threads": 1,
    "seed": 1,
    "verbose": -1,
}
"""LightGBM's settings for trees that `plain_trees` can hold, and that are the same in every run."""

# More of these can only count for a candidate, or only against it, whatever the corpora happen to show.
_FOR = (
    "learned learned_share other_learned concept_learned frequency popularity similarity support share cue"
    " described leaning late"
)
_AGAINST = "own_quality other_quality quality_gap popularity_gap missing extra needed learned_without_id"
_SETTINGS = {
    "num_leaves": MOST_LEAVES,
    "min_data_in_leaf": 40,
    "min_sum_hessian_in_leaf": 3,
    "lambda_l2": 10,
    "max_delta_step": 4,
    "feature_fraction": 0.8,
    "feature_fraction_bynode": 0.3,
    "monotone_constraints": [(name in _FOR.split()) - (name in _AGAINST.split()) for name in FEATURES],
    **PLAIN_AND_REPEATABLE,
}


def fit_trees(examples: Sequence[Example], rounds: int, rate: float, base: Sequence[Tree] = ()) -> list[Tree]:
    """Return the base trees with new ones that correct them."""
    with needing("train"):
        import lightgbm

    rows = [row for example in examples for row in example.rows]
    values = np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), len(FEATURES))
    sizes = np.array([len(example.rows) for example in examples])
    starts = np.cumsum(sizes) - sizes
    right = np.array([flag for example in examples for flag in example.right])
    weights = np.repeat([example.weight for example in examples], sizes)
    offsets: Floats | float = 0.0
    if base:
        forest = Forest(base, len(FEATURES))
        offsets = np.concatenate([forest.margins(rows[at : at + 4096]) for at in range(0, len(rows), 4096)])

    def objective(margins: Floats, _: object) -> tuple[Floats, Floats]:
        odds = np.exp(np.clip(margins + offsets, -30, 30))
        chance = odds / np.repeat(1 + np.add.reduceat(odds, starts), sizes)
        wanted = odds * right / np.repeat(np.add.reduceat(odds * right, starts) + 1e-30, sizes)
        return (chance - wanted) * weights, (chance * (1 - chance) + 1e-6) * weights

    data = lightgbm.Dataset(
        values.astype(np.float32), right, params={"feature_pre_filter": False, **_SETTINGS}
    )
    booster = lightgbm.train({**_SETTINGS, "learning_rate": rate, "objective": objective}, data, rounds)
    return [*base, *plain_trees(booster.dump_model())]


def plain_trees(dumped: dict[str, Any]) -> list[Tree]:
    return [_plain_tree(tree["tree_structure"]) for tree in dumped["tree_info"]]


def _plain_tree(root: dict[str, Any]) -> Tree:
    tree = Tree([], [])

    def walk(node: dict[str, Any]) -> None:
        if "leaf_value" in node:
            tree.leaves.append(round(node["leaf_value"], 4))
            return
        first = len(tree.leaves)
        walk(node["left_child"])
        tree.splits.append((node["split_feature"], int(node["threshold"]), first, len(tree.leaves)))
        walk(node["right_child"])

    walk(root)
    return tree
