"""Where in its document a mention lies, for the formats that have a row for each."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping

from linker.document import Document, Mention
from linker.text.sentences import sentence_spans

PLACE_FIELDS = ("year", "notice", "section", "sentence_number", "sentence")
# Each row repeats its sentence, so text with no full stops would give output of quadratic size.
MAX_CONTEXT = 1000


def document_place(document: Document) -> dict[str, object]:
    """Return the fields that are the same for all of a document's mentions. The others are `None`."""
    return dict.fromkeys(PLACE_FIELDS) | {name: document.metadata.get(name) for name in ("year", "notice")}


def needs_notice_row(document: Document) -> bool:
    """Tell whether a deletion or the like would be lost for want of a mention to carry it."""
    return not document.mentions and "notice" in document.metadata


def places(document: Document) -> Iterator[tuple[Mention, Mapping[str, object]]]:
    """Yield each mention with its `PLACE_FIELDS`."""
    sentences = sentence_spans(document) if document.mentions else []
    sentence_ends = [end for _, end in sentences]
    passage_ends = [passage.end for passage in document.passages]
    common = document_place(document)
    for mention in document.mentions:
        place = dict(common)
        index = bisect_right(passage_ends, mention.start)
        if index < len(passage_ends) and document.passages[index].start <= mention.start:
            place["section"] = document.passages[index].section
        index = bisect_right(sentence_ends, mention.start)
        if index < len(sentences):
            start = max(sentences[index][0], mention.start - MAX_CONTEXT)
            end = min(max(sentences[index][1], mention.end), mention.start + MAX_CONTEXT)
            place |= {"sentence_number": index + 1, "sentence": document.text[start:end]}
        yield mention, place
