import pytest
import torch
from transformers import AutoModelForSeq2SeqLM

from models.model import Model
from models.recipe import Decoding
from tests.helpers import active_model, full_pass, generate, tiny_recipe

FUSIONS = [
    {"fusion.kind": "concat"},
    {"fusion.kind": "dot"},
    {"fusion.kind": "pa3-no-axial"},
    {"fusion.kind": "pa3-name-only"},
    {"fusion.kind": "pa3"},
    {"fusion.kind": "pa3", "fusion.gate": "channel", "fusion.rows": "attend", "fusion.layer": 1},
    {"fusion.kind": "pa3", "fusion.gate": "fixed", "fusion.layer": 0},
]
each_fusion = pytest.mark.parametrize(
    "fusion", FUSIONS, ids=lambda f: "-".join(map(str, f.values()))
)


def within_depth(changes):
    """A decoder has no encoder layers to fuse after."""
    return changes | {"fusion.layer": 0} if changes["backbone.kind"] == "causal" else changes


def batch_of(model, corpus):
    items = model.tokenise(corpus.examples("validation", 2)[:5])
    assert len({len(item.prompt) for item in items}) > 1
    return [item.prompt for item in items], [item.reply for item in items]


@each_fusion
@pytest.mark.parametrize("kind", ["bart", "mbart", "t5"])
def test_step_zero_gives_the_stock_models_logits(few, families, kind, fusion):
    model = Model.create(tiny_recipe(families[kind] | fusion), few).eval()
    stock = AutoModelForSeq2SeqLM.from_pretrained(families[kind]["backbone.pretrained"])
    size = stock.config.vocab_size  # The stock model has no tokens for single bytes.
    prompts, replies = ([[i % size for i in ids] for ids in part] for part in batch_of(model, few))
    source, target = model.response.backbone.pad(prompts), model.response.backbone.pad(replies)
    expected = stock(source.ids, source.mask, decoder_input_ids=target.ids).logits
    found = full_pass(model.response, prompts, range(5), replies)
    torch.testing.assert_close(found[target.mask][:, :size], expected[target.mask])


@each_fusion
@pytest.mark.parametrize("kind", ["rnn", "pointer", "transformer"])
def test_step_zero_gives_the_plain_backbones_logits(few, kind, fusion):
    fused, plain = (
        Model.create(tiny_recipe({"backbone.kind": kind} | changes), few).eval()
        for changes in (fusion, {"fusion.kind": "none"})
    )
    prompts, replies = batch_of(plain, few)
    assert torch.equal(*(full_pass(m.response, prompts, range(5), replies) for m in (fused, plain)))


@pytest.mark.parametrize("fusion", [*FUSIONS, {"fusion.residual": False}], ids=str)
def test_padding_and_batch_mates_change_nothing(few, family, fusion):
    model = active_model(few, within_depth(family | fusion))
    prompts, replies = batch_of(model, few)
    response, choice, settings = model.response, torch.eye(5), Decoding(max_tokens=8)
    costs = response(response.encode(prompts), choice, replies)
    traits = model.personality(prompts)
    together = generate(response, prompts, range(5), settings, seeds=range(5))
    for row, (prompt, reply) in enumerate(zip(prompts, replies, strict=True)):
        own = choice[row : row + 1]
        torch.testing.assert_close(response(response.encode([prompt]), own, [reply])[0], costs[row])
        torch.testing.assert_close(model.personality([prompt])[0], traits[row])
        assert generate(response, [prompt], [row], settings, seeds=[row]) == [together[row]]


@each_fusion
def test_each_trait_changes_the_cost_of_a_reply(few, family, fusion):
    model = active_model(few, within_depth(family | fusion))
    prompts, replies = batch_of(model, few)
    costs = model.response(model.response.encode(prompts[:1] * 5), torch.eye(5), replies[:1] * 5)
    assert costs.sort().values.diff().min() > 1e-5


def test_the_papers_replacing_form_starts_from_another_model(few):
    costs = []
    for residual in (True, False):
        model = Model.create(tiny_recipe({"fusion.residual": residual}), few).eval()
        prompts, replies = batch_of(model, few)
        costs.append(model.response(model.response.encode(prompts), torch.eye(5), replies))
    assert not torch.allclose(*costs)
