"""The words that people write beside a name in an entry, from `entry_words.tsv`: doses, routes, denials."""

import re
from collections import defaultdict
from functools import cache

from linker.data import read_rows
from linker.text.keys import plain

_MOST_WORDS = 3


@cache
def entry_words() -> dict[str, set[str]]:
    """By group, in lower case and without full stops."""
    groups: dict[str, set[str]] = defaultdict(set)
    for group, *words in read_rows("entry_words.tsv"):
        groups[group].update(map(plain, words))
    return groups


@cache
def _outer_words(group: str) -> frozenset[str]:
    """The first and last words of a group's phrases, which rule most texts out at once."""
    return frozenset(phrase.split()[place] for phrase in entry_words()[group] for place in (0, -1))


def any_of(group: str) -> str:
    """Return a pattern for the words of a group, with or without full stops."""
    words = sorted(entry_words()[group], key=lambda word: (-len(word), word))
    return "(?:" + "|".join(r"\.?".join(map(re.escape, word)) for word in words) + r")\.?"


def without_start(text: str, group: str) -> str:
    """Return a text without the longest phrase of a group that it starts with."""
    if text.partition(" ")[0].lower().replace(".", "").rstrip(",:") not in _outer_words(group):
        return text
    phrases, words = entry_words()[group], text.split(" ", _MOST_WORDS)
    for count in range(len(words) - 1, 0, -1):
        if " ".join(words[:count]).lower().replace(".", "").rstrip(",:") in phrases:
            return " ".join(words[count:]).lstrip(" ,:") or text
    return text


def without_end(text: str, group: str) -> str:
    """Return a text without the longest phrase of a group that it ends with, in brackets or not."""
    if text.rpartition(" ")[2].lower().replace(".", "").strip("()") not in _outer_words(group):
        return text
    phrases, words = entry_words()[group], text.rsplit(" ", _MOST_WORDS)
    for count in range(1, len(words)):
        end = " ".join(words[count:]).lower().replace(".", "")
        if (end[1:-1] if end[:1] + end[-1:] == "()" else end) in phrases:
            return " ".join(words[:count]).rstrip(" ,") or text
    return text


def without_extras(text: str, group: str, measure: re.Pattern[str] | None = None) -> list[str]:
    """Return a text without its measures, then without ever more of a group's words at its ends."""
    forms = [" ".join(measure.sub(" ", text).split()).strip(" ,") if measure else text]
    while True:
        last = forms[-1]
        if (shorter := without_start(last, group)) == last and (shorter := without_end(last, group)) == last:
            return [form for form in forms if form and form != text]
        forms.append(shorter)


def is_inverted(text: str) -> bool:
    """Tell one name with its head first, as in "Agonists, Serotonin", from a pair: "sodium, potassium"."""
    head, _, rest = text.lower().partition(", ")
    heads = entry_words()["inverted"]
    return head.rpartition(" ")[2].removesuffix("s") in heads and rest not in heads and ", " not in rest
