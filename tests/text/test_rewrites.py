import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linker.kinds.table import TYPES
from linker.text import rewrites


@pytest.mark.parametrize(
    ("text", "type_"),
    [("ALD gene", "gene"), ("MCF-7 Cells", "cell_line"), ("ALD patient", "disease"), ("gene", None)],
)
def test_the_last_word_tells_the_type(text, type_):
    assert rewrites.type_of_head(text) == type_


def test_trimming_keeps_the_most_first():
    forms = list(rewrites.trimmed("human IL-6 gene", "gene"))
    assert set(forms[:-1]) == {"human IL-6", "IL-6 gene"}
    assert forms[-1] == "IL-6"
    assert list(rewrites.trimmed("IL-6", "gene")) == []


def test_an_aside_is_dropped_or_stands_for_the_name():
    assert list(rewrites.without_asides("Toll-like receptor (TLR)-2")) == ["Toll-like receptor-2", "TLR-2"]
    assert list(rewrites.without_asides("TLR (2")) == []


def test_only_an_acronym_loses_its_plural():
    assert rewrites.singular_acronym("MMPs") == ["MMP"]
    assert rewrites.singular_acronym("Ras") == []


def test_strains_are_spelled_as_in_the_taxonomy():
    assert "Vibrio sp. MED222" in rewrites.strain_spellings("Vibrio strain MED222")
    assert rewrites.strain_spellings("Vibrio cholerae") == []


@pytest.mark.parametrize(
    ("symbol", "bare"), [("hTERT", "TERT"), ("AtMYB2", "MYB2"), ("Cdc28p", "Cdc28"), ("p53", "p53")]
)
def test_a_species_affix_is_dropped(symbol, bare):
    assert rewrites.without_affix(symbol) == bare


def test_a_symbol_is_a_short_code():
    assert all(map(rewrites.is_symbol, ["BRCA1", "mTOR", "Smad2"]))
    assert not any(map(rewrites.is_symbol, ["aspirin", "Aspirin", "DOXORUBICIN", "factor V"]))


@pytest.mark.parametrize(
    ("text", "name", "is_typo"),
    [
        ("doxorubicn", "doxorubicin", True),
        ("Alzhiemer disease", "Alzheimer disease", True),
        ("type 1 diabetes", "type 2 diabetes", False),
        ("hepatitis B", "hepatitis C", False),
        ("hypotension", "hypertension", False),
    ],
)
def test_a_look_alike_is_no_typo(text, name, is_typo):
    assert rewrites.is_typo_of(text, name) is is_typo


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(["human", "gene", "cells", "IL", "6", " ", "-"]) | st.text(max_size=2)))
def test_fragments_and_trimmed_forms_are_parts_of_the_text(pieces):
    text = "".join(pieces)
    for before, kept, after in rewrites.fragments(text):
        assert kept
        assert before + kept + after == text
    for type_ in TYPES:
        assert all(form and form in text for form in rewrites.trimmed(text, type_))


@pytest.mark.parametrize("text", ["HAP1 KTN1 (-) 2", "homeobox 4 like (pseudogene)"])
def test_a_remark_in_brackets_does_not_stand_for_the_name(text):
    assert len(list(rewrites.without_asides(text))) == 1


def test_an_inner_bracket_is_no_aside():
    assert not list(rewrites.without_asides("Influenza A virus (A/Pavia/46/2011(H1N1))"))


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        ("hsa-miR-34a-5p", ["MIR34a", "MIR34a-1", "MIR34a-2"]),
        ("microRNA 21", ["MIR21", "MIR21-1", "MIR21-2", "MIR21A", "MIR21A1"]),
        ("let-7a-2", ["MIRlet7a-2"]),
        ("miracle 3", []),
        ("MIR16", []),
    ],
)
def test_a_mature_microrna_has_the_symbols_of_its_loci(text, symbols):
    assert rewrites.microrna_symbols(text) == symbols


@pytest.mark.parametrize(
    ("text", "animal"),
    [("male C57BL/6 mice", "mice"), ("Wistar rats", "rats"), ("deer mice", ""), ("mice", "")],
)
def test_a_strain_drops_out_before_its_animal(text, animal):
    assert rewrites.after_strain(text) == animal
