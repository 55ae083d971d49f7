"""Train the shipped tagger again, or a trial one that has not seen BioRED's dev set.

python scripts/train_tagger.py SHARED --index INDEX [--trial FILE]
"""

import argparse
from collections.abc import Iterable
from pathlib import Path

from linker import Document
from linker.formats import read_documents
from linker.index.progress import Progress
from linker.index.stack import Index
from linker.index.starter import starter_index
from linker.kinds.table import GENE
from linker.models.files import save_model
from linker.tagging.model import SHIPPED_TAGGER, Table
from linker.tagging.names import Names
from linker.text.keys import strict_key
from linker.training.habits import without_habits
from linker.training.tagger import Settings, train_tagger
from linker.training.tagger_examples import Corpus, with_types
from linker.training.tagger_vectors import learn_vectors

# The tagger follows the first one's conventions. The number is how often a pass reads each document.
SHARES = {
    "biored": 1.0,
    "bc5cdr": 0.4,
    "ncbi_disease": 0.3,
    "nlm_gene": 0.5,
    "gnormplus": 0.4,
    "tmvar3": 0.3,
    "s800": 0.25,
    "linnaeus": 0.03,
    "bioid": 0.06,
    "bc2gm": 0.15,
}
UNLABELLED = ("craft", "jnlpba")
_OWN_LABELS = {"FamilyName": GENE}  # as in BioRED
_SUFFIXES = (".pubtator", ".iob2", ".in", ".xml")
_OPENING = 80


class Corpora:
    """The train and dev documents that are in no test set."""

    def __init__(self, shared: Path, also_barred: Iterable[Document] = ()) -> None:
        self.folder = shared / "data" / "corpora"
        barred = [*_read(self.folder.glob("*/test.*")), *also_barred]
        self._ids = {*(self.folder / "test_pmids.txt").read_text().split(), *(d.id for d in barred)}
        # JNLPBA's training file has ten of its test abstracts, without their IDs.
        self._openings = set(map(_opening, barred))

    def read(self, name: str) -> list[Document]:
        documents = _read(
            path for part in ("train", "dev") for path in (self.folder / name).glob(f"{part}.*")
        )
        return [d for d in documents if d.id not in self._ids and _opening(d) not in self._openings]

    def labelled(self) -> list[Corpus]:
        """A document that several corpora have counts in the first."""
        found, seen = [], set[str]()
        for name, share in SHARES.items():
            documents = [
                with_types(without_habits(d), _OWN_LABELS) for d in self.read(name) if d.id not in seen
            ]
            seen.update(document.id for document in documents)
            found.append(Corpus(documents, share))
        return found

    def vectors(self) -> Table:
        texts = dict.fromkeys(d.text for name in (*SHARES, *UNLABELLED) for d in self.read(name))
        return learn_vectors(texts, Index.open([starter_index()]).concepts())


def _read(paths: Iterable[Path]) -> list[Document]:
    """A few gold spans differ from their text, and are left out in silence."""
    return [d for p in paths if p.suffix in _SUFFIXES for d in read_documents(p, None, lambda problem: None)]


def _opening(document: Document) -> str:
    return strict_key(document.text[: 3 * _OPENING])[:_OPENING]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path, help="the folder that holds data/corpora")
    parser.add_argument("--index", type=Path, required=True)
    parser.add_argument("--trial", type=Path, help="keep BioRED's dev set out, and write the model here")
    arguments = parser.parse_args()
    tuning = read_documents(arguments.shared / "data/corpora/biored/dev.pubtator") if arguments.trial else ()
    corpora, names = Corpora(arguments.shared, tuning), Names(Index.open([arguments.index]))
    model = train_tagger(corpora.labelled(), names, corpora.vectors(), Settings(), Progress(True))
    save_model(model, arguments.trial or SHIPPED_TAGGER)


if __name__ == "__main__":
    main()
