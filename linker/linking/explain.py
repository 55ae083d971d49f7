"""All that linking says in words. Code decides on these constants, never on their text."""

from enum import Enum
from functools import cache

from linker.index.layout import NameKind
from linker.kinds.table import kind_of
from linker.link import Status
from linker.linking.hits import Form, Route
from linker.linking.options import LONGEST_MENTION


class Reason(Enum):
    """Why there is no link."""

    NO_HITS = "no name is like it"
    BELOW_THRESHOLD = "the best candidate scores below the threshold of {threshold:g}"
    LOOK_ALIKE = "the nearest name differs in a way that changes the meaning"
    TOO_LONG = f"longer than {LONGEST_MENTION:,} characters"
    MISSING = "it is a mark for a missing value"
    DENIED = "it denies or doubts what it names"
    NO_ITEM = "none of the names that it lists has a link"
    BLOCKED = "your dictionary blocks this name"
    UNKNOWN_ID = "the index has no {type} with this ID"
    WITHDRAWN_ID = "this ID was withdrawn"
    SHARED_ID = "several concepts have this ID"
    SHARED_SYMBOL = "several genes have this symbol"
    SYMBOL_ALIKE = "no gene has this symbol, and one that is spelled alike is usually another gene"
    DATE = "a date: a spreadsheet may have made it of a gene symbol"
    ROUNDED_NUMBER = "a rounded number: a spreadsheet may have made it of a RIKEN clone ID"
    DAY_NUMBER = "a number among symbols: a date that a spreadsheet made of a symbol, or an Entrez ID"
    NOT_IN_SPECIES = "no gene of {species} has this name: give the species of a candidate"
    NO_GENES = "the index has no genes of {species}"
    MANY_SPECIES = "several species have a gene of this name, and the text names none of them"
    NO_HOMOLOG = "{name} has no known homolog in {species}"
    NO_NOTATION = "no notation of a variant is like it"
    NO_GENE = "its gene is not known: name it in the mention or the context"
    NOT_HUMAN = "dbSNP has human variants only, and {name} is not a human gene"
    NO_RECORD = "the index has no rs number for this change in {name}"
    SEVERAL_RECORDS = "several rs numbers fit this change"

    def words(self, **details: object) -> str:
        return self.value.format(**details)


class Problem:
    """Why a mention of a document is passed through."""

    OUTSIDE = "span outside the text"
    DIFFERS = "span text differs"
    TOO_LONG = "span too long"
    UNKNOWN_LABEL = "unknown label"


IDENTIFIER = "identifier"
SOLE_ALIAS = "the only gene that has this alias"
READ_AS = "read as {!r}"
USUALLY_MEANS = "the official symbol, but in papers it more often means {}"
NO_HOMOLOGS_IN = "the index has no genes of {}: build it with them to report homologs there"
_NAME_KINDS = ("preferred name", "synonym", "alias", "related name", "name", "everyday name")
EVERYDAY = len(NameKind)
_LEVELS = ("", ", ignoring punctuation", ", ignoring case", ", ignoring case and punctuation", ", normalised")
_TRIMMINGS = {
    Route.TRIMMED: ", without the words around it",
    Route.PREFIXED: ", without its prefix or suffix",
}
_GUESSES = {
    Route.LEARNED: "name used in curated papers",
    Route.MEMBER: "member of the named family",
    Route.TYPO: "similar spelling",
    Route.COMPLETED: "name with its ending left off",
    Route.PHRASE: "similar wording",
    Route.FRAGMENT: "part of the mention",
    Route.LEARNED_PHRASE: "similar wording to a name used in curated papers",
    Route.COUNTERPART: "nearest concept to one that only the other vocabulary has",
    Route.NEIGHBOUR: "another mention in the document",
}
_FORMS = {
    Form.DEFINED: "; by the long form that the text gives",
    Form.EXPANDED: "; with its abbreviation spelled out",
    Form.APPOSITION: "; by the name beside it in the text",
    Form.GUESSED: "; by a phrase of the text with these initials",
}


@cache
def why(route: int, level: int, kind: int, form: int, borrowed_type: str) -> tuple[str, Status]:
    """Say how a candidate was found. `borrowed_type` is its type, if the name is another concept's."""
    words = _GUESSES.get(route) or _NAME_KINDS[kind] + _LEVELS[level] + _TRIMMINGS.get(route, "")
    words += _FORMS.get(form, "")
    if borrowed_type:
        words += "; of a homolog" if kind_of(borrowed_type).per_species else "; in the other vocabulary"
    if route > Route.LAST_SURE:
        return words, "fuzzy"
    is_exact = kind == NameKind.PREFERRED and route == Route.NAME and not borrowed_type
    return words, "exact" if is_exact else "alias"
