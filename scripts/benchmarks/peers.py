"""Gilda and OGER, loaded with the names of one of our indexes."""

import csv
import gc
import gzip
import json
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from linker import Concept, Document, Mention
from linker.concept import WITHDRAWN
from linker.index.layout import HUMAN
from linker.index.stack import Index, taxon_number
from linker.kinds.table import CELL_LINE, CHEMICAL, DISEASE, GENE, SPECIES, type_of_label

from .measure import python_command

NAMED_TYPES = (GENE, DISEASE, CHEMICAL, SPECIES, CELL_LINE)


def named_concepts(index: Index) -> Iterator[Concept]:
    return (c for c in index.concepts() if c.type in NAMED_TYPES and c.category != WITHDRAWN)


@contextmanager
def _loading() -> Iterator[None]:
    """Keep a peer's millions of objects from the garbage collector, which would slow both systems."""
    gc.disable()
    yield
    gc.freeze()
    gc.enable()


class Gilda:
    """Has a grounder for each type, so that being told the type also saves it work."""

    def __init__(self, index: Index) -> None:
        import gilda
        from gilda.resources import popular_organisms

        with _loading():
            self._terms = defaultdict(list)
            for type_, term in _gilda_terms(index):
                self._terms[type_].append(term)
            self._grounders = {type_: gilda.Grounder(self._terms[type_]) for type_ in NAMED_TYPES}
            self._grounders[""] = gilda.Grounder(list(chain(*self._terms.values())))
        present = {term.organism for term in self._terms[GENE] if term.organism}
        order = dict.fromkeys([str(HUMAN), *popular_organisms, *sorted(present)])
        self._organisms = [organism for organism in order if organism in present]

    def ground(self, text: str, type_: str | None, namespace: str | None = None) -> Any:
        return self._grounders[type_ or ""].ground(text, None, self._organisms, namespace and [namespace])

    def link_document(self, document: Document, chemicals: str = "mesh") -> Document:
        """Link each mention on its own, in the vocabulary that the corpus uses."""
        namespaces = {GENE: "NCBIGene", CHEMICAL: chemicals.upper()}

        def linked(mention: Mention) -> Mention:
            type_ = type_of_label(mention.type or "")
            text = document.text[mention.start : mention.end]
            matches = self.ground(text, type_, namespaces.get(type_ or "")) if type_ in NAMED_TYPES else []
            return replace(mention, ids=tuple(f"{m.term.db}:{m.term.id}" for m in matches[:1]))

        return replace(document, mentions=[linked(mention) for mention in document.mentions])


def gilda_start_commands(index: Index, folder: Path) -> list[list[str | Path]]:
    """Write Gilda's terms file and its SQLite file of diseases, and return a process that reads each."""
    from gilda import Grounder
    from gilda.resources.sqlite_adapter import build
    from gilda.term import TERMS_HEADER

    whole, database, diseases = folder / "gilda.tsv.gz", folder / "gilda.db", []
    with gzip.open(whole, "wt", compresslevel=1, encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t")
        writer.writerow(TERMS_HEADER)
        for type_, term in _gilda_terms(index):
            writer.writerow(term.to_list())
            if type_ == DISEASE:
                diseases.append(term)
    build(Grounder(diseases).entries, str(database))
    code = "import gilda; grounder = gilda.Grounder(sys.argv[1]); assert grounder.ground(sys.argv[2])"
    return [python_command(code, whole, "aspirin"), python_command(code, database, "asthma")]


def _gilda_terms(index: Index) -> Iterator[tuple[str, Any]]:
    from gilda import Term
    from gilda.process import normalize

    for concept in named_concepts(index):
        db, _, id_ = concept.id.partition(":")
        organism = str(taxon_number(concept.species)) if concept.type == GENE and concept.species else None
        for name in dict.fromkeys(concept.names):
            if (key := normalize(name)).strip():
                status = "name" if name == concept.name else "synonym"
                yield concept.type, Term(key, name, db, id_, concept.name, status, db, organism)


# OGER has its default settings. Its first load leaves the pickle that the next process starts from.
_OGER = """
import gc, io, json, time
from oger.ctrl.router import PipelineServer, Router
{before}
router = Router(termlist_path=sys.argv[1], termlist_field_format="4", log_level="ERROR")
server = PipelineServer(router, lazy=False)
def annotate(text):
    article = server.load_one(io.StringIO(text), "txt", "1")
    server.process(article)
    return len(list(article.iter_entities()))
"""
_OGER_RATE = """
gc.freeze()
gc.enable()
texts = json.load(sys.stdin)
start = time.perf_counter()
assert sum(map(annotate, texts))
print(len(texts) / (time.perf_counter() - start), flush=True)
"""


def write_oger_terms(index: Index, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for concept in named_concepts(index):
            for name in dict.fromkeys(concept.names):
                cells = (concept.id, name, concept.type, concept.name)
                file.write("\t".join(" ".join(c.split()).replace("\\", "\\\\") for c in cells) + "\n")


def oger_rate(terms: Path, texts: list[str]) -> float:
    """Return texts a second, from a process of its own, so that its memory is free afterwards."""
    command = python_command(_OGER.format(before="gc.disable()") + _OGER_RATE, terms)
    done = subprocess.run(command, input=json.dumps(texts), stdout=subprocess.PIPE, text=True, check=True)
    return float(done.stdout)


def oger_start_command(terms: Path, text: str) -> list[str | Path]:
    return python_command(_OGER.format(before="") + "annotate(sys.argv[2])", terms, text)
