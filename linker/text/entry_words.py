"""The words that people write beside a name in an entry, from `entry_words.tsv`: doses, routes, stages."""

import re
from functools import cache

from linker.data import read_rows
from linker.text.keys import plain


def without_extras(text: str, group: str, measure: re.Pattern[str] | None = None) -> list[str]:
    """Return a text without its measures, then without ever more of a group's words at its ends."""
    forms = [_tidy(measure.sub(" ", text)) if measure else text]
    first, last = _at_the_ends(group)
    while found := first.match(forms[-1]) or last.match(forms[-1][::-1]):
        size = found.end()
        forms.append(_tidy(forms[-1][size:] if found.re is first else forms[-1][:-size]))
    return [form for form in dict.fromkeys(forms) if form and form != text]


def _tidy(text: str) -> str:
    return " ".join(text.split()).strip(" ,")


@cache
def any_of(group: str, backwards: bool = False) -> str:
    """Return a pattern for a group of `entry_words.tsv`, with or without full stops."""
    words = [plain(word) for row in read_rows("entry_words.tsv") if row[0] == group for word in row[1:]]
    spelled = (r"\.?".join(map(re.escape, w[::-1] if backwards else w)) for w in sorted(words, key=len)[::-1])
    return r"\.?(?:{})".format("|".join(spelled)) if backwards else r"(?:{})\.?".format("|".join(spelled))


@cache
def _at_the_ends(group: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """The end is matched on the reversed text, as a search for it would try every word at every place."""
    last = any_of(group, backwards=True)
    return re.compile(rf"(?i){any_of(group)}[\s,:]+"), re.compile(rf"(?i){last}[\s,]+|\){last}\(\s*")
