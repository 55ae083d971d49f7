"""Symbols with no text around them, as tables have them. There the nomenclature outranks the ranker."""

import re
from collections.abc import Sequence

from linker.index import identifiers
from linker.index.layout import HUMAN, Entry, NameKind
from linker.index.species_words import MAMMALS
from linker.index.traits import FAMILY_STANDING, RNA_STANDING
from linker.kinds.table import GENE
from linker.linking import explain
from linker.linking.batch import Candidate, Query
from linker.linking.decide import favour
from linker.linking.explain import Reason
from linker.linking.hits import Hit, Level, Route
from linker.linking.prepare.items import split
from linker.linking.resources import Resources
from linker.text import spreadsheet_damage as damage
from linker.text.composites import split_composite
from linker.text.keys import strict_key
from linker.text.rewrites import has_serial_number, microrna_symbols

_OFFICIAL_ODDS = 50  # an official symbol wins over all aliases together
_SOLE_ALIAS_ODDS = 1
_SEPARATOR = re.compile(r"///?|,")
_LOCUS = re.compile(r"(?:LOC|Loc)(?P<id>[0-9]{3,9})(?P<symbol>)").fullmatch
_ENSEMBL = r"ENS[A-Z]*G\d{11}(?:\.\d+)?"
_SYMBOL_FIRST = re.compile(rf"(?P<symbol>[^\s|]+)(?:\||[_:](?=ENS)| \()(?P<id>{_ENSEMBL}|\d+)\)?").fullmatch
_ID_FIRST = re.compile(rf"(?P<id>{_ENSEMBL})[|_:](?P<symbol>\S+)").fullmatch
_AUTHORITIES = ("HGNC:", "MGI:", "RGD:")
_SHORTEST_WORD = 10  # a shorter one may be a rodent's symbol
_SYNONYM = NameKind.SYNONYM.value


def prepare(query: Query, resources: Resources) -> None:
    """Read `LOC7157` and `TP53|7157` as IDs, and tell a symbol from a date or a mark for no value."""
    name = query.name
    if query.refusal is Reason.MISSING:  # The mouse has `Nil`, and the fly `nan`.
        if any(e.species == query.scope.species and not e.kind and name in e.names for e in _named(query)):
            query.refusal = None
    elif not name.isalpha() and (found := _LOCUS(name) or _SYMBOL_FIRST(name) or _ID_FIRST(name)):
        genes = identifiers.resolve(resources.index, found["id"], GENE, numbers=True) or []
        key = strict_key(found["symbol"])
        agreeing = [gene for gene in genes if not key or key in map(strict_key, gene.names)]
        if agreeing and not _named(query):
            query.identified = agreeing
    elif damage.may_be_damaged(name) and not any(name in entry.names for entry in _named(query)):
        is_date = query.type == GENE and query.scope.is_alone and damage.date_symbols(name) is not None
        query.refusal = Reason.DATE if is_date else query.refusal


def _named(query: Query) -> list[Entry]:
    return query.view.entries(strict_key(query.name), GENE)


def listed(query: Query) -> list[str]:
    """Return the symbols in `DDR1 /// MIR4640` or `HBA1,HBA2`. `MMP-1, -2` is a composite."""
    items = split(query.name, _SEPARATOR) if query.type == GENE or "///" in query.name else []
    are_symbols = items and all(item[0].isalnum() and " " not in item for item in items)
    return items if are_symbols and ("//" in query.name or not split_composite(query.name)) else []


def is_unique(text: str, entry: Entry, entries: Sequence[Entry], species: int) -> bool:
    if entry.species != (species or HUMAN) and (species or not entry.species or not has_serial_number(text)):
        return False
    if entry.standing == FAMILY_STANDING or (entry.standing != RNA_STANDING and microrna_symbols(text)):
        return False
    if not entry.kind:
        return True
    # An alias here may be the official symbol of a gene elsewhere.
    for other in entries:
        if other.type == GENE and not other.kind and (other.group != entry.group or text in other.names):
            return False
    return entry.kind == _SYNONYM or not split_composite(text)  # a description is one name, with any "and"


def is_symbol_of_record(hit: Hit) -> bool:
    """NCBI has its own symbols for mitochondrial genes, and lists the committee's, `MT-TP`, as a synonym."""
    is_as_written = hit.route == Route.NAME and hit.level in (Level.SAME, Level.OTHER_CASE)
    return is_as_written and hit.entry.kind == _SYNONYM and hit.name[:3].upper() == "MT-"


def official_owners(query: Query, resources: Resources) -> list[Candidate]:
    """Return the genes whose symbol a query is: as written, of record, once, or in another case."""
    own = [c for c in query.candidates if c.entry.species and c.is_named and c.hit.route == Route.NAME]
    owners = [c for c in own if c.hit.is_preferred_name] or [c for c in own if is_symbol_of_record(c.hit)]
    if not owners and not (query.family and query.family.level < Level.LOOSE):
        former = [c for c in own if _is_former_symbol(c.hit, resources)]
        owners = former if len(former) == 1 else []
    # In the fly, `Dl` is an alias of one gene and `dl` the symbol of another.
    if not owners and not any(c.hit.level == Level.SAME or _is_learned(c, query) for c in own):
        owners = [c for c in own if not c.entry.kind and c.entry.names[0].lower() == query.name.lower()]
    if len(owners) > 1:
        # Subspecies have mitochondrial genes of their own, and the species has the lowest number.
        cards = {owner.entry.id: resources.card(owner.entry.id) for owner in owners}
        taxon = min((card.species for card in cards.values()), key=lambda taxon: (len(taxon), taxon))
        ids = [id_ for id_, card in cards.items() if card.species == taxon]
        ids = [id_ for id_ in ids if any(xref.startswith(_AUTHORITIES) for xref in cards[id_].xrefs)] or ids
        owners = [owner for owner in owners if owner.entry.id in ids]
    return owners


def _is_alias_as_written(hit: Hit) -> bool:
    return hit.route == Route.NAME and hit.level == Level.SAME and hit.entry.kind == NameKind.ALIAS


def _is_former_symbol(hit: Hit, resources: Resources) -> bool:
    """Whether an alias was the gene's symbol until a character was added: `GBA`."""
    symbol = resources.card(hit.entry.id).name if _is_alias_as_written(hit) else ""
    return any(symbol[:at] + symbol[at + 1 :] == hit.name for at in range(2, len(symbol)))


def revise_odds(query: Query, resources: Resources) -> None:
    best = max(query.candidates, key=lambda candidate: (not candidate.is_barred, candidate.odds))
    if query.refusal or not best.entry.species:
        return
    if owners := official_owners(query, resources):
        if all(candidate.entry.species for candidate in query.candidates):
            for owner in owners:
                favour(query, owner, _OFFICIAL_ODDS)
        else:  # the nomenclature tells which gene is meant, but not that a gene is
            owners[0].odds, best.odds = best.odds, owners[0].odds
        if len(owners) > 1:
            query.refusal = Reason.SHARED_SYMBOL
        elif best is not owners[0] and _is_learned(best, query):
            owners[0].note = explain.USUALLY_MEANS.format(resources.card(best.entry.id).name)
    elif alias := _overlooked_alias(query, best, resources):
        favour(query, alias, _SOLE_ALIAS_ODDS)
        alias.note = explain.SOLE_ALIAS
    elif not best.hit.is_users and _is_spelled_alike(query, best):
        query.refusal = Reason.SYMBOL_ALIKE


def _is_learned(candidate: Candidate, query: Query) -> bool:
    """Whether curated papers use the query's name for this gene or a homolog."""
    return any(sense.learned for sense in query.senses if sense.key == candidate.sense)


def _overlooked_alias(query: Query, best: Candidate, resources: Resources) -> Candidate | None:
    """The ranker may doubt `MARC2`, or prefer a looser match, where just one gene has that alias."""
    is_linked = best.odds >= resources.default_threshold * (1 + sum(each.odds for each in query.candidates))
    has_claim = best.hit.level == Level.SAME or not best.entry.kind or _is_learned(best, query)
    if query.type != GENE or query.parts or query.family or (is_linked and best.is_named and has_claim):
        return None
    owners = [each for each in query.candidates if each.is_named and _is_alias_as_written(each.hit)]
    return owners[0] if len(owners) == 1 else None


def _is_spelled_alike(query: Query, best: Candidate) -> bool:
    """Symbols that are a letter apart are different genes: `RARS` is no plural, `GRB2B` no fish's `grb2b`."""
    name, hit = query.name, best.hit
    is_word = name.isalpha() and name[1:].islower()
    if " " in name or (is_word and len(name) >= _SHORTEST_WORD):
        return False
    is_borrowed = not best.is_named and hit.level in (Level.OTHER_CASE, Level.SAME_KEY)
    if hit.entry.kind and (is_word or hit.entry.species in MAMMALS):
        is_borrowed = False  # papers use a homolog's other names in any case: "Insulin", `Bcl-xL`
    is_plural = (name.isupper() or name.istitle()) and name.lower() == hit.name.lower() + "s"
    return is_plural or ((is_borrowed or hit.route >= Route.TYPO) and not _is_learned(best, query))
