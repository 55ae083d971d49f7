"""Word vectors from unlabelled text and from the vocabularies' names."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

import numpy as np
from scipy import sparse

from linker.concept import Concept
from linker.kinds.table import ANATOMY, OTHER
from linker.tagging.model import Floats, Matrix, Table
from linker.tagging.names import NAMED_TYPES
from linker.tagging.spelling import lower
from linker.tagging.tokens import tokenize

_TYPES = (*NAMED_TYPES, ANATOMY, OTHER)
_ROLES = 3  # in a name, at its end, and all of it
NEIGHBOUR_COLUMNS = 48
_FEWEST_TEXTS, _FEWEST_CONCEPTS = 3, 5
_NEIGHBOURS = 6_000  # the commonest words describe the others
_OFFSETS = ((-1,), (1,), (-2,), (2,), (-5, -4, -3, -2, -1, 1, 2, 3, 4, 5))
_STEP = 0.25


def learn_vectors(texts: Iterable[str], concepts: Iterable[Concept]) -> Table:
    """Describe each word by its neighbours in the texts, and by the types of the names that have it."""
    small = cache(lower)
    split = [list(map(small, tokenize(text).words)) for text in texts]
    stream = [word for words in split for word in words]
    counts, roles = Counter(word for words in split for word in dict.fromkeys(words)), _roles(concepts)
    common = [word for word, count in counts.most_common() if count >= _FEWEST_TEXTS]
    named = {
        word for (word, role), count in roles.items() if role % _ROLES == 0 and count >= _FEWEST_CONCEPTS
    }
    keys = sorted({*common, *(word for word in named if word.isalpha() and len(word) > 3)})
    place = {word: number for number, word in enumerate(keys)}
    rows = np.zeros((len(keys), NEIGHBOUR_COLUMNS + _ROLES * len(_TYPES)), np.float32)
    rows[[place[word] for word in common], :NEIGHBOUR_COLUMNS] = _by_neighbours(stream, common)
    for (word, role), count in roles.items():
        if word in place:
            rows[place[word], NEIGHBOUR_COLUMNS + role] = np.log1p(count) / 2
    return Table(keys, Matrix.of(rows, _STEP))


def _roles(concepts: Iterable[Concept]) -> Counter[tuple[str, int]]:
    """Count the concepts in whose names a word has each role."""
    small, counts = cache(lower), Counter[tuple[str, int]]()
    for concept in concepts:
        if concept.type in _TYPES:
            first, found = _ROLES * _TYPES.index(concept.type), set[tuple[str, int]]()
            for name in concept.names:
                words = [small(word) for word in tokenize(name).words]
                found.update((word, first) for word in words)
                if words and "," not in name:
                    found.add((words[-1], first + 1 + (len(words) == 1)))
            counts.update(found)
    return counts


def _by_neighbours(stream: list[str], common: list[str]) -> Floats:
    """Factorise the positive pointwise mutual information of words and their neighbours."""
    rank = {word: number for number, word in enumerate(common)}
    ranks = np.array([rank.get(word, len(common)) for word in stream])
    blocks = []
    for offsets in _OFFSETS:
        counts = sparse.csr_array((len(common), _NEIGHBOURS), dtype=np.float32)
        for offset in offsets:
            others = np.roll(ranks, -offset)
            kept = (ranks < len(common)) & (others < _NEIGHBOURS)
            counts += sparse.csr_array(
                (np.ones(kept.sum(), np.float32), (ranks[kept], others[kept])), counts.shape
            )
        pairs, smoothed = counts.tocoo(), counts.sum(axis=0) ** 0.75
        expected = counts.sum(axis=1)[pairs.row] * smoothed[pairs.col] / smoothed.sum()
        pairs.data = np.maximum(np.log(pairs.data / expected), 0) / len(offsets) ** 0.3
        blocks.append(pairs)
    matrix = sparse.hstack(blocks, "csr")
    matrix = sparse.diags_array(1 / np.sqrt(matrix.power(2).sum(axis=1) + 1)) @ matrix
    left, values, _ = sparse.linalg.svds(matrix.astype(np.float32), NEIGHBOUR_COLUMNS + 1, random_state=0)
    vectors = (left * np.sqrt(values))[:, np.argsort(-values)[1:]]  # the first tells only frequency
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    return np.asarray(vectors / lengths * NEIGHBOUR_COLUMNS**0.5 * 0.7, np.float32)
