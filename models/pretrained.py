"""Networks that start from a Hugging Face model."""

from collections.abc import Iterable
from itertools import chain
from typing import Any, ClassVar, Self

import torch
import transformers
from tokenizers.models import Unigram
from transformers.initialization import no_init_weights

from corpora.errors import Pa3Error
from models import hub, recipe
from models.byte_fallback import with_byte_fallback
from models.network import Architecture, Network
from models.trimming import keep_rows, trimmed
from models.vocabulary import Vocabulary

_LORA = "lora_rank"


class Pretrained(Network):
    model_classes: ClassVar[dict[str, Any]]
    """By the `model_type` of a configuration."""
    model_arguments: ClassVar[dict[str, Any]] = {}
    dropout_setting: ClassVar[str]
    unused_dropouts: ClassVar[tuple[str, ...]] = ()
    """Turned off: dropout inside attention rules out the fused kernels."""

    def __init__(
        self, vocabulary: Vocabulary, architecture: Architecture, stock: Any = None
    ) -> None:
        super().__init__(vocabulary, architecture)
        if stock is None:
            model_class = self.model_classes[architecture["model_type"]]
            config = model_class.config_class.from_dict(dict(architecture))
            config._attn_implementation = "sdpa"  # Other values can name code to download.
            with no_init_weights():  # They are about to be loaded.
                stock = model_class(config, **self.model_arguments)
            stock.tie_weights()
        if rank := architecture.get(_LORA):
            _add_adapters(stock, rank)
        self.stock = stock
        self.width = stock.config.hidden_size

    @classmethod
    def create(cls, settings: recipe.Network, texts: Iterable[str]) -> Self:
        assert settings.checkpoint
        folder = hub.fetch(settings.checkpoint)
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
        if config.model_type not in cls.model_classes:
            family = " or ".join(cls.model_classes)
            raise Pa3Error(f"{settings.checkpoint} is a {config.model_type} model, not {family}")
        cls.configure(config, settings)
        stock = cls.model_classes[config.model_type].from_pretrained(
            folder,
            config=config,
            dtype=torch.float32,
            attn_implementation="sdpa",
            **cls.model_arguments,
        )
        loaded: Any = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        tokenizer = loaded.backend_tokenizer
        if isinstance(tokenizer.model, Unigram):
            tokenizer = with_byte_fallback(tokenizer)
        vocabulary = Vocabulary(tokenizer)
        architecture = cls.adapt(stock, vocabulary)
        if isinstance(settings, recipe.Backbone):
            if settings.trim:
                tokenizer, kept = trimmed(tokenizer, chain.from_iterable(vocabulary.encode(texts)))
                vocabulary = Vocabulary(tokenizer)
                architecture |= keep_rows(stock, kept)
            if settings.lora:
                architecture[_LORA] = settings.lora
        return cls(vocabulary, architecture, stock)

    @classmethod
    def configure(cls, config: Any, settings: Any) -> None:
        config.update({cls.dropout_setting: settings.dropout})
        config.update(dict.fromkeys(cls.unused_dropouts, 0.0))

    @classmethod
    def adapt(cls, stock: Any, vocabulary: Vocabulary) -> Architecture:
        """Fit the stock model to the vocabulary, and say how to rebuild it."""
        if vocabulary.size > stock.config.vocab_size:
            stock.resize_token_embeddings(vocabulary.size, mean_resizing=False)
        return stock.config.to_diff_dict()


def _add_adapters(stock: Any, rank: int) -> None:
    """LoRA (Hu et al. 2021) on every linear layer but the last. All else is frozen."""
    from peft import LoraConfig, inject_adapter_in_model

    settings = LoraConfig(
        r=rank,
        lora_alpha=2 * rank,
        target_modules="all-linear",
        fan_in_fan_out=stock.config.model_type == "gpt2",
    )
    inject_adapter_in_model(settings, stock)
