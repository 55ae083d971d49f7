import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linker.text.initials import find_spelled_out, longer_words


@pytest.mark.parametrize(
    ("short", "phrase"),
    [
        ("MS", "mitral stenosis"),
        ("AML", "Acute myeloid leukemia"),
        ("SCCs", "squamous-cell carcinomas"),
        ("SBMA", "spinal and bulbar muscular atrophy"),
        ("LOH", "loss of heterozygosity"),
        ("PD", "Parkinson's disease"),
        ("PKA", "protein kinase A"),
        ("FGF-21", "fibroblast growth factor 21"),
    ],
)
def test_initials_spell_the_short_form(short, phrase):
    assert find_spelled_out(short, f"Here, {phrase}; then {short}.") == [phrase]


@pytest.mark.parametrize(
    ("short", "phrases"),
    [
        ("MS", ["mitral valve stenosis", "metastasis"]),
        ("FGF2", ["fibroblast growth factor 21"]),
        ("Ms", ["mitral stenosis"]),
        ("", [""]),
    ],
)
def test_no_long_form_when_loose(short, phrases):
    assert find_spelled_out(short, ". ".join(phrases)) == []


def test_runs_overlap_but_stop_at_punctuation_and_function_words():
    assert find_spelled_out("SS", "severe systemic sclerosis. Some, say") == [
        "severe systemic",
        "systemic sclerosis",
    ]
    assert find_spelled_out("AS", "a study and samples are small") == []


@settings(derandomize=True)
@given(
    st.text("MSOs2-(", max_size=4),
    st.lists(st.sampled_from(["mild", "of", "Sore", "2", "İ", "-", "."])).map(" ".join),
)
def test_runs_are_in_the_text_and_start_with_the_first_initial(short, text):
    for run in find_spelled_out(short, text):
        assert run in text
        assert run[0].lower() == short[0].lower()


def test_a_short_form_starts_a_word_and_is_not_inside_one():
    assert longer_words("DOX", "Paradoxically, doxycycline failed. DOX was stopped.") == ["doxycycline"]
    assert longer_words("DOX", "Paradoxically, it failed.") == []
