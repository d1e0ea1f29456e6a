"""Networks that start from a Hugging Face model."""

from collections.abc import Iterable
from typing import Any, ClassVar, Self

import torch
import transformers

from corpora.errors import Pa3Error
from models import hub, recipe
from models.network import Architecture, Network
from models.vocabulary import Vocabulary


class Pretrained(Network):
    default_model: ClassVar[str]
    model_class: ClassVar[Any]
    model_arguments: ClassVar[dict[str, Any]] = {}
    dropout_setting: ClassVar[str]
    unused_dropouts: ClassVar[tuple[str, ...]]
    """Turned off: dropout inside attention rules out the fused kernels."""

    def __init__(
        self, vocabulary: Vocabulary, architecture: Architecture, stock: Any = None
    ) -> None:
        super().__init__(vocabulary, architecture)
        if stock is None:
            config = self.model_class.config_class.from_dict(architecture)
            config._attn_implementation = "sdpa"  # Other values can name code to download.
            stock = self.model_class(config, **self.model_arguments)
        self.stock = stock
        self.width = stock.config.hidden_size

    @classmethod
    def create(cls, settings: recipe.Network, texts: Iterable[str]) -> Self:
        name = settings.pretrained or cls.default_model
        folder = hub.fetch(name)
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        config = transformers.AutoConfig.from_pretrained(folder)
        if config.model_type != (family := cls.model_class.config_class.model_type):
            raise Pa3Error(f"{name} is a {config.model_type} model, not {family}")
        config.update({cls.dropout_setting: settings.dropout})
        config.update(dict.fromkeys(cls.unused_dropouts, 0.0))
        stock = cls.model_class.from_pretrained(
            folder,
            config=config,
            dtype=torch.float32,
            attn_implementation="sdpa",
            **cls.model_arguments,
        )
        vocabulary = Vocabulary.load(folder / "tokenizer.json")
        return cls(vocabulary, stock.config.to_diff_dict(), stock)
