"""The relation models. The file is plain JSON, gzipped."""

from pathlib import Path

from msgspec import Struct

from linker.data import DICTIONARIES
from linker.errors import InputError
from linker.models.files import ModelFile, load_model
from linker.models.trees import Tree

RELATIONS_FORMAT = 1
"""A change to the cues, the wording or the features needs a new one."""
SHIPPED_RELATIONS = DICTIONARIES / "models" / "relations.json.gz"
WEIGHT_STEP = 0.02

Weights = dict[str, list[int]]
"""By feature: a multiple of `WEIGHT_STEP` for each output."""


class Knowledge(Struct, frozen=True):
    """What the trees lean on. Their own training documents are judged by copies that never saw them."""

    phrases: Weights
    """For each class: the log odds that a phrase states it."""
    roles: Weights
    """The log odds that a concept has a relation of each class, of any class, and a novel one."""
    pairs: dict[str, list[int]]
    """By two IDs: the documents that relate them by each class, and those that have both."""


class Head(Struct, frozen=True):
    """Trees that answer one question of yes or no. The log odds are `scale` * their sum + `shift`."""

    trees: list[Tree]
    scale: float = 1.0
    shift: float = 0.0


class Heads(Struct, frozen=True):
    """The second stage."""

    related: Head | None
    """Without it, each class's head answers for all pairs. With it, for related ones."""
    by_class: list[Head]
    novel: Head | None


class SetModel(Struct, frozen=True):
    """The model of one relation set."""

    classes: list[str]
    """Relation types or polarities, the commonest first."""
    kinds: list[tuple[str, str, list[str]]]
    """The types of a subject and an object that can be related, and the classes that they can have."""
    knowledge: Knowledge
    heads: Heads | None
    """A corpus that is too small for trees has none."""
    threshold: float


class RelationsModel(ModelFile, frozen=True):
    sets: dict[str, SetModel]


def load_relations(path: Path | None = None) -> tuple[RelationsModel, str]:
    """Return a model and its version."""
    path = path or SHIPPED_RELATIONS
    model, version = load_model(path, "relations", RelationsModel, RELATIONS_FORMAT)
    if model.format_version < RELATIONS_FORMAT:
        raise InputError(f"{path} is from an older release of linker: run `linker train relations` again")
    return model, version
