"""Overlap between replies and references. Every score runs from 0 to 100."""

from collections.abc import Callable, Iterable, Sequence

from sacrebleu.metrics import BLEU, CHRF

from corpora.errors import Pa3Error, suggest
from evaluation.rouge import rouge

Metric = Callable[[Sequence[str], Sequence[str]], dict[str, float]]


def bleu(hypotheses: Sequence[str], references: Sequence[str]) -> dict[str, float]:
    """Corpus BLEU up to each order, from one count of the n-grams."""
    whole = BLEU(force=True).corpus_score(hypotheses, [references])
    return {
        f"bleu{n}": BLEU.compute_bleu(
            whole.counts[:n],
            whole.totals[:n],
            whole.sys_len,
            whole.ref_len,
            "exp",
            max_ngram_order=n,
        ).score
        for n in range(1, 5)
    }


def chrf(hypotheses: Sequence[str], references: Sequence[str]) -> dict[str, float]:
    return {"chrf": CHRF().corpus_score(hypotheses, [references]).score}


METRICS: dict[str, Metric] = {"rouge": rouge, "bleu": bleu, "chrf": chrf}


def score(
    hypotheses: Sequence[str], references: Sequence[str], metrics: Iterable[str] = METRICS
) -> dict[str, float]:
    if len(hypotheses) != len(references):
        raise Pa3Error(
            f"there are {len(hypotheses)} hypotheses but {len(references)} references; "
            "the files must have the same number of lines"
        )
    if not references:
        raise Pa3Error("there is nothing to score: both files are empty")
    scores: dict[str, float] = {}
    for name in metrics:
        if name not in METRICS:
            raise Pa3Error(f"unknown metric {name!r}; {suggest(name, METRICS)}")
        scores |= METRICS[name](hypotheses, references)
    # Rounding takes off the noise that puts a perfect BLEU just above 100.
    return {key: round(value, 10) for key, value in scores.items()}
