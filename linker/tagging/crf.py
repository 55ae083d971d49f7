"""The trained tagger: a conditional random field over a network's scores."""

from functools import lru_cache

import numpy as np

from linker.kinds.table import VARIANT
from linker.tagging.chain import likely_spans, step_weights
from linker.tagging.clues import Clues, gather_clues, unpacked
from linker.tagging.definitions import Definition
from linker.tagging.model import Floats, TaggerModel
from linker.tagging.names import Names
from linker.tagging.network import Ties, one_thread, tag_scores
from linker.tagging.phrases import PhraseFinder
from linker.tagging.spelling import lower, spelling_features
from linker.tagging.tokens import Guess, Tokens
from linker.tagging.variants import variant_ranges

_GRAMMAR_CHANCE = 0.9  # the grammar knows a variant's boundaries better than the network does


class CrfTagger:
    def __init__(self, model: TaggerModel, names: Names) -> None:
        self._model = model
        self._names = names
        self._phrases = PhraseFinder(model.phrases)
        self._weights = {name: matrix.values() for name, matrix in model.layers.items()}
        self._steps = step_weights(self._weights["steps"])
        tables = (model.features, model.words)
        *parts, self._clue_weights = np.split(
            self._weights["input"], np.cumsum([table.rows.columns for table in tables])
        )
        self._features, self._words = ({key: n for n, key in enumerate(table.keys)} for table in tables)
        self._feature_states, self._word_states = (
            table.rows.values() @ part for table, part in zip(tables, parts, strict=True)
        )
        self._bias = self._weights["input bias"][0]
        self._word_state = lru_cache(maxsize=1 << 17)(self._state_of)

    def guess(self, tokens: Tokens, forms: list[str], definitions: list[Definition]) -> list[Guess]:
        known, labels = self._model.phrases, len(self._model.labels)
        phrases = [(first, end, known[key]) for first, end, key in self._phrases.find(forms)]
        hits, variants = self._names.find(tokens), variant_ranges(tokens)
        clues = gather_clues(tokens, forms, hits, phrases, definitions, variants, labels)
        with one_thread():
            guesses = likely_spans(self._scores(tokens.words, clues), self._steps, self._model.labels)
        if VARIANT in self._model.labels:
            guesses += [(first, end, VARIANT, _GRAMMAR_CHANCE) for first, end in variants]
        return guesses

    def _scores(self, words: list[str], clues: Clues) -> Floats:
        states = unpacked(clues.bits, len(self._model.labels)).astype(np.float32) @ self._clue_weights
        states += np.frombuffer(b"".join(map(self._word_state, words)), np.float32).reshape(states.shape)
        np.maximum(states, 0, out=states)
        return tag_scores(self._weights, states, Ties(clues.groups, clues.partners))

    def _state_of(self, word: str) -> bytes:
        """Return the part of a token's first state that is the same wherever its word stands."""
        rows = [row for row in map(self._features.get, spelling_features(word)) if row is not None]
        state = np.add.reduce(self._feature_states.take(rows, axis=0))
        state += self._bias
        if (row := self._words.get(lower(word))) is not None:
            state += self._word_states[row]
        return bytes(state.data)
