"""How papers write genes' names: microRNAs, species prefixes, and genes named after a disease."""

from linker.index.layout import NameKind
from linker.index.species_words import MAMMALS
from linker.index.traits import RNA_STANDING
from linker.kinds.table import GENE
from linker.linking.batch import Guessing, Search
from linker.linking.hits import Hit, Level, Route, guess, name_hits
from linker.linking.resources import Resources
from linker.linking.retrieve.trimmed import try_form
from linker.text import rewrites
from linker.text.keys import stem, strict_key, words


def revise_exact(search: Search) -> None:
    if micrornas := _micrornas(search):  # `MIR16` is also an alias of a protein's gene
        kept = [h for h in search.hits if h.entry.standing == RNA_STANDING or h.route == Route.LEARNED]
        search.hits, search.is_settled = kept + micrornas, True
    elif search.is_settled and " " in search.text and all(map(_is_far_and_weak, search.hits)):
        search.is_settled, search.guessing, search.likely_type = False, Guessing.NONE, GENE


def _is_far_and_weak(hit: Hit) -> bool:
    """A fly's gene may list "cleaved caspase 3" among its designations."""
    is_far = hit.entry.species not in (0, *MAMMALS) and hit.entry.kind >= NameKind.ALIAS
    return is_far or hit.route == Route.LEARNED


def _micrornas(search: Search) -> list[Hit]:
    """Return the genes of a mature microRNA."""
    if not (symbols := rewrites.microrna_symbols(search.text)):
        return []
    route = Route.PREFIXED if rewrites.has_microrna_prefix(search.text) else Route.NAME
    return [
        guess(entry, GENE, route, entry.names[0], level=Level.LOOSE if place else Level.SAME_KEY)
        for place, symbol in enumerate(symbols)
        for entry in search.view.entries(strict_key(symbol), GENE)
        if entry.kind == NameKind.PREFERRED and not entry.loose
    ]


def revise_trimmed(search: Search, resources: Resources) -> None:
    is_trimmed = search.bare != search.text
    for form in dict.fromkeys((search.text, search.bare)):
        if (symbol := rewrites.without_affix(form)) != form:
            search.is_settled |= try_form(search, symbol, GENE, Route.PREFIXED, resources)
            search.bare = symbol if form[0].islower() else search.bare
    if is_trimmed and not search.is_settled:
        search.hits += _named_after(search, resources)


def _named_after(search: Search, resources: Resources) -> list[Hit]:
    """The "cystic fibrosis gene" has the alias `CF`, and those words in its names."""
    if len(normal := words(search.bare)) < 2:
        return []
    initials, stems = "".join(word[0] for word in normal).upper(), set(map(stem, normal))
    hits = name_hits(initials, search.view.entries(strict_key(initials), GENE), Route.TRIMMED, True)
    return [hit for hit in hits if 2 * resources.count_in_names(stems, hit.entry.id) > len(stems)]
