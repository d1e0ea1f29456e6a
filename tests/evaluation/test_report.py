import csv
import shutil
from dataclasses import replace
from html.parser import HTMLParser

import pytest

from corpora import catalog
from evaluation.judge import Judge
from evaluation.report import ablation, contents, verdict, voices
from evaluation.report.fits import Fit
from evaluation.report.study import Study
from evaluation.report.table import Table
from orchestrator import spec_files
from tests.helpers import train

HOSTILE = '=1+1 <script>alert("x")</script> | $a_b$ 100% \\x'


def fit_grid(data, folder, rows):
    """The shipped positive control, with shorter fits."""
    sweep = spec_files.load("planted", {"data": data, "optim.epochs": 3})
    corpus, fits = catalog.load(data), []
    for name in rows:
        changes = sweep.grid.rows[name]
        for seed in sweep.grid.seeds:
            recipe, place = sweep.recipe(changes | {"seed": seed}), folder / f"{name}-{seed}"
            reports = [report for report in train(recipe, corpus, place) if report.validation]
            curve = [(report.epoch, report.validation.bits_per_byte) for report in reports]
            fits.append(Fit(name, recipe, curve, place / "bundle"))
    return fits, Judge(corpus, "test", ["rouge"])


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    return fit_grid("planted", tmp_path_factory.mktemp("planted"), ["none", "pa3", "random"])


def study_of(fits, judge):
    return Study(fits, judge, watch=lambda fit: None)


def outcome(fits, judge):
    (finding,) = verdict.decide(study_of(fits, judge)).findings
    return finding.outcome


def relabelled(fit, row, changes):
    """The same model, presented as another row."""
    recipe = spec_files.load("planted", {"optim.epochs": 3}).recipe(
        changes | {"seed": fit.recipe.seed}
    )
    return fit._replace(row=row, recipe=recipe)


def test_a_planted_effect_helps(planted):
    assert verdict.decide(study_of(*planted)).headline == "The trait helps."


def test_each_difference_is_that_of_the_rows_scores(planted):
    study = study_of(*planted)
    plain, trait, _ = study.rows
    for measure, part in (("rouge1", "text"), ("named_rouge1", "named")):
        expected = trait.mean(part)["rouge1"] - plain.mean(part)["rouge1"]
        assert study.difference(trait, "none", measure).mean == pytest.approx(expected)


def test_a_row_with_the_best_preset_is_shown_under_both_and_tested_once(planted):
    fits, judge = planted
    best = relabelled(fits[3], "pa3", {"decoding": {"preset": "best"}})
    study = study_of([fits[0], best], judge)
    assert [row.name for row in study.rows] == ["none", "pa3, fast", "pa3"]
    assert [finding.row for finding in verdict.decide(study).findings] == ["pa3 (oracle)"]
    assert study.rival(study.rows[2], "none") is study.rows[0]
    table = ablation.table(study)
    plain, fast, chosen = (dict(zip(table.header, row, strict=True)) for row in table.rows)
    assert fast["bits per byte"] == chosen["bits per byte"]
    assert chosen["ROUGE-1 Δ"] == pytest.approx(chosen["ROUGE-1"] - plain["ROUGE-1"])
    assert chosen["ROUGE-1"] != fast["ROUGE-1"]


def test_a_voice_gains_over_the_row_without_names(planted):
    fits, judge = planted
    nameless = [relabelled(fit, "nameless", {"context.names": False}) for fit in fits[:3]]
    study = study_of(nameless + fits[3:6], Judge(judge.corpus, "test", ["rouge", "voice"]))
    found, (control, row) = voices.summary(study), (r.mean("text") for r in study.rows)
    assert found["pa3"]["accuracy"] == pytest.approx(row["voice_accuracy"])
    assert found["pa3"]["gain"] == pytest.approx(row["voice_accuracy"] - control["voice_accuracy"])
    assert "gain" not in found["nameless"]


def test_its_twin_has_no_detectable_effect(tmp_path):
    assert outcome(*fit_grid("planted-twin", tmp_path, ["none", "pa3"])) == "no detectable effect"


@pytest.mark.parametrize("control", ["constant", "random", "speaker"])
def test_a_gain_that_a_control_also_gets_is_not_a_personality_effect(planted, control):
    fits, judge = planted
    copies = [relabelled(fit, "copy", {"personality.source": control}) for fit in fits[3:6]]
    assert outcome(fits[:6] + copies, judge) == verdict.UNEXPLAINED


def test_a_learned_trait_needs_the_random_control(planted):
    fits, judge = planted
    learned = [relabelled(fit, "learned", {"personality.source": "learned"}) for fit in fits[3:6]]
    assert outcome(fits[:6], judge) == "helps"
    assert outcome(fits[:3] + learned, judge) == verdict.UNEXPLAINED


def test_a_worse_row_hurts(planted):
    fits, judge = planted
    plain = [relabelled(fit, "plain", {"fusion.kind": "none"}) for fit in fits[3:6]]
    assert outcome(plain + [relabelled(fit, "worse", {}) for fit in fits[:3]], judge) == "hurts"


def test_one_seed_or_no_plain_row_decides_nothing(planted):
    fits, judge = planted
    assert outcome(fits[::3], judge) == outcome(fits[3:], judge) == "undecided"


def test_other_metrics_reuse_the_replies(planted, tmp_path):
    (fit, *_), judge = planted
    before = fit.results(judge)
    shutil.copy(fit.bundle.with_name("test.json"), tmp_path)
    without_model = fit._replace(bundle=tmp_path / "bundle")
    after = without_model.results(Judge(judge.corpus, "test", ["chrf", "rouge"]))
    assert after.text == before.text | {"chrf": after.text["chrf"]}


class Parsed(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts, self.links = [], [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


@pytest.mark.parametrize("quotes", [True, False])
def test_the_page_stands_alone_and_replies_stay_text(planted, tmp_path, quotes):
    study = study_of(*planted)
    study.rows[0].first.replies[:] = [HOSTILE] * len(study.judge.examples)
    path = contents.write(study, verdict.decide(study), planted[0], "t", tmp_path, quotes)
    parsed = Parsed(path.read_text())
    assert "script" not in parsed.tags
    assert [link[:5] for link in parsed.links] == ["data:"]
    assert {"Gate values", "Parameter importance", "ROUGE-1 by speaker"} <= set(parsed.texts)
    assert (HOSTILE in parsed.texts) == (tmp_path / "tables/replies.csv").exists() == quotes


def test_exports_keep_text_as_text_and_numbers_as_numbers():
    table = Table("t", "", "", ["reply", "gain"], [[HOSTILE, -1.0], [" @a\nb", None]])
    files = table.exports()
    _, first, second = csv.reader(files["t.csv"].splitlines(keepends=True))
    assert (first, second) == (["'" + HOSTILE, "-1.00"], ["' @a\nb", ""])
    assert files["t.md"].splitlines()[2] == (
        r'| =1+1 \<script\>alert("x")\</script\> \| \$a\_b\$ 100% \\x | -1.00 |'
    )
    assert r"\textbar{} \$a\_b\$ 100\% \textbackslash{}x & -1.00 \\" in files["t.tex"]
    assert replace(table, rows=[]).exports()["t.md"] == "| reply | gain |\n| --- | --- |\n"
