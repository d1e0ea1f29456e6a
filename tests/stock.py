"""Tiny random models of the real Hugging Face classes."""

import json
from string import ascii_lowercase, digits

import torch
import transformers as hf
from tokenizers import SentencePieceUnigramTokenizer

from models.vocabulary import Vocabulary

SIZES = {"layers": 2, "attention_heads": 2, "ffn_dim": 32}
ENCODER = {
    "hidden_size": 16,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "intermediate_size": 32,
}
HALVES = {f"{half}_{k}": v for half in ("encoder", "decoder") for k, v in SIZES.items()}


def save_tiny_models(root, corpus):
    texts = [turn.text for turn in corpus.turns("train")]
    bytewise = Vocabulary.learn(texts, 400)
    pieces = unigram_pieces(texts)
    t5 = hf.T5Tokenizer(vocab=[("<pad>", 0), ("</s>", 0), ("<unk>", 0), *pieces], extra_ids=2)
    specials = [(token, 0) for token in ("<s>", "<pad>", "</s>", "<unk>")]
    mbart = hf.MBartTokenizer(vocab=[*specials, *pieces])
    letters = [f"{inside}{char}" for inside in ("", "##") for char in ascii_lowercase + digits]
    marks = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    bert = hf.BertTokenizer(vocab={token: i for i, token in enumerate(marks + letters)})
    torch.manual_seed(0)
    small = {"d_model": 16, "init_std": 0.3, **HALVES}
    stock = {
        "bart": hf.BartForConditionalGeneration(hf.BartConfig(vocab_size=400, **small)),
        "mbart": hf.MBartForConditionalGeneration(
            hf.MBartConfig(vocab_size=len(mbart), scale_embedding=True, **small)
        ),
        "t5": hf.T5ForConditionalGeneration(
            hf.T5Config(vocab_size=len(t5), d_model=16, d_kv=4, d_ff=32, num_layers=2, num_heads=3)
        ),
        "causal": hf.GPT2LMHeadModel(
            hf.GPT2Config(vocab_size=400, n_embd=16, n_layer=2, n_head=2, initializer_range=0.3)
        ),
        "llama": hf.LlamaForCausalLM(hf.LlamaConfig(vocab_size=400, **ENCODER)),
        "roberta": hf.RobertaModel(hf.RobertaConfig(vocab_size=400, **ENCODER)),
        "bert": hf.BertModel(
            hf.BertConfig(vocab_size=len(bert), **ENCODER | {"num_hidden_layers": 2})
        ),
    }
    # As in Flan-T5, whose configuration does not say so.
    stock["t5"].lm_head.weight = torch.nn.Parameter(torch.randn(len(t5), 16))
    for kind, model in stock.items():
        model.save_pretrained(root / kind)
        if tokenizer := {"t5": t5, "mbart": mbart, "bert": bert}.get(kind):
            tokenizer.save_pretrained(root / kind)
        else:
            bytewise.save(root / kind / "tokenizer.json")
    return {kind: str(root / kind) for kind in stock}


def unigram_pieces(texts):
    learner = SentencePieceUnigramTokenizer()
    learner.train_from_iterator(texts, vocab_size=200, show_progress=False)
    return sorted(
        (piece, round(score)) for piece, score in json.loads(learner.to_str())["model"]["vocab"]
    )
