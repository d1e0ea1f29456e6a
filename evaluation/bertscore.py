"""BERTScore (Zhang et al. 2020), through the `bert-score` package."""

from collections import defaultdict
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

# Each with the layer that the package has tuned for it.
MULTILINGUAL = ("google-bert/bert-base-multilingual-cased", 9)
ROBERTA = ("FacebookAI/roberta-large", 17)

_MAX_TOKENS = 512
_BATCH_SIZE = 64


class BertScore:
    """Loads the model itself: the package loses RoBERTa's prefix space, and guesses from paths."""

    def __init__(self, model: str, layer: int) -> None:
        import transformers

        from models import hub, parts

        folder = hub.fetch(model)
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.device = parts.default_device()
        network = transformers.AutoModel.from_pretrained(folder, num_hidden_layers=layer)
        self.network = network.to(self.device).eval()
        self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(
            folder, add_prefix_space=True, model_max_length=_MAX_TOKENS
        )
        self.settings = (
            f"bert-score {version('bert-score')}, {model}, layer {layer}, F1, no idf, no rescaling"
        )

    def __call__(self, hypotheses: Sequence[str], references: Sequence[str]) -> dict[str, float]:
        from bert_score.utils import bert_cos_score_idf

        # An empty text scores 0, as the package intends; it would crash on one.
        pairs = [
            (r, h) for h, r in zip(hypotheses, references, strict=True) if h.strip() and r.strip()
        ]
        marks = (self.tokenizer.cls_token_id, self.tokenizer.sep_token_id)
        weights = defaultdict(lambda: 1.0, dict.fromkeys(marks, 0.0))
        total = 0.0
        # The package holds every embedding of a call in memory.
        for start in range(0, len(pairs), 32 * _BATCH_SIZE):
            expected, written = map(
                list, zip(*pairs[start : start + 32 * _BATCH_SIZE], strict=True)
            )
            scores = bert_cos_score_idf(
                self.network, expected, written, self.tokenizer, weights, device=self.device
            )
            total += scores[:, 2].sum().item()
        return {"bertscore": round(100 * total / len(references), 4)}
