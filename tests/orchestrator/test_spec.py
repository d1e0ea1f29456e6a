import pytest

from corpora.errors import Pa3Error
from orchestrator import spec_files
from orchestrator.placement import Placement, place, plan
from orchestrator.spec import Resources


def load(source, *words, single=False):
    return spec_files.load(str(source), spec_files.parse_overrides(words), single)


@pytest.mark.parametrize("name", spec_files.shipped())
def test_each_shipped_recipe_is_a_sweep_and_a_single_fit(name):
    assert load(name).name == name
    assert load(name, single=True).trial_count == 1


def test_a_child_file_can_change_the_seeds_alone(tmp_path):
    (tmp_path / "more.yaml").write_text("extends: masac-fusions\ngrid: {seeds: [5]}")
    assert spec_files.load(str(tmp_path / "more.yaml"), {}).trial_count == 3


@pytest.mark.parametrize(
    "space", [{"backbone.width": {"integer": [64, 128]}}, {"optim.batch_size": {"log": [8, 64]}}]
)
def test_a_range_with_valid_ends_alone_is_refused(space):
    with pytest.raises(Pa3Error, match="in the search space"):
        spec_files.load("demo", {"search": {"space": space}})


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("task=clasify", "did you mean 'classify'"),
        ("fusion.kind=pa3", "unknown key 'fusion'"),
        ("grid.rows={leaky: {protocol.grouped: false}}", "`protocol` cannot vary"),
        ("features={words: 0, characters: 0}", "needs one of the `features`"),
    ],
)
def test_a_classifiers_recipe_is_checked(word, cause):
    with pytest.raises(Pa3Error, match=cause):
        load("ngrams", word)


def test_overrides_are_typed_and_leave_the_rest():
    sweep = load("demo", "optim.lr=3e-4", "fusion.kind=none", "fusion.layer=null", single=True)
    assert (sweep.optim.lr, sweep.optim.epochs, sweep.uses_trait) == (3e-4, 4, False)


def test_an_override_fixes_a_searched_setting():
    search = load("demo", "fusion.kind=pa3", "search.space.optim.warmup={uniform: [0, 0.2]}").search
    assert list(search.space) == ["optim.lr", "fusion.gate", "optim.warmup"]
    assert not any(search.first)


def test_a_file_extends_another_and_finds_its_data_beside_it(tmp_path):
    (tmp_path / "my bot.yaml").write_text("extends: demo\ndata: chat.csv\noptim.epochs: 9\n")
    sweep = load(tmp_path / "my bot.yaml")
    assert (sweep.name, sweep.data) == ("my-bot", str(tmp_path / "chat.csv"))
    assert (sweep.optim.epochs, sweep.optim.lr, sweep.trial_count) == (9, 4e-3, 4)


@pytest.mark.parametrize(
    "text",
    [
        "backbone: {pretrained: mine}",
        "grid: {rows: {a: {backbone.pretrained: mine}}}",
        "search: {space: {backbone.pretrained: {choice: [mine]}}}",
    ],
)
def test_a_model_folder_is_found_beside_the_file(tmp_path, text):
    (tmp_path / "mine").mkdir()
    (tmp_path / "s.yaml").write_text(text)
    *_, last = load(tmp_path / "s.yaml").variants()
    assert last.backbone.pretrained == str(tmp_path / "mine")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("demo optim.lrr=1", "unknown key 'optim.lrr'; did you mean 'lr'"),
        ("demo optin.lr=1", "unknown key 'optin'; did you mean 'optim'"),
        ("demo search.trails=2", "did you mean 'trials'"),
        ("demo fusion.kind=pa", "did you mean 'pa3'"),
        ("demo fusion.kind=PA3", "did you mean 'pa3'"),
        ("demo max_steps=3", "did you mean 'optim.max_steps'"),
        ("demo fusion=none", "fusion: expected a mapping"),
        ("demo optim.lr=.nan", "optim.lr: Input should be a finite number"),
        ("demo optim.lr", "write key=value"),
        ("demo backbone.width=50", "multiple of twice 4 heads"),
        ("demo personality.anchors.Tara=open", "did you mean 'openness'"),
        ("demo resources.gpus=1.5", "whole number"),
        ("masac-fusions fusion.kind=pa3", "the grid sets fusion.kind"),
        ("masac-smal", "did you mean 'masac-small'"),
    ],
)
def test_a_bad_override_is_refused_by_cause(words, cause):
    with pytest.raises(Pa3Error, match=cause):
        load(*words.split())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("search: {space: {optim.lrr: {log: [1e-4, 1]}}}", "search space, unknown key 'optim.lrr'"),
        ("search: {space: {optim.lr: {log: [1, 1e-4]}}}", "lower bound comes first"),
        ("search: {space: {optim.lr: {}}}", "exactly one of"),
        ("search: {space: {data: {choice: [masac, meld]}}}", "`data` cannot vary"),
        ("search: {space: {seed: {choice: [1]}}, first: [{seed: 2}]}", "not in the search space"),
        ("grid: {rows: {a: {fusion.gates: token}}}", "grid, unknown key 'fusion.gates'"),
        ("optim: {lr: 1}\noptim: {epochs: 2}", "line 2: 'optim' is repeated"),
        ("optim: {lr: 1", "not valid YAML"),
        ("extends: bad.yaml", "extends itself"),
        ("", "not a recipe"),
    ],
)
def test_a_bad_file_is_refused_by_cause(tmp_path, text, cause):
    (tmp_path / "bad.yaml").write_text(text)
    with pytest.raises(Pa3Error, match=cause):
        load(tmp_path / "bad.yaml")


LAPTOP, GPU_BOX = {"CPU": 8}, {"CPU": 16, "GPU": 2}


@pytest.mark.parametrize(
    ("wanted", "trials", "nodes", "expected"),
    [
        ({}, 1, [LAPTOP], Placement(1, 8, 0, 1)),
        ({}, 20, [LAPTOP], Placement(1, 1, 0, 8)),
        ({"concurrent": 2}, 20, [LAPTOP], Placement(1, 4, 0, 2)),
        ({}, 20, [LAPTOP, GPU_BOX], Placement(1, 8, 1, 2)),
        ({"gpus": 0.4}, 20, [GPU_BOX], Placement(1, 4, 0.4, 4)),
        ({"workers": 4}, 20, [GPU_BOX, GPU_BOX], Placement(4, 8, 1, 1)),
    ],
)
def test_placement_shares_out_the_cluster(wanted, trials, nodes, expected):
    assert place(Resources(**wanted), trials, nodes) == expected


@pytest.mark.parametrize(
    ("words", "gpus", "reuses"),
    [
        ("", 0.25, True),
        ("optim.epochs=100", 0.25, False),
        ("search.trials=1", 1, False),
        ("search.trials=2", 1, True),
        ("resources.workers=2", 1, False),
        ("resources.gpus=1", 1, True),
        ("backbone.kind=bart", 1, True),
        ("optim.batch_size=2048", 1, True),
    ],
)
def test_short_trials_reuse_workers_and_small_ones_share_a_gpu(sample, words, gpus, reuses):
    placement = plan(load("demo", *words.split()), sample, [GPU_BOX])
    assert (placement.gpus, placement.reuses_workers) == (gpus, reuses)


@pytest.mark.parametrize("wanted", [{"gpus": 0.5}, {"cpus": 9}, {"workers": 17}])
def test_a_request_that_can_never_fit_is_refused(wanted):
    with pytest.raises(Pa3Error, match="can never fit"):
        place(Resources(**wanted), 1, [LAPTOP, LAPTOP])
