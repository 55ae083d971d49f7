"""Finding the publishers' files in a folder by their usual names."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from linker.errors import DumpError
from linker.kinds.table import CHEMICAL
from linker.sources import (
    cellosaurus,
    famplex,
    gene,
    medic,
    mesh,
    obo,
    ontology,
    oryzabase,
    table,
    taxonomy,
    variants,
)
from linker.sources.source import Source

_COMPRESSION = re.compile(r"\.(gz|xz|bz2)$")
_SUBFOLDERS = ("famplex", "taxdump")
_GENE_EXTRAS = {
    "pubmed": "gene2pubmed",
    "history": "gene_history",
    "orthologs": "gene_orthologs",
    "homologene": "homologene.data",
}
_FAMPLEX_FILES = ("entities.csv", "relations.csv", "grounding_map.csv")
_TABLE = r".+\.concepts\.(tsv|csv|xlsx)"
_ONTOLOGY = r"(?!chebi(_core|_lite)?\.).+\.(obo|owl)"

_Files = dict[str, Path]
"""Paths by their lower-case name without its compression suffix, in the order of those names."""


def find_sources(folder: Path) -> list[Source]:
    """Return the sources in a folder, in order of precedence."""
    files = _list_files(folder)
    # Rice comes first, because NCBI names most of its genes by number alone.
    finders = (_rice, _genes, _mesh, _medic, _chebi, _taxonomy, _cellosaurus, _famplex, _variants, _tables)
    sources = [source for find in (*finders, _ontologies) for source in find(files)]
    if not sources:
        raise DumpError(
            f"{folder}: no dumps found; expected files such as Homo_sapiens.gene_info.gz, desc2025.gz, "
            "chebi.obo.gz, taxdump.tar.gz, cellosaurus.txt or NAME.concepts.tsv"
        )
    return sources


def is_own_vocabulary(path: Path) -> bool:
    """Whether a file is a user's table or ontology, and none of the publishers' dumps."""
    return bool(re.fullmatch(f"{_TABLE}|{_ONTOLOGY}", _COMPRESSION.sub("", path.name.lower())))


def _list_files(folder: Path) -> _Files:
    """List a folder. Of a file that is there both plain and compressed, take the newer copy."""
    files: _Files = {}
    try:
        folders = [folder, *(folder / name for name in _SUBFOLDERS if (folder / name).is_dir())]
        for path in sorted(path for each in folders for path in each.iterdir()):
            name = _COMPRESSION.sub("", path.name.lower())
            # Hidden files include the `._name` companions that macOS leaves.
            if name.startswith(".") or path.is_dir():
                continue
            if name not in files or path.stat().st_mtime > files[name].stat().st_mtime:
                files[name] = path
    except OSError as error:
        raise DumpError(f"{error.filename}: cannot read the folder of dumps ({error.strerror})") from error
    return dict(sorted(files.items()))


def _matching(files: _Files, pattern: str) -> list[Path]:
    return [path for name, path in files.items() if re.fullmatch(pattern, name)]


def _incomplete(present: Path, missing: str) -> DumpError:
    return DumpError(f"{present}: needs {missing} beside it; add that, or remove this file")


def _gene_infos(files: _Files) -> tuple[Path, ...]:
    return tuple(_matching(files, r"(.+\.)?gene_info"))


def _rice(files: _Files) -> Iterator[Source]:
    # The site names its file `OryzabaseGeneListEn_<time>.txt`, so the last is the newest.
    for path in _matching(files, r"oryzabase(genelist\w*)?\.(txt|tsv)")[-1:]:
        yield Source("Oryzabase", (path,), partial(oryzabase.read_oryzabase, path, _gene_infos(files)))


def _genes(files: _Files) -> Iterator[Source]:
    infos = _gene_infos(files)
    extras = {role: files[name] for role, name in _GENE_EXTRAS.items() if name in files}
    if infos:
        reader = partial(gene.read_genes, infos, **extras)
        yield Source("Entrez Gene", (*infos, *extras.values()), reader, divisible=True)
    elif extras:
        raise _incomplete(next(iter(extras.values())), "a gene_info file")


def _mesh(files: _Files) -> Iterator[Source]:
    years = (_matching(files, rf"{kind}\d{{4}}(\.xml)?") for kind in ("desc", "supp"))
    descriptors, supplement = (paths[-1] if paths else None for paths in years)
    if paths := tuple(path for path in (descriptors, supplement) if path):
        reader = partial(mesh.read_mesh, descriptors, supplement)
        yield Source("MeSH", paths, reader, partial(mesh.mesh_release, paths))


def _medic(files: _Files) -> Iterator[Source]:
    if path := files.get("ctd_diseases.tsv"):
        yield Source("MEDIC", (path,), partial(medic.read_medic, path), partial(medic.medic_release, path))


def _chebi(files: _Files) -> Iterator[Source]:
    # The smaller editions serve where the full one is absent.
    for path in _matching(files, r"chebi(_core|_lite)?\.obo")[:1]:
        yield Source("ChEBI", (path,), partial(obo.read_obo, path, CHEMICAL), partial(obo.obo_release, path))


def _taxonomy(files: _Files) -> Iterator[Source]:
    name = taxonomy.SOURCE_NAME
    parts = {part: files[part] for part in (taxonomy.NAMES, taxonomy.NODES, taxonomy.MERGED) if part in files}
    if path := files.get("taxdump.tar") or files.get("new_taxdump.tar"):
        yield Source(
            name, (path,), partial(taxonomy.read_taxdump, path), partial(taxonomy.taxdump_release, path)
        )
    elif parts:
        if missing := [part for part in (taxonomy.NAMES, taxonomy.NODES) if part not in parts]:
            raise _incomplete(next(iter(parts.values())), " and ".join(missing))
        yield Source(name, tuple(parts.values()), partial(taxonomy.read_taxonomy, parts))


def _cellosaurus(files: _Files) -> Iterator[Source]:
    if path := files.get("cellosaurus.txt"):
        reader = partial(cellosaurus.read_cellosaurus, path)
        yield Source("Cellosaurus", (path,), reader, partial(cellosaurus.cellosaurus_release, path))


def _famplex(files: _Files) -> Iterator[Source]:
    paths = tuple(files[name] for name in _FAMPLEX_FILES if name in files)
    if len(paths) == len(_FAMPLEX_FILES):
        yield Source("FamPlex", paths, partial(famplex.read_famplex, *paths))
    # A lone `entities.csv` or `relations.csv` outside `famplex/` may be anybody's.
    elif "grounding_map.csv" in files or any(path.parent.name == "famplex" for path in paths):
        raise _incomplete(paths[0], " and ".join(name for name in _FAMPLEX_FILES if name not in files))


def _variants(files: _Files) -> Iterator[Source]:
    if path := files.get("humsavar.txt"):
        reader = partial(variants.read_humsavar, path)
        yield Source("humsavar", (path,), reader, partial(variants.humsavar_release, path))
    if path := files.get("variant_summary.txt"):
        yield Source("ClinVar", (path,), partial(variants.read_clinvar, path))


def _tables(files: _Files) -> Iterator[Source]:
    for path in _matching(files, _TABLE):
        name = path.name[: path.name.lower().rindex(".concepts.")].replace("_", " ")
        yield Source(name, (path,), partial(table.read_table, path), partial(table.table_release, path))


def _ontologies(files: _Files) -> Iterator[Source]:
    for path in _matching(files, _ONTOLOGY):
        reader = partial(ontology.read_ontology, path)
        yield Source(path.name.partition(".")[0], (path,), reader, partial(obo.obo_release, path))
