"""What is said of one cell."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, Protocol, Unpack

from msgspec import Struct
from msgspec.structs import replace

from linker.concept import Concept
from linker.link import Candidate, Link, Status
from linker.linking.options import Choices

CellStatus = Status | Literal["missing", "date", "number"]
_AT_ONCE = 20_000
_LONGEST_NOTE = 200


class AnyLinker(Protocol):
    """A `Linker` or a `Client`."""

    def link_many(
        self, texts: Iterable[str], type: str | None = None, **choices: Unpack[Choices]
    ) -> list[Link]: ...

    def lookup(self, id: str) -> Concept | None: ...


class Answer(Struct, frozen=True, gc=False):
    status: CellStatus
    """A link's status; `missing` for no value; `date` or `number` for a symbol that a spreadsheet damaged."""
    ids: tuple[str, ...] = ()
    name: str = ""
    type: str = ""
    species: str = ""
    score: float | None = None
    runner_up: str = ""
    """The best candidate not linked, as `NCBIGene:5742 (PTGS1)`; all of them for a damaged symbol."""
    note: str = ""
    xrefs: tuple[str, ...] = ()


MISSING = Answer("missing")


def each_link(linker: AnyLinker, texts: Sequence[str], type_: str | None, choices: Choices) -> Iterator[Link]:
    """Links are larger than answers, so only a batch of them is held."""
    for start in range(0, len(texts), _AT_ONCE):
        yield from linker.link_many(texts[start : start + _AT_ONCE], type_, **choices)


def answer_of(link: Link) -> Answer:
    ids, candidates, score = link.ids, link.candidates, link.score if link.ids else None
    if link.parts:
        parts = list(map(answer_of, link.parts))
        runner_up = "|".join(part.runner_up for part in parts if part.runner_up)
        xrefs = tuple({xref: None for part in parts for xref in part.xrefs})
        unlinked = [part.text for part in link.parts if not part.ids]
        note = f"not linked: {', '.join(unlinked)}"[:_LONGEST_NOTE] if unlinked else ""
    elif not ids:
        tied = [c for c in candidates if link.status == "ambiguous" and c.name == candidates[0].name]
        return Answer(link.status, type=link.type, runner_up=shown(tied or candidates[:1]), note=link.reason)
    else:
        best = candidates[0]
        others = candidates[1:] if best.id == ids[0] or link.species else candidates
        runner_up, note = shown(others[:1]) if others else "", best.note
        xrefs = best.xrefs if best.id == ids[0] else ()
    if link.family and link.family.id not in ids:
        note = note or f"names the family {link.family.id}"
    return Answer(link.status, ids, link.name, link.type, link.species, score, runner_up, note, xrefs)


def with_own_xrefs(linker: AnyLinker, answers: list[Answer]) -> list[Answer]:
    """A homolog is no candidate of its link, so its other IDs must be looked up."""
    ids = list({id_: None for answer in answers for id_ in answer.ids})
    xrefs = {link.text: answer_of(link).xrefs for link in each_link(linker, ids, None, {})}
    return [replace(answer, xrefs=tuple(x for id_ in answer.ids for x in xrefs[id_])) for answer in answers]


def shown(candidates: Iterable[Candidate]) -> str:
    return "|".join([f"{candidate.id} ({candidate.name})" for candidate in candidates])
