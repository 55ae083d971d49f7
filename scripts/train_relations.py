"""Train the shipped relation models again, or trial ones that have not seen the dev sets.

python scripts/train_relations.py SHARED --index INDEX [--trial FILE]
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace
from train_tagger import Corpora

from linker import Document, Linker
from linker.formats import read_documents
from linker.index.progress import Progress
from linker.linking.model import load_ranker
from linker.models.files import save_model
from linker.relations import BIORED, CAUSE
from linker.relations.model import RELATIONS_FORMAT, SHIPPED_RELATIONS, RelationsModel
from linker.training.relation_examples import Corpus, Use
from linker.training.relations import train_relations

_ASIDE_WEIGHT = 0.5


def tagged_copies(linker: Linker, documents: Sequence[Document]) -> list[Corpus]:
    """The shipped ranker knows these documents' names and errs too seldom, so one copy does without them."""
    ranker = load_ranker()[0]
    unlearned = Linker(linker.index, replace(ranker, lexicon=replace(ranker.lexicon, names={}, concepts={})))
    copies = []
    for annotator, tagger, weight in ((unlearned, "crf", 0.5), (linker, "dictionary", 0.3)):
        pairs = zip(annotator.annotate_many(documents, tagger=tagger), documents, strict=True)
        copies.append(Corpus([replace(d, relations=gold.relations) for d, gold in pairs], weight, Use.COPY))
    return copies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path, help="the folder that holds data/corpora")
    parser.add_argument("--index", type=Path, required=True)
    parser.add_argument("--trial", type=Path, help="keep the dev sets out, and write the model here")
    arguments = parser.parse_args()
    dev_sets = [arguments.shared / "data/corpora" / name / "dev.pubtator" for name in ("biored", "bc5cdr")]
    tuning = [document for path in dev_sets if arguments.trial for document in read_documents(path)]
    corpora, linker = Corpora(arguments.shared, tuning), Linker.open(arguments.index)
    biored, bc5cdr = corpora.read("biored"), corpora.read("bc5cdr")
    in_biored = {document.id for document in biored}
    aside = Corpus([d for d in bc5cdr if d.id not in in_biored], _ASIDE_WEIGHT, Use.ASIDE)
    sources = {
        BIORED: [Corpus(biored), aside, *tagged_copies(linker, biored)],
        CAUSE: [Corpus(bc5cdr), Corpus(biored), *tagged_copies(linker, bc5cdr)],
    }
    sets = {name: train_relations(sources[name], name, linker.index, Progress(True)) for name in sources}
    save_model(RelationsModel("relations", RELATIONS_FORMAT, sets), arguments.trial or SHIPPED_RELATIONS)


if __name__ == "__main__":
    main()
