"""The first step of a build: reading the sources into one sorter, as parts of concepts."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from linker.concept import Concept
from linker.errors import DumpError
from linker.index.layout import SourceInfo, stored_key
from linker.index.sorter import Batch, Run, Sorter
from linker.index.steps import Steps
from linker.index.store import encode_concept
from linker.kinds.table import GENE
from linker.sources.clades import Clades
from linker.sources.source import Share, Source

MARK_SIZE = 2
"""Bytes before each record, which make the parts from earlier sources sort first."""


class _Read(NamedTuple):
    runs: list[Run]
    concepts: int
    names: int
    gene_taxa: set[str]


def size_of(source: Source) -> int:
    return sum(path.stat().st_size for path in source.paths if path.exists())


def read_sources(
    steps: Steps, sources: Sequence[Source], parts: Sorter, clades: Clades | None
) -> list[SourceInfo]:
    """Add every concept to `parts`. Of genes, only those of the `clades` are kept."""
    taxa = clades.taxa if clades else None
    jobs = [
        (place, Share(number, count, taxa))
        for place, source in enumerate(sources)
        for count in [steps.workers if source.divisible else 1]
        for number in range(count)
    ]
    jobs.sort(key=lambda job: -size_of(sources[job[0]]) / job[1].of)

    def read(job: tuple[int, Share]) -> _Read:
        place, share = job
        source = sources[place]
        concepts = steps.show.count(source.read(share), f"Reading {source.name}")
        return _read(concepts, source, place.to_bytes(MARK_SIZE), Batch(parts), taxa)

    results = list(steps.results(read, jobs))
    parts.runs += [run for result in results for run in result.runs]
    if clades:
        clades.check_found({taxon for result in results for taxon in result.gene_taxa})
    infos = []
    for place, source in enumerate(sources):
        own = [result for job, result in zip(jobs, results, strict=True) if job[0] == place]
        checksums = {path.name: _checksum(path) for path in source.paths}
        counts = sum(result.concepts for result in own), sum(result.names for result in own)
        infos.append(SourceInfo(source.name, source.release(), checksums, *counts))
    return infos


def _read(
    concepts: Iterable[Concept], source: Source, mark: bytes, batch: Batch, taxa: frozenset[str] | None
) -> _Read:
    count = names = 0
    gene_taxa = set()
    for concept in concepts:
        if taxa is not None and concept.type == GENE and concept.species:
            if (taxon := concept.species.removeprefix("NCBITaxon:")) not in taxa:
                continue
            gene_taxa.add(taxon)
        key, record = _checked_record(concept, source)
        batch.add(key, mark + record)
        if concept.name:
            count += 1
            names += len(concept.names)
    return _Read(batch.take_runs(), count, names, gene_taxa)


def _checked_record(concept: Concept, source: Source) -> tuple[bytes, bytes]:
    try:
        key, record = stored_key(concept.id), encode_concept(concept)
    except UnicodeEncodeError:
        problem = "holds half of a surrogate pair"
    else:
        # IDs become keys and lines of the derived tables.
        ids = "".join((concept.id, concept.homolog_group, *concept.xrefs, *concept.retired_ids))
        if key != concept.id.encode():
            problem = "is too long for an ID"
        elif "\0" in ids or "\n" in ids or "\t" in ids:
            problem = "has a control character in an ID"
        else:
            return key, record
    raise DumpError(f"{source.paths[0]}: {concept.id[:60]!r} {problem}")


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
