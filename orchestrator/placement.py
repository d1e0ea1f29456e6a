"""How many trials fit on a cluster at once."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from corpora.errors import Pa3Error
from orchestrator.spec import Resources

Node = Mapping[str, float]


class Placement(NamedTuple):
    workers: int
    cpus: float
    gpus: float
    concurrent: int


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
