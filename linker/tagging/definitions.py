"""Where a text defines its short forms."""

from linker.tagging.tokens import Range, Tokens

_FARTHEST = 30  # characters between a long form and its short form
Definition = tuple[Range, Range]
"""A short form where it is defined, and its long form."""


def find_definitions(tokens: Tokens) -> list[Definition]:
    offset = tokens.starts[0]
    text, found = tokens.text[offset : tokens.ends[-1]], []
    for pair in tokens.analysis.abbreviations(offset, tokens.ends[-1]):
        long = text.find(pair.long)
        while long >= 0:
            end = long + len(pair.long)
            short = text.find(pair.short, end, end + _FARTHEST + len(pair.short))
            if short < 0:
                short = text.rfind(pair.short, max(0, long - len(pair.short) - 3), long)
            if short >= 0:
                short_form = tokens.covering(offset + short, offset + short + len(pair.short))
                found.append((short_form, tokens.covering(offset + long, offset + end)))
                break
            long = text.find(pair.long, end)
    return found
