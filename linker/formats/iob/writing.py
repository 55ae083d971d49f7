"""Write IOB2. A document that was read as IOB keeps its tokens and its other columns."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from linker.document import Document
from linker.formats.assembly import in_text_order
from linker.formats.iob.reading import Block, read
from linker.formats.origin import document_record
from linker.formats.spelling import label_of, one_line, one_word
from linker.text.sentences import sentence_spans

__all__ = ["read", "write"]

# Combining marks and variation selectors stay with the character before them.
_MARKS = "\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe00-\ufe0f"
_TOKEN = re.compile(rf"[\w{_MARKS}]+|[^\s\ufeff][{_MARKS}]*")
_Span = tuple[int, int]


def write(documents: Iterable[Document], versions: Mapping[str, str]) -> Iterator[str]:
    """Yield each document's lines. IOB has no place for IDs."""
    is_open = False
    for number, document in enumerate(documents, 1):
        block = document_record(document, Block)
        text = "".join(_kept_lines(document, block) if block else _new_lines(document, number))
        # The last sentence of one file must not run on into the first of the next.
        yield ("\n\n" if is_open else "") + text
        is_open = bool(block and block.lines[-1].strip() and not block.is_marked)


def _kept_lines(document: Document, block: Block) -> list[str]:
    lines = list(block.lines)
    if not lines[-1].endswith(("\n", "\r")):
        lines[-1] += "\n"
    if [(m.start, m.end, label_of(m)) for m in document.mentions] == block.spans:
        return lines
    tokens = [token for sentence in block.sentences for token in sentence]
    tags = _tags([(token.start, token.start + len(token.text)) for token in tokens], document)
    for token, tag in zip(tokens, tags, strict=True):
        before, _, after = lines[token.index].rpartition(token.tag)
        lines[token.index] = before + tag + after
    return lines


def _new_lines(document: Document, number: int) -> Iterator[str]:
    yield f"-DOCSTART- ({one_line(document.id) or number})\n"
    spans = list(_token_spans(document))
    starts = [start for start, _ in sentence_spans(document)]
    sentence = -1
    for (start, end), tag in zip(spans, _tags(spans, document), strict=True):
        earlier, sentence = sentence, bisect_right(starts, start)
        if sentence != earlier and not tag.startswith("I"):
            yield "\n"
        yield f"{document.text[start:end]}\t{tag}\n"
    yield "\n"


def _token_spans(document: Document) -> Iterator[_Span]:
    """Yield words and single signs, cut wherever a mention starts or ends."""
    size = len(document.text)
    edges = {
        edge for mention in document.mentions for edge in (mention.start, mention.end) if 0 < edge < size
    }
    for start, end in pairwise([0, *sorted(edges), size]):
        yield from (match.span() for match in _TOKEN.finditer(document.text, start, end))


def _tags(spans: Sequence[_Span], document: Document) -> list[str]:
    """Tag the tokens that each mention touches. Of overlapping mentions, the first and longest has them."""
    starts, ends = [start for start, _ in spans], [end for _, end in spans]
    tags, free = ["O"] * len(spans), 0
    for mention in in_text_order(document.mentions):
        first, after = bisect_right(ends, mention.start), bisect_left(starts, mention.end)
        if free <= first < after:
            suffix = f"-{label}" if (label := one_word(label_of(mention))) else ""
            tags[first:after] = [f"B{suffix}"] + [f"I{suffix}"] * (after - first - 1)
            free = after
    return tags
