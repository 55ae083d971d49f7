"""Train the shipped ranker again, or measure a trial one on the tuning set.

python scripts/train_ranker.py SHARED --index INDEX [--tune]
"""

import argparse
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from linker import Document, Linker
from linker.formats import read_documents
from linker.index.stack import Index
from linker.linking.model import SHIPPED_RANKER
from linker.models.files import save_model
from linker.training.gold import ARTICLE
from linker.training.habits import without_habits
from linker.training.ranker import train_ranker

CORPORA = "bc5cdr bioid biored craft gnormplus linnaeus ncbi_disease nlm_gene s800".split()
_THRESHOLDS = [step / 20 for step in range(1, 13)]


def training_documents(shared: Path) -> Iterator[tuple[str, Document]]:
    """Yield the train and dev documents that are in no test set, each with its corpus."""
    corpora = shared / "data" / "corpora"
    barred = set((corpora / "test_pmids.txt").read_text().split())
    barred |= {document.id for path in corpora.glob("*/test.pubtator") for document in read_documents(path)}
    for corpus in CORPORA:
        for path in sorted((corpora / corpus).glob("*.pubtator")):
            for document in read_documents(path) if path.stem != "test" else ():
                # A BioID document is one caption, and its ID starts with its article's.
                article = document.id[:7] if corpus == "bioid" else document.id
                if document.id not in barred:
                    yield corpus, replace(document, metadata={ARTICLE: article})


def is_for_tuning(document: Document) -> bool:
    return zlib.crc32(document.metadata[ARTICLE].encode()) % 4 == 0


def report(linker: Linker, tuning: list[tuple[str, Document]]) -> None:
    """Print the share of right answers at each threshold. Where the curators gave no ID, no link is right."""
    right: Counter[float] = Counter()
    total = 0
    for corpus, document in tuning:
        for threshold in _THRESHOLDS:
            linked = linker.link_document(
                document, threshold=threshold, chemicals="chebi" if corpus == "craft" else "mesh"
            )
            pairs = [
                (g, m)
                for g, m in zip(document.mentions, linked.mentions, strict=True)
                if m.link and m.type != "variant"
            ]
            for gold, mention in pairs:
                known = {concept.id for id_ in gold.ids if (concept := linker.lookup(id_))}
                right[threshold] += set(mention.ids) <= known if mention.ids else not known
        total += len(pairs)
    for threshold in _THRESHOLDS:
        print(f"threshold {threshold:.2f}: {100 * right[threshold] / total:.2f}% of {total:,} mentions")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path, help="the folder that holds data/corpora")
    parser.add_argument("--index", type=Path, required=True)
    parser.add_argument("--tune", action="store_true", help="keep the tuning set out, and report on it")
    arguments = parser.parse_args()
    index = Index.open([arguments.index])
    documents = list(training_documents(arguments.shared))
    learned = (without_habits(d) for _, d in documents if not (arguments.tune and is_for_tuning(d)))
    model = train_ranker(index, learned, progress=True)
    if arguments.tune:
        report(Linker(index, model), [pair for pair in documents if is_for_tuning(pair[1])])
    else:
        save_model(model, SHIPPED_RANKER)


if __name__ == "__main__":
    main()
