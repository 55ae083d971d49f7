"""How well a tagger that learned from one corpus does on others."""

from collections.abc import Callable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from linker.corpus.copies import without_copies
from linker.corpus.labels import comparable, labels_of, listed, renamed
from linker.corpus.mentions import Documents, flattened
from linker.document import Document
from linker.errors import InputError
from linker.evaluation import evaluate
from linker.facade import Linker
from linker.linking.model import UNTRAINED
from linker.linking.options import Options
from linker.linking.pipeline import Pipeline
from linker.tagging import DEFAULT_TAGGER
from linker.tagging.annotator import Annotator
from linker.training.tagger_defaults import train_own_tagger

Tagger = Callable[[Document], Document]
"""Returns a document with the mentions that it finds, as `Linker.annotate` does."""


class Portability(Struct, frozen=True):
    scored_on: str
    label: str
    gold: int
    predicted: int
    p: float
    r: float
    f1: float
    overlap_f1: float
    copies: int
    """How many training documents were left out because a scored corpus has them."""


def trained_tagger(
    documents: Documents, linker: Linker, passes: int | None = None, *, progress: bool = False
) -> Tagger:
    """Train a tagger as `linker train tagger` does, with the names of the linker's index."""
    model = train_own_tagger([flattened(documents)], linker.index, passes, progress=progress)
    annotate = Annotator(Pipeline(linker.index, UNTRAINED), model).using(DEFAULT_TAGGER)
    return lambda document: annotate(document, Options(top=1))


def portability(
    training: Documents,
    others: Mapping[str, Documents],
    linker: Linker,
    passes: int | None = None,
    *,
    progress: bool = False,
) -> list[Portability]:
    """Train on one corpus, and score the outermost spans of each other one on the labels that both have."""
    training, *tests = comparable([training, *others.values()])
    unseen = without_copies(training, (document for test in tests for document in test))
    if training and not unseen:
        raise InputError("every training document is also in a scored corpus, so none is left to learn from")
    learned = labels_of(flattened(unseen))
    golds = {name: _gold(name, test, learned) for name, test in zip(others, tests, strict=True)}
    tagger, copies = trained_tagger(unseen, linker, passes, progress=progress), len(training) - len(unseen)
    rows = []
    for name, gold in golds.items():
        tagged = list(map(tagger, gold))
        exact, loose = (evaluate(gold, tagged, match=m, own_labels=True).spans for m in ("exact", "overlap"))
        rows += [
            Portability(name, label, s.gold, s.predicted, s.p, s.r, s.f1, loose[label].f1, copies)
            for label, s in exact.items()
        ]
    return rows


def _gold(name: str, documents: Documents, learned: set[str]) -> list[Document]:
    if not learned:
        raise InputError("the training corpus has no mentions to learn from")
    if not (own := labels_of(documents)):
        raise InputError(f"{name} has no mentions to score")
    if not own & learned:
        raise InputError(
            f"{name} has none of the training labels ({listed(learned)}), but {listed(own)}:"
            " rename some with --label"
        )
    gold = flattened(renamed(documents, {label: label for label in learned}))
    # Scoring pairs documents by ID, and a corpus may repeat one.
    return [replace(document, id=str(number)) for number, document in enumerate(gold, 1)]
