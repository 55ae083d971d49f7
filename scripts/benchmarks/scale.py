"""What `benchmark_scale.py` measures: a build, the species filter, and the same queries on two indexes."""

import os
import random
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from statistics import median

from linker import Linker
from linker.formats import read_documents
from linker.index.layout import FILE_NAME, HUMAN
from linker.index.store import open_store
from linker.kinds.table import GENE
from linker.sources import find_sources
from linker.sources.lines import read_blocks
from linker.sources.source import Share

from .large_dumps import ORGANELLE_SYMBOLS, PIG
from .measure import LINKER, Row, cpu_seconds, median_process, run_process
from .mentions import misspelt
from .setting import HUMAN_GENE, SEED, Setting

_ROUNDS = 5
_DOCUMENTS = 200
_MOUSE = 10090
_Query = Callable[[Linker], object]


def build(dumps: Path, out: Path) -> Row:
    before = os.times()
    figures = run_process([*LINKER, "build", "--quiet", "--dumps", dumps, "--out", out])
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    manifest = open_store(out).manifest()
    names = sum(source.names for source in manifest.sources)
    return {
        "names": names,
        "genes": manifest.concepts[GENE],
        "species with genes": len(manifest.gene_species),
        **figures,
        "CPU seconds": cpu,
        "CPU µs a name": 1e6 * cpu / names,
        "index MB": round((out / FILE_NAME).stat().st_size / 1e6),
    }


def filtering(dumps: Path) -> Iterator[Row]:
    genes = next(source for source in find_sources(dumps) if source.divisible)
    rows = sum(len(lines) for path in genes.paths for _, lines in read_blocks(path))
    spent = cpu_seconds(lambda: deque(genes.read(Share(taxa=frozenset({str(HUMAN)}))), 0))
    yield {"kept": "human", "rows": rows, "CPU seconds": spent, "rows /s": rows / spent}


def queries(small: Setting, large: Setting, label: str) -> Iterator[Row]:
    """A species that only the large index has is compared with the mouse in the small one."""
    for name, count, on_small, on_large in _queries(small):
        rounds = [(_timed(small, on_small), _timed(large, on_large or on_small)) for _ in range(_ROUNDS + 1)]
        one, other = (1e6 * median(times) / count for times in zip(*rounds[1:], strict=True))
        yield {"query": name, "count": count, "1x": one, label: other, "ratio": other / one}
    one, other = (_first_answer(setting) for setting in (small, large))
    yield {
        "query": "new process to first answer, wall",
        "count": 1,
        "1x": one,
        label: other,
        "ratio": other / one,
    }


def _first_answer(setting: Setting) -> float:
    row = median_process([*LINKER, "link", "COX1", "--index", setting.index_path])
    return 1e6 * float(row["seconds"] or 0)


def _queries(setting: Setting) -> Iterator[tuple[str, int, _Query, _Query | None]]:
    def link(texts: list[str], type_: str | None = None, species: int | None = None) -> _Query:
        return lambda linker: linker.link_many(texts, type_, species=species)

    size = setting.size
    exact = setting.mixed_names(5 * size)
    yield "exact names of all types", len(exact), link(exact), None
    shared = _shared_symbols(setting)
    yield "symbols of every vertebrate", len(shared), link(shared, GENE), None
    yield "the same, in a given species", len(shared), link(shared, GENE, _MOUSE), link(shared, GENE, PIG)
    skewed = [*ORGANELLE_SYMBOLS, "cytochrome b", "tRNA-Leu", "hypothetical protein"]
    yield "`COX1` and the like, of every species", len(skewed), link(skewed, GENE), None
    for name, names, type_ in (("all types", exact, None), ("genes", setting.names[HUMAN_GENE], GENE)):
        typos = [typo for typo, _ in islice(misspelt(setting.index, names), size)]
        yield f"typos, {name}", len(typos), link(typos, type_), None
    corpora = setting.shared / "data" / "corpora"
    files = (corpora / "biored" / "dev.pubtator", corpora / "nlm_gene" / "train.pubtator")
    documents = list(chain(*(islice(read_documents(path), _DOCUMENTS // len(files)) for path in files)))
    yield "documents, linked", len(documents), lambda linker: list(map(linker.link_document, documents)), None
    texts = [document.text for document in documents]
    yield "documents, annotated", len(texts), lambda linker: list(linker.annotate_many(texts)), None


def _shared_symbols(setting: Setting) -> list[str]:
    human = f"NCBITaxon:{HUMAN}"
    genes = (c for c in setting.index.concepts() if c.species == human and c.category == "protein-coding")
    symbols = [gene.name for gene in genes]
    return random.Random(SEED).sample(symbols, min(setting.size, len(symbols)))


def _timed(setting: Setting, query: _Query) -> float:
    linker = setting.cold_linker()
    linker.link("warm the ranker")
    return cpu_seconds(partial(query, linker))
