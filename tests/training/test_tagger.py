import random

import numpy as np
import pytest

from linker import Document, Linker, Mention
from linker.concept import Concept
from linker.index.progress import Progress
from linker.models.files import save_model
from linker.tagging.chain import step_weights
from linker.tagging.model import SHIPPED_TAGGER, load_tagger
from linker.tagging.names import Names
from linker.tagging.network import DISTANCES, Ties
from linker.training import tagger_gradients
from linker.training.tagger import Settings, train_tagger
from linker.training.tagger_examples import Corpus, make_examples
from linker.training.tagger_gradients import CHAIN_LENGTH, Dropout, Pass
from linker.training.tagger_vectors import learn_vectors


def loss(scores, allowed, transitions):
    def log_total(weights):
        reached = weights[0]
        for here in weights[1:]:
            reached = reached @ step_weights(transitions) * here
        return np.log(reached.sum()) + tagger_gradients._TOKEN_LOSS * np.log(weights.sum(axis=1)).sum()

    return log_total(np.exp(scores)) - log_total(np.exp(scores) * allowed)


def test_gradients_are_the_slopes_of_the_loss():
    numbers = np.random.default_rng(0)
    shapes = {"input": (6, 4), "tags": (4, 9)} | {f"layer {n}": (12, 4) for n in range(len(DISTANCES))}
    shapes |= {f"{name} bias": (1, shape[1]) for name, shape in shapes.items()} | {"steps": (9, 9)}
    weights = {name: numbers.normal(0, 0.3, shape) for name, shape in shapes.items()}
    inputs = numbers.normal(0, 1, (CHAIN_LENGTH, 6))
    partners = np.where(numbers.random(CHAIN_LENGTH) < 0.3, 5, -1)
    ties = Ties(np.arange(CHAIN_LENGTH) % 20, partners)
    allowed = np.tile(np.isin(np.arange(9), (0, 5, 6, 7, 8)), (CHAIN_LENGTH, 1))
    allowed[3:5] = np.eye(9, dtype=bool)[[1, 3]]

    run = Pass(weights, ties, Dropout(0, numbers))
    by_input = run.backward(run.forward(inputs), allowed)
    for values, gradient in [(inputs, by_input), *((weights[name], run.gradients[name]) for name in weights)]:
        direction, losses = numbers.normal(0, 1e-6, values.shape), []
        for _ in range(2):
            losses.append(loss(run.forward(inputs), allowed, weights["steps"]))
            values += direction
        values -= 2 * direction
        assert losses[1] - losses[0] == pytest.approx((gradient * direction).sum(), rel=0.02)


def trips(label, seed):
    """Every text has a place and a vehicle, and only one of the two is marked."""
    letters = random.Random(seed)
    for _ in range(60):
        place, vehicle = ("".join(letters.choices("abcdefgh", k=5)) for _ in range(2))
        text = f"We went to {place} by {vehicle} today."
        start = text.index(place if label == "place" else vehicle)
        yield Document(text, [Mention(start, start + 5, label)])


def test_a_corpus_is_no_evidence_against_labels_that_it_lacks(linker, index_path, tmp_path):
    corpora = [Corpus(list(trips("place", 1))), Corpus(list(trips("vehicle", 2)))]
    vectors = load_tagger(SHIPPED_TAGGER)[0].words
    model = train_tagger(corpora, Names(linker.index), vectors, Settings(passes=10), Progress(False))
    save_model(model, tmp_path / "model")
    mentions = (
        Linker.open(index_path, model=tmp_path / "model")
        .annotate("We went to hedge by cabby today.")
        .mentions
    )
    assert [(m.text, m.type, m.problem) for m in mentions] == [
        ("hedge", "place", ""),
        ("cabby", "vehicle", ""),
    ]


def test_a_document_does_not_see_its_own_mentions_as_known_phrases(linker):
    marked, unmarked = Document("A zork fell.", [Mention(2, 6, "thing")]), Document("A blip fell.")
    alone = make_examples([Corpus([marked, unmarked])], Names(linker.index))
    twice = make_examples([Corpus([marked, unmarked, marked])], Names(linker.index))
    assert "zork" in alone.phrases
    assert np.array_equal(alone.items[0].clues.bits, alone.items[1].clues.bits)
    assert not np.array_equal(twice.items[0].clues.bits, twice.items[1].clues.bits)


def test_words_with_the_same_neighbours_get_close_vectors():
    chance = random.Random(0)
    texts = [f"w{n} {chance.choice('ab')}{n} v{n}" for n in range(60) for _ in range(20)]
    table = learn_vectors(texts, [Concept(f"X:{n}", "disease", f"type{n} fever") for n in range(5)])
    vector = dict(zip(table.keys, table.rows.values(), strict=True))
    assert vector["a1"] @ vector["b1"] > 2 * abs(vector["a1"] @ vector["b2"])
    assert vector["fever"].any()


def test_a_long_document_keeps_each_mention_in_its_window(linker):
    sentence = "The zorb protein binds it. "
    starts = range(0, 500 * len(sentence), len(sentence))
    document = Document(sentence * 500, [Mention(start + 4, start + 8, "probe") for start in starts])
    examples = make_examples([Corpus([document])], Names(linker.index))
    tagged = [examples.words[word] for item in examples.items for word in item.words[item.tags > 0]]
    assert len(examples.items) > 1 and tagged == ["zorb"] * 500
