"""Keeping rice genes to texts about rice. Their symbols are short and word-like: `D1`, `SD1`, `waxy`."""

import re
from collections import Counter

from msgspec.structs import replace

from linker.concept import RICE
from linker.index.species_words import HINT
from linker.kinds.vocabularies import RICE_LOCI, as_curie, may_be_identifier
from linker.linking.batch import Query, Scope
from linker.linking.evidence.species import species_evidence
from linker.linking.resources import Resources
from linker.linking.view import View
from linker.text.keys import strict_key

_OWN_SYMBOL = re.compile(r"Os(?<![A-Za-z]Os)(?:[A-Z]|\d\d[gt]|[mp]1g)[A-Za-z0-9]+")
_RICE_WORDS = ("rice", "sativa", "oryza")
# Papers on rice name these as models and as tools.
_COMPANIONS = {3702, 4577, 4565, 4513, 4932, 562}
_HIDDEN, _SHOWN = frozenset({RICE}), frozenset[int]()


def narrow(scope: Scope, resources: Resources) -> None:
    """Hide rice from every scope, but that of a caller who asks for it and of a document about it."""
    if RICE not in resources.taxa.with_genes or RICE in (scope.species, scope.homologs_in):
        return
    if not scope.document:
        scope.view = replace(scope.view, hidden_taxa=_HIDDEN)
        return
    text, lower = scope.document.text, scope.document.lower
    has_symbol = any(_is_only_rice(name, scope.view) for name in set(_OWN_SYMBOL.findall(text)))
    if scope.species or not (has_symbol or any(word in lower for word in _RICE_WORDS)):
        return
    clues = species_evidence(replace(scope), resources).clues  # of a copy, as the view may yet change
    named = Counter(clue.species for clue in clues if clue.kind != HINT)
    rice = named.pop(RICE, 0)
    rivals = {species: count for species, count in named.items() if resources.taxa.is_host(species)}
    if has_symbol or rice > sum(count for species, count in rivals.items() if species not in _COMPANIONS):
        # With no other organism in sight, "plants" and "seedlings" are rice too.
        scope.view, scope.species = replace(scope.view, hidden_taxa=_SHOWN), 0 if rivals else RICE


def show_if_only_rice(query: Query) -> None:
    if query.view.hidden_taxa and query.scope.is_alone and _is_only_rice(query.name, query.view):
        query.view = replace(query.view, hidden_taxa=_SHOWN)


def _is_only_rice(name: str, view: View) -> bool:
    if entries := view.read(strict_key(name)):
        return all(entry.species == RICE for entry in entries)
    return may_be_identifier(name) and (as_curie(name) or "").partition(":")[0] in RICE_LOCI
