"""Fitting the model of who speaks next."""

from collections import Counter, defaultdict
from random import Random

import torch
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from corpora.dialogue import Corpus
from models.next_speaker import WINDOW, NextSpeaker

_MAX_EXAMPLES = 4000


def fit_next_speaker(corpus: Corpus, earlier: NextSpeaker | None = None) -> NextSpeaker:
    """The counts of an `earlier` one are added, so nobody is forgotten."""
    examples = corpus.examples("train", WINDOW)
    follows: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        follows[example.context[-1].speaker][example.speaker] += 1
    turns = Counter(turn.speaker for turn in corpus.turns("train"))
    if earlier:
        turns.update(earlier.turns)
        for speaker, counts in earlier.follows.items():
            follows[speaker].update(counts)
    model = NextSpeaker.model_validate({"turns": dict(turns.most_common()), "follows": follows})
    cases = []
    for example in Random(0).sample(examples, min(len(examples), _MAX_EXAMPLES)):
        names = dict.fromkeys([example.speaker, *model.candidates(example.context)])
        cases.append(torch.tensor([model.features(example.context, name) for name in names]))
    model.weights = _fit_softmax(cases)
    return model


def _fit_softmax(cases: list[torch.Tensor]) -> list[float]:
    """Each case is [candidates, features], with the right candidate first."""
    features = pad_sequence(cases, batch_first=True).double()
    absent = torch.arange(features.shape[1]) >= torch.tensor([len(c) for c in cases])[:, None]
    weights = torch.zeros(features.shape[2], dtype=torch.double, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=40, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        scores = (features @ weights).masked_fill(absent, -torch.inf)
        value = (weights.square().sum() / 2 - F.log_softmax(scores, 1)[:, 0].sum()) / len(cases)
        value.backward()
        return value

    optimiser.step(loss)
    return [round(weight, 4) for weight in weights.tolist()]
