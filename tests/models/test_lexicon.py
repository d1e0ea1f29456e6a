import pytest

from corpora.dialogue import Example, Turn
from models import bundle, inference
from models.recipe import Decoding
from tests.helpers import active_model

TURNS = [Turn("Asha Rao", "chai")] * 2000 + [Turn("Dev", "trip")] * 2000


def asking(*speakers):
    return [Example((Turn("Dev", "kya?"),), speaker, "chai") for speaker in speakers]


def counted(corpus, changes):
    model = active_model(corpus, changes | {"backbone.lexicon": True, "fusion.kind": "none"})
    model.response.lexicon.count(TURNS)
    return model


def test_each_backbone_favours_the_speakers_own_words_after_reloading(few, family, tmp_path):
    bundle.save(counted(few, family), tmp_path / "bundle")
    model = bundle.load(tmp_path / "bundle")
    items = model.tokenise(asking("Asha Rao", "Dev", "Asha"))
    shifted = inference.costs(model, items)
    model.response.lexicon.shifts.zero_()
    plain = inference.costs(model, items)
    assert shifted[0] < plain[0]
    assert shifted[1] > plain[1] + 3
    assert shifted[2] == plain[2]


def test_a_shift_is_the_smoothed_ratio_of_counts(few):
    lexicon = counted(few, {}).response.lexicon
    lexicon.count([Turn("Asha", "a")] * 20 + [Turn("Dev", "b")] * 20)
    ((token,),) = lexicon.vocabulary.encode(["a"])
    assert lexicon.shifts[:2, token].exp().tolist() == pytest.approx([25 / 15, 5 / 15])


def test_replies_keep_their_speakers_as_others_end(few):
    model = counted(few, {})
    lexicon = model.response.lexicon
    lexicon.shifts[:2] = -100
    for row, (token,) in enumerate(lexicon.vocabulary.encode("ab")):
        lexicon.shifts[row, [token, lexicon.vocabulary.end]] = 0
    items = model.tokenise(asking("Asha Rao", "Dev") * 8)
    replies = inference.replies(model, items, Decoding(temperature=5, max_tokens=8), seed=0)
    assert len(set(map(len, replies))) > 2
    assert [set(reply.split()) for reply in replies] == [{"a"}, {"b"}] * 8


def test_a_control_without_names_gets_no_shift(few):
    model = counted(few, {"context.names": False})
    (item,) = model.tokenise(asking("Dev"))
    speakers = model.response.encode([item.prompt]).cues.speakers
    assert not model.response.lexicon.shifts[speakers].any()
