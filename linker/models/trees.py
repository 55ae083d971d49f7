"""Boosted trees over rows of bytes, evaluated with NumPy alone.

For each value of each feature, a bit mask per tree says which leaves that value still allows. The
lowest bit that survives all of a row's masks is its leaf (QuickScorer, Lucchese et al. 2015).
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

MOST_LEAVES = 32
_ROWS_AT_ONCE = 16  # their masks stay in the processor's cache


class Tree(Struct, frozen=True, array_like=True):
    splits: list[tuple[int, int, int, int]]
    """The feature, its highest value that goes left, and the range of the leaves on the left."""
    leaves: list[float]


class Forest:
    def __init__(self, trees: Sequence[Tree], width: int, columns: Sequence[int] = ()) -> None:
        """`columns` are the places of the trees' features in a row, where those have moved since training."""
        self._width = width
        splits = chain.from_iterable([split for tree in trees for split in tree.splits])
        feature, highest, first, end = np.fromiter(splits, np.int64).reshape(-1, 4).T
        feature = np.take(columns, feature) if columns else feature
        tree = np.repeat(np.arange(len(trees)), [len(tree.splits) for tree in trees])
        self._used = np.flatnonzero(np.bincount(feature))  # `np.unique` would import `numpy.ma`
        caps = np.zeros(width, np.int64)
        np.maximum.at(caps, feature, highest + 1)
        self._caps = caps[self._used].astype(np.uint8)
        sizes = self._caps.astype(np.intp) + 1
        self._starts = np.cumsum(sizes) - sizes
        self._masks = np.full((sizes.sum(), len(trees)), 0xFFFFFFFF, np.uint32)
        places = self._starts[np.searchsorted(self._used, feature)] + highest + 1
        allowed = (~((1 << end) - (1 << first))).astype(np.uint32)
        np.bitwise_and.at(self._masks.ravel(), places * len(trees) + tree, allowed)
        for start, size in zip(self._starts, sizes, strict=True):
            block = self._masks[start : start + size]
            np.bitwise_and.accumulate(block, out=block)
        padded = [[*tree.leaves, *[0.0] * (MOST_LEAVES - len(tree.leaves))] for tree in trees]
        self._leaves = np.array(padded, np.float32).ravel()
        self._first_leaves = np.arange(len(trees)) * MOST_LEAVES

    def margins(self, rows: Sequence[bytes]) -> NDArray[np.float64]:
        """Return the sum of each row's leaves."""
        values = np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), self._width)
        places = (np.minimum(values.take(self._used, axis=1), self._caps) + self._starts).T
        allowed = np.empty((len(rows), len(self._first_leaves)), np.uint32)
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            block = slice(start, start + _ROWS_AT_ONCE)
            np.bitwise_and.reduce(self._masks.take(places[:, block], axis=0), axis=0, out=allowed[block])
        leaves = np.bitwise_count(~allowed & (allowed - np.uint32(1)))
        return np.asarray(np.add.reduce(self._leaves.take(leaves + self._first_leaves), 1, np.float64))
