import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linker import Document
from linker.text.analysis import Analysis
from linker.text.sentences import split_sentences


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["E. coli grew 2.5-fold (Fig. 2).", "p53 fell.", "mRNA rose!", "β-catenin did not."],
        ["Lee et al. (2004) found p.V600E, e.g. BRAF vs. NRAS.", "Why?", "12 mice died."],
        ["Rats got 5 mg i.v. LPS daily.", "Others got it i.p.", "The rest got none."],
        ["They lacked vitamin D.", "Bones broke, as J. Smith saw."],
        ["We used cat. no. A12 in the cat.", "It worked.[3]", "Others agree.4,5", "So do we."],
        ['He said "stop."', "(Nobody did.)", "It ended"],
    ],
)
@pytest.mark.parametrize("gap", [" ", "  ", "\n", "\r\n"])
def test_sentences_are_recovered(expected, gap):
    assert sentences(gap.join(expected)) == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_only_blank_lines_end_a_sentence(newline):
    text = f"A title{newline} {newline}cells lacking{newline}BRCA1 died.{newline}"
    assert sentences(text) == ["A title", f"cells lacking{newline}BRCA1 died."]


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from([*'.?() \r\n"E2', ". ", "The", "al", "p53"])).map("".join))
def test_spans_hold_all_the_text_once_and_in_order(text):
    found = sentences(text)
    assert all(sentence and sentence == sentence.strip() for sentence in found)
    assert "".join("".join(found).split()) == "".join(text.split())


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(
    st.lists(
        st.sampled_from(["E. coli", "grew.", "Mice", "(Fig. 2).", "p53", "et al.", "It", "\n\n"]), max_size=12
    )
)
def test_asking_about_two_places_agrees_with_splitting_the_whole(words):
    text = " ".join(words)
    sentence_of = {
        at: n for n, span in enumerate(split_sentences(text)) for at in range(*span) if text[at].isalpha()
    }
    analysis = Analysis(Document(text))
    for first, second in zip(sentence_of, list(sentence_of)[5:], strict=False):
        assert analysis.in_one_sentence(second, first) == (sentence_of[first] == sentence_of[second])
