import pytest
import torch
from transformers import BartForConditionalGeneration

from models.decoding import generate
from models.model import Model
from models.recipe import Decoding
from tests.helpers import active_model, tiny_recipe

FUSIONS = [
    {"fusion.kind": "concat"},
    {"fusion.kind": "pa3"},
    {"fusion.kind": "pa3", "fusion.gate": "channel", "fusion.rows": "attend", "fusion.layer": 1},
    {"fusion.kind": "pa3", "fusion.gate": "fixed", "fusion.layer": 0},
]
each_fusion = pytest.mark.parametrize(
    "fusion", FUSIONS, ids=lambda f: "-".join(map(str, f.values()))
)


def batch_of(model, corpus):
    items = model.tokenise(corpus.examples("validation", 2)[:5])
    assert len({len(item.prompt) for item in items}) > 1
    return [item.prompt for item in items], [item.reply for item in items]


def logits(model, prompts, choice, ids):
    response = model.response
    state = response.start(response.encode(prompts), choice)
    return response.backbone.logits(response.backbone.decode(ids, state))


@each_fusion
def test_step_zero_gives_stock_barts_logits(sample, pretrained, fusion):
    model = Model.create(tiny_recipe(pretrained | fusion), sample, {}).eval()
    stock = BartForConditionalGeneration.from_pretrained(pretrained["backbone.pretrained"])
    prompts, replies = batch_of(model, sample)
    source, target = model.response.backbone.pad(prompts), model.response.backbone.pad(replies)
    expected = stock(source.ids, source.mask, decoder_input_ids=target.ids).logits
    torch.testing.assert_close(logits(model, prompts, torch.eye(5), target.ids), expected)


@each_fusion
def test_step_zero_gives_the_plain_transformers_logits(sample, fusion):
    fused, plain = (
        Model.create(tiny_recipe(changes), sample, {}).eval()
        for changes in (fusion, {"fusion.kind": "none"})
    )
    prompts, replies = batch_of(plain, sample)
    ids = plain.response.backbone.pad(replies).ids
    assert torch.equal(logits(fused, prompts, torch.eye(5), ids), logits(plain, prompts, None, ids))


@each_fusion
@pytest.mark.parametrize("residual", [True, False])
def test_padding_and_batch_mates_change_nothing(sample, family, fusion, residual):
    model = active_model(sample, family | fusion | {"fusion.residual": residual})
    prompts, replies = batch_of(model, sample)
    response, choice, settings = model.response, torch.eye(5), Decoding(max_tokens=8)
    costs = response(response.encode(prompts), choice, replies)
    traits = model.personality(prompts)
    together = generate(response, prompts, choice, settings, seeds=range(5))
    for row, (prompt, reply) in enumerate(zip(prompts, replies, strict=True)):
        own = choice[row : row + 1]
        torch.testing.assert_close(response(response.encode([prompt]), own, [reply])[0], costs[row])
        torch.testing.assert_close(model.personality([prompt])[0], traits[row])
        assert generate(response, [prompt], own, settings, seeds=[row]) == [together[row]]


@each_fusion
def test_each_trait_changes_the_cost_of_a_reply(sample, family, fusion):
    model = active_model(sample, family | fusion)
    prompts, replies = batch_of(model, sample)
    costs = model.response(model.response.encode(prompts[:1] * 5), torch.eye(5), replies[:1] * 5)
    assert costs.sort().values.diff().min() > 1e-5


def test_the_papers_replacing_form_starts_from_another_model(sample):
    costs = []
    for residual in (True, False):
        model = Model.create(tiny_recipe({"fusion.residual": residual}), sample, {}).eval()
        prompts, replies = batch_of(model, sample)
        costs.append(model.response(model.response.encode(prompts), torch.eye(5), replies))
    assert not torch.allclose(*costs)
