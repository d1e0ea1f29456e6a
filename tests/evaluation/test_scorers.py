import os
from pathlib import Path

import bert_score
import pytest
import transformers

from evaluation.bertscore import BertScore
from evaluation.code_mixing import CodeMixing
from evaluation.matching import best_matching


@pytest.fixture(scope="module")
def roberta(pretrained):
    return pretrained["personality.pretrained"]


def test_bertscore_is_the_packages_with_robertas_prefix_space(roberta, tmp_path):
    hypotheses, references = ["chai bana lo", "kal milte hain"], ["chai pi lo", "kal milte hain"]
    transformers.AutoModel.from_pretrained(roberta).save_pretrained(tmp_path)
    spaced = {"add_prefix_space": True, "model_max_length": 512}
    transformers.AutoTokenizer.from_pretrained(roberta, **spaced).save_pretrained(tmp_path)
    scorer = bert_score.BERTScorer(os.path.relpath(tmp_path), num_layers=1)
    expected = 100 * scorer.score(hypotheses, references)[2].mean().item()
    ours = BertScore(roberta, 1)
    assert ours(hypotheses, references) == {"bertscore": pytest.approx(expected, abs=1e-3)}
    assert ours.tokenizer.tokenize("chai")[0].startswith("Ġ")


def test_an_empty_reply_has_a_bertscore_of_zero(roberta):
    score = BertScore(roberta, 1)
    assert score([" ", "chai"], ["haan", "chai"]) == {"bertscore": pytest.approx(50, abs=1e-3)}
    assert score([""], ["haan"]) == {"bertscore": 0}


def test_the_code_mixing_index():
    if not Path(os.environ.get("PA3_DATA", "none"), "hinglid").is_dir():
        pytest.skip("needs HingLID under PA3_DATA")
    index = CodeMixing()
    assert index.accuracy > 95
    assert index(["mujhe nahi pata", "please answer the question", "", "42"]) == 0
    assert index(["mujhe answer nahi chahiye 42"]) == 25
    assert index(["मुझे answer"]) == 50


def test_labels_are_matched_one_to_one():
    assert best_matching("aaabbc", "xxyxzz") == ({"a": "x", "b": "z", "c": "y"}, 50)
    assert best_matching("aabb", "xxxx")[1] == 50
