"""A tagger's model. It is plain JSON, gzipped, with each matrix as signed bytes."""

from pathlib import Path
from typing import Self

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from linker.models.files import ModelFile, load_model
from linker.tagging import SHIPPED_TAGGER as SHIPPED_TAGGER

TAGGER_FORMAT = 1
"""A change to tokens, clues, spelling features or the network's layers needs a new one."""
Floats = NDArray[np.float32]


class Matrix(Struct, frozen=True):
    columns: int
    step: float
    """What a byte of 1 stands for."""
    data: bytes

    @classmethod
    def of(cls, values: Floats, step: float = 0.0) -> Self:
        """Round values to multiples of a step: by default the finest that spans them all."""
        step = step or float(np.abs(values).max(initial=0)) / 127 or 1.0
        return cls(values.shape[1], step, np.rint(values / step).clip(-127, 127).astype(np.int8).tobytes())

    def values(self) -> Floats:
        return np.frombuffer(self.data, np.int8).reshape(-1, self.columns) * np.float32(self.step)


class Table(Struct, frozen=True):
    """A row of numbers for each of some strings."""

    keys: list[str]
    rows: Matrix


class Phrase(Struct, frozen=True, array_like=True, gc=False):
    """How the training documents treat a run of words."""

    label: int
    share: int
    """How often it is a mention: 0 for never, 1 for seldom, 2 for mostly, 3 for nearly always."""
    support: int
    """How many documents have it, from 0 for one to 3 for many."""


class TaggerModel(ModelFile, frozen=True):
    labels: list[str]
    phrases: dict[str, Phrase]
    """By the forms of their words, joined with spaces."""
    words: Table
    """What unlabelled text and the vocabularies say about each lower-case word."""
    features: Table
    """What was learned about each spelling feature."""
    layers: dict[str, Matrix]


def load_tagger(path: Path) -> tuple[TaggerModel, str]:
    """Return a model and its version."""
    return load_model(path, "tagger", TaggerModel, TAGGER_FORMAT)
