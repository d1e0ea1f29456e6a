"""Layers that work on each token alone need not see the padding."""

from torch import Tensor

from models.layers import join_heads, split_heads


class Packing:
    """Between [batch, length, width] and [real tokens, width].

    It does nothing on a GPU, where the extra kernels would cost more than the padding.
    """

    def __init__(self, mask: Tensor) -> None:
        self._shape = mask.shape
        is_dense = not mask.is_cpu or mask.all()
        self._real = None if is_dense else mask.flatten().nonzero()[:, 0]

    def pack(self, states: Tensor) -> Tensor:
        return states if self._real is None else states.flatten(0, 1).index_select(0, self._real)

    def spread(self, tokens: Tensor) -> Tensor:
        if self._real is None:
            return tokens
        padded = tokens.new_zeros(self._shape.numel(), tokens.shape[-1])
        return padded.index_copy_(0, self._real, tokens).unflatten(0, self._shape)

    def to_heads(self, tokens: Tensor, heads: int) -> Tensor:
        return split_heads(self.spread(tokens), heads)

    def from_heads(self, mixed: Tensor) -> Tensor:
        return self.pack(join_heads(mixed))
