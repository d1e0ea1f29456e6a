import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import GenerationConfig

from corpora.dialogue import Example, Turn
from models import bundle
from models.decoding import generate
from models.recipe import Decoding
from models.vocabulary import Vocabulary
from tests.helpers import active_model


@pytest.fixture(scope="module")
def model(trained):
    return bundle.load(trained)


@pytest.fixture(scope="module")
def vocabulary(model):
    return model.response.backbone.vocabulary


@pytest.fixture(scope="module")
def prompts(model, sample):
    return [item.prompt for item in model.tokenise(sample.examples("validation", 2)[:5])]


@given(st.text(st.characters(codec="utf-8", exclude_characters="\ufffd")) | st.just("a </s> <pad>"))
def test_any_text_survives_the_tokeniser_as_text(vocabulary, text):
    (ids,) = vocabulary.encode([text])
    assert vocabulary.decode(ids) == text.strip()
    assert not {vocabulary.end, *vocabulary.unspeakable} & set(ids)


def test_a_hindi_word_can_become_one_token():
    assert len(Vocabulary.learn(["आज बारिश होगी"] * 5, 400).encode(["बारिश होगी"])[0]) == 2


def test_a_long_context_keeps_the_speaker_and_the_newest_words(vocabulary):
    example = Example((Turn("Tara", "purani " * 9000 + "nayi baat"),), "Kabir", "")
    (prompt,) = vocabulary.prompts([example], limit=32)
    text = vocabulary.decode(prompt)
    assert len(prompt) == 32
    assert text.startswith("Kabir") and text.endswith("nayi baat")


@given(
    seed=st.integers(0, 2**63 - 1),
    shortest=st.integers(0, 12),
    extra=st.integers(1, 12),
    temperature=st.sampled_from([0, 1e-300, 0.7, 10]),
)
def test_replies_keep_their_limits_whoever_shares_the_batch(
    model, vocabulary, prompts, seed, shortest, extra, temperature
):
    settings = Decoding(temperature=temperature, min_tokens=shortest, max_tokens=shortest + extra)
    replies = generate(model.response, prompts, torch.eye(5), settings, [0, 1, 2, 3, seed])
    assert all(shortest <= len(reply) <= shortest + extra for reply in replies)
    assert not {vocabulary.end, *vocabulary.unspeakable} & set().union(*replies)
    assert generate(model.response, prompts[4:], torch.eye(5)[4:], settings, [seed]) == replies[4:]


def test_the_cache_gives_the_tokens_of_a_full_pass(model, prompts):
    response, choice = model.response, torch.eye(5)[:1]
    (reply,) = generate(response, prompts[:1], choice, Decoding(temperature=0, min_tokens=0), [0])
    ids = torch.tensor([response.backbone.reply_start + reply])
    states = response.backbone.decode(ids, response.start(response.encode(prompts[:1]), choice))
    assert len(reply) > 2
    assert response.backbone.logits(states)[0, :-1].argmax(-1).tolist() == reply


def test_greedy_bart_matches_transformers(sample, pretrained):
    model = active_model(sample, pretrained | {"fusion.kind": "none"})
    bart = model.response.backbone
    prompts = [item.prompt for item in model.tokenise(sample.examples("validation", 2)[:4])]
    bart.stock.generation_config = GenerationConfig(
        max_new_tokens=8, suppress_tokens=[0, 1, 2], pad_token_id=1, decoder_start_token_id=2
    )
    ids, mask = bart.pad(prompts)
    opening = torch.tensor([bart.reply_start] * 4)
    expected = bart.stock.generate(ids, attention_mask=mask, decoder_input_ids=opening)[:, 2:]
    settings = Decoding(temperature=0, min_tokens=8, max_tokens=8)
    assert generate(model.response, prompts, None, settings, range(4)) == expected.tolist()


def test_samples_follow_the_models_probabilities(model, prompts):
    response, draws = model.response, 2000
    choice = torch.eye(5)[:1]
    settings = Decoding(temperature=0.5, top_k=3, max_tokens=1)
    firsts = generate(
        response, prompts[:1] * draws, choice.expand(draws, 5), settings, range(draws)
    )
    state = response.start(response.encode(prompts[:1]), choice)
    logits = response.backbone.logits(response.backbone.decode(torch.tensor([[0]]), state))[0, 0]
    top, tokens = logits[3:].topk(3)
    shares = [firsts.count([token + 3]) / draws for token in tokens.tolist()]
    assert shares == pytest.approx((top / 0.5).softmax(0).tolist(), abs=0.04)
