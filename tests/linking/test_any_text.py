"""No text makes linking raise, and every answer is well formed."""

from hypothesis import given, settings
from hypothesis import strategies as st

from linker import Document, Mention
from linker.kinds.table import TYPES

NAMES = "TP53|p53|MMP|AKT|BRCA1|IL-|aspirin|breast|cancer|mice|dog|HeLa|cells|gene|E. coli|V600E|rs334|HGNC:"
JOINTS = " | and |, |/|-|(|)|[|]|. |:|1|2|II|α|s|h|\n|\0|\ud800|\u200b|\u0301|İ|ß|²|ﬁ|😀"
pieces = st.sampled_from([*NAMES.split("|"), *JOINTS.split("|")]) | st.text(max_size=3)
texts = st.lists(pieces, max_size=12).map("".join)
types = st.sampled_from([None, *TYPES])
choices = st.fixed_dictionaries(
    {},
    optional={
        "species": st.sampled_from(["mouse", "dog"]),
        "homologs_in": st.sampled_from(["human", "rat"]),
        "chemicals": st.just("chebi"),
        "families": st.just(True),
        "threshold": st.sampled_from([0, 1]),
        "top": st.just(1),
    },
)
quick = settings(derandomize=True, deadline=None, max_examples=300, database=None)


def check(linker, link, text):
    assert link.text == text
    assert 0 <= link.score <= 1
    assert link.ids or link.reason or link.variant
    assert all(linker.lookup(id_) for id_ in link.ids if not id_.startswith("dbSNP:"))


@quick
@given(texts, types, st.none() | texts, choices)
def test_any_mention(linker, text, type_, context, options):
    check(linker, linker.link(text, type_, context=context, **options), text)


@quick
@given(texts, st.lists(st.tuples(st.integers(-1, 30), st.integers(0, 12), types), max_size=6), choices)
def test_any_spans(linker, text, spans, options):
    mentions = [Mention(start, start + size, type_) for start, size, type_ in spans]
    document = linker.link_document(Document(text, mentions), **options)
    for before, after in zip(mentions, document.mentions, strict=True):
        assert (after.start, after.end) == (before.start, before.end)
        if 0 <= before.start < before.end <= len(text):
            check(linker, after.link, text[before.start : before.end])
        else:
            assert after.problem
