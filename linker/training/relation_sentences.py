"""The packaged plain sentences, as annotated documents."""

import re
from collections.abc import Iterator
from itertools import product

from linker.data import read_rows
from linker.document import Document, Mention, Relation
from linker.kinds.table import CHEMICAL, DISEASE, GENE, VARIANT

_TYPES = {"C": CHEMICAL, "D": DISEASE, "G": GENE, "V": VARIANT}
_RELATIONS = {
    "+": "Positive_Correlation",
    "-": "Negative_Correlation",
    "~": "Association",
    "&": "Bind",
    "*": "Cotreatment",
    "?": "Comparison",
}


def plain_sentences() -> Iterator[Document]:
    for pattern, *labels in read_rows("relation_sentences.tsv"):
        relations = [
            Relation(_RELATIONS[label[2]], label[:2], label[3:]) for label in "".join(labels).split()
        ]
        for pieces in product(*(piece.split("|") for piece in re.split("[{}]", pattern))):
            text = "".join(pieces)
            names = re.finditer(r"[CDGV]\d", text)
            mentions = [Mention(*name.span(), _TYPES[name[0][0]], ids=(name[0],)) for name in names]
            yield Document(text, mentions, relations=relations)
