"""The tokens of the sequence variants that the grammar finds."""

from bisect import bisect_left

from linker.tagging.tokens import Range, Tokens


def variant_ranges(tokens: Tokens) -> list[Range]:
    spans = tokens.analysis.variants
    within = spans[bisect_left(spans, (tokens.starts[0],)) : bisect_left(spans, (tokens.ends[-1],))]
    return [tokens.covering(start, end) for start, end in within]
