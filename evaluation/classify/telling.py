"""The word n-grams that weigh most. A model has only their hashes, so the corpus spells them."""

import numpy as np

from corpora.labelled.passages import Labelled
from models.classify.features.ngrams import ngram_keys, token_keys, tokens
from models.classify.inputs import render
from models.classify.linear import Linear
from models.classify.recipe import ClassifyRecipe

SHOWN = 15


def telling_ngrams(model: Linear, recipe: ClassifyRecipe, corpus: Labelled) -> dict[str, list[str]]:
    """For each label, and against each independent one, in the speaker's own words."""
    sides = {}
    for label, weights in zip(corpus.attribute.labels, model.weights[:-1].T, strict=True):
        sides[label] = weights
        if not corpus.attribute.exclusive:
            sides[f"not {label}"] = -weights
    best = {side: model.keys[np.argsort(-w)[: 4 * SHOWN]].tolist() for side, w in sides.items()}
    wanted, spelt = {key for keys in best.values() for key in keys}, {}
    for passage in corpus.passages:
        for words in (tokens(text) for text, own in render(passage, recipe.input).lines if own):
            for size, keys in enumerate(ngram_keys(token_keys(words), recipe.features.words), 1):
                for key in wanted.intersection(found := keys.tolist()):
                    spelt[key] = " ".join(words[(start := found.index(key)) : start + size])
                    wanted.remove(key)
    return {side: [spelt[k] for k in keys if k in spelt][:SHOWN] for side, keys in best.items()}
