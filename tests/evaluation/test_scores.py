import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

import pa3
from corpora.dialogue import Example, Turn
from corpora.errors import Pa3Error
from evaluation.evaluate import evaluate as evaluate_bundle
from evaluation.metrics import Overlap
from evaluation.style import describe
from tests.helpers import TINY

WORDS = ["the", "The", "cat", "sat", "on", "don't", "well-known", "a_b", "3.5", "mat.", "?!", ""]
lines = st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join)
score = Overlap(["rouge", "bleu", "chrf"])


def evaluate(bundle, data, split, seed, named=False):
    return evaluate_bundle(bundle, data, split, ["rouge", "voice"], named, seed)


@given(st.lists(st.tuples(lines, lines), min_size=1, max_size=6))
def test_english_scores_agree_with_rouge_score_and_sacrebleu(pairs):
    hypotheses, references = map(list, zip(*pairs, strict=True))
    kinds = ["rouge1", "rouge2", "rougeL"]
    each = [RougeScorer(kinds).score(reference, hypothesis) for hypothesis, reference in pairs]
    expected = {kind: 100 * sum(one[kind].fmeasure for one in each) / len(each) for kind in kinds}
    for n in range(1, 5):
        bleu = sacrebleu.BLEU(max_ngram_order=n)
        expected[f"bleu{n}"] = bleu.corpus_score(hypotheses, [references]).score
    expected["chrf"] = sacrebleu.corpus_chrf(hypotheses, [references]).score
    assert score(hypotheses, references) == pytest.approx(expected, abs=1e-8)


def test_identical_devanagari_scores_100():
    texts = ["आज बाहर बहुत तेज़ बारिश हो रही है।", "चाय बना लो, kal milte hain"]
    assert set(score(texts, texts).values()) == {100}


def test_devanagari_words_keep_their_vowel_signs():
    assert score(["किला मिला"], ["काली मिला"])["rouge1"] == 50


def test_length_variety_and_copying():
    example = Example((Turn("A", "chai peene chalo"),), "B", "")
    figures = describe(["chai peene? nahi", "haan haan haan"], [example] * 2)
    assert figures == {"length": 3, "distinct2": 75, "copy_rate": 25}


def test_files_of_unequal_length_are_refused():
    with pytest.raises(Pa3Error, match="2 hypotheses but 1 references"):
        score(["a", "b"], ["a"])


def test_evaluation_is_repeatable_and_shows_the_floors(trained):
    result = evaluate(trained, None, "test", seed=0)
    assert result == evaluate(trained, None, "test", seed=0)
    assert result["rouge1"] != evaluate(trained, None, "test", seed=1)["rouge1"]
    assert result["replies"] == 250
    assert result["floors"]["echo"]["copy_rate"] == 100
    assert result["floors"]["common_words"]["length"] == 12
    assert result["swapped_bits_per_byte"] > result["bits_per_byte"]
    assert result["references"]["voice_accuracy"] == 100
    assert result["floors"]["echo"]["voice_accuracy"] < 25


def test_the_named_protocol_gives_credit_for_the_name_alone(trained):
    result = evaluate(trained, None, "test", seed=0, named=True)
    floor = result["floors"]["name_alone"]
    assert 15 < result["speaker_accuracy"] < 35  # The sample draws any of the four others.
    assert 0 < floor["rouge1"] == floor["rougeL"] < floor["speaker_accuracy"]


def test_data_that_changed_since_training_is_not_scored_unasked(sample, tmp_path):
    chat = tmp_path / "chat.tsv"
    rows = [f"{turn.speaker}\t{turn.text}\n" for turn in sample.turns("test")]
    chat.write_text("speaker\ttext\n" + "".join(rows))
    bundle = pa3.fit("demo", tmp_path / "fit", TINY | {"data": str(chat)})
    assert evaluate(bundle, None, "test", 0)["same_data_as_training"]
    chat.write_text("speaker\ttext\n" + "".join(rows[:200]))
    with pytest.raises(Pa3Error, match="has changed since training"):
        evaluate(bundle, None, "test", 0)
    assert not evaluate(bundle, str(chat), "test", 0)["same_data_as_training"]


@given(st.lists(st.tuples(*[st.text("ab ,.\nक🙂", max_size=14)] * 2), min_size=1, max_size=5))
def test_bleu_and_chrf_are_sacrebleus_on_short_and_empty_lines(pairs):
    hypotheses, references = map(list, zip(*pairs * 300, strict=True))
    found = Overlap(["bleu", "chrf"])(hypotheses, references)
    assert found["chrf"] == pytest.approx(sacrebleu.corpus_chrf(hypotheses, [references]).score)
    expected = sacrebleu.corpus_bleu(hypotheses, [references], force=True).score
    assert found["bleu4"] == pytest.approx(expected)
