"""Link a column: settle each row's type and species, and link each distinct value as a lone name."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TypeVar, Unpack

from msgspec import Struct

from linker.columns.answers import MISSING, Answer, AnyLinker, answer_of, each_link, with_own_xrefs
from linker.columns.damage import DamagedCells
from linker.columns.inference import infer_species, infer_type, type_of_cell
from linker.errors import InputError
from linker.facade import as_text
from linker.kinds.table import TYPES_OF_OPTION, kind_of
from linker.linking.options import Choices, Options
from linker.text.cells import is_missing, unwrapped, value_of

K = TypeVar("K", bound=Hashable)


class LinkedColumn(Struct, frozen=True):
    answers: list[Answer]
    """One for each distinct cell."""
    places: list[int]
    """For each row, the place of its answer."""
    inferred: dict[str, str]
    """The `type` and the `species` that were judged from the values, where any were."""

    def rows(self) -> list[Answer]:
        return [self.answers[place] for place in self.places]

    def statuses(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for place, rows in Counter(self.places).items():
            counts[self.answers[place].status] += rows
        return counts


def link_column(
    linker: AnyLinker,
    values: Iterable[object],
    type: str | None = None,
    *,
    row_types: Iterable[object] | None = None,
    row_species: Iterable[object] | None = None,
    header: str = "",
    **choices: Unpack[Choices],
) -> LinkedColumn:
    """Link the cells of a column. A type or a species that is not given is judged from all its values.

    `row_types` and `row_species` give each row its own. The `header` tells what bare numbers are IDs of.
    """
    if isinstance(values, str):
        raise InputError("link_column takes a list of cells: use link for one mention")
    if type and row_types is not None:
        raise InputError("give one type or a column of types, not both")
    if choices.get("species") and row_species is not None:
        raise InputError("give one species or a column of species, not both")
    linker.link_many([""], type, **choices)  # Bad options are no row's fault.
    cells, column = _texts(values), _Column(linker, header, choices)
    if row_types is None and row_species is None:
        distinct, places = _numbered(cells)
        texts = list(map(unwrapped, distinct))
        found = column.answers({(type or "", ""): texts})[type or "", ""]
        return LinkedColumn([found.get(text, MISSING) for text in texts], places, column.inferred)
    types = [type or ""] * len(cells) if row_types is None else _texts(row_types)
    species = [""] * len(cells) if row_species is None else _texts(row_species)
    if not len(cells) == len(types) == len(species):
        raise InputError("a column of types or species must have as many rows as the column that is linked")
    triples, places = _numbered(list(zip(cells, types, species, strict=True)))
    rows = [(unwrapped(text), (value_of(label), value_of(taxon))) for text, label, taxon in triples]
    groups = defaultdict(list)
    for text, group in rows:
        groups[group].append(text)
    answers = column.answers(groups)
    return LinkedColumn([answers[group].get(text, MISSING) for text, group in rows], places, column.inferred)


def _texts(values: Iterable[object]) -> list[str]:
    return [value if value.__class__ is str else as_text(value) for value in values]


def _numbered(keys: Sequence[K]) -> tuple[list[K], list[int]]:
    """Return the distinct keys, and each key's place among them."""
    places: dict[K, int] = {}
    found = [places.setdefault(key, len(places)) for key in keys]
    return list(places), found


class _Column:
    """Links groups of values, each under a type and a species as the table spells them, or "" for none."""

    def __init__(self, linker: AnyLinker, header: str, choices: Choices) -> None:
        self._linker, self._header, self._choices = linker, header, choices
        self.inferred: dict[str, str] = {}

    def answers(
        self, groups: Mapping[tuple[str, str], list[str]]
    ) -> dict[tuple[str, str], dict[str, Answer]]:
        values = {group: list(filter(None, dict.fromkeys(texts))) for group, texts in groups.items()}
        untyped = [t for (label, _), texts in values.items() if not label for t in texts if not is_missing(t)]
        common = infer_type(self._linker, untyped, self._header) if untyped else None
        if untyped:
            self.inferred["type"] = common or "mixed"
        if common and not any(label for label, _ in groups):
            self._refuse_options(common)
        answers: dict[tuple[str, str], dict[str, Answer]] = {group: {} for group in groups}
        typed = []
        for group, texts in values.items():
            try:
                typed += [(group, *each) for each in self._by_type(texts, group[0] or common).items()]
            except InputError as error:
                answers[group] = _refused(texts, "", error)
        usual = self._choices.get("species") or self._species([each[1:] for each in typed if not each[0][1]])
        for group, type_, texts in typed:
            species = group[1] or (usual if kind_of(type_).per_species else self._choices.get("species"))
            has_species = type_ in TYPES_OF_OPTION["species"]
            answers[group] |= self._linked(texts, type_, species if has_species else None)
        return answers

    def _refuse_options(self, type_: str) -> None:
        given = {name for name, value in self._choices.items() if value and value != getattr(Options(), name)}
        for name, types in TYPES_OF_OPTION.items():
            if name in given and type_ not in types:
                raise InputError(
                    f"the values are of the type {type_}, to which the option {name!r} does not apply: "
                    "leave it out, or give the type"
                )

    def _by_type(self, texts: list[str], label: str | None) -> Mapping[str, list[str]]:
        if label:
            return {self._linker.link_many([""], label)[0].type: texts}
        typed = defaultdict(list)
        for link in each_link(self._linker, texts, None, {}):
            typed[type_of_cell(link)].append(link.text)
        return typed

    def _species(self, typed: list[tuple[str, list[str]]]) -> str | None:
        """Judge the species of the values whose kind has one."""
        values = [(type_, text) for type_, texts in typed if kind_of(type_).per_species for text in texts]
        if not (texts := [text for _, text in values if not is_missing(text)]):
            return None
        taxon = infer_species(self._linker, texts, values[0][0])
        concept = self._linker.lookup(taxon)
        self.inferred["species"] = f"{concept.name} ({taxon})" if concept else taxon
        return taxon

    def _linked(self, texts: list[str], type_: str, species: str | int | None) -> dict[str, Answer]:
        linker, has_symbols = self._linker, kind_of(type_).per_species
        choices: Choices = {**self._choices, "species": species}
        try:
            linker.link_many([""], species=species)
        except InputError as error:
            return _refused(texts, type_, error)
        names = [text for text in texts if not is_missing(text)]
        damaged = DamagedCells(linker, names, type_, choices) if has_symbols else None
        answers = [
            MISSING
            if link.name != link.text and len(names) < len(texts) and is_missing(link.text)
            else (damaged and damaged.flag(link)) or answer_of(link)
            for link in each_link(linker, texts, type_, choices)
        ]
        if has_symbols and choices.get("homologs_in"):
            answers = with_own_xrefs(linker, answers)
        return dict(zip(texts, answers, strict=True))


def _refused(texts: list[str], type_: str, error: InputError) -> dict[str, Answer]:
    return {text: Answer("none", type=type_, note=str(error)) for text in texts if not is_missing(text)}
