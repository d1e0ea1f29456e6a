"""A small Transformer encoder, trained from scratch."""

from torch import Tensor, nn

from models.layers import Embedding, EncoderLayer
from models.network import Architecture, FromScratch
from models.padding import Padded
from models.personality.model import Encoder
from models.vocabulary import Vocabulary


class SmallEncoder(FromScratch, Encoder):
    def __init__(self, vocabulary: Vocabulary, architecture: Architecture) -> None:
        super().__init__(vocabulary, architecture)
        self.width, dropout = architecture["width"], architecture["dropout"]
        self.embedding = Embedding(vocabulary.size, self.width, dropout)
        self.layers = nn.ModuleList(
            EncoderLayer(self.width, architecture["heads"], dropout)
            for _ in range(architecture["layers"])
        )
        self.norm = nn.LayerNorm(self.width)

    def forward(self, prompts: Padded) -> Tensor:
        states = self.embedding(prompts.ids)
        for layer in self.layers:
            states = layer(states, prompts.mask)
        return self.norm(states)
