"""Mentions, corpus files and users' dictionaries spell IDs and species by the same rules."""

import pytest

from linker import Linker
from linker.formats.spelling import parse_ids


@pytest.mark.parametrize(
    ("written", "label", "id_"),
    [
        ("GeneID:7157", "Gene", "NCBIGene:7157"),
        ("NCBI Gene:7157", "Gene", "NCBIGene:7157"),
        ("entrez:7157", "Gene", "NCBIGene:7157"),
        ("txid9606", "Species", "NCBITaxon:9606"),
        ("Tax:9606", "Species", "NCBITaxon:9606"),
        ("msh:d001241", "Chemical", "MESH:D001241"),
        ("RRID:CVCL_0030", "CellLine", "Cellosaurus:CVCL_0030"),
        ("CVCL:0030", "CellLine", "Cellosaurus:CVCL_0030"),
    ],
)
def test_an_id(linker, index_path, tmp_path, written, label, id_):
    (tmp_path / "terms.csv").write_text(f"id,name\n{written},zorblax\n")
    own = Linker.open(index_path, dictionary=tmp_path / "terms.csv")
    assert linker.link(written).ids == parse_ids(written, label) == own.link("zorblax").ids == (id_,)


def test_a_word_before_a_colon_is_no_prefix_of_a_name(linker):
    assert linker.link("gene: TP53", "gene").ids == ("NCBIGene:7157",)


@pytest.mark.parametrize("written", ["mice", "Mus musculus", "mmu", "txid10090", "10090.0"])
def test_a_species(linker, index_path, tmp_path, written):
    (tmp_path / "terms.csv").write_text(f"id,type,name,species\nLAB:1,gene,Zorb1,{written}\n")
    own = Linker.open(index_path, dictionary=tmp_path / "terms.csv")
    assert linker.link("p53", species=written).species == own.lookup("LAB:1").species == "NCBITaxon:10090"
