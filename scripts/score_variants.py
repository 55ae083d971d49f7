"""Count how often each kind of evidence links a variant to the curators' rs number.

The counts go into `dictionaries/variant_evidence.tsv`. Give training and development files only.
"""

import argparse
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from linker import Document, Linker, Mention
from linker.formats import read_documents
from linker.kinds.table import VARIANT
from linker.kinds.variant.evidence import WHYS


def count_evidence(linker: Linker, documents: Iterable[Document]) -> tuple[Counter[str], Counter[str]]:
    """Return the right links and all links by evidence. A variant counts once per document and evidence."""
    outcomes = set()
    for gold in documents:
        linked = linker.link_document(gold, threshold=0)
        for wanted, mention in zip(gold.mentions, linked.mentions, strict=True):
            if mention.type == VARIANT and mention.link and mention.ids and _has_rs_number(wanted):
                evidence = WHYS[mention.link.candidates[0].why]
                outcomes.add((gold.id, mention.ids, evidence, mention.ids[0] in wanted.ids))
    right = Counter(evidence for _, _, evidence, is_right in outcomes if is_right)
    return right, Counter(evidence for _, _, evidence, _ in outcomes)


def _has_rs_number(mention: Mention) -> bool:
    """Curators gave many variants only a notation, though dbSNP has them: those judge no link."""
    return any(id_.startswith("dbSNP:") for id_ in mention.ids)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--index", type=Path, required=True)
    parser.add_argument("--exclude", type=Path, required=True, help="the PMIDs of test documents")
    arguments = parser.parse_args()
    excluded = set(arguments.exclude.read_text(encoding="utf-8").split())
    documents = (d for path in arguments.corpora for d in read_documents(path) if d.id not in excluded)
    right, total = count_evidence(Linker.open(arguments.index), documents)
    for evidence, links in total.most_common():
        print(evidence, right[evidence], links, sep="\t")


if __name__ == "__main__":
    main()
