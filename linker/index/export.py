"""Writing an index out as concept tables, from which it can be built again."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from linker.concept import Concept
from linker.errors import InputError
from linker.index.own_terms import EVERY_CONCEPT, is_ruling
from linker.index.progress import Progress
from linker.index.stack import Index
from linker.kinds.table import CELL_LINE, GENE
from linker.sources.table import table_writer

_RULINGS = "own_names"
_DRAFTS = ".linker-"


def export_tables(
    index: Index, out: Path, types: Collection[str] = (), species: Collection[int] = (), *, progress: bool
) -> Counter[str]:
    """Write a table for each type into a new folder, all or none, and return how many concepts each has.

    `species` limits the genes and the cell lines.
    """
    if out.exists() and (not out.is_dir() or any(not p.name.startswith(_DRAFTS) for p in out.iterdir())):
        raise InputError(f"{out} is in the way: give a new or empty folder")
    manifests = [store.manifest() for store in index.stores]
    release = "; ".join(f"{source.name} {source.release}" for m in manifests for source in m.sources)
    total = sum(count for manifest in manifests for count in manifest.concepts.values())
    concepts = Progress(progress)(index.concepts(), "Exporting", total)
    out.mkdir(parents=True, exist_ok=True)
    # Inside it, as its parent may be read-only or on another disk. A killed export's draft is not in the way.
    with TemporaryDirectory(prefix=_DRAFTS, dir=out) as folder:
        wanted = _Wanted(index, types, species)
        counts = _write(
            filter(wanted, concepts) if types or species else iter(concepts), Path(folder), release
        )
        if not counts.keys() - {_RULINGS}:
            raise InputError("the index has no concepts of these types and species")
        for table in Path(folder).iterdir():
            table.replace(out / table.name)
    return counts


def _write(concepts: Iterator[Concept], folder: Path, release: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        writers = {}
        for concept in concepts:
            name = _RULINGS if is_ruling(concept) else concept.type
            if name not in writers:
                writers[name] = stack.enter_context(table_writer(folder / f"{name}.concepts.tsv.gz", release))
            writers[name](concept)
            counts[name] += 1
    return counts


class _Wanted:
    def __init__(self, index: Index, types: Collection[str], species: Collection[int]) -> None:
        self._index = index
        self._types = types
        self._species = species

    def __call__(self, concept: Concept) -> bool:
        if is_ruling(concept):
            ids = [said.partition(" ")[0] for said in concept.synonyms]
            return not ids or EVERY_CONCEPT in ids or self._any_of(ids)
        if self._types and concept.type not in self._types:
            return False
        if not self._species or concept.type not in (GENE, CELL_LINE):
            return True
        if concept.members:
            return self._any_of(concept.members, families=False)
        return self._index.species_of(concept.species) in self._species

    def _any_of(self, ids: Collection[str], families: bool = True) -> bool:
        concepts = filter(None, map(self._index.concept, ids))
        return any(self(c) for c in concepts if not is_ruling(c) and (families or not c.members))
