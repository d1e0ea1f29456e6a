"""What a source of recall offers."""

from typing import NamedTuple

from torch import Tensor


class Hints(NamedTuple):
    """Tokens that might come next. Each field has an entry for each hint."""

    steps: Tensor
    kinds: Tensor
    """Among its source's: how many of the last tokens were the same when it was said."""
    tokens: Tensor
    strengths: Tensor
    """How often it was said, or how lately."""
