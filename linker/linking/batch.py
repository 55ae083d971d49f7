"""What the stages hand on.

A mention is a `Query` in a `Scope`. Its `Search` collects `Hit`s, which are grouped into `Sense`s. Each sense
gives one or more `Candidate`s, and the best of those becomes the link.
"""

from collections.abc import Sequence
from enum import Enum
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING

from msgspec import Struct

from linker.concept import Concept
from linker.document import Mention
from linker.index.layout import Entry
from linker.link import Link
from linker.linking.hits import Form, Hit, Route
from linker.linking.options import Options
from linker.linking.view import View
from linker.text.analysis import Analysis, Span

if TYPE_CHECKING:
    from linker.linking.evidence.species import SpeciesEvidence
    from linker.linking.explain import Reason

ABSENT = 99
"""A quality or a level where there is no hit."""
ANY_SPECIES = 0


class Scope(Struct, eq=False):
    """What queries share: the caller's options, and their document if they have one."""

    options: Options
    view: View
    threshold: float
    species: int
    """Whose genes are meant, or 0 where that is open."""
    homologs_in: int
    document: Analysis | None = None
    """`None` for lone names, which are no evidence for each other."""
    mentions: Sequence[Mention] = ()
    """The document's, in the order of the text, with plain text and our types."""
    species_evidence: "SpeciesEvidence | None" = None

    @property
    def is_alone(self) -> bool:
        return self.document is None


class Guessing(Enum):
    """What the fuzzy retrievers may try, where the exact ones leave a search unsettled."""

    ANY, TYPOS, NONE = range(3)


class Search(Struct, eq=False, gc=False):
    """What the retrievers have found for a text. It owes nothing to a document, so queries share it."""

    text: str
    type: str | None
    view: View
    key: str
    hits: list[Hit] = []
    counts: dict[str, int] = {}
    """By ID: the training documents that linked this text to it."""
    is_known: bool = False
    """The dictionary has the text as it stands."""
    is_settled: bool = False
    """No further retriever need look."""
    guessing: Guessing = Guessing.ANY
    is_unique: bool = False
    """It was narrowed to the one concept that has the name: see `unique`."""
    likely_type: str | None = None
    """The type, or the one that a head word tells."""
    bare: str = ""
    """The text without the words and the prefix around its name."""


class Candidate(Struct, gc=False):
    """A concept to be ranked."""

    entry: Entry
    hit: Hit
    """Its own or, where it has none, that of its homolog or its equivalent."""
    form: int
    sense: str
    row: bytes
    """Its features so far."""
    odds: float = 0.0
    """Against there being no link."""
    is_barred: bool = False
    """It is shown, after the others, and never linked."""
    note: str = ""

    @property
    def is_named(self) -> bool:
        """Whether its hit is of one of its own names."""
        return self.hit.entry.id == self.entry.id

    def with_features(self, more: bytes) -> "Candidate":
        """Return a query's own copy of a sense's candidate."""
        return Candidate(self.entry, self.hit, self.form, self.sense, self.row + more)


class Sense(Struct, gc=False):
    """One thing that a mention may mean: a concept with its equivalent, or a gene with its homologs."""

    key: str
    best: Hit
    form: int
    order: int
    """Lower is likelier. A name that the document gives for the mention outranks the mention's own."""
    hits: dict[str, Hit]
    """The best of each concept."""
    # The best hit by the mention's own text, by one of its other forms, and in a mammal.
    own_quality: int = ABSENT
    other_quality: int = ABSENT
    mammal_quality: int = ABSENT
    votes: int = 0  # hits in all
    learned: int = 0  # training documents that give it for the mention's own text
    other_learned: int = 0  # and for its other forms
    is_member: bool = False  # of a family that the mention names
    popularity: int = 0
    row: bytes = b""
    candidates: dict[int, list[Candidate]] = {}
    """By species, as far as any query has asked; under `ANY_SPECIES` for a kind that has none."""


class Query(Struct, eq=False, gc=False):
    """A name to link. In a document it stands for all its occurrences, which are taken to mean one thing."""

    text: str
    type: str | None
    scope: Scope
    view: View
    spans: Sequence[Span] = ()
    attached: int = 0
    """The species that is named right before it."""
    form: int = Form.OWN
    is_aside: bool = False
    """It was asked on behalf of another query, and is no evidence for the rest."""
    may_be_unique: bool = True

    # `prepare` fills these in.
    name: str = ""
    """What to search for; nothing where the query is answered by other means."""
    identified: list[Concept] | None = None
    """What it means, where it is an identifier."""
    refusal: "Reason | None" = None
    """Why there is no link, whatever the candidates are."""
    note: str = ""
    forms: Sequence["Query"] = ()
    """The other texts that stand for it in its document, surest first."""
    splits: Sequence[list["Query"]] = ()
    """The ways to read it as several names, until `choose_parts` has taken one or none."""
    parts: Sequence["Query"] = ()
    is_list: bool = False
    """Its parts are the answer. Else they compete with the whole."""

    # The later stages fill these in.
    search: Search | None = None
    senses: Sequence[Sense] = ()
    """Likeliest first."""
    family: Hit | None = None  # the gene family that it names
    species: int = 0
    """Whose genes its candidates are, or would have to be, where that is not in doubt."""
    candidates: list[Candidate] = []
    link: Link = Link("")

    def further(self, text: str, type_: str | None) -> "Query":
        """Return a query for another text at the same place."""
        return Query(text, type_, self.scope, self.view, self.spans, self.attached, is_aside=self.is_aside)

    def in_form(self, name: str, form: int, search: Search | None = None) -> "Query":
        """Return a query for a text that stands for this one. It is searched for, and not linked itself."""
        return Query(name, self.type, self.scope, self.view, form=form, name=name, search=search)

    @property
    def is_defined(self) -> bool:
        return bool(self.forms) and self.forms[0].form == Form.DEFINED

    @property
    def is_found(self) -> bool:
        """Whether it is an identifier, or its search has a hit."""
        return not self.refusal and bool(self.identified or (self.search and self.search.hits))

    @property
    def sure_sense(self) -> str:
        """The likeliest sense, where a name leads straight to it."""
        return self.senses[0].key if self.senses and self.senses[0].best.route <= Route.LAST_SURE else ""


class Batch:
    def __init__(self, mentions: list[Query]) -> None:
        self.queries = mentions
        """All that get a link. Those of one scope stand together, and parts come before their whole."""

    def by_scope(self) -> list[tuple[Scope, list[Query]]]:
        queries = self.queries
        if queries and queries[0].scope is queries[-1].scope:
            return [(queries[0].scope, queries)]
        return [(scope, list(same)) for scope, same in groupby(queries, attrgetter("scope"))]

    def searched(self) -> list[Query]:
        """Return all that still have a name to search for, the forms and the splits of queries included."""
        parts = [part for query in self.queries for split in query.splits for part in split]
        return [
            each
            for query in self.queries + parts
            if query.name and not query.search
            for each in (query, *query.forms)
        ]
