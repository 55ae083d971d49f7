"""A model's file: plain JSON, gzipped, that starts with its kind and its format."""

import gzip
import hashlib
import zlib
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from linker.errors import InputError


class ModelFile(Struct, frozen=True):
    """What every kind of model starts with."""

    kind: str
    format_version: int


M = TypeVar("M", bound=ModelFile)


def save_model(model: ModelFile, path: Path) -> None:
    from linker.formats.streams import replacing  # linking alone needs no formats

    with replacing(path) as draft:
        draft.write_bytes(gzip.compress(msgspec.json.encode(model, order="sorted"), mtime=0))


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
