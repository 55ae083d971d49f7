"""MEDIC, the disease vocabulary of the Comparative Toxicogenomics Database."""

import re
from collections.abc import Iterator
from pathlib import Path

from linker.concept import Concept
from linker.kinds.table import DISEASE
from linker.sources.lines import distinct, malformed, read_lines, search_header

_COLUMNS = ("DiseaseName", "DiseaseID", "AltDiseaseIDs", "ParentIDs", "Synonyms")
_ID = re.compile(r"MESH:[CD]\d+|OMIM:\d+")
# MEDIC's own top of the tree, which is no MeSH record.
_ROOT = "MESH:C"


def read_medic(path: Path) -> Iterator[Concept]:
    """Yield the diseases of `CTD_diseases.tsv`."""
    header: list[str] = []
    for number, line in read_lines(path):
        if line.startswith("# DiseaseName\t"):
            header = line.removeprefix("# ").split("\t")
        if not line or line.startswith("#"):
            continue
        cells = line.split("\t")
        row = dict(zip(header, cells, strict=False))
        if len(cells) != len(header) or not all(column in row for column in _COLUMNS):
            raise malformed(path, number, "the row does not fit MEDIC's '# DiseaseName' header")
        if row["DiseaseID"] == _ROOT:
            continue
        if not _ID.fullmatch(row["DiseaseID"]) or not row["DiseaseName"]:
            raise malformed(path, number, "the row lacks a name, or a MeSH or OMIM ID")
        yield _disease(*(row[column] for column in _COLUMNS))


def medic_release(path: Path) -> str:
    """Return the date of the report."""
    return search_header(path, r"^# Report created:(.+)")


def _disease(name: str, id_: str, other_ids: str, parents: str, synonyms: str) -> Concept:
    return Concept(
        id_,
        DISEASE,
        name,
        xrefs=distinct((other for other in other_ids.split("|") if other.startswith("OMIM:")), id_),
        # MeSH itself places its records in the tree, and is newer.
        parents=distinct(parents.split("|"), _ROOT) if id_.startswith("OMIM:") else (),
        related_names=distinct(synonyms.split("|"), name),
    )
