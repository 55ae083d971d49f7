"""Linking sequence variants: tie each to its gene, then find its dbSNP record. See `docs/variants.md`."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from linker.index.layout import HUMAN, NameKind
from linker.kinds.table import GENE, VARIANT
from linker.kinds.variant.evidence import EVIDENCE, Found, join_forms, join_neighbours
from linker.kinds.variant.records import Gene, Records
from linker.link import Candidate, Link, Status, Variant
from linker.linking.batch import Query, Scope
from linker.linking.explain import Reason
from linker.linking.prepare import items
from linker.linking.resources import Resources
from linker.text.analysis import Analysis, Span
from linker.text.brackets import is_balanced
from linker.text.keys import plain, strict_key
from linker.text.variants import find_variants, parse_variant
from linker.text.variants.mentions import split_mention
from linker.text.variants.parsing import LONGEST_VARIANT

_OF_GENE = re.compile(r" (?:mutation |variant |polymorphism )?(?:in|of) (?:the )?").fullmatch
_SYMBOL = re.compile(r"(?<![\w.])(?:[A-Z][A-Za-z]?-)?[A-Za-z][A-Za-z\d]{1,14}(?:-\d{1,3}[A-Za-z]?\b)?")
_SEPARATOR = re.compile(r"[;,]\s")  # Notations have bars and semicolons too, but no space after them.
_CHANGE = re.compile(r"(?:[cgp]\.|[A-Z](?:[a-z]{2})?\d)[^\s:]+").fullmatch
_NEAREST_GENES = 40
_BESIDE = 3  # characters between a gene and a variant that is written onto it
_LIKELY = 0.5  # a gene with this score counts, though the caller's threshold is higher
PlacedGene = tuple[int, int, Gene]
Forms = dict[object, Found]


class VariantLinker:
    def __init__(self, resources: Resources) -> None:
        self._index = resources.index
        self._records = Records(resources)

    def claims(self, text: str) -> bool:
        """Whether a mention of no given type is clearly a variant, alone or with its gene's name."""
        written = split_mention(text)
        if not written.is_found or any(e.type != VARIANT for e in self._index.entries(strict_key(text))):
            return False
        if written.rest:
            return self._names_a_gene(written.rest)
        return bool(written.rs_number or find_variants(text))

    def listed(self, text: str) -> list[str]:
        """In `EGFR L858R; T790M`, a change with no gene of its own has the one before it."""
        listed, gene = items.split(text, _SEPARATOR), ""
        for place, item in enumerate(listed):
            gene = split_mention(item).rest or gene
            listed[place] = f"{gene} {item}" if gene and _CHANGE(item) else item
        # In `BRAF, V600E` the gene is no item, and in `(c.35G>A, p.G12D)` both are one change.
        return listed if listed and split_mention(listed[0]).is_found and is_balanced(listed[0]) else []

    def gene_queries(self, variants: Sequence[Query], queries: Sequence[Query]) -> list[Query]:
        """Ask for the genes that the variants name, and for the symbols of a text that marks no gene."""
        scope = variants[0].scope
        places = {name: list(query.spans) for query in variants if (name := self._gene_name(query.text))}
        if scope.document and not any(query.type == GENE for query in queries):
            text, taken = scope.document.text, sorted(query.spans[0] for query in variants)
            for start, end in _outside(self._symbols(text), taken):
                places.setdefault(text[start:end], []).append((start, end))
        species = 0 if scope.document else HUMAN  # whatever the spelling, as dbSNP has no others
        return [Query(n, GENE, scope, scope.view, at, species, is_aside=True) for n, at in places.items()]

    def _gene_name(self, mention: str) -> str:
        rest = plain(split_mention(mention).rest)
        symbols = (rest[start:end] for start, end in self._symbols(rest))
        return rest if not rest or self._names_a_gene(rest) else next(symbols, rest)

    def _names_a_gene(self, name: str, weakest: int = NameKind.RELATED) -> bool:
        named = self._index.entries(strict_key(name))
        return any(entry.species == HUMAN and entry.kind <= weakest and not entry.loose for entry in named)

    def _symbols(self, text: str) -> Iterator[Span]:
        """Ordinary words are no symbols."""
        for found in _SYMBOL.finditer(text):
            is_word = len(found[0]) < 3 or (found[0].isalpha() and found[0][1:].islower())
            if not is_word and self._names_a_gene(found[0], NameKind.ALIAS):
                yield found.span()

    def link(self, variants: Sequence[Query], queries: Sequence[Query]) -> None:
        """Give each variant its link. The other queries of their scope have theirs."""
        scope = variants[0].scope
        named = {each.text: genes[0] for each in queries if each.is_aside and (genes := self._genes_of(each))}
        if not scope.document:
            for query in variants:
                found = self._read(query.text, (0, 0), named.get(self._gene_name(query.text)), [], {})
                query.link = _link(query.text, found, scope)
            return
        text, spans = scope.document.text, sorted({query.spans[0] for query in variants})
        placed = self._placed_genes(queries, spans)
        by_form: Forms = {}
        by_span = {}
        # The text may give an rs number or another form that the caller did not mark.
        for span in sorted(spans + _outside(scope.document.variants, spans)):
            mention, (attached, near) = text[span[0] : span[1]], _near(scope.document, span, placed)
            given = named.get(self._gene_name(mention)) or attached
            by_span[span] = self._read(mention, span, given, near, by_form)
        join_neighbours(text, by_span)
        join_forms(list(by_form.values()))
        for query in variants:
            query.link = _link(query.text, by_span[query.spans[0]], scope)

    def _genes_of(self, query: Query) -> list[Gene]:
        link = query.link
        likely = [best.id for best in link.candidates[:1] if link.score >= _LIKELY and best.type == GENE]
        return list(map(self._records.gene, link.ids if link.ids and link.type == GENE else likely))

    def _placed_genes(self, queries: Sequence[Query], variants: Sequence[Span]) -> list[PlacedGene]:
        """Return the document's marked genes, or else the symbols in its text, in order."""
        for asides in (False, True):
            linked = [(query, self._genes_of(query)) for query in queries if query.is_aside == asides]
            spans = {query: _outside(query.spans, variants) if asides else query.spans for query, _ in linked}
            if placed := [(*at, gene) for query, genes in linked for gene in genes for at in spans[query]]:
                break
        return sorted(placed, key=lambda gene: gene[0])

    def _read(self, mention: str, span: Span, given: Gene | None, near: list[Gene], by_form: Forms) -> Found:
        """Return what is known of a mention, which it shares with those of the same change and gene."""
        written = split_mention(mention)
        variant = written.changes[0][1] if written.changes else Variant()
        # Without a position, `C>T` may be a different variant each time.
        key: object = written.rs_number or (variant.notation if variant.position else span)
        first = by_form.get(key)
        if first and given and first.is_gene_given and first.gene != given:
            key = (key, given)
        if (found := by_form.get(key)) is None:
            found = by_form[key] = Found(written, variant, near[0] if near else None, False)
        if given and not found.is_gene_given:
            found.gene, found.is_gene_given, found.records = given, True, {}
        if not found.records:
            self._look_up(found, [found.gene] if found.gene and found.is_gene_given else near)
        return found

    def _look_up(self, found: Found, genes: list[Gene]) -> None:
        if number := found.written.rs_number:
            found.add(f"dbSNP:{number}", "identifier", number)
            self._describe(found, self._records.known_changes(f"dbSNP:{number}"))
            return
        answers = (self._records.of(genes, variant, form) for form, variant in found.written.changes)
        records = min(filter(None, answers), key=len, default=[])
        for record in records:
            found.gene, found.variant = record.gene, record.variant
            found.add(record.id, record.evidence, record.matched, 1 / len(records))

    def _describe(self, found: Found, changes: list[tuple[str, str]]) -> None:
        """Give an rs number the gene and the components of its record, where the record has only one."""
        if len(symbols := {symbol for symbol, _ in changes}) == 1:
            found.gene = self._records.gene_of_record(symbols.pop()) or found.gene
        proteins = {change for _, change in changes if change.startswith("p.")}
        if not found.variant.kind and len(only := proteins or {change for _, change in changes}) == 1:
            found.variant = parse_variant(only.pop()) or found.variant


def _link(text: str, found: Found, scope: Scope) -> Link:
    variant = replace(found.variant, gene=found.gene.id if found.gene else "")
    ranked = sorted(found.records.items(), key=lambda record: -record[1][0])
    candidates = tuple(
        Candidate(id_, id_.partition(":")[2], VARIANT, round(score, 4), matched, EVIDENCE[evidence][1])
        for id_, (score, evidence, matched) in ranked[: scope.options.top]
    )
    if not candidates:
        reason = _why_not(found).words(name=found.gene and found.gene.symbol)
        return Link(text, type=VARIANT, variant=variant, reason=reason)
    best = candidates[0]
    link = Link(text, (), "", VARIANT, best.score, "none", candidates, variant=variant)
    if len(ranked) > 1:
        return replace(link, status="ambiguous", reason=Reason.SEVERAL_RECORDS.words())
    if best.score < scope.threshold:
        return replace(link, reason=Reason.BELOW_THRESHOLD.words(threshold=scope.threshold))
    status: Status = "exact" if found.written.rs_number else "alias"
    return replace(link, ids=(best.id,), name=best.name, status=status)


def _why_not(found: Found) -> Reason:
    if not found.variant.kind:
        return Reason.NO_NOTATION
    if not found.gene:
        return Reason.NO_GENE
    return Reason.NO_RECORD if found.gene.is_human else Reason.NOT_HUMAN


def _outside(spans: Iterable[Span], taken: Sequence[Span]) -> list[Span]:
    """Return the spans that do not overlap the last of the taken ones that starts before their end."""
    return [(s, e) for s, e in spans if not (at := bisect_left(taken, (e,))) or taken[at - 1][1] <= s]


def _near(document: Analysis, span: Span, genes: list[PlacedGene]) -> tuple[Gene | None, list[Gene]]:
    """Return the gene that a variant is written onto, if any, and the genes around it, likeliest first."""
    text, (start, end) = document.text, span
    at = bisect_left(genes, start, key=lambda gene: gene[0])
    around = genes[max(0, at - _NEAREST_GENES) : at + _NEAREST_GENES]

    def distance(gene: PlacedGene) -> tuple[bool, int]:
        gap = start - gene[1] if gene[0] < start else gene[0] - end
        if gap < LONGEST_VARIANT and document.in_one_sentence(gene[0], start):
            return False, gap
        # A gene of an earlier sentence is more often the subject than one of a later.
        return True, gap * (1 if gene[0] < start else 4)

    attached = None
    if at and start - genes[at - 1][1] <= _BESIDE and not text[genes[at - 1][1] : start].strip(" (:-"):
        attached = genes[at - 1][2]
    elif at < len(genes) and _OF_GENE(text, end, genes[at][0]):
        attached = genes[at][2]
    return attached, list(dict.fromkeys(gene for _, _, gene in sorted(around, key=distance)))
