"""A result owes nothing to what else was in its batch, or to what was linked before."""

import gc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linker import Document, Linker, Mention
from linker.errors import InputError, LimitError
from linker.linking.options import LONGEST_DOCUMENT

NAMES = [
    *(
        "TP53",
        "p53",
        "Trp53",
        "TF",
        "HF",
        "AKT",
        "AKT1-3",
        "MMP-1, -2",
        "LOC7157",
        "BRAF V600E",
        "V600E",
        "rs334",
    ),
    *("heart failure", "hart failure", "no asthma", "asthma; melanoma", "breast and ovarian cancer", "NA"),
    *("aspirin", "aspirin 81 mg", "acetaminophin", "HeLa", "mice", "rats", "E. coli", "Entamoeba coli"),
]
JOINTS = [" and ", " in ", ". ", " (", ") ", ", "]
TYPES = [None, None, "gene", "disease", "chemical", "species", "variant"]
quick = settings(derandomize=True, deadline=None, max_examples=25, database=None)


@st.composite
def documents(draw):
    text, mentions = "", []
    for name in draw(st.lists(st.sampled_from(NAMES), max_size=6)):
        mentions.append(Mention(len(text), len(text) + len(name), draw(st.sampled_from(TYPES))))
        text += name + draw(st.sampled_from(JOINTS))
    return Document(text, mentions)


def fresh(linker):
    return Linker.open(linker.index.stores[0].folder)


@quick
@given(st.lists(st.sampled_from(NAMES), max_size=12), st.sampled_from(TYPES))
def test_names(linker, names, type_):
    alone = fresh(linker)
    assert linker.link_many(names, type_) == [alone.link(name, type_) for name in reversed(names)][::-1]


@quick
@given(st.lists(documents(), max_size=5))
def test_documents(linker, given):
    alone = fresh(linker)
    assert list(linker.link_documents(given)) == [alone.link_document(each) for each in reversed(given)][::-1]


def test_a_short_form_that_one_document_defines_is_guessed_at_in_another(linker):
    texts = ["Melanoma (melanomma) spreads.", "Alzheimer disease (ALD) and melanomma.", "ALD."]
    given = [
        Document(t, [Mention(t.find(n), t.find(n) + len(n)) for n in ("melanomma", "ALD") if n in t])
        for t in texts
    ]
    together = list(fresh(linker).link_documents(given))
    assert together == [fresh(linker).link_document(each) for each in given]
    assert together[1].mentions[1].ids == ("MESH:D000544",) != together[2].mentions[0].ids


def test_a_stream_is_read_a_batch_ahead_and_keeps_its_order(linker):
    read = []

    def endless():
        while True:
            read.append(Document("DRUG", [Mention(0, 4, "X")], id=str(len(read))))
            yield read[-1]

    stream = linker.link_documents(endless(), labels={"X": "chemical"})
    assert not read
    assert [next(stream).id for _ in range(600)] == list(map(str, range(600)))
    assert len(read) < 900


@pytest.mark.parametrize(
    ("bad", "error"),
    [("a text", InputError), (Document("x" * (LONGEST_DOCUMENT + 1)), LimitError)],
    ids=["str", "long"],
)
def test_the_documents_before_a_bad_one_are_not_lost(linker, bad, error):
    stream = linker.link_documents([Document("aspirin", [Mention(0, 7)]), bad])
    assert next(stream).mentions[0].ids == ("MESH:D001241",)
    with pytest.raises(error):
        next(stream)


@pytest.mark.parametrize(
    ("given", "options"),
    [(Document("x"), {}), ("x", {}), ([], {"species": "unicorn"}), ([], {"labels": {"X": "pill"}})],
)
def test_wrong_arguments_fail_at_once(linker, given, options):
    with pytest.raises(InputError):
        linker.link_documents(given, **options)


@pytest.mark.parametrize("was_on", [True, False])
def test_the_collector_is_left_as_it_was_even_after_an_error(linker, was_on):
    document = Document("Aspirin helps.", [Mention(0, 7)])
    try:
        (gc.enable if was_on else gc.disable)()
        assert linker.link_document(document).mentions[0].ids
        with pytest.raises(InputError):
            linker.link_document(document, species="no such species")
        assert gc.isenabled() == was_on
    finally:
        gc.enable()
