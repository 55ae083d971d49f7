"""The fast path gives the ranker's answers."""

import pytest
from linker.linking.plain_names import PlainNames

from linker import Concept, Linker
from linker.index.build import build_index
from linker.sources.table import write_table


def shown(link):
    best = link.candidates[0]
    return (
        link.ids,
        link.name,
        link.type,
        link.species,
        link.organs,
        best.name,
        best.xrefs,
        best.homolog_group,
    )


@pytest.mark.parametrize("typed", [True, False])
@pytest.mark.parametrize("chemicals", ["mesh", "chebi"])
def test_plain_names_link_as_the_ranker_would(typed, chemicals, index_path, monkeypatch):
    linker = Linker.open(index_path)
    concepts = [c for c in linker.index.concepts() if c.is_linked and c.type != "variant"]
    asked = [(name, c.type if typed else None) for c in concepts for name in c.names]
    unwanted = "CHEBI:" if chemicals == "mesh" else "MESH:"
    plain = [pair for pair in asked if linker._engine._plain_names.owner(*pair, unwanted, 0)]
    assert len(plain) > 50
    fast = [linker.link(*pair, chemicals=chemicals) for pair in plain]
    monkeypatch.setattr(PlainNames, "links", lambda _, texts, *options: [None] * len(texts))
    ranked = [linker.link(*pair, chemicals=chemicals, threshold=0) for pair in plain]
    assert list(map(shown, fast)) == list(map(shown, ranked))


def test_a_name_with_a_colon_is_a_name_unless_it_is_an_id(tmp_path):
    concepts = [
        Concept("X:1", "species", "Lepidoptera sp. BOLD:AAC3106"),
        Concept("X:2", "species", "LAB:0000003"),
        Concept("LAB:0000003", "species", "Third species"),
    ]
    write_table(concepts, tmp_path / "own.concepts.tsv")
    build_index(tmp_path, tmp_path / "index")
    links = Linker.open(tmp_path / "index").link_many([concept.name for concept in concepts[:2]])
    assert [link.ids for link in links] == [("X:1",), ("LAB:0000003",)]


def test_a_stack_shows_what_any_store_knows_of_a_plain_name(tmp_path, index_path):
    write_table([Concept("NCBITaxon:5758", "species", "Amoebas", ("LAB:7",))], tmp_path / "own.concepts.tsv")
    build_index(tmp_path, tmp_path / "index")
    link = Linker.open([tmp_path / "index", index_path]).link("Entamoeba")
    assert (link.name, link.candidates[0].xrefs) == ("Amoebas", ("LAB:7",))


def test_a_serial_number_is_its_own_species_unless_the_caller_gives_another(tmp_path):
    write_table(
        [Concept("X:1", "gene", "AT4G35730", species="NCBITaxon:3702")], tmp_path / "own.concepts.tsv"
    )
    build_index(tmp_path, tmp_path / "index")
    linker = Linker.open(tmp_path / "index")
    assert linker._engine._plain_names.owner("AT4G35730", "gene", "CHEBI:", 0)[0] == "X:1"
    assert linker.link("AT4G35730", species="human").ids == ()
