"""One reply of 24 tokens from BART-base, to a context of about 115."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import torch

import pa3
from benchmarks import work
from benchmarks.race import Facts, Race, Round, Target
from corpora.dialogue import Example
from models import bundle, hub
from models.model import Model
from models.vocabulary import Vocabulary

_TOKENS = 24
_CONTEXT = range(112, 119)
_REPLIES_IN_A_ROUND = 5


def races() -> Iterator[Race]:
    contenders: dict[str, Callable[[], Round]] = {
        "with PA3": partial(_ours, work.PA3),
        "pa3": partial(_ours, work.PLAIN),
        "generate()": _generate,
    }
    targets = [Target("with PA3", "generate()", 5 if work.ON_GPU else 4)]
    if not work.ON_GPU:
        contenders["CTranslate2, int8"] = _ctranslate2
        targets.append(Target("with PA3", "CTranslate2, int8", 1))
    yield Race("One reply", contenders, [*targets, Target("with PA3", "pa3", 1 / 1.1)], rounds=7)


def _timing(reply: Callable[[Example], str]) -> Round:
    """From text to text. A round is the median of a few replies."""
    vocabulary = Vocabulary.load(hub.fetch(work.BART) / "tokenizer.json")
    known = work.masac().speakers()
    held_out = [e for e in work.masac().examples("test", 3) if e.speaker in known]
    prompts = zip(held_out, vocabulary.prompts(held_out, 128), strict=True)
    examples = [example for example, prompt in prompts if len(prompt) in _CONTEXT]
    reply(examples[-1])

    def answer(number: int) -> Facts:
        times = []
        for example in examples[number * _REPLIES_IN_A_ROUND :][:_REPLIES_IN_A_ROUND]:
            start = time.perf_counter()
            reply(example)
            times.append(time.perf_counter() - start)
        return {"seconds": statistics.median(times)}

    return answer


def _ours(changes: Mapping[str, Any]) -> Round:
    with tempfile.TemporaryDirectory() as folder:
        bundle.save(Model.create(work.recipe(changes), work.masac()), Path(folder, "bundle"))
        bot = pa3.load(Path(folder, "bundle"))

    def reply(example: Example) -> str:
        turns = [turn._asdict() for turn in example.context]
        lengths = {"min_tokens": _TOKENS, "max_tokens": _TOKENS}
        return bot.respond(turns, example.speaker, temperature=0, **lengths)["text"]

    return _timing(reply)


def _generate() -> Round:
    model, vocabulary = work.stock_bart()
    model.to(torch.bfloat16 if work.ON_GPU else torch.float32).eval()

    def reply(example: Example) -> str:
        ids = torch.tensor(vocabulary.prompts([example], 128), device=work.DEVICE)
        (written,) = model.generate(ids, min_new_tokens=_TOKENS, max_new_tokens=_TOKENS)
        return vocabulary.decode(written.tolist())

    return _timing(reply)


def _ctranslate2() -> Round:
    import ctranslate2
    from tokenizers import Tokenizer

    source = hub.fetch(work.BART)
    vocabulary = Vocabulary(tokenizer := Tokenizer.from_file(str(source / "tokenizer.json")))
    with tempfile.TemporaryDirectory() as folder:
        converter = ctranslate2.converters.TransformersConverter(str(source))
        converter.convert(folder, quantization="int8", force=True)
        threads = torch.get_num_threads()
        translator = ctranslate2.Translator(folder, compute_type="int8", intra_threads=threads)

    def reply(example: Example) -> str:
        tokens = [tokenizer.id_to_token(id) for id in vocabulary.prompts([example], 128)[0]]
        (result,) = translator.translate_batch(
            [tokens], beam_size=1, min_decoding_length=_TOKENS, max_decoding_length=_TOKENS
        )
        return vocabulary.decode([tokenizer.token_to_id(x) or 0 for x in result.hypotheses[0]])

    return _timing(reply)
