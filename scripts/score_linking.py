"""Print the accuracy tables of docs/figures.md.

python scripts/score_linking.py SHARED --index INDEX
"""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpora import TEST_SETS, GoldSet, Scores, one_per_file, run_scorer, score_file, score_linker
from benchmarks.measure import Row, Table
from benchmarks.missing import missing_concepts
from msgspec.structs import replace

from linker import Document, Linker
from linker.evaluation import evaluate
from linker.formats import read_documents, write_documents
from linker.formats.spelling import to_curie
from linker.index.build import build_index
from linker.index.starter import starter_index
from linker.kinds.table import DISEASE, VARIANT, type_of_label
from linker.linking.model import Lexicon, load_ranker, name_key
from linker.text.keys import loose_key, plain


def link_gold(linker: Linker, shared: Path, gold: GoldSet) -> tuple[list[Document], list[Document]]:
    """Return a gold file's documents, and the same with their spans linked afresh."""
    documents = list(read_documents(gold.path(shared)))
    blind = (
        replace(d, mentions=[replace(m, ids=()) for m in d.mentions if type_of_label(m.type or "")])
        for d in documents
    )
    return documents, [linker.link_document(document, **gold.options) for document in blind]


def score_unseen(linker: Linker, lexicon: Lexicon, shared: Path, gold: GoldSet) -> dict[str, Scores]:
    """Score only the mentions that no training document has under either key."""

    def is_unseen(text: str) -> bool:
        return lexicon.names.keys().isdisjoint((name_key(plain(text)), loose_key(text)))

    documents, linked = link_gold(linker, shared, gold)
    with TemporaryDirectory() as folder:
        paths = Path(folder, "gold.pubtator"), Path(folder, "linked.pubtator")
        write_documents(
            (replace(d, mentions=[m for m in d.mentions if is_unseen(m.text)]) for d in documents), paths[0]
        )
        write_documents(linked, paths[1])
        scores: dict[str, Scores] = json.loads(run_scorer(shared, "link", *paths))
    return scores


def score_without_medic(shared: Path) -> dict[str, Scores]:
    with TemporaryDirectory() as folder:
        for name in ("desc2024.gz", "supp2024.gz"):
            Path(folder, name).symlink_to(shared.resolve() / "data" / "dumps" / name)
        build_index(Path(folder), Path(folder, "index"))
        return score_linker(
            shared, Linker.open(Path(folder, "index")), [s for s in TEST_SETS if s.type == DISEASE]
        )


def accuracy(linker: Linker, shared: Path) -> Table:
    model, _ = load_ranker()
    forgetful = replace(model, lexicon=replace(model.lexicon, names={}, phrases={}))
    scores = score_linker(shared, linker)
    unseen = {gold.file: score_unseen(linker, model.lexicon, shared, gold) for gold in one_per_file()}
    others = {
        "no learned names": score_linker(shared, Linker(linker.index, forgetful)),
        "unseen mentions": {g.name: unseen[g.file].get(g.type, {}) for g in TEST_SETS},
        "no MEDIC": score_without_medic(shared),
        "starter": score_linker(shared, Linker.open(starter_index())),
    }
    rows: list[Row] = [
        {
            "test set": name,
            **{column: row[column] for column in ("mentions", "accuracy", "exact", "precision")},
            **{column: by_set.get(name, {}).get("accuracy") for column, by_set in others.items()},
        }
        for name, row in scores.items()
    ]
    return Table("Accuracy@1 on gold spans", rows)


def biored(linker: Linker, shared: Path) -> Table:
    scores = score_file(shared, shared / "data/corpora/biored/test.pubtator", linker.link_document)
    rows: list[Row] = [
        {"type": type_, "mentions": scores[type_]["mentions"], "accuracy": scores[type_]["accuracy"]}
        for type_ in ("all", VARIANT)
    ]
    return Table("BioRED, all six types", rows)


def calibration(linker: Linker, shared: Path) -> Table:
    lines = (shared / "data" / "corpora" / "absent_ids.txt").read_text().splitlines()
    absent = {(type_, to_curie(id_, type_)) for type_, id_ in (line.split("\t") for line in lines)}
    sides: tuple[list[Document], list[Document]] = ([], [])
    for gold in one_per_file():
        for side, documents in zip(sides, link_gold(linker, shared, gold), strict=True):
            side += [
                replace(
                    d,
                    id=gold.file + d.id,
                    mentions=[m for m in d.mentions if type_of_label(m.type or "") != VARIANT],
                )
                for d in documents
            ]
    found = evaluate(*sides, absent=absent).calibration
    assert found is not None
    row: Row = {
        "expected calibration error": f"{found.expected_error:.3f}",
        "links scored 0.9 or more": found.confident,
    }
    return Table("Calibration, all test sets together", [row | {"of those, right %": found.confident_right}])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path, help="the folder that holds data/ and tools/")
    parser.add_argument("--index", type=Path, required=True)
    arguments = parser.parse_args()
    linker = Linker.open(arguments.index)
    missing = Table("Names of concepts that were taken out of the index", missing_concepts(linker.index))
    for table in (*(score(linker, arguments.shared) for score in (accuracy, biored, calibration)), missing):
        print(*table.markdown(), sep="\n")


if __name__ == "__main__":
    main()
