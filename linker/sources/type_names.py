"""The types that users write in their files: built-in ones in any spelling, and their own."""

import re

from linker.kinds.table import ANATOMY, OTHER, TYPES, label_key, type_of_label

_IS_NAME = re.compile(r"[a-z][a-z0-9_]{1,39}").fullmatch
_GAPS = re.compile(r"[\s_-]+")
_SHORTEST_COMPARED = 6  # `rna` and `dna` are two types
_MOST_OWN_TYPES = 200


class TypeNames:
    """Gives each type one spelling, and refuses a new one that is a slip away from a known one."""

    def __init__(self, *own: str) -> None:
        self._own = {label_key(type_): type_ for type_ in own if type_ not in TYPES}
        self._seen = {type_: type_ for type_ in (*TYPES, ANATOMY, OTHER)}

    def checked(self, label: str) -> str:
        return self._seen.get(label) or self._seen.setdefault(label, self._read(label))

    def _read(self, label: str) -> str:
        key = label_key(label)
        if known := type_of_label(key) or type_of_label(key.removesuffix("s")) or self._own.get(key):
            return known
        name = _GAPS.sub("_", label.strip().lower())
        if not _IS_NAME(name):
            raise ValueError(
                f"{label[:60]!r} is no type; use one of {', '.join(TYPES)},"
                " or your own in 2 to 40 letters, digits and underscores"
            )
        if close := self._near(key):
            raise ValueError(
                f"unknown type {label!r}; did you mean {close!r}? A new type must differ from it more"
            )
        if len(self._own) >= _MOST_OWN_TYPES:
            raise ValueError(f"{label!r} is one of over {_MOST_OWN_TYPES} types; is this the right column?")
        self._own[key] = name
        return name

    def _near(self, key: str) -> str | None:
        from rapidfuzz.distance import OSA

        # A slip seldom hits the first letter or a number: `mrna_site` and `trna_site` are two types.
        own = [t for k, t in self._own.items() if len(k) >= _SHORTEST_COMPARED and k[0] == key[0]]
        known = (*TYPES, *own) if key.isalpha() else TYPES
        return next((type_ for type_ in known if OSA.distance(key, label_key(type_)) == 1), None)
