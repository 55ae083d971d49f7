import csv

import pytest

from linker import Linker
from linker.columns import link_column


@pytest.mark.parametrize(
    ("cells", "names", "taxon"),
    [
        ("CAT WAS SET MAX COX1 RS1 MT-TP MARC2", "CAT WAS SET MAX COX1 RS1 TRNP MTARC2", 9606),
        ("p53 Akt Nrf2", "TP53 AKT1 NFE2L2", 9606),
        # Chicken genes still have these symbols, and the rat has March1.
        ("GUCY1B3 LRRC16A FAM134A PAPD5", "GUCY1B1 CARMIL1 RETREG2 TENT4B", 9606),
        ("March1 Sox2 Actb", "Marchf1 Sox2 Actb", 10090),
        ("Tp53 Sox2 Actb", "Tp53 Sox2 Actb", 10116),
        ("ACT1 CDC28 TOR1 GAL4", "ACT1 CDC28 TOR1 GAL4", 559292),
    ],
)
def test_a_column_of_symbols_links_to_its_own_species(full_index, cells, names, taxon):
    answers = link_column(Linker.open(full_index), cells.split()).rows()
    assert [(answer.name, answer.species) for answer in answers] == [
        (name, f"NCBITaxon:{taxon}") for name in names.split()
    ]


def test_another_species_spelling_is_no_reason_to_link(full_index):
    answers = link_column(Linker.open(full_index), ["GRB2B", "RARS"], "gene", species="human").rows()
    assert [answer.name for answer in answers] == ["", "RARS1"]


def test_an_official_symbol_that_papers_use_for_another_gene_has_a_note(full_index):
    answer = link_column(Linker.open(full_index), ["COX2"], "gene").rows()[0]
    assert answer.ids == ("NCBIGene:4513",) and answer.note.endswith("means PTGS2")


@pytest.mark.parametrize(
    ("type_", "cell", "ids"),
    [
        ("chemical", "Tylenol 500 mg", ("MESH:D000082",)),
        ("disease", "CKD stage 3", ("MESH:D051436",)),
        ("variant", "EGFR L858R; T790M", ("dbSNP:rs121434568", "dbSNP:rs121434569")),
        ("variant", "BRAF, V600E", ("dbSNP:rs113488022",)),
    ],
)
def test_a_cell_links_with_what_stands_beside_the_name(full_index, type_, cell, ids):
    assert link_column(Linker.open(full_index), [cell], type_).rows()[0].ids == ids


@pytest.mark.parametrize(
    ("type_", "name", "ids"),
    [
        ("gene", "MT-TP", ("NCBIGene:4571",)),
        ("gene", "MT-TF", ("NCBIGene:4558",)),
        ("gene", "GRB2B", ()),
        ("gene", "LOC7157", ("NCBIGene:7157",)),
        ("disease", "no diabetes", ()),
        ("chemical", "Tylenol 500 mg tablet", ("MESH:D000082",)),
        ("variant", "PD1 A53T", ()),
        ("variant", "p27 V109G", ("dbSNP:rs2066827",)),
    ],
)
def test_a_name_has_one_answer(full_index, type_, name, ids):
    linker = Linker.open(full_index)
    assert (
        linker.link(name).ids
        == linker.link(name, type_).ids
        == link_column(linker, [name], type_).rows()[0].ids
        == ids
    )


@pytest.mark.parametrize(("symbol", "species"), [("Nil", "mouse"), ("nd", "mouse"), ("nan", "fly")])
def test_a_symbol_of_the_species_is_no_missing_value(full_index, symbol, species):
    linker = Linker.open(full_index)
    assert link_column(linker, [symbol], "gene", species=species).rows()[0].name == symbol
    assert link_column(linker, [symbol], "gene", species="human").rows()[0].status == "missing"


@pytest.mark.parametrize(
    ("file", "type_"),
    [
        ("ct_conditions", "disease"),
        ("ct_interventions", "chemical"),
        ("faers_drugs", "chemical"),
        ("metabolites", "chemical"),
        ("prot_genes", "gene"),
        ("prot_names", "gene"),
        ("sra_cell_line", "cell_line"),
        ("taxa_16s", "species"),
        ("ukb_traits", "disease"),
    ],
)
def test_a_real_column_links_as_its_names_do_alone(shared, full_index, file, type_):
    with (shared / "data" / "samples" / "columns" / f"{file}.csv").open(encoding="utf-8") as lines:
        cells = [row[0] for row in csv.reader(lines) if row][1:]
    options = {"species": "human"} if type_ == "gene" else {}
    alone, together = Linker.open(full_index), link_column(Linker.open(full_index), cells, type_, **options)
    assert [alone.link(cell, type_, **options).ids for cell in reversed(cells)][::-1] == [
        a.ids for a in together.rows()
    ]
