"""`linker evaluate` gives the figures of the reference scorer, on predictions with every kind of error."""

import json
import random
import subprocess
import sys

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from linker import Mention
from linker.cli.evaluate import evaluate
from linker.formats import read_documents, write_documents
from linker.kinds.table import type_of_label

CORPORA = (
    *("bc5cdr/dev", "bioid/train", "biored/dev", "biored/train", "craft/dev", "gnormplus/train"),
    *("linnaeus/train", "ncbi_disease/train", "nlm_gene/train", "s800/dev", "tmvar3/train"),
)


def spoil(document, rng):
    mentions = []
    for gold in document.mentions:
        # With no source, the mention is written with our labels and our spelling of IDs.
        mention = Mention(gold.start, gold.end, type_of_label(gold.type) or gold.type, ids=gold.ids)
        other = rng.choice([m for m in document.mentions if m.type == gold.type]).ids
        changes = [
            {"ids": ()},
            {"ids": other},
            {"ids": gold.ids[:1]},
            {"ids": gold.ids + other},
            {"end": gold.end + 1},
        ]
        changes += [{"type": "species", "ids": ("NCBITaxon:9606",)}, {}, {}, {}]
        mentions += [replace(mention, **rng.choice(changes)) for _ in range(rng.choice([0, 1, 1, 1, 2]))]
    return replace(document, mentions=mentions)


def reference(shared, *arguments):
    command = [sys.executable, shared / "tools/score.py", *arguments]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def ours(shared, gold, predicted):
    absent = shared / "data/corpora/absent_ids.txt"
    arguments = [str(gold), str(predicted), "--absent", str(absent), "--format", "json"]
    return json.loads(CliRunner().invoke(evaluate, arguments, catch_exceptions=False).stdout)


@pytest.mark.parametrize("corpus", CORPORA)
def test_agrees_with_the_reference_scorer(shared, tmp_path, corpus):
    gold, predicted = shared / f"data/corpora/{corpus}.pubtator", tmp_path / "predicted.pubtator"
    rng = random.Random(0)
    write_documents((spoil(document, rng) for document in read_documents(gold)), predicted)
    report = ours(shared, gold, predicted)
    assert 20 < report["links"]["all"]["accuracy"] < 80
    assert report["links"] == reference(shared, "link", gold, predicted)
    assert reference(shared, "tag", gold, predicted) == {
        type_: {
            kind: {key: report[kind][type_][key] for key in ("p", "r", "f1")}
            for kind in ("spans", "document_ids")
        }
        for type_ in report["spans"]
    }


@pytest.mark.parametrize("corpus", CORPORA)
def test_the_reference_scorer_reads_our_spelling(shared, tmp_path, corpus):
    gold, predicted = shared / f"data/corpora/{corpus}.pubtator", tmp_path / "predicted.pubtator"
    documents = (
        replace(d, mentions=[replace(m, source=None) for m in d.mentions]) for d in read_documents(gold)
    )
    write_documents(documents, predicted)
    assert reference(shared, "link", gold, predicted) == reference(shared, "link", gold, gold)


@pytest.mark.parametrize("corpus", ["biored/dev", "bc5cdr/train", "bc5cdr/dev"])
def test_relation_scores_agree_with_the_reference_scorer(shared, tmp_path, corpus):
    gold, predicted = shared / f"data/corpora/{corpus}.pubtator", tmp_path / "predicted.pubtator"
    rng = random.Random(0)

    def spoiled(document):
        ids = sorted({id_ for mention in document.mentions for id_ in mention.ids})
        changes = [{}, {}, {"type": "Bind"}, {"novel": False}, {"object": rng.choice(ids or [""])}]
        relations = [
            replace(replace(r, subject=r.object, object=r.subject), **rng.choice(changes))
            for r in document.relations
            for _ in range(rng.choice([0, 1, 1, 2]))
        ]
        mentions = [replace(mention, source=None) for mention in document.mentions]
        return replace(document, mentions=mentions, relations=relations)

    write_documents(map(spoiled, read_documents(gold)), predicted)
    scores = ours(shared, gold, predicted)["relations"]
    assert 40 < scores["pair"]["f1"] < 90
    assert reference(shared, "relations", gold, predicted) == {
        name: {key: row[key] for key in ("p", "r", "f1")} for name, row in scores.items()
    }
