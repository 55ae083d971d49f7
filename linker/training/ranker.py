"""Training a ranker from annotated documents."""

import random
from collections.abc import Iterable, Iterator, Mapping
from itertools import compress

from linker.concept import Concept
from linker.document import Document
from linker.errors import InputError
from linker.index.progress import Progress
from linker.index.stack import Index
from linker.kinds.table import kind_of
from linker.linking.features import FEATURES, matrix
from linker.linking.model import MODEL_FORMAT, UNTRAINED, Lexicon, Model
from linker.linking.rank import columns_of
from linker.linking.resources import Resources
from linker.models.trees import Tree
from linker.training.boosting import fit_trees
from linker.training.dictionary_examples import dictionary_examples, sample_concepts
from linker.training.examples import Example, corpus_examples
from linker.training.gold import read_gold
from linker.training.lexicon import Counting, Swaps

_FOLDS = 6
_CONCEPTS_PER_STRATUM = 2_400
# Rounds and learning rates. Lone names have fewer features to learn from, and need fewer trees.
_IN_DOCUMENTS, _ALONE, _FURTHER = (280, 0.11), (170, 0.17), (30, 0.11)
_OTHERS = 7


def train_ranker(
    index: Index,
    documents: Iterable[Document],
    *,
    base: Model = UNTRAINED,
    labels: Mapping[str, str] | None = None,
    progress: bool = False,
) -> Model:
    """Learn from documents whose mentions have IDs, on top of what a base model knows.

    The same index and documents give the same model.
    """
    lexicon, examples = prepare(index, documents, base, labels or {}, Progress(progress))
    return fit(lexicon, examples, base)


def fit(lexicon: Lexicon, examples: list[Example], base: Model) -> Model:
    """Each set of trees also sees a share of the other's examples, for the cases that its own lack."""
    company = matrix([example.rows[0] for example in examples])["company"]
    lone, in_documents = list(compress(examples, company == 0)), list(compress(examples, company))
    steps, lone_steps = (_FURTHER, _FURTHER) if base.trees else (_IN_DOCUMENTS, _ALONE)
    return Model(
        "ranker",
        MODEL_FORMAT,
        list(FEATURES),
        fit_trees(in_documents + lone[::_OTHERS], *steps, _in_todays_order(base.trees, base)),
        fit_trees(lone + in_documents[::_OTHERS], *lone_steps, _in_todays_order(base.lone_trees, base)),
        base.threshold,
        lexicon,
    )


def _in_todays_order(trees: list[Tree], model: Model) -> list[Tree]:
    columns = columns_of(model)
    return [
        Tree([(columns[f], most, first, end) for f, most, first, end in t.splits], t.leaves) for t in trees
    ]


def prepare(
    index: Index, documents: Iterable[Document], base: Model, labels: Mapping[str, str], show: Progress
) -> tuple[Lexicon, list[Example]]:
    resources = Resources(index, UNTRAINED)
    golds = list(read_gold(documents, resources, labels))
    if not any(mention.ids for gold in golds for mention in gold.mentions):
        raise InputError("nothing to learn from: no mention has a known type and an ID that the index holds")
    rng = random.Random(1)
    swaps = Swaps()

    def linkable() -> Iterator[Concept]:
        for concept in show(index.concepts(), "Reading the dictionary"):
            if concept.type in resources.types and concept.is_linked and kind_of(concept.type).is_ranked:
                swaps.see(concept)
                yield concept

    concepts = sample_concepts(linkable(), _CONCEPTS_PER_STRATUM, rng)
    counting = Counting(resources, swaps, base.lexicon)
    examples: list[Example] = []
    for fold in show(range(_FOLDS), "Making examples"):
        others = counting.lexicon([gold for gold in golds if gold.fold(_FOLDS) != fold])
        examples += corpus_examples(index, others, [gold for gold in golds if gold.fold(_FOLDS) == fold], rng)
    lexicon = counting.lexicon(golds)
    return lexicon, [*examples, *dictionary_examples(index, lexicon, concepts, rng)]
