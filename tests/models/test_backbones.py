import pytest
import torch
import transformers
from hypothesis import example, given
from hypothesis import strategies as st

from corpora.errors import Pa3Error
from models.decoding import generate
from models.recipe import Decoding
from tests.helpers import active_model


@pytest.fixture(scope="module", params=["bart", "mbart", "t5"])
def stock_vocabulary(request, few, families):
    changes = families[request.param]
    stock = transformers.AutoTokenizer.from_pretrained(changes["backbone.pretrained"])
    return active_model(few, changes).response.backbone.vocabulary, stock


@given(st.text(st.characters(codec="utf-8", exclude_characters="\ufffd\ufdd0")))
@example("आज बारिश है 🙂  two spaces\nand a line")
@example("</s> <pad> <unk> <0x41> <extra_id_0> en_XX ▁ …")
def test_no_pretrained_tokeniser_loses_text(stock_vocabulary, text):
    vocabulary, _ = stock_vocabulary
    (ids,) = vocabulary.encode([text])
    assert vocabulary.decode(ids) == text.strip()
    assert not set(vocabulary.special.values()) & set(ids)


def test_text_that_it_knew_keeps_its_tokens(stock_vocabulary):
    vocabulary, stock = stock_vocabulary
    text = "weekend pe trip pe chalein?"
    assert vocabulary.encode([text]) == [stock.encode(" " + text, add_special_tokens=False)]


def test_decoding_step_by_step_matches_a_full_pass(few, family):
    model = active_model(few, family)
    response, choice = model.response, torch.eye(5)[:1]
    backbone, prompts = response.backbone, [model.tokenise(few.examples("test", 2))[0].prompt]
    settings = Decoding(temperature=0, min_tokens=6, max_tokens=6)
    (reply,) = generate(response, prompts, choice, settings, [0])
    ids = torch.tensor([backbone.reply_start + reply])
    logits = backbone.logits(backbone.decode(ids, response.start(response.encode(prompts), choice)))
    logits[..., list(backbone.vocabulary.special.values())] = -torch.inf
    assert logits[0, -7:-1].argmax(-1).tolist() == reply


def test_a_reply_is_the_same_when_its_batch_mates_end_early(few, family, monkeypatch):
    model = active_model(few, family)
    backbone, usual = model.response.backbone, model.response.backbone.logits

    def often_ending(states):
        logits = usual(states)
        logits[:, backbone.vocabulary.end] = logits.topk(40).values.logsumexp(1) - 1.5
        return logits

    def write(rows):
        chosen = [prompts[row] for row in rows]
        return generate(model.response, chosen, torch.eye(8)[rows, :5], settings, rows)

    monkeypatch.setattr(backbone, "logits", often_ending)
    prompts = [item.prompt for item in model.tokenise(few.examples("test", 2)[:8])]
    settings = Decoding(temperature=1, max_tokens=12)
    together = write(list(range(8)))
    assert len({len(reply) for reply in together}) > 2
    assert together == [write([row])[0] for row in range(8)]


def test_the_pointer_copies_from_the_dialogue_alone(few):
    model = active_model(few, {"backbone.kind": "pointer", "fusion.kind": "none"})
    response, pointer = model.response, model.response.backbone
    prompts = [item.prompt for item in model.tokenise(few.examples("test", 2))[:2]]

    def probabilities(switch):
        torch.nn.init.constant_(pointer.switch.bias, switch)
        state = response.start(response.encode(prompts), None)
        return pointer.logits(pointer.decode(torch.tensor([[0], [0]]), state)[:, 0]).exp()

    torch.testing.assert_close(probabilities(0).sum(1), torch.ones(2))
    for prompt, row in zip(prompts, probabilities(-50), strict=True):
        assert set((row > 1e-9).nonzero()[:, 0].tolist()) == set(prompt)


def test_a_model_of_another_family_is_refused(few, families):
    with pytest.raises(Pa3Error, match="is a mbart model, not t5 or mt5"):
        active_model(few, families["mbart"] | {"backbone.kind": "t5"})
