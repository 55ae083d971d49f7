"""The ranker's model: what was counted in the corpora, and the trees. It is plain JSON, gzipped."""

import gzip
import hashlib
import zlib
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from linker.data import DICTIONARIES
from linker.errors import InputError
from linker.linking.trees import Tree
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


class ModelFile(Struct, frozen=True):
    """What every kind of model starts with."""

    kind: str
    format_version: int


class Model(ModelFile, frozen=True):
    features: list[str] = []
    trees: list[Tree] = []
    """Without any, candidates are ranked by `linker.linking.rank.prior_odds`."""
    lone_trees: list[Tree] = []
    """For mentions without a context, where a guess has nothing to lean on."""
    threshold: float = 0.15
    lexicon: Lexicon = Lexicon()


UNTRAINED = Model("ranker", MODEL_FORMAT)
M = TypeVar("M", bound=ModelFile)


def save_model(model: ModelFile, path: Path) -> None:
    from linker.formats.streams import replacing  # linking alone needs no formats

    with replacing(path) as draft:
        draft.write_bytes(gzip.compress(msgspec.json.encode(model, order="sorted"), mtime=0))


def load_ranker(path: Path | None = None) -> tuple[Model, str]:
    return load_model(path or SHIPPED_RANKER, "ranker", Model, MODEL_FORMAT)


def load_model(path: Path, kind: str, shape: type[M], newest_format: int) -> tuple[M, str]:
    """Return a model and its version."""
    try:
        data = path.read_bytes()
        plain = gzip.decompress(data)
        header = msgspec.json.decode(plain, type=ModelFile)
        if header.kind != kind:
            raise InputError(f"{path} is a {header.kind} model, and a {kind} model is needed")
        if header.format_version > newest_format:
            raise InputError(f"{path} has model format {header.format_version}: upgrade linker to read it")
        return msgspec.json.decode(plain, type=shape), hashlib.sha256(data).hexdigest()[:12]
    except (OSError, EOFError, zlib.error, msgspec.DecodeError) as error:
        raise InputError(f"cannot read the model {path} ({error}): `linker train {kind}` makes one") from None
