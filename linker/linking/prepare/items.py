"""What people write in one mention besides a name: other names, a dose or a stage."""

import re

from linker.kinds.table import kind_of
from linker.linking import explain
from linker.linking.batch import Query
from linker.linking.model import Lexicon, name_key
from linker.linking.resources import Resources
from linker.linking.view import View
from linker.text.cells import value_of
from linker.text.keys import strict_key

MOST_LISTED = 100
LONGEST_ENTRY = 300
"""Characters. Longer text is a note or a systematic name, and is linked as it is."""
# A semicolon in brackets is part of a name, and one before `g__` part of a lineage.
_SEPARATOR = re.compile(r"(?:;(?![^(\[]{0,80}[)\]])|[|\n])(?!\s*\w__)")


def is_name(text: str, type_: str | None, view: View, lexicon: Lexicon) -> bool:
    """Whether a text is a name as a whole. Such a text is never taken apart, though its words allow it."""
    if "?" in text or text[:3] in ("no ", "No "):  # keys drop the question mark, and `NO-aspirin` is a drug
        return any(text.lower() in map(str.lower, entry.names) for entry in view.named(text, type_))
    learned = lexicon.names.get(name_key(text), ())
    return bool([id_ for its, id_, _ in learned if id_ and type_ in (None, its)] or view.named(text, type_))


def listed(query: Query, resources: Resources) -> list[str]:
    """Return the items of `asthma; eczema`. A line break parts the items of a cell, and only wraps prose."""
    items = split(query.text if "\n" in query.text else query.name, _SEPARATOR)
    if kind_of(query.type).is_ranked and items:
        return items
    return next(filter(None, (rules.listed(query) for rules in resources.rules[query.type])), [])


def split(text: str, separator: re.Pattern[str]) -> list[str]:
    pieces = separator.split(text, maxsplit=MOST_LISTED)
    items = list(filter(None, map(value_of, pieces))) if 1 < len(pieces) <= MOST_LISTED else []
    # Among names, a number is the end of one, and no ID.
    return items if len({item.isdecimal() for item in items}) == 1 else []


def drop_extras(query: Query, resources: Resources) -> bool:
    """Shorten a query's name to the longest form that is a name, and say whether there was one."""
    types = [query.type] if query.type else resources.types
    for type_ in types if len(query.name) <= LONGEST_ENTRY else ():
        forms = [form for rules in resources.rules[type_] for form in rules.shorter_forms(query.name)]
        if names := [form for form in forms if is_name(form, type_, query.view, resources.lexicon)]:
            # A name as it is spelled is surer than a longer one that only its loose key finds.
            name = next((name for name in names if query.view.entries(strict_key(name), type_)), names[0])
            query.name, query.type, query.note = name, type_, explain.READ_AS.format(name)
            return True
        if query.type and forms:  # the shortest may still be a misspelt name
            query.name, query.note = forms[-1], explain.READ_AS.format(forms[-1])
    return False
