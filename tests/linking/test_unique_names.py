"""A unique name that leaves the pipeline early gets the link that the whole pipeline gives it."""

import pytest

from linker import Concept, Linker
from linker.index.build import build_index
from linker.linking.options import Options
from linker.linking.unique import UniqueNames
from linker.sources.table import write_table


def leaving_early(linker, names, type_, **choices):
    pipeline = linker._pipeline
    links = pipeline._unique_names.links(names, type_, pipeline.scope(Options(**choices)))
    return {name: link for name, link in links.items() if link is not None}


@pytest.mark.parametrize(
    "choices", [{}, {"chemicals": "chebi"}, {"species": "mouse"}, {"threshold": 0.9}], ids=str
)
def test_unique_names_get_the_rankers_links_and_scores(choices, index_path, monkeypatch):
    linker = Linker.open(index_path)
    names = sorted({name for concept in linker.index.concepts() for name in concept.names})
    early = {type_: leaving_early(linker, names, type_, **choices) for type_ in (None, *linker.types)}
    assert sum(map(len, early.values())) > 100
    monkeypatch.setattr(UniqueNames, "links", lambda _, texts, *__: dict.fromkeys(texts))
    for type_, links in early.items():
        assert Linker.open(index_path).link_many(list(links), type_, **choices) == list(links.values())


def test_a_unique_name_keeps_its_score_however_it_is_reached(linker):
    name = "matrix metallopeptidase 9"
    assert leaving_early(linker, [name], "gene")
    others = [linker.link(f" {name} ", "gene"), linker.link(name, "gene", homologs_in="human")]
    others.append(linker.link(f"{name}; TP53", "gene").parts[0])
    assert {link.score for link in others} == {linker.link(name, "gene").score}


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
    assert leaving_early(linker, ["AT4G35730"], "gene")["AT4G35730"].ids == ("X:1",)
    assert linker.link("AT4G35730", species="human").ids == ()
