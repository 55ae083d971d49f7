"""The answers of the Reconciliation Service API 0.2. This runs in a worker."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Annotated, Any

from msgspec import Meta, Struct

from linker.appearance import address_of
from linker.concept import Concept
from linker.errors import InputError
from linker.facade import Linker
from linker.kinds.table import CELL_LINE, CHEMICAL, DISEASE, GENE, SPECIES
from linker.link import Candidate, Link
from linker.linking.options import MOST_CANDIDATES
from linker.service.limits import LARGEST_BATCH, LONGEST_TEXT, check_limit
from linker.service.work import Session

Json = dict[str, Any]
SURE = 0.9
"""The probability from which a cell is matched without a curator's look."""
_SUGGESTIONS = 10
_GENES_OF = {"human_gene": "NCBITaxon:9606", "mouse_gene": "NCBITaxon:10090"}
"""Types that spare a curator a column in which every row has the same species."""
_QUERY_PROPERTIES = {"species": "Species", "context": "Context"}


class _Entity(Struct):
    id: str


_Value = str | int | float | bool | _Entity | None


class _Constraint(Struct):
    pid: str
    v: _Value | list[_Value] = None


class _Query(Struct):
    query: str = ""
    type: str | list[str] | None = None
    limit: Annotated[float, Meta(ge=1)] = 5
    properties: list[_Constraint] = []


class _Batch(Struct):
    queries: dict[str, _Query]


class _Extension(Struct):
    ids: list[str]
    properties: list[_Entity]


class _Typed(Struct):
    """The parameters of an address."""

    prefix: str = ""
    cursor: str = "0"
    limit: str = "100"
    type: str = ""
    id: str = ""


def type_entry(type_: str) -> Json:
    return {"id": type_, "name": type_.replace("_", " ").capitalize()}


def _plain_type(type_: str) -> str:
    return GENE if type_ in _GENES_OF else type_


def _reconcile(session: Session, request: _Batch) -> Json:
    check_limit(len(request.queries), LARGEST_BATCH, "a batch", "items")
    results = {}
    for key, query in request.queries.items():
        session.stop_if_abandoned()
        results[key] = {"result": _candidates(session.linker, query)}
    return results


def _candidates(linker: Linker, query: _Query) -> list[Json]:
    given = _constraints(query)
    context = " ".join(given["context"])
    check_limit(len(context), LONGEST_TEXT, "a context", "characters")
    types = [query.type] if isinstance(query.type, str) else query.type or []
    check_limit(len(types) * len(given["species"] or [""]), MOST_CANDIDATES, "a query", "types and species")
    top = int(min(query.limit, MOST_CANDIDATES))
    answers = [
        _answer(linker, query.query, type_, species, context, top)
        for type_ in types or [""]
        for species in given["species"] or [_GENES_OF.get(type_, "")]
    ]
    links = [link for link, _ in answers]
    sure = {link.ids for link, is_sure in answers if is_sure}
    found = [each for link in links for part in (link, *link.parts) for each in part.candidates]
    best: dict[str, Candidate] = {}
    for candidate in sorted(found, key=lambda each: -each.score):
        best.setdefault(candidate.id, candidate)
    return [_candidate(linker, each, sure == {(each.id,)}) for each in list(best.values())[:top]]


def _answer(linker: Linker, name: str, type_: str, species: str, context: str, top: int) -> tuple[Link, bool]:
    """Return a cell's link, and whether it needs no curator."""
    link_name = partial(linker.link, name, _plain_type(type_), context=context, top=top)
    try:
        link = link_name(species=species or None)
    except InputError:
        # One row's unknown species must not fail the others. An unknown type fails again here.
        link, species = link_name(), ""
    # Most symbols are those of several species' genes, so without a species only an ID is sure.
    guesses_species = link.type == GENE and link.species and not species
    return link, _is_sure(link) and (not guesses_species or linker.lookup(name) is not None)


def _is_sure(link: Link) -> bool:
    """A family's name links to one member, which is a convention of corpora and no match."""
    is_one = len(link.ids) == 1 and not link.parts and (not link.family or link.family.id in link.ids)
    return is_one and link.status in ("exact", "alias") and link.score >= SURE


def _constraints(query: _Query) -> dict[str, list[str]]:
    given: dict[str, list[str]] = {name: [] for name in _QUERY_PROPERTIES}
    for constraint in query.properties:
        if constraint.pid not in given:
            raise InputError(f"a query cannot use {constraint.pid[:80]!r}: use {' or '.join(given)}")
        values = constraint.v if isinstance(constraint.v, list) else [constraint.v]
        given[constraint.pid] += filter(None, map(_text, values))
    return given


def _text(value: _Value) -> str:
    if isinstance(value, _Entity):
        return value.id
    # A spreadsheet's 10090 may arrive as 10090.0.
    return "" if value is None else str(value).strip().removesuffix(".0")


def _candidate(linker: Linker, candidate: Candidate, match: bool) -> Json:
    species = _name(linker, candidate.species) if candidate.species else ""
    return {
        "id": candidate.id,
        "name": candidate.name or candidate.id,
        "description": "; ".join(filter(None, (candidate.id, species, candidate.why))),
        "type": [type_entry(candidate.type)],
        "score": round(100 * candidate.score, 1),
        "match": match,
    }


def _name(linker: Linker, id_: str) -> str:
    concept = linker.index.concept(id_)
    return (concept and concept.name) or id_


class _Property(Struct):
    name: str
    values: Callable[[Concept], Iterable[str | None]]
    types: tuple[str, ...] = ()
    """Those that it is proposed for; all if empty."""
    are_entities: bool = False


def _xrefs(prefix: str) -> Callable[[Concept], list[str]]:
    return lambda concept: [id_ for id_ in (concept.id, *concept.xrefs) if id_.startswith(f"{prefix}:")]


_PROPERTIES = {
    "id": _Property("ID", lambda c: [c.id]),
    "name": _Property("Preferred name", lambda c: [c.name]),
    "type": _Property("Type", lambda c: [c.type]),
    "synonyms": _Property("Synonyms", lambda c: dict.fromkeys((*c.synonyms, *c.aliases))),
    "species": _Property("Species", lambda c: [c.species], (GENE, CELL_LINE), True),
    "homologs": _Property("Homologs", lambda c: c.homologs, (GENE,), True),
    "organs": _Property("Organs", lambda c: [organ.id for organ in c.organs], (DISEASE,), True),
    "parents": _Property("Parents", lambda c: c.parents, (DISEASE, CHEMICAL, SPECIES, CELL_LINE), True),
    "xrefs": _Property("Cross-references", lambda c: c.xrefs),
    "hgnc": _Property("HGNC ID", _xrefs("HGNC"), (GENE,)),
    "ensembl": _Property("Ensembl ID", _xrefs("Ensembl"), (GENE,)),
    "omim": _Property("OMIM ID", _xrefs("OMIM"), (GENE, DISEASE)),
    "mesh": _Property("MeSH ID", _xrefs("MESH"), (DISEASE, CHEMICAL)),
    "chebi": _Property("ChEBI ID", _xrefs("CHEBI"), (CHEMICAL,)),
    "cas": _Property("CAS number", _xrefs("CAS"), (CHEMICAL,)),
    "url": _Property("Database page", lambda c: [address_of(c.id)]),
}


def _extend(session: Session, request: _Extension) -> Json:
    check_limit(len(request.ids), LARGEST_BATCH, "a batch", "items")
    wanted = dict.fromkeys(each.id for each in request.properties)
    if unknown := [id_ for id_ in wanted if id_ not in _PROPERTIES]:
        raise InputError(f"unknown property {unknown[0][:80]!r}: use one of {', '.join(_PROPERTIES)}")
    rows = {}
    for id_ in request.ids:
        session.stop_if_abandoned()
        concept = session.linker.lookup(id_)
        rows[id_] = {each: _cells(session.linker, concept, _PROPERTIES[each]) for each in wanted}
    return {"meta": [{"id": each, "name": _PROPERTIES[each].name} for each in wanted], "rows": rows}


def _cells(linker: Linker, concept: Concept | None, property_: _Property) -> list[Json]:
    values = filter(None, property_.values(concept) if concept else ())
    return [{"id": v, "name": _name(linker, v)} if property_.are_entities else {"str": v} for v in values]


def _propose(session: Session, request: _Typed) -> Json:
    fitting = [
        {"id": id_, "name": each.name}
        for id_, each in _PROPERTIES.items()
        if not (request.type and each.types) or _plain_type(request.type) in each.types
    ]
    return {"type": request.type, "properties": fitting[: _number(request.limit, "limit")]}


def _number(text: str, name: str) -> int:
    if not (text.isdecimal() and len(text) < 10):
        raise InputError(f"{name} must be a whole number")
    return int(text)


def _suggest_entity(session: Session, request: _Typed) -> Json:
    type_ = _plain_type(request.type) if _plain_type(request.type) in session.linker.types else None
    skipped = _number(request.cursor, "cursor")
    found = session.linker.suggest(request.prefix, type_, top=min(skipped + _SUGGESTIONS, MOST_CANDIDATES))
    return {
        "result": [
            {
                "id": each.id,
                "name": each.name,
                "description": "; ".join(
                    filter(None, (each.matched if each.matched != each.name else "", each.species))
                ),
                "notable": [type_entry(each.type)],
            }
            for each in found[skipped:]
        ]
    }


def _starting(entries: Iterable[Json], request: _Typed) -> Json:
    start = request.prefix.strip().lower()
    found = [each for each in entries if start in each["name"].lower() or start in each["id"].lower()]
    return {"result": found[_number(request.cursor, "cursor") :]}


def _suggest_type(session: Session, request: _Typed) -> Json:
    return _starting(map(type_entry, (*session.linker.types, *_GENES_OF)), request)


def _suggest_property(session: Session, request: _Typed) -> Json:
    names = _QUERY_PROPERTIES | {id_: each.name for id_, each in _PROPERTIES.items()}
    return _starting(({"id": id_, "name": name} for id_, name in names.items()), request)


def _describe(session: Session, request: _Typed) -> Json:
    """What a preview shows."""
    concept = session.linker.lookup(request.id)
    if concept is None:
        return {"name": request.id, "facts": {"Note": ["This index does not have that ID."]}}
    facts = {}
    for each in (_PROPERTIES[id_] for id_ in ("id", "type", "species", "synonyms", "organs", "parents")):
        facts[each.name] = [cell.get("name") or cell["str"] for cell in _cells(session.linker, concept, each)]
    return {"name": concept.name or concept.id, "facts": facts}


HANDLERS: dict[str, Callable[[Session, Any], Json]] = {
    "reconcile": _reconcile,
    "reconcile/extend": _extend,
    "reconcile/properties": _propose,
    "reconcile/suggest/entity": _suggest_entity,
    "reconcile/suggest/type": _suggest_type,
    "reconcile/suggest/property": _suggest_property,
    "reconcile/preview": _describe,
}
