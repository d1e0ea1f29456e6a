"""Hints from the dialogue: people repeat each other's words and phrases."""

import torch

from models.recall.hints import Hints
from models.recall.trails import NOTHING, Trails

KINDS = 3


def hints(trails: Trails, colon: int) -> Hints:
    """Every token of the trail, by whether it followed the same last token, or the same two.

    The `colon` after each name was said by nobody.
    """
    said = trails.tokens
    once, twice = said[:, 1:-1] == said[:, -1:], said[:, :-2] == said[:, -2:-1]
    steps, places = ((said[:, 2:] != NOTHING) & (said[:, 2:] != colon)).nonzero(as_tuple=True)
    kinds = (once.long() + (once & twice))[steps, places]
    nearness = 4 - torch.log(once.shape[1] + 8 - places)  # Flat nearby, and 0 at about 50 back.
    return Hints(steps, kinds, said[steps, places + 2], nearness)
