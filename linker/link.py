"""What linking a mention gives: a link, and the candidates that it was chosen from."""

from typing import Literal

from msgspec import Struct

from linker.concept import Term

Status = Literal["exact", "alias", "fuzzy", "ambiguous", "none"]
_LONGEST_SHOWN = 60


class Candidate(Struct, frozen=True, gc=False):
    """A concept that a mention may mean."""

    id: str
    name: str
    type: str
    score: float
    """The probability that the mention means this concept."""
    matched: str
    """The name of the concept that matched."""
    why: str
    xrefs: tuple[str, ...] = ()
    species: str = ""
    homolog_group: str = ""
    via: str = ""
    """The homolog or the equivalent concept whose name matched, where it was not this one's own."""
    note: str = ""
    """What else to know, such as that a dose was left out of the mention."""


class Family(Struct, frozen=True, gc=False):
    """A protein family or complex, with its member genes."""

    id: str
    name: str
    members: tuple[Term, ...] = ()


class Variant(Struct, frozen=True, gc=False):
    """The components of a sequence variant. Those that the mention does not give are empty."""

    level: str = ""
    """`p` for protein; `c`, `g`, `r` or `m` for nucleotides."""
    kind: str = ""
    """`SUB`, `DEL`, `INS`, `INDEL`, `DUP`, `FS` or `Allele`."""
    position: str = ""
    reference: str = ""
    alternate: str = ""
    notation: str = ""
    """The components as BioRED spells them: `p|SUB|V|600|E`."""
    gene: str = ""


class Link(Struct, frozen=True, gc=False):
    """The answer for one mention."""

    text: str
    ids: tuple[str, ...] = ()
    """CURIEs: several for a composite mention, none for no link."""
    name: str = ""
    type: str = ""
    score: float = 0.0
    """The probability that the best candidate is right, whether or not it passed the threshold."""
    status: Status = "none"
    candidates: tuple[Candidate, ...] = ()
    species: str = ""
    homolog_group: str = ""
    organs: tuple[Term, ...] = ()
    family: Family | None = None
    variant: Variant | None = None
    parts: tuple["Link", ...] = ()
    """The links of a composite mention, one for each part."""
    reason: str = ""
    """Why there is no link."""

    def __repr__(self) -> str:
        if ids := " ".join(self.ids):
            answer = f"{ids} {brief(self.name)} ({self.type}, {self.status}, {self.score:.2f})"
        else:
            notation = f" {self.variant.notation}" if self.variant and self.variant.notation else ""
            answer = f"no ID{notation}" + (f" ({self.reason})" if self.reason else "")
        return f"<Link {brief(self.text)}: {answer}>"


def brief(text: str) -> str:
    """Return the start of a text, quoted, for a prompt."""
    return repr(text if len(text) <= _LONGEST_SHOWN else text[: _LONGEST_SHOWN - 1] + "…")
