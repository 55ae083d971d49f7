import pytest

from linker.tagging.consistency import tag
from linker.tagging.mending import Mended
from linker.tagging.names import Names
from linker.tagging.tokens import tokenize


class Given:
    def __init__(self, *guesses):
        self._guesses = guesses

    def guess(self, tokens, forms, definitions):
        return list(self._guesses)


@pytest.mark.parametrize(("chance", "places"), [(0.95, [0, 2]), (0.5, [0]), (0.1, [])])
def test_a_sure_name_is_found_again(chance, places):
    spans = tag(Given((0, 1, "gene", chance)), tokenize("Zork binds Zork"))
    assert spans == [(place, place + 1, "gene") for place in places]


def test_a_name_has_one_label_but_is_not_cut_out_of_a_longer_one():
    tagger = Given((0, 1, "gene", 0.9), (2, 3, "chemical", 0.5), (4, 6, "disease", 0.5))
    spans = tag(tagger, tokenize("Zork binds Zork in Zork syndrome"))
    assert spans == [(0, 1, "gene"), (2, 3, "gene"), (4, 6, "disease")]


def test_a_span_that_cuts_a_bracket_gives_way():
    tagger = Given((0, 3, "gene", 0.55), (0, 1, "gene", 0.45))
    assert tag(tagger, tokenize("Zork (new) binds")) == [(0, 1, "gene")]


def test_the_rival_that_links_wins(linker):
    tagger, tokens = Given((0, 1, "species", 0.55), (0, 1, "chemical", 0.45)), tokenize("metformin")
    assert tag(tagger, tokens) == [(0, 1, "species")]
    assert tag(Mended(tagger, linker._pipeline, Names(linker.index), ()), tokens) == [(0, 1, "chemical")]
