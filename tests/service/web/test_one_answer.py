"""With its type and species given, a lone name gets the same IDs through every interface."""

import csv
import json

import pandas as pd
import pytest

from linker.columns import link_column
from linker.integrations.pandas import link_series

TP53, TNF, ASTHMA, ASPIRIN = "NCBIGene:7157", "NCBIGene:7124", "MESH:D001249", "MESH:D001241"
RIGHT = {
    "gene": {
        "TP53": [TP53],
        "LOC7157": [TP53],
        "7157.0": [TP53],
        '="TP53"': [TP53],
        "TP53|7157": [TP53],
        "TP53 /// TNF": [TP53, TNF],
        "TP53;NA": [TP53],
        "TF": ["NCBIGene:7018"],
        "TNFS": [],
        "BRCA1X": [],
        "2-Sep": [],
        "NA": [],
    },
    "disease": {
        "asthma, unspecified": [ASTHMA],
        "asthma; melanoma": [ASTHMA, "MESH:D008545"],
        "asthma, no melanoma": [ASTHMA],
        "no asthma": [],
        "no asthma or melanoma": [],
        "asthma?": [],
    },
    "chemical": {"Tylenol® 500 mg tablet": ["MESH:D000082"], "10 µM aspirin": [ASPIRIN], "aspirin-free": []},
    "species": {"k__Bacteria; g__Escherichia; s__coli": ["NCBITaxon:562"], "unknown": []},
    "variant": {"BRAF V600E; HBB E7V": ["dbSNP:rs113488022", "dbSNP:rs334"], "p53 P72R": ["dbSNP:rs1042522"]},
}


@pytest.fixture(params=RIGHT)
def case(request):
    type_ = request.param
    return (
        type_,
        list(RIGHT[type_]),
        list(RIGHT[type_].values()),
        {"species": "human"} if type_ == "gene" else {},
    )


def test_the_library_and_its_client(case, linker, client):
    type_, names, right, options = case
    for each in (linker, client):
        assert [list(each.link(name, type_, **options).ids) for name in names] == right
        assert [list(link.ids) for link in each.link_many(names, type_, **options)] == right
        assert [list(answer.ids) for answer in link_column(each, names, type_, **options).rows()] == right


def test_pandas_and_the_command_line(case, linker, run, tmp_path):
    type_, names, right, options = case
    joined = ["|".join(ids) for ids in right]
    assert list(link_series(linker, pd.Series(names), type_, **options)["id"].fillna("")) == joined
    flags = ["--type", type_, *(["--species", "human"] if options else [])]
    printed = run("link", *flags, "--format", "jsonl", "--", *names).stdout.splitlines()
    assert [json.loads(line)["ids"] for line in printed] == right
    pd.DataFrame({"name": names, "n": 1}).to_csv(tmp_path / "in.csv", index=False)
    table = run("link", *flags, "--input", tmp_path / "in.csv", "--column", "name").stdout.splitlines()
    assert [row["linker_id"] for row in csv.DictReader(table)] == joined


def test_http_and_openrefine(case, call, http):
    type_, names, right, options = case
    assert [call("link", text=name, type=type_, options=options)["link"]["ids"] for name in names] == right
    queries = {name: {"query": name, "type": "human_gene" if options else type_} for name in names}
    answers = http.post("/reconcile", data={"queries": json.dumps(queries)}).json()
    for name, ids in zip(names, right, strict=True):
        found = answers[name]["result"]
        assert {each["id"] for each in found[: len(ids)]} == set(ids)
        assert {each["id"] for each in found if each["match"]} <= set(ids)
