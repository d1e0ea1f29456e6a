import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import GenerationConfig

from corpora.dialogue import Example, Turn
from corpora.words import words
from models import bundle
from models.decoding.batch import Batch, write
from models.decoding.jobs import Job
from models.recipe import Decoding
from models.vocabulary import Vocabulary
from tests.helpers import active_model, full_pass, generate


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
    replies = generate(model.response, prompts, range(5), settings, [0, 1, 2, 3, seed])
    assert all(shortest <= len(reply) <= shortest + extra for reply in replies)
    assert not {vocabulary.end, *vocabulary.unspeakable} & set().union(*replies)
    assert generate(model.response, prompts[4:], [4], settings, [seed]) == replies[4:]


def often_ending(model, monkeypatch):
    backbone, usual = model.response.backbone, model.response.backbone.logits

    def logits(states):
        found = usual(states)
        found[..., backbone.vocabulary.end] = found.topk(40).values.logsumexp(-1) - 1.5
        return found

    monkeypatch.setattr(backbone, "logits", logits)


def test_decoding_step_by_step_matches_a_full_pass(few, family):
    model = active_model(few, family)
    backbone, prompts = model.response.backbone, [model.tokenise(few.examples("test", 2))[0].prompt]
    settings = Decoding(temperature=0, min_tokens=20, max_tokens=20)
    (reply,) = generate(model.response, prompts, [0], settings, [0])
    logits = full_pass(model.response, prompts, [0], [backbone.reply_start + reply])
    logits[..., list(backbone.vocabulary.special.values())] = -torch.inf
    assert logits[0, -21:-1].argmax(-1).tolist() == reply


def test_jobs_that_join_and_leave_at_any_step_get_what_they_would_alone(few, family, monkeypatch):
    model = active_model(few, family | {"backbone.lexicon": True})
    model.response.lexicon.count(list(few.turns("train")))
    often_ending(model, monkeypatch)
    items = model.tokenise(few.examples("test", 2)[:10])
    kinds = [{"temperature": 1}, {"beams": 3}, {"temperature": 0}, {"top_k": 3, "min_tokens": 18}]

    def job(row, seeds):
        settings = Decoding(max_tokens=20 + row, **kinds[row % 4])
        return Job(items[row].prompt, row % 5, settings, seeds)

    jobs, batch = [job(row, range(1 + row % 3)) for row in range(10)], Batch(model.response)
    for joining in (jobs[:2], [], jobs[2:3], jobs[3:7], [], [], [], jobs[7:]):
        batch.step(joining)
    jobs[3].done = True
    while len(batch):
        batch.step()
    assert all(job.done for job in jobs)
    assert len(jobs[3].replies[0].tokens) == 5
    assert len({len(reply.tokens) for job in jobs for reply in job.replies}) > 3
    for row in set(range(10)) - {3}:
        for seed, reply in enumerate(jobs[row].replies):
            write(model.response, [alone := job(row, [seed])])
            assert reply.tokens == alone.replies[0].tokens


@pytest.mark.parametrize("beams", [1, 4])
@pytest.mark.parametrize("kind", ["bart", "mbart", "t5", "causal", "llama"])
def test_greedy_and_beam_search_match_transformers(few, stock, kind, beams):
    family = "causal" if kind == "llama" else kind
    changes = {"backbone.kind": family, "backbone.pretrained": stock[kind], "fusion.kind": "none"}
    model = active_model(few, changes)
    backbone, vocabulary = model.response.backbone, model.response.backbone.vocabulary
    prompts = [item.prompt for item in model.tokenise(few.examples("validation", 2)[:6])]
    ending = torch.zeros(vocabulary.size).index_fill(0, torch.tensor(vocabulary.end), 1)
    backbone.stock.lm_head.register_forward_hook(
        lambda _, __, x: (
            x
            + ending * (x.amax(-1, True) - x[..., [vocabulary.end]] - 0.2 * x.std(-1, keepdim=True))
        )
    )
    backbone.stock.generation_config = GenerationConfig(
        min_new_tokens=2,
        max_new_tokens=10,
        num_beams=beams,
        suppress_tokens=vocabulary.unspeakable,
        eos_token_id=vocabulary.end,
        pad_token_id=vocabulary.end,
        decoder_start_token_id=backbone.reply_start[0],
        **({"early_stopping": True} if beams > 1 else {}),
    )

    def reference(prompt):
        read = backbone.reply_start
        if family == "causal":
            inputs = {"input_ids": torch.tensor([read := prompt + read])}
        else:
            inputs = {
                "input_ids": torch.tensor([prompt]),
                "decoder_input_ids": torch.tensor([read]),
            }
        mask = torch.ones_like(inputs["input_ids"])
        (ids,) = backbone.stock.generate(**inputs, attention_mask=mask).tolist()
        return [token for token in ids[len(read) :] if token != vocabulary.end]

    settings = Decoding(temperature=0, beams=beams, min_tokens=2, max_tokens=10)
    assert generate(model.response, prompts, [None] * 6, settings, range(6)) == [
        *map(reference, prompts)
    ]


def test_beams_keep_their_length_as_more_and_more_words_are_forbidden(model, vocabulary, prompts):
    banned = []
    for _ in range(12):
        settings = Decoding(beams=2, min_tokens=6, max_tokens=8, never_say=banned)
        (reply,) = generate(model.response, prompts, [0], settings, [0])
        said = words(vocabulary.decode(reply))
        assert len(reply) >= 6 and not set(said) & set(banned)
        banned += said
    assert len(set(banned)) > 2 * settings.beams


def test_samples_follow_the_models_probabilities(model, prompts):
    job = Job(prompts[0], 0, Decoding(temperature=0.5, top_k=3, max_tokens=1), range(2000))
    write(model.response, [job])
    firsts = [reply.tokens for reply in job.replies]
    top, tokens = full_pass(model.response, prompts[:1], [0], [[0]])[0, 0, 3:].topk(3)
    shares = [firsts.count([token + 3]) / 2000 for token in tokens.tolist()]
    assert shares == pytest.approx((top / 0.5).softmax(0).tolist(), abs=0.04)
