import random

import pytest

from linker.models.trees import MOST_LEAVES, Forest, Tree

WIDTH = 6


def grow(rng, leaves):
    """A leaf's value, or (feature, highest value that goes left, left, right)."""
    if leaves == 1:
        return rng.uniform(-1, 1)
    left = rng.randint(1, leaves - 1)
    highest = rng.choice([0, 1, 2, 7, 100, 254])
    return rng.randrange(1, WIDTH), highest, grow(rng, left), grow(rng, leaves - left)


def flatten(node, tree):
    if isinstance(node, float):
        tree.leaves.append(node)
        return tree
    feature, highest, left, right = node
    first = len(tree.leaves)
    flatten(left, tree)
    tree.splits.append((feature, highest, first, len(tree.leaves)))
    return flatten(right, tree)


def walk(node, row):
    while not isinstance(node, float):
        feature, highest, left, right = node
        node = left if row[feature] <= highest else right
    return node


@pytest.mark.parametrize("seed", range(5))
def test_the_forest_agrees_with_a_plain_walk(seed):
    rng = random.Random(seed)
    roots = [grow(rng, leaves) for leaves in range(1, MOST_LEAVES + 1)]
    rows = [bytes(rng.choices([0, 1, 2, 3, 7, 8, 100, 101, 254, 255], k=WIDTH)) for _ in range(101)]
    margins = Forest([flatten(root, Tree([], [])) for root in roots], WIDTH).margins(rows)
    assert list(margins) == pytest.approx([sum(walk(r, row) for r in roots) for row in rows], abs=1e-4)


def test_trees_without_splits_give_their_leaf():
    assert list(Forest([Tree([], [0.5]), Tree([], [0.25])], WIDTH).margins([bytes(WIDTH)])) == [0.75]
