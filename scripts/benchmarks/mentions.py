"""Mentions without a context: dictionary names, and misspelt ones."""

import random
import string
from collections.abc import Iterator
from functools import partial
from itertools import islice
from statistics import median

from linker.index.stack import Index
from linker.kinds.table import CHEMICAL, GENE
from linker.text.keys import strict_key

from .measure import Row, Table, seconds
from .peers import NAMED_TYPES
from .setting import HUMAN_GENE, SEED, Setting

_ROUNDS = 3
_SHORTEST_MISSPELT = 10


def names(setting: Setting) -> Iterator[Table]:
    size, mixed = setting.size, setting.mixed_names(10 * setting.size)
    rows = [_rates(setting, type_, setting.names[type_][:size], type_) for type_ in NAMED_TYPES]
    rows.insert(0, _rates(setting, HUMAN_GENE, setting.names[HUMAN_GENE][:size], GENE))
    rows.append(_rates(setting, "mixed, no type given", mixed[:size], None))
    rows.append(_rates(setting, "mixed, 10× the input", mixed, None))
    yield Table(f"Distinct dictionary names, cold cache (median of {_ROUNDS})", rows)


def _rates(setting: Setting, label: str, texts: list[str], type_: str | None) -> Row:
    ground, ours, theirs = setting.gilda.ground, [], []
    for _ in range(_ROUNDS):
        ours.append(len(texts) / seconds(partial(setting.cold_linker().link_many, texts, type_)))
        theirs.append(len(texts) / seconds(lambda: [ground(text, type_) for text in texts]))
    rates = {"linker /s": median(ours), "Gilda /s": median(theirs), "ratio": median(ours) / median(theirs)}
    return {"names": label, "count": len(texts), **rates}


def typos(setting: Setting) -> Iterator[Table]:
    """Genes are human ones, as a mention without a context is taken to be."""
    rows = [_typo_row(setting, HUMAN_GENE if type_ == GENE else type_, type_) for type_ in NAMED_TYPES]
    yield Table(f"One-edit typos in names of {_SHORTEST_MISSPELT} or more characters, cold cache", rows)


def _typo_row(setting: Setting, kind: str, type_: str) -> Row:
    index = setting.index
    meant = dict(islice(misspelt(index, setting.names[kind]), setting.size))
    if not meant:
        return {"names": kind, "count": 0}
    rate = len(meant) / seconds(partial(setting.cold_linker().link_many, meant, type_))
    first, linked, wrong = [], [], []
    for link, name in zip(setting.cold_linker().link_many(meant, type_), meant.values(), strict=True):
        owners = _owners(index, name, type_)
        first.append(bool(link.candidates) and link.candidates[0].id in owners)
        linked.append(bool(link.ids) and owners.issuperset(link.ids))
        wrong.append(bool(link.ids) and not linked[-1])
    return {
        "names": kind,
        "count": len(meant),
        "linker /s": rate,
        "right first %": _percent(first),
        "linked right %": _percent(linked),
        "linked wrong %": _percent(wrong),
    }


def _percent(outcomes: list[bool]) -> float | None:
    return 100 * sum(outcomes) / len(outcomes) if outcomes else None


def misspelt(index: Index, names: list[str]) -> Iterator[tuple[str, str]]:
    """Yield typos with their names, but for those that are names themselves."""
    chance = random.Random(SEED)
    for name in names:
        if len(name) >= _SHORTEST_MISSPELT:
            typo = with_typo(name, chance)
            if not index.entries(strict_key(typo)):
                yield typo, name


def with_typo(name: str, chance: random.Random) -> str:
    """Drop, add, change or move one letter."""
    at = chance.choice([place for place, char in enumerate(name) if char.isalpha()] or [0])
    head, char, tail, other = name[:at], name[at], name[at + 1 :], chance.choice(string.ascii_lowercase)
    return head + chance.choice((tail, other + char + tail, other + tail, tail[:1] + char + tail[1:]))


def _owners(index: Index, name: str, type_: str) -> set[str]:
    """Return the concepts that have a name, with chemicals in both vocabularies."""
    entries = [entry for entry in index.entries(strict_key(name)) if entry.type == type_ and not entry.loose]
    return {entry.id for entry in entries} | {entry.group for entry in entries if type_ == CHEMICAL}
