"""Whose gene a mention means. Where that is in doubt, each likely species gives candidates."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from linker.index.layout import HUMAN
from linker.index.species_words import MOUSE, NAMED, RAT, species_words
from linker.kinds.gene.homologs import Homologs
from linker.kinds.gene.symbols import is_symbol_of_record
from linker.linking.batch import Candidate, Query, Scope, Sense
from linker.linking.evidence.species import SpeciesEvidence, certain_species, species_evidence
from linker.linking.explain import Reason
from linker.linking.features import packed
from linker.linking.hits import Level, Route
from linker.linking.resources import Resources
from linker.text.rewrites import has_microrna_prefix, has_serial_number, microrna_symbols, ordinary_words

_PREFIX = re.compile(r"(?:[a-z]{1,3}-?|[A-Z][a-z]?)(?=[A-Z][A-Za-z0-9])|[a-z]{3}-(?=mi[rR]|let)")
_MOST_SPELLINGS = 3


def show_given_species(scope: Scope) -> None:
    if scope.view.index.is_minor(scope.species):
        scope.view = replace(scope.view, minor_taxa=(scope.species,))


def show_named_species(query: Query, resources: Resources) -> None:
    """Bring the genes of minor species into view, where a query or its document points to them."""
    scope, index = query.scope, resources.index
    if index.main_species and not scope.species:
        in_text = species_evidence(scope, resources).indexed if scope.document else [_named_first(query.name)]
        if minor := set(filter(index.is_minor, (query.attached, _of_prefix(query.name), *in_text))):
            query.view = replace(query.view, minor_taxa=tuple(sorted(minor)))


def see_symbols(queries: Sequence[Query], resources: Resources) -> None:
    scope = queries[0].scope
    if scope.document and not scope.species:
        genes = [senses for query in queries if not query.is_aside and (senses := _gene_senses(query))]
        if genes:
            species_evidence(scope, resources).see_symbols(map(_spelled_as_in, genes))


def add_genes(query: Query, homologs: Homologs, resources: Resources) -> None:
    if not (senses := _gene_senses(query)):
        return None
    if query.scope.species or query.scope.is_alone:
        query.species = query.scope.species or query.attached or _species_of_name(query, senses)
        return _add_of_species(query, senses, homologs, resources)
    evidence = species_evidence(query.scope, resources)
    foreign = evidence.without_genes(query.attached)
    query.species = foreign or (0 if query.attached else _own_species(senses, evidence.indexed))
    if query.species and not foreign:
        return _add_of_species(query, senses, homologs, resources)
    genes, is_unclear = _likely_genes(query, senses, evidence, homologs)
    return _add(query, genes, Reason.NO_GENES if foreign else Reason.MANY_SPECIES if is_unclear else None)


def _gene_senses(query: Query) -> list[Sense]:
    return [sense for sense in query.senses if sense.best.entry.species]


def _add_of_species(query: Query, senses: list[Sense], homologs: Homologs, resources: Resources) -> None:
    """The species is not in doubt. If it has no such gene, another's are shown."""
    by_sense, refusal = homologs.genes_in(query.species, senses, query), None
    if not any(by_sense):
        by_sense = homologs.genes_in(senses[0].best.entry.species, senses, query)
        refusal = Reason.NOT_IN_SPECIES if query.species in resources.taxa.with_genes else Reason.NO_GENES
    features = certain_species(query.species)
    _add(query, [gene.with_features(features) for genes in by_sense for gene in genes], refusal)


def _add(query: Query, genes: list[Candidate], refusal: Reason | None) -> None:
    """Refused genes are shown and not linked, though a candidate of another kind may be."""
    for gene in genes if refusal else ():
        gene.is_barred = True
    if not query.candidates:
        query.refusal = query.refusal or refusal
    query.candidates = query.candidates + genes


def _likely_genes(
    query: Query, senses: list[Sense], evidence: SpeciesEvidence, homologs: Homologs
) -> tuple[list[Candidate], bool]:
    """Return each sense's genes in the species that the text suggests, and whether it suggests too little."""
    prefixed, first = _prefixed(query.name, senses), senses[0].best
    focus = evidence.indexed[0] if evidence.indexed else HUMAN
    in_focus = homologs.genes_in(focus, senses, query)
    named = [query.attached, prefixed, *evidence.indexed]
    by_species = {each: homologs.genes_in(each, senses, query) for each in (*named, focus) if each}
    # A species that the text does not name is hardly ever meant for any but the likeliest sense.
    spelled = _spelled_as_in(senses)
    unnamed = [HUMAN] if evidence.has_named else [HUMAN, MOUSE]
    if by_species.keys().isdisjoint(spelled) and HUMAN not in spelled:
        unnamed += spelled[:_MOST_SPELLINGS]
    for species in unnamed:
        by_species.setdefault(species, homologs.genes_in(species, senses[:1], query))
    if first.route <= Route.LAST_IN_DICTIONARY and not (in_focus[0] or by_species[HUMAN][0]):
        by_species.setdefault(first.entry.species, homologs.genes_in(first.entry.species, senses[:1], query))
    # Genes of two minor species that the text does not name may stand for thousands: link neither.
    minor = _minor_species(query, senses).difference(named)
    others = {species: genes for species, genes in by_species.items() if species not in minor and any(genes)}
    is_unclear = len(minor) > 1 and not others
    nearby = evidence.nearby(query.spans)
    found: list[list[Candidate]] = [[] for _ in senses]
    for species, by_sense in (others if len(minor) > 1 and others else by_species).items():
        whole, near = evidence.features(species, query.attached, prefixed, nearby)
        for of_sense, genes, focused in zip(found, by_sense, in_focus, strict=False):
            near.focus_has_homolog = bool(focused)
            for gene in genes:
                of_sense.append(gene.with_features(whole + packed(near)))
    return [gene for of_sense in found for gene in of_sense], is_unclear


def _minor_species(query: Query, senses: list[Sense]) -> set[int]:
    index = query.view.index
    hits = (hit for sense in senses for hit in sense.hits.values()) if index.main_species else ()
    return set(filter(index.is_minor, {hit.entry.species for hit in hits}))


def _species_of_name(query: Query, senses: list[Sense]) -> int:
    """Genes are human, unless the name itself says otherwise: "mouse Per2", `mPer2`, `Trp53`."""
    name, is_known = query.name, query.search and query.search.is_known
    if said := (0 if is_known else _named_first(name)) or _prefixed(name, senses) or _own_species(senses):
        return said
    if has_serial_number(name) and len(owners := _spelled_as_in(senses)) == 1:
        return owners[0]
    if name.isupper() or " " in name or query.family or name.lower() in ordinary_words():
        return HUMAN
    hits = [hit for sense in senses for hit in sense.hits.values() if hit.route <= Route.LAST_IN_DICTIONARY]
    human = [hit for hit in hits if hit.entry.species == HUMAN]
    if any(hit.route == Route.NAME and not hit.entry.kind and hit.level <= Level.SAME_KEY for hit in human):
        return HUMAN
    official = [h for h in hits if h.is_preferred_name or (h.name == name and is_symbol_of_record(h))]
    spelled = [hit.entry.species for hit in official]
    # `p53` and `Nrf2` are everyday names of human genes, whatever a fly's gene is called.
    if human and MOUSE not in spelled:
        return HUMAN
    return next((s for s in (MOUSE, RAT) if s in spelled), spelled[0] if len(set(spelled)) == 1 else HUMAN)


def _named_first(name: str) -> int:
    first, space, _ = name.partition(" ")
    taxon, kind = species_words().clues.get(first.lower(), (0, ""))
    return taxon if space and kind == NAMED else 0


def _of_prefix(symbol: str) -> int:
    """Return the species that the start of `mPer2` or `AtMYB2` suggests, or 0."""
    prefix = _PREFIX.match(symbol)
    return species_words().prefixes.get(prefix[0].rstrip("-"), 0) if prefix else 0


def _prefixed(name: str, senses: list[Sense]) -> int:
    """Return the species of `mPer2` or `hTERT`. The start of `mTOR` is no prefix."""
    if not (species := _of_prefix(name)):
        return 0
    if microrna_symbols(name):
        return species if has_microrna_prefix(name) else 0
    best = senses[0].best
    if best.route == Route.NAME:
        spelled = _spelled_as_in(senses) if best.entry.kind else []
        return species if species in spelled and (species == HUMAN or HUMAN not in spelled) else 0
    return species if best.route == Route.PREFIXED or (best.route > Route.MEMBER and name[0].islower()) else 0


def _spelled_as_in(senses: list[Sense]) -> list[int]:
    """Return the species that spell the likeliest gene just as it is written."""
    hits = [hit for hit in senses[0].hits.values() if hit.route <= Route.LAST_IN_DICTIONARY]
    return sorted({hit.entry.species for hit in hits if hit.level <= Level.SAME_LETTERS})


def _own_species(senses: list[Sense], in_text: Sequence[int] = ()) -> int:
    """Return the species of the gene that the user gave this name, unless the text is about others."""
    if not senses[0].best.is_users or senses[0].best.route == Route.PREFIXED:
        return 0
    own = {hit.entry.species for sense in senses for hit in sense.hits.values() if hit.is_users}
    return next((species for species in in_text or (HUMAN, min(own)) if species in own), 0)
