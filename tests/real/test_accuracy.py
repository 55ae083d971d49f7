"""The shipped ranker on the test sets, none of whose documents it has learned from."""

import pytest

from linker import Linker
from scripts.benchmarks.corpora import TEST_SETS, score_linker
from scripts.benchmarks.missing import missing_concepts

# Accuracy@1 of the first release.
RELEASED = {
    "NCBI Disease": 89.4,
    "BC5CDR disease": 92.9,
    "BC5CDR chemical": 96.7,
    "NLM-Chem": 83.4,
    "CRAFT ChEBI": 95.4,
    "GNormPlus": 85.7,
    "NLM-Gene": 78.4,
    "Linnaeus": 100.0,
    "S800": 88.8,
    "BioID cell line": 95.1,
    "BioRED gene": 86.2,
    "BioRED disease": 85.6,
    "BioRED chemical": 92.2,
    "BioRED species": 96.9,
    "BioRED cell line": 90.0,
}
RETRAINING = 1.0  # how far a set moves when the same ranker is trained again


@pytest.fixture(scope="module")
def scores(shared, full_index):
    return score_linker(shared, Linker.open(full_index))


@pytest.mark.parametrize("name", [gold.name for gold in TEST_SETS])
def test_no_set_falls_further_than_retraining_moves_it(scores, name):
    assert scores[name]["accuracy"] >= RELEASED[name] - RETRAINING


def test_the_mean_of_the_sets_does_not_fall(scores):
    assert sum(scores[name]["accuracy"] for name in RELEASED) >= sum(RELEASED.values())


def test_a_missing_concept_does_not_link_to_its_neighbour(full_index):
    rows = missing_concepts(Linker.open(full_index).index)
    assert len(rows) == 3
    assert max(row["names that no remaining concept lists, linked %"] for row in rows) <= 5
