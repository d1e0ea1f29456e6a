"""How many trials fit on a cluster at once."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from corpora.catalog import AnyCorpus
from corpora.dialogue import Corpus
from corpora.errors import Pa3Error
from models.recipe import Recipe
from models.training.batches import total_steps
from orchestrator.spec import AnySweep, Resources

Node = Mapping[str, float]

# Ray Train takes about 20 seconds to start and end a trial.
_SHORT_STEPS = 1000
_SMALL_STATES = 2**23  # Numbers in a batch's states, over all layers: a few GB in training.
_SMALL_TRIALS_ON_A_GPU = 4


class Placement(NamedTuple):
    workers: int
    cpus: float
    gpus: float
    concurrent: int
    reuses_workers: bool = False


def plan(sweep: AnySweep, corpus: AnyCorpus, nodes: Sequence[Node]) -> Placement:
    """Short trials reuse their workers, and small ones share a GPU once each GPU is taken."""
    wanted, trials = sweep.resources, sweep.trial_count
    if not isinstance(corpus, Corpus) or trials == 1 or wanted.workers > 1:
        return place(wanted, trials, nodes)
    recipes, replies = list(sweep.variants()), len(corpus.examples("train", 1))
    gpus = sum(node.get("GPU", 0) for node in nodes)
    if wanted.gpus is None and 0 < gpus < trials and all(map(_is_small, recipes)):
        wanted = wanted.model_copy(update={"gpus": 1 / _SMALL_TRIALS_ON_A_GPU})
    are_short = all(total_steps(replies, recipe.optim) <= _SHORT_STEPS for recipe in recipes)
    return place(wanted, trials, nodes)._replace(reuses_workers=are_short)


def _is_small(recipe: Recipe) -> bool:
    backbone, tokens = recipe.backbone, recipe.optim.batch_size * recipe.context.tokens
    is_new = not (recipe.checkpoints or recipe.start)
    return is_new and tokens * backbone.width * backbone.layers <= _SMALL_STATES


def place(wanted: Resources, trials: int, nodes: Sequence[Node]) -> Placement:
    """Fill in what the recipe left open, or refuse a request that would wait for ever."""
    gpus = wanted.gpus if wanted.gpus is not None else float(any(n.get("GPU") for n in nodes))
    most = min(trials, wanted.concurrent or trials)

    def fitting(cpus: float) -> int:
        return min(most, sum(_slots(node, cpus, gpus) for node in nodes) // wanted.workers)

    cpus = wanted.cpus or 1.0
    if not (concurrent := fitting(cpus)):
        sizes = "; ".join(f"{n.get('CPU', 0):g} CPUs, {n.get('GPU', 0):g} GPUs" for n in nodes[:4])
        raise Pa3Error(
            f"a trial of {wanted.workers} worker(s), each with {cpus:g} CPU(s) and {gpus:g} "
            f"GPU(s), can never fit on {len(nodes)} node(s) with {sizes}; change `resources`"
        )
    while not wanted.cpus and fitting(cpus + 1) == concurrent:
        cpus += 1
    return Placement(wanted.workers, cpus, gpus, concurrent)


def _slots(node: Node, cpus: float, gpus: float) -> int:
    """The workers that one node holds. A fraction cannot straddle two devices."""
    return min(
        int(node.get(name, 0) // need)
        if need >= 1
        else int(node.get(name, 0)) * int(1 / need + 1e-9)
        for name, need in (("CPU", cpus), ("GPU", gpus))
        if need
    )
