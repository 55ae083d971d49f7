"""What sections share. Each part is made when a section first needs it."""

import os
import random
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest
from pathlib import Path

from filelock import FileLock
from msgspec import json

from linker import Linker
from linker.formats import read_documents
from linker.index.layout import FILE_NAME, HUMAN
from linker.index.stack import Index
from linker.kinds.table import GENE

from .measure import LINKER, Row, forget_shared_caches, run_process
from .peers import NAMED_TYPES, Gilda, named_concepts

SEED = 1
ABSTRACTS = ("biored", "bc5cdr", "ncbi_disease", "nlm_gene", "gnormplus")
HUMAN_GENE = "human gene"


@dataclass
class Setting:
    shared: Path
    scratch: Path
    index_path: Path
    size: int
    """How many mentions a timed sample has."""

    def full_build(self) -> Row:
        out = self.scratch / "index"
        figures = run_process([*LINKER, "build", "--dumps", self.shared / "data" / "dumps", "--out", out])
        return figures | _size(out)

    def first_use_of_starter(self) -> Row:
        cache = self.scratch / "cache"
        environment = {**os.environ, "LINKER_INDEX": "", "LINKER_CACHE": str(cache)}
        return run_process([*LINKER, "link", "aspirin"], environment) | _size(cache)

    @cached_property
    def index(self) -> Index:
        return Index.open([self.index_path])

    @cached_property
    def gilda(self) -> Gilda:
        return Gilda(self.index)

    @cached_property
    def names(self) -> dict[str, list[str]]:
        """Distinct names in random order: by type, and for `HUMAN_GENE`. One process finds them for all."""
        path = self.scratch / "names.json"
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                path.write_bytes(json.encode(self._sampled_names()))
        return json.decode(path.read_bytes(), type=dict[str, list[str]])

    def mixed_names(self, count: int) -> list[str]:
        """Distinct names of each type in turn."""
        in_turn = chain(*zip_longest(*(self.names[type_] for type_ in NAMED_TYPES)))
        return list(filter(None, dict.fromkeys(in_turn)))[:count]

    @cached_property
    def texts(self) -> list[str]:
        """Distinct abstracts in random order. The test sets alone have too few."""
        folders = (self.shared / "data" / "corpora" / corpus for corpus in ABSTRACTS)
        files = sorted(file for folder in folders for file in folder.glob("*.pubtator"))
        texts = {d.id: d.text for file in files for d in read_documents(file, on_problem=lambda _: None)}
        return random.Random(SEED).sample(list(texts.values()), len(texts))

    def _sampled_names(self) -> dict[str, list[str]]:
        found: dict[str, dict[str, None]] = {kind: {} for kind in (*NAMED_TYPES, HUMAN_GENE)}
        for concept in named_concepts(self.index):
            found[concept.type].update(dict.fromkeys(concept.names))
            if concept.type == GENE and concept.species == f"NCBITaxon:{HUMAN}":
                found[HUMAN_GENE].update(dict.fromkeys(concept.names))
        sample = random.Random(SEED).sample
        return {kind: sample(list(names), min(len(names), 10 * self.size)) for kind, names in found.items()}

    def cold_linker(self) -> Linker:
        """Return a linker that remembers nothing, not even in the caches that linkers share."""
        forget_shared_caches()
        return Linker.open(self.index_path)


def _size(folder: Path) -> Row:
    return {"index MB": round(sum(path.stat().st_size for path in folder.rglob(FILE_NAME)) / 1e6)}
