"""A sweep of 16 short trials of a small BART, from the command's start to its end."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.race import Facts, Race, Round, Target
from corpora.home import home

_RATES = [round(5e-4 * 1.2**step, 6) for step in range(16)]
_SETTINGS = {
    "context": {"turns": 2, "tokens": 64},
    "optim": {"batch_size": 16, "max_steps": 40, "warmup": 0},
}


def races() -> Iterator[Race]:
    model = str(_small_bart())
    contenders = {"pa3": partial(_ours, model), "Tune + TorchTrainer": partial(_peer, model)}
    yield Race(
        "A sweep of 16 short trials",
        contenders,
        [Target("pa3", "Tune + TorchTrainer", 2)],
        rounds=2,
    )


def _small_bart() -> Path:
    import transformers

    from benchmarks import work
    from models.vocabulary import Vocabulary

    folder = home() / "benchmarks" / "small-bart"
    sizes = {"layers": 1, "attention_heads": 4, "ffn_dim": 256}
    halves: Any = {f"{half}_{k}": v for half in ("encoder", "decoder") for k, v in sizes.items()}
    transformers.set_seed(0)
    config = transformers.BartConfig(vocab_size=1000, d_model=64, **halves)
    transformers.BartForConditionalGeneration(config).save_pretrained(folder)
    texts = (f"{turn.speaker}: {turn.text}" for turn in work.masac().turns("train"))
    Vocabulary.learn(texts, config.vocab_size).save(folder / "tokenizer.json")
    return folder


def _run(*command: str) -> Any:
    with tempfile.TemporaryDirectory() as state:
        environment = os.environ | {"PA3_HOME": state}
        environment.setdefault("PA3_DATA", str(home() / "data"))
        return json.loads(
            subprocess.check_output(command, env=environment, stderr=subprocess.DEVNULL)
        )


def _ours(model: str) -> Round:
    def sweep(seed: int) -> Facts:
        rows = {f"rate{number}": {"optim.lr": rate} for number, rate in enumerate(_RATES)}
        parts = {"backbone": {"kind": "bart", "pretrained": model}, "fusion": {"kind": "none"}}
        fields = {"data": "masac", **parts, **_SETTINGS, "grid": {"rows": rows, "seeds": [seed]}}
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, "rates.yaml")).write_text(json.dumps(fields))
            result = _run(str(Path(sys.executable).with_name("pa3")), "sweep", str(file), "--json")
        return {"bits per byte": min(trial["bits_per_byte"] for trial in result["trials"])}

    return sweep


def _peer(model: str) -> Round:
    return lambda seed: {"bits per byte": _run(sys.executable, "-m", __name__, model, str(seed))}


def _peer_sweep(model: str, seed: int) -> float:
    """As Ray's guide to tuning with Train has it: each trial starts a trainer."""
    from orchestrator import cluster

    with cluster.connected():
        import ray
        from ray import train, tune
        from ray.tune.integration.ray_train import TuneReportCallback

        resources, storage = ray.cluster_resources(), str(home())

        def trial(config: dict[str, Any]) -> None:
            from ray.train.torch import TorchTrainer

            callbacks: Any = [TuneReportCallback()]
            TorchTrainer(
                _peer_fit,
                train_loop_config=config,
                scaling_config=train.ScalingConfig(use_gpu="GPU" in resources),
                run_config=train.RunConfig(f"lr-{config['lr']}", storage, callbacks=callbacks),
            ).fit()

        results = tune.Tuner(
            tune.with_resources(trial, {"cpu": 0.0, "memory": 2**20}),
            param_space={"lr": tune.grid_search(_RATES), "model": model, "seed": seed},
            tune_config=tune.TuneConfig(
                max_concurrent_trials=int(resources.get("GPU", resources["CPU"]))
            ),
            run_config=tune.RunConfig(storage_path=storage, verbose=0),
        ).fit()
        return results.get_dataframe()["bits"].min(skipna=False)


def _peer_fit(config: dict[str, Any]) -> None:
    from ray import train

    from benchmarks import trainer, work

    recipe = work.recipe(_SETTINGS | {"optim.lr": config["lr"], "seed": config["seed"]})
    model, vocabulary = work.stock_bart(config["model"])
    examples, held_out = (work.masac().examples(split, 2) for split in ("train", "validation"))
    data = trainer.rows(examples, vocabulary, recipe)
    trainer.train(model, data, recipe, train_sampling_strategy="group_by_length", bf16=work.ON_GPU)
    with tempfile.TemporaryDirectory() as folder:
        model.save_pretrained(folder)
        bits = trainer.bits_per_byte(model, held_out, vocabulary, recipe)
        train.report({"bits": bits}, train.Checkpoint.from_directory(folder))


if __name__ == "__main__":
    os.environ["PYTHONPATH"] = str(Path(__file__).parent.parent)  # For Ray's workers.
    print(_peer_sweep(sys.argv[1], int(sys.argv[2])))
