"""Cutting a pretrained tokeniser down to a corpus, which uses few of its tokens.

The corpus keeps its tokens. Any other text is spelt in smaller pieces, down to bytes.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from tokenizers import Tokenizer

COMMON_TOKENS = 12_000
"""These stay too: the first by id. With 4,000, new text would cost over 1% more bits."""


def trimmed(tokenizer: Tokenizer, used: Iterable[int]) -> tuple[Tokenizer, list[int]]:
    """-> the new tokeniser, and the old id of each of its tokens"""
    fields = json.loads(tokenizer.to_str())
    model, added = fields["model"], fields["added_tokens"]
    common = range(min(COMMON_TOKENS, tokenizer.get_vocab_size()))
    wanted = {*used, *common, *(token["id"] for token in added)}
    kept = _trim_bpe(model, wanted) if model["type"] == "BPE" else _trim_unigram(model, wanted)
    for token in added:
        token["id"] = kept.index(token["id"])
    fields["post_processor"] = None  # It names the old ids, and no prompt uses it.
    return Tokenizer.from_str(json.dumps(fields)), kept


def _trim_bpe(model: dict[str, Any], wanted: set[int]) -> list[int]:
    """A token needs the pieces that are merged into it. Those that no merge makes all stay."""
    ids, pieces = model["vocab"], defaultdict[str, list[str]](list)
    for first, second in model["merges"]:
        pieces[first + second] += first, second
    needed = set[str]()
    waiting = [token for token, id in ids.items() if id in wanted or token not in pieces]
    while waiting:
        if (token := waiting.pop()) not in needed:
            needed.add(token)
            waiting += pieces[token]
    kept = sorted(wanted | {ids[token] for token in needed})
    renumbered = {old: new for new, old in enumerate(kept)}
    model["vocab"] = {token: renumbered[id] for token, id in ids.items() if token in needed}
    model["merges"] = [pair for pair in model["merges"] if "".join(pair) in needed]
    return kept


def _trim_unigram(model: dict[str, Any], wanted: set[int]) -> list[int]:
    pieces = model["vocab"]
    spelling = (id for id, (text, _) in enumerate(pieces) if len(text) == 1 or text[:3] == "<0x")
    kept = sorted({*wanted, *spelling, model["unk_id"]})
    model["vocab"], model["unk_id"] = [pieces[id] for id in kept], kept.index(model["unk_id"])
    return kept


def keep_rows(stock: Any, kept: list[int]) -> dict[str, int]:
    """Cut a Hugging Face model down likewise. -> what has changed in its configuration"""
    embedding, output = stock.get_input_embeddings(), stock.get_output_embeddings()
    for parameter in {embedding.weight, *output.parameters()}:
        parameter.data = parameter.data[kept]
    if hasattr(stock, "final_logits_bias"):
        stock.final_logits_bias = stock.final_logits_bias[:, kept]
    ids = {k: id for k, id in stock.config.to_dict().items() if k.endswith("_token_id")}
    changes = {key: kept.index(id) for key, id in ids.items() if id in kept}
    stock.config.update(changes := changes | {"vocab_size": len(kept)})
    if embedding.padding_idx is not None:
        embedding.padding_idx = stock.config.pad_token_id
    return changes
