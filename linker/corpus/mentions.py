"""A document's mentions as all the corpus tools take them."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from linker.document import Document, Mention
from linker.errors import InputError
from linker.formats import place_of
from linker.formats.assembly import in_text_order, outermost
from linker.formats.nesting import Gapped
from linker.formats.origin import mention_record
from linker.formats.registry import OnProblem
from linker.linking.explain import Problem
from linker.linking.prepare.spans import span_problem

Documents = Sequence[Document]
UNTYPED = "untyped"


def label(mention: Mention) -> str:
    return mention.type or UNTYPED


def checked(document: Document, on_problem: OnProblem = None) -> list[Mention]:
    """Return the mentions in text order, one for each span and label.

    One that does not fit the text goes to `on_problem`. Without that, `InputError` is raised.
    """
    found: dict[tuple[int, int, str], Mention] = {}
    for mention in document.mentions:
        if problem := _problem(mention, document.text):
            message = f"{place_of(document, mention)}: {problem} at {mention.start}-{mention.end}"
            if on_problem is None:
                raise InputError(message)
            on_problem(f"{message}; it is left out")
            continue
        key = (mention.start, mention.end, label(mention))
        if (first := found.setdefault(key, mention)).ids != mention.ids:
            found[key] = replace(first, ids=tuple(dict.fromkeys((*first.ids, *mention.ids))))
    return in_text_order(found.values())


def flattened(documents: Iterable[Document]) -> list[Document]:
    """Keep only the outermost mentions, which are what a tagger learns."""
    return [replace(document, mentions=outermost(checked(document))) for document in documents]


def is_discontinuous(mention: Mention, text: str) -> bool:
    """Tell whether a mention that `checked` returned has gaps, or is a coordination of several terms."""
    return mention_record(mention, Gapped) is not None or span_problem(mention, text) == Problem.DIFFERS


def _problem(mention: Mention, text: str) -> str:
    problem = span_problem(mention, text)
    if problem == Problem.DIFFERS and _are_pieces(mention.text.split(), text[mention.start : mention.end]):
        return ""
    return problem or ("span of white space" if text[mention.start : mention.end].isspace() else "")


def _are_pieces(words: list[str], spanned: str) -> bool:
    """The text of a discontinuous mention is its pieces, and its span runs from the first to the last."""
    if len(words) < 2 or not spanned.startswith(words[0]) or not spanned.endswith(words[-1]):
        return False
    end = 0
    for word in words:
        if (start := spanned.find(word, end)) < 0:
            return False
        end = start + len(word)
    return True
