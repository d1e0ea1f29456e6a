import platform
from dataclasses import replace
from itertools import product

import pytest
import torch
import transformers
from hypothesis import example, given
from hypothesis import strategies as st

from corpora.errors import Pa3Error
from models import bundle, inference, trimming
from tests.helpers import active_model, full_pass


def trimmed_model(corpus, changes):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(trimming, "COMMON_TOKENS", 10)
        return active_model(corpus, changes)


@pytest.fixture(scope="module")
def scant(few):
    return replace(few, splits=few.splits | {"train": few.splits["train"][:2]})


@pytest.fixture(
    scope="module", params=list(product(["bart", "mbart", "t5"], [True, False])), ids=str
)
def stock_vocabulary(request, scant, families):
    kind, trim = request.param
    model = trimmed_model(scant, families[kind] | {"backbone.trim": trim})
    return model.response.backbone.vocabulary


@given(st.text(st.characters(codec="utf-8", exclude_characters="\ufffd\ufdd0")))
@example("आज बारिश है 🙂  two spaces\nand a line")
@example("</s> <pad> <unk> <0x41> <extra_id_0> en_XX ▁ …")
def test_no_pretrained_tokeniser_loses_text(stock_vocabulary, text):
    vocabulary = stock_vocabulary
    (ids,) = vocabulary.encode([text])
    assert vocabulary.decode(ids) == text.strip()
    assert not set(vocabulary.special.values()) & set(ids)


@pytest.mark.parametrize("kind", ["bart", "mbart", "t5"])
def test_text_that_it_knew_keeps_its_tokens(few, families, kind):
    vocabulary = active_model(few, families[kind]).response.backbone.vocabulary
    stock = transformers.AutoTokenizer.from_pretrained(families[kind]["backbone.pretrained"])
    text = "weekend pe trip pe chalein?"
    assert vocabulary.encode([text]) == [stock.encode(" " + text, add_special_tokens=False)]


@pytest.mark.parametrize("kind", ["bart", "mbart", "t5", "causal"])
def test_trimming_keeps_the_training_texts_logits_after_reloading(scant, families, kind, tmp_path):
    changes = families[kind] | {"fusion.kind": "none"}
    bundle.save(trimmed_model(scant, changes), tmp_path / "b")
    models = bundle.load(tmp_path / "b"), active_model(scant, changes | {"backbone.trim": False})
    sizes, scores = [], []
    for model in models:
        (item,) = model.tokenise(scant.examples("train", 2)[2:3])
        logits = full_pass(model.response, [item.prompt], [], [item.reply])
        sizes.append(logits.shape[-1])
        scores.append(logits[0, :, item.reply])
    assert sizes[0] < sizes[1] - 20
    torch.testing.assert_close(*scores)


@pytest.mark.parametrize("lora", [0, 2])
@pytest.mark.parametrize("kind", ["bart", "t5", "causal"])
def test_halved_weights_cost_a_reply_almost_alike(few, families, kind, lora, tmp_path, monkeypatch):
    model = active_model(few, families[kind] | {"backbone.lora": lora})
    for name, parameter in model.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(parameter, std=0.1)
    bundle.save(model, tmp_path / "b")
    monkeypatch.setattr("models.half_weights._MIN_WIDTH", 0)
    items = inference.labelled(model, model.tokenise(few.examples("test", 2)[:8]))
    exact, halved = (inference.costs(one, items) for one in (model, bundle.load(tmp_path / "b")))
    assert halved == pytest.approx(exact, rel=2e-3)
    assert halved != exact or platform.machine() != "x86_64"


def test_the_pointer_copies_from_the_dialogue_alone(few):
    model = active_model(few, {"backbone.kind": "pointer", "fusion.kind": "none"})
    response, pointer = model.response, model.response.backbone
    prompts = [item.prompt for item in model.tokenise(few.examples("test", 2))[:2]]

    def probabilities(switch):
        torch.nn.init.constant_(pointer.switch.bias, switch)
        return full_pass(response, prompts, [], [[0], [0]])[:, 0].exp()

    torch.testing.assert_close(probabilities(0).sum(1), torch.ones(2))
    for prompt, row in zip(prompts, probabilities(-50), strict=True):
        assert set((row > 1e-9).nonzero()[:, 0].tolist()) == set(prompt)


def test_a_model_of_another_family_is_refused(few, families):
    with pytest.raises(Pa3Error, match="is a mbart model, not t5 or mt5"):
        active_model(few, families["mbart"] | {"backbone.kind": "t5"})
