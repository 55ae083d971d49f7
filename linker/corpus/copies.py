"""Finding the documents that two corpora share. IDs cannot tell, as many corpora number their own."""

from collections import Counter
from collections.abc import Iterable

from linker.document import Document
from linker.text.keys import strict_key
from linker.text.sentences import sentence_spans

_SHORTEST_HELD = 80  # twice the letters of a stock line, such as "Abstract truncated at 250 words"


def without_copies(documents: Iterable[Document], others: Iterable[Document]) -> list[Document]:
    """Leave out each document that is mostly sentences of the others, or holds most of one of them.

    Case, spaces and punctuation do not count, so a tokenised copy is found too.
    """
    holders: dict[str, int] = {}
    sizes = []
    for number, other in enumerate(others):
        keys = _sentence_keys(other)
        sizes.append(sum(map(len, keys)))
        for key in keys:
            # The shortest holder is the one that the sentence is most of.
            if sizes[number] <= sizes[holders.setdefault(key, number)]:
                holders[key] = number

    def is_copy(document: Document) -> bool:
        keys, shared = _sentence_keys(document), Counter[int]()
        for key in keys & holders.keys():
            shared[holders[key]] += len(key)
        holds_one = any(2 * size > max(sizes[n], _SHORTEST_HELD) for n, size in shared.items())
        return holds_one or 2 * shared.total() > sum(map(len, keys))

    return [document for document in documents if not is_copy(document)]


def _sentence_keys(document: Document) -> set[str]:
    return {strict_key(document.text[start:end]) for start, end in sentence_spans(document)}
