"""Write a tiny index and tiny models in today's formats, which later releases must still read.

Files that exist are kept: they stand for what users have on disk. Run this after raising a version.
"""

import hashlib
import json
import lzma
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np

from linker import Document, Mention
from linker.document import Relation
from linker.index.build import build_index, recompile_index
from linker.index.layout import FILE_NAME, FORMAT_VERSION, MANIFEST_KEY, RULES_VERSION
from linker.index.progress import Progress
from linker.index.stack import Index
from linker.index.store import open_store
from linker.linking.model import MODEL_FORMAT
from linker.models.files import ModelFile, save_model
from linker.relations import BIORED
from linker.relations.model import RELATIONS_FORMAT, RelationsModel
from linker.tagging.model import SHIPPED_TAGGER, TAGGER_FORMAT, Matrix, Table, load_tagger
from linker.tagging.names import Names

DUMPS = Path(__file__).parents[1] / "tests" / "fixtures" / "dumps"
FIXTURES = DUMPS.with_name("formats")
RULES = FIXTURES / "rules.json"


def unpack_index(version: int, folder: Path) -> Path:
    folder.mkdir()
    (folder / FILE_NAME).write_bytes(lzma.decompress((FIXTURES / f"index-{version}.mdb.xz").read_bytes()))
    return folder


def derived_digests(index: Path) -> dict[str, str]:
    """Return a digest of each table that the rules make."""
    store, digests = open_store(index), {}
    for table in sorted(store.get.keys() - {"records"}):
        pairs = [pair for pair in store.cursor(table) if (table, pair[0]) != ("meta", MANIFEST_KEY)]
        digests[table] = hashlib.sha256(repr(pairs).encode()).hexdigest()[:16]
    return digests


def _ranker(index: Index) -> ModelFile:
    from linker.training.ranker import train_ranker

    mentions = [
        Mention(0, 7, "chemical", ids=("MESH:D001241",)),
        Mention(14, 20, "disease", ids=("MESH:D001249",)),
    ]
    return train_ranker(index, [Document("Zorblax eased asthma.", mentions, id=str(n)) for n in range(12)])


def _tagger(index: Index) -> ModelFile:
    from linker.training.tagger import Settings, train_tagger
    from linker.training.tagger_examples import Corpus

    columns = load_tagger(SHIPPED_TAGGER)[0].words.rows.columns
    words = ["gave", "today"]
    vectors = Table(words, Matrix.of(np.eye(len(words), columns, dtype=np.float32)))
    settings = Settings(passes=20, width=16, feature_width=8)
    return train_tagger([Corpus(list(_treatments(index)))], Names(index), vectors, settings, Progress(False))


def _treatments(index: Index) -> Iterator[Document]:
    names = {t: [c.name for c in index.concepts() if c.type == t] for t in ("chemical", "disease")}
    for drug in names["chemical"]:
        for disease in names["disease"][::4]:
            text = f"We gave {drug} for {disease} today."
            spans = [(text.index(drug), drug, "drug"), (text.rindex(disease), disease, "illness")]
            yield Document(text, [Mention(start, start + len(name), label) for start, name, label in spans])


def _relations(index: Index) -> ModelFile:
    from linker.training.relation_examples import Corpus
    from linker.training.relations import train_relations

    documents = []
    for number in range(60):
        verb = "soothes" if number % 2 else "ignores"
        ids = f"drug:{number}", f"illness:{number}"
        mentions = [Mention(0, 7, "chemical", ids=ids[:1]), Mention(16, 22, "disease", ids=ids[1:])]
        text = f"Zorblax {verb} asthma." + " We saw it again." * 15
        documents.append(
            Document(text, mentions, str(number), relations=[Relation(verb, *ids)][: number % 2])
        )
    learned = train_relations([Corpus(documents)], BIORED, index, Progress(False))
    return RelationsModel("relations", RELATIONS_FORMAT, {BIORED: learned})


MODELS: dict[str, Callable[[Index], ModelFile]] = {
    f"ranker-{MODEL_FORMAT}.json.gz": _ranker,
    f"tagger-{TAGGER_FORMAT}.json.gz": _tagger,
    f"relations-{RELATIONS_FORMAT}.json.gz": _relations,
}


@click.command(help=__doc__)
@click.option("--rules", is_flag=True, help="Only record the digests of the derived tables.")
@click.option("--unreleased", is_flag=True, help="No user has these versions yet: write their files again.")
def main(rules: bool, unreleased: bool) -> None:
    with TemporaryDirectory() as scratch:
        if not rules:
            _write_formats(Path(scratch, "built"), unreleased)
        # The digests come from records that never change, whatever is added to the dumps.
        recompile_index(folder := unpack_index(1, Path(scratch, "first")), folder)
        recorded = json.loads(RULES.read_text()) if RULES.exists() else {}
        if unreleased or str(RULES_VERSION) not in recorded:
            RULES.write_text(json.dumps({RULES_VERSION: derived_digests(folder)}, indent=1) + "\n")


def _write_formats(folder: Path, again: bool) -> None:
    FIXTURES.mkdir(exist_ok=True)
    build_index(DUMPS, folder)
    packed = FIXTURES / f"index-{FORMAT_VERSION}.mdb.xz"
    if again or not packed.exists():
        packed.write_bytes(lzma.compress((folder / FILE_NAME).read_bytes()))
    for name, train in MODELS.items():
        if again or not (FIXTURES / name).exists():
            save_model(train(Index.open([folder])), FIXTURES / name)


if __name__ == "__main__":
    main()
