"""Fitting a user's rows and terms to an index: which concept each means, and what it adds."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from msgspec.structs import replace

from linker.concept import FAMILY, WITHDRAWN, Concept
from linker.errors import InputError
from linker.formats.spelling import to_curie
from linker.index.layout import HUMAN
from linker.index.own_terms import EVERY_CONCEPT, Pair, is_ruling, rulings
from linker.index.stack import Index
from linker.index.taxa import Taxa
from linker.index.traits import equivalent_of
from linker.kinds.table import GENE, SPECIES, TYPES
from linker.kinds.vocabularies import as_curie
from linker.sources.dictionary import Addition
from linker.sources.famplex import SYMBOL_PREFIX
from linker.sources.merge import merge
from linker.sources.table import TAXON, is_curie
from linker.text.keys import strict_key

_LOCAL = "local:"
_PUBLISHED = re.compile(
    r"(?:NCBIGene|NCBITaxon|MESH|OMIM|CHEBI|Cellosaurus|dbSNP|FPLX|HGNC|MGI|RGD|Ensembl|UniProt\w*):",
    re.IGNORECASE,
).match
_WHOLE = re.compile(r"(\d+)\.0").fullmatch
_IS_WRITABLE = re.compile(r"[^\s,;|+\x00-\x1f]{1,200}").fullmatch


def fit(additions: Iterable[Addition], base: Index, note: Callable[[str], object]) -> list[Concept]:
    """Return the records of an overlay, in the order of their IDs. `note` is told what may surprise."""
    rows = list(additions)
    ids = _Identifiers(base, rows, note)
    typed = (row for row in rows if not row.from_ontology)
    lists = ((row, name) for row in typed for name in (*row.concept.names[1:], *row.blocked) if ", " in name)
    for row, name in islice(lists, 1):
        note(f"{row.where}: {name[:60]!r} is read as one name; put | or ; between several")
    by_id: dict[str, list[Addition]] = defaultdict(list)
    for row in rows:
        by_id[ids.of_row(row) if row.concept.id else EVERY_CONCEPT].append(row)
    fitting = _Fitting(base, ids)
    for id_, same in by_id.items():
        fitting.add(id_, same)
    return sorted(fitting.records(), key=lambda record: record.id)


class _Identifiers:
    """Turns IDs as people write them into those of the index."""

    def __init__(self, base: Index, rows: list[Addition], note: Callable[[str], object]) -> None:
        self._base = base
        self._note = note
        self._taxa = Taxa(base)
        self._replaced = {old: row.concept.id for row in rows for old in row.concept.retired_ids}
        untyped = [row for row in rows if not row.concept.type and _tidy(row.concept.id).isdecimal()]
        self._type_of_numbers = self._numbered(untyped) if untyped else ""

    def _numbered(self, rows: list[Addition]) -> str:
        """Genes and taxa share their numbers, so the column as a whole must tell which these are."""
        found = {
            type_: [self._base.current(to_curie(_tidy(row.concept.id), type_)) for row in rows]
            for type_ in (GENE, SPECIES)
        }
        genes, taxa = (sum(concept is not None for concept in each) for each in found.values())
        for gene, taxon, row in zip(*found.values(), rows, strict=True):
            if genes == taxa and gene and taxon:
                raise InputError(
                    f"{row.where}: {row.concept.id} may be the gene {gene.name} or the taxon {taxon.name};"
                    f" write {gene.id} or {taxon.id}, or add a type column"
                )
        return SPECIES if taxa > genes else GENE

    def of_row(self, row: Addition) -> str:
        concept = row.concept
        if row.from_ontology:  # Its terms stay its own, though the index may have them as cross-references.
            return to_curie(concept.id, None) or concept.id
        id_ = self._curie(concept.id, concept.type or self._type_of_numbers)
        if id_ in self._replaced and self._replaced[id_] != concept.id:
            self._note(f"{row.where}: {id_} is retired; using {self._replaced[id_]}")
            return self._replaced[id_]
        meant = self._meant(id_, concept.type)
        if len(meant) > 1:
            listed = ", ".join(f"{each.id} ({each.name})" for each in meant[:5])
            raise InputError(f"{row.where}: {concept.id} may mean {listed}; write one of these IDs")
        if meant and id_ in meant[0].retired_ids:
            self._note(f"{row.where}: {id_} is retired; using {meant[0].id} ({meant[0].name})")
        return meant[0].id if meant else id_ if ":" in id_ else _LOCAL + id_

    def of_reference(self, written: str, type_: str) -> str:
        """Return the ID of a parent or a member. A gene may be given by its human symbol."""
        id_ = self._curie(written, type_)
        if meant := self._meant(id_, type_):
            return meant[0].id
        symbol = id_.removeprefix(SYMBOL_PREFIX)
        entries = self._base.entries(strict_key(symbol)) if type_ == GENE and ":" not in symbol else []
        genes = (e.id for e in entries if e.species == HUMAN and not e.kind and symbol in e.names)
        return next(genes, id_ if ":" in id_ else _LOCAL + id_)

    def _curie(self, written: str, type_: str) -> str:
        id_ = _tidy(written)
        if id_.isdecimal() and type_ not in (GENE, SPECIES):
            return id_
        return to_curie(id_, type_) or id_

    def _meant(self, id_: str, type_: str) -> list[Concept]:
        if concept := self._base.concept(id_):
            return [concept]
        found = map(self._base.concept, self._base.known_as(as_curie(id_) or id_))
        meant = [concept for concept in found if concept and type_ in ("", concept.type)]
        return meant[:1] if len(meant) == 2 and equivalent_of(meant[0]) == meant[1].id else meant

    def of_species(self, written: str, where: str) -> str:
        if taxon := TAXON(written):  # a new concept may be of a taxon that the index lacks
            return f"NCBITaxon:{taxon[1]}"
        try:
            return f"NCBITaxon:{self._taxa.resolve(written)}"
        except InputError as error:
            raise InputError(f"{where}: {error}") from None


def _tidy(id_: str) -> str:
    id_ = re.sub(r"\s*:\s*", ":", id_)
    return whole[1] if (whole := _WHOLE(id_)) else id_


class _Fitting:
    def __init__(self, base: Index, ids: _Identifiers) -> None:
        self._base = base
        self._ids = ids
        self._records: dict[str, Concept] = {}
        self._own: list[Pair] = []
        self._blocked: list[Pair] = []

    def add(self, id_: str, rows: list[Addition]) -> None:
        """Take in all that the files say about one ID."""
        blocked = [name for row in rows for name in row.blocked]
        if id_ == EVERY_CONCEPT:
            self._blocked += [(id_, name) for name in blocked]
            return
        known = self._base.concept(id_)
        if all(row.from_ontology for row in rows) and _is_foreign(rows, known):
            return
        if is_ruling(rows[0].concept):  # from an export
            self._records[id_] = rows[0].concept
            return
        record = self._patch(known, rows) if known else self._new(id_, rows)
        # Names are carried between homologs, and between equivalents.
        concept = known or record
        twin = equivalent_of(concept)
        self._blocked += [(i, name) for i in (id_, twin, concept.homolog_group) if i for name in blocked]
        if record != Concept(record.id, record.type, record.name) or not known:
            self._records[id_] = record

    def _new(self, id_: str, rows: list[Addition]) -> Concept:
        where, type_ = rows[0].where, next((row.concept.type for row in rows if row.concept.type), "")
        named = [row.concept.name for row in rows if row.concept.name]
        if not named and not _PUBLISHED(id_):
            named = [name for row in rows for name in (*row.concept.synonyms, *row.concept.aliases)]
        if not (named and type_):
            raise InputError(
                f"{where}: the index has no concept {rows[0].concept.id[:60]!r}; correct the ID, use an index"
                " that has it, or give a type and a name to make a new concept"
            )
        if not (is_curie(id_) and _IS_WRITABLE(id_)):
            raise InputError(
                f"{where}: {id_[:60]!r} is no ID: it may have 200 characters, and no spaces or any of , ; | +"
            )
        record = self._merged(Concept(id_, type_, named[0]), rows)
        self._own.append((id_, record.name))
        if type_ == GENE and record.members:
            return replace(record, category=record.category or FAMILY)
        return replace(record, species=record.species or f"NCBITaxon:{HUMAN}") if type_ == GENE else record

    def _patch(self, known: Concept, rows: list[Addition]) -> Concept:
        if not known.is_linked and not all(row.concept.category == known.category for row in rows):
            why = "was withdrawn" if known.category == WITHDRAWN else "is a heading that no mention links to"
            raise InputError(
                f"{rows[0].where}: {known.id} {why}; remove the row, or give it an ID of your own"
            )
        record = self._merged(Concept(known.id, known.type, known.name), rows)
        if record.species and known.species:
            if self._base.species_of(record.species) != self._base.species_of(known.species):
                raise InputError(
                    f"{rows[0].where}: {known.id} ({known.name}) is of {known.species}, not {record.species}"
                )
            record = replace(record, species="")
        # The index's own name beside new ones only says which concept is meant.
        if any(row.concept.names == (known.name,) and not row.blocked for row in rows):
            self._own.append((known.id, known.name))
        return record

    def _merged(self, start: Concept, rows: list[Addition]) -> Concept:
        parts = [start]
        for row in rows:
            concept = row.concept
            if concept.type not in ("", start.type):
                raise InputError(
                    f"{row.where}: {start.id} ({start.name}) has the type {start.type}, not {concept.type};"
                    " correct the type or the ID"
                )
            names = (concept.name,) if concept.name.lower() not in ("", start.name.lower()) else ()
            self._own += [(start.id, name) for name in (*names, *concept.synonyms, *concept.aliases)]
            part = replace(concept, id=start.id, type=start.type, name="", synonyms=names + concept.synonyms)
            parts.append(part if row.from_ontology else self._with_references(part, row.where))
        return merge(parts)

    def _with_references(self, part: Concept, where: str) -> Concept:
        for id_ in (*part.xrefs, *part.retired_ids):
            if not is_curie(id_) or not id_.isprintable():
                raise InputError(
                    f"{where}: the ID {id_[:60]!r} needs a prefix and no spaces, as in CAS:50-78-2"
                )
        return replace(
            part,
            species=part.species and self._ids.of_species(part.species, where),
            parents=tuple(self._ids.of_reference(id_, part.type) for id_ in part.parents),
            members=tuple(self._ids.of_reference(id_, GENE) for id_ in part.members),
        )

    def records(self) -> Iterator[Concept]:
        # A build keeps only the members that it has records of.
        for id_ in sorted({id_ for record in self._records.values() for id_ in record.members}):
            if id_ not in self._records:
                if not (gene := self._base.concept(id_)):
                    raise InputError(f"the index has no gene {id_.removeprefix(_LOCAL)}, which is a member")
                self._records[id_] = Concept(gene.id, gene.type, gene.name)
        types = {r.type for r in self._records.values() if r.is_linked} - {*TYPES}
        for ruling in rulings(self._own, self._blocked, types):
            self._records[ruling.id] = merge([ruling, self._records.get(ruling.id, ruling)])
        return iter(self._records.values())


def _is_foreign(rows: list[Addition], known: Concept | None) -> bool:
    """Whether an ontology's term is only a reference to another's, or one that the index types otherwise."""
    if known:
        return known.type != rows[0].concept.type or not known.is_linked
    return not any(row.concept.name for row in rows)
