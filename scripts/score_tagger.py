"""Print the taggers' scores on the test sets, as JSON Lines.

python scripts/score_tagger.py SHARED --index INDEX [biored jnlpba bc2gm aimed]
"""

import argparse
import json
import time
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpora import blind_documents, score_answers
from train_tagger import Corpora

from linker import Linker
from linker.evaluation import evaluate
from linker.formats import read_documents
from linker.models.files import save_model
from linker.tagging import TAGGERS
from linker.training.tagger_defaults import train_own_tagger

_OWN_TESTS = {"jnlpba": "test.iob2", "bc2gm": "test.in", "aimed": "test.xml"}


def score_shipped(shared: Path, linker: Linker, tagger: str) -> dict[str, dict[str, dict[str, float]]]:
    """Return the `spans` and `document_ids` scores on BioRED, by type and for `all`."""
    gold = shared / "data/corpora/biored/test.pubtator"
    tagged = linker.annotate_many(blind_documents(shared, gold, "text"), tagger=tagger)
    return score_answers(shared, "tag", gold, tagged)


def score_retrained(shared: Path, index: Path, name: str) -> dict[str, float]:
    """Train on one corpus as `linker train tagger` does, and return the seconds and F1 by way of matching."""
    corpora = Corpora(shared)
    documents, opened = corpora.read(name), Linker.open(index).index
    start = time.perf_counter()
    model = train_own_tagger([documents], opened)
    scores = {"seconds": round(time.perf_counter() - start, 0)}
    gold = list(read_documents(corpora.folder / name / _OWN_TESTS[name], None, warnings.warn))
    with TemporaryDirectory() as folder:
        save_model(model, path := Path(folder, "tagger.json.gz"))
        tagged = list(Linker.open(index, model=path).annotate_many(gold))
    alternatives = [
        document
        for path in (corpora.folder / name).glob("test.ALTGENE.eval")
        for document in read_documents(path, None, warnings.warn)
    ]
    for match in ("exact", "overlap"):
        report = evaluate(gold, tagged, match=match, alternatives=alternatives, own_labels=True)
        scores[match] = report.spans["all"].f1
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path, help="the folder that holds data/corpora")
    parser.add_argument("corpora", nargs="*", default=["biored", *_OWN_TESTS])
    parser.add_argument("--index", type=Path, required=True)
    arguments = parser.parse_intermixed_args()
    for name in arguments.corpora:
        if name in _OWN_TESTS:
            scores = score_retrained(arguments.shared, arguments.index, name)
            print(json.dumps({"corpus": name, **scores}), flush=True)
        elif name == "biored":
            linker = Linker.open(arguments.index)
            for tagger in TAGGERS:
                for type_, row in score_shipped(arguments.shared, linker, tagger).items():
                    print(json.dumps({"corpus": name, "tagger": tagger, "type": type_, **row}), flush=True)
        else:
            parser.error(f"unknown corpus {name}")


if __name__ == "__main__":
    main()
