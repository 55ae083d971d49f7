"""The ranker's model: what was counted in the corpora, and the trees."""

from pathlib import Path

from msgspec import Struct, field

from linker.data import DICTIONARIES
from linker.models.files import ModelFile, load_model
from linker.models.trees import Tree
from linker.text.keys import strict_key

MODEL_FORMAT = 1
SHIPPED_RANKER = DICTIONARIES / "models" / "ranker.json.gz"
NO_ID = ""
CASE_MATTERS = 4  # up to this length, `NO` is not `No`
Counted = tuple[tuple[str, str, int], ...]
"""What curators made of one name: the type, the ID (`NO_ID` where they found none) and how often."""


class Lexicon(Struct, frozen=True):
    """Counts of documents in the training corpora."""

    names: dict[str, Counted] = {}
    """By key."""
    concepts: dict[str, int] = {}
    phrases: dict[str, list[str]] = {}
    """By type: the words of names that are worth finding by their wording."""
    substitutions: dict[str, dict[str, float]] = {}
    """By stem: the stems that can stand for it, and how well, from 0 to 1."""
    needless: dict[str, float] = {}
    """By stem: how often a mention has it while no name of its concept does."""
    leanings: dict[str, float] = {}
    """By word: how much more often than usual the genes of a document that has it are human."""
    cues: dict[str, list[int]] = {}
    """By neighbouring word: how often it stands beside each of `types`."""
    types: tuple[str, ...] = ("gene", "disease", "chemical", "species", "cell_line", "variant")
    """Those that the model knows, numbered from 1 as a feature. The first models did not list theirs."""


def name_key(text: str, key: str | None = None) -> str:
    """Return the first key under which a name is counted. The second is its loose key."""
    return "=" + text if len(text) <= CASE_MATTERS else key or strict_key(text)


class Model(ModelFile, frozen=True):
    features: list[str] = field(default_factory=list)
    trees: list[Tree] = field(default_factory=list)
    """Without any, candidates are ranked by `linker.linking.rank.prior_odds`."""
    lone_trees: list[Tree] = field(default_factory=list)
    """For mentions without a context, where a guess has nothing to lean on."""
    threshold: float = 0.15
    lexicon: Lexicon = Lexicon()


UNTRAINED = Model("ranker", MODEL_FORMAT)


def load_ranker(path: Path | None = None) -> tuple[Model, str]:
    return load_model(path or SHIPPED_RANKER, "ranker", Model, MODEL_FORMAT)
