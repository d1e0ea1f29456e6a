"""What a study's answers say about each system."""

from collections.abc import Sequence
from typing import Any

from scipy.stats import binomtest

from corpora.errors import Pa3Error
from evaluation.blind.statistics import Estimate, alpha
from evaluation.blind.study import POINTS, SCALES, Answer, Design, Study


def analyse(study: Study) -> dict[str, Any]:
    design, answers = study.design, study.answers()
    if not answers:
        raise Pa3Error(f"nobody has answered yet; run `pa3 study serve {study.folder.name}`")
    systems = {}
    for name in dict.fromkeys(item.system for item in design.items):
        if own := [answer for answer in answers if design.items[answer.item].system == name]:
            systems[name] = (_guesses if design.kind == "who" else _ratings)(design, own)
    raters = len({answer.rater for answer in answers})
    result = {"study": study.folder.name, "kind": design.kind, "raters": raters, "systems": systems}
    if design.kind == "who":
        return result | {"chance": 100 / len(design.choices)}
    return result | {"agreement": {scale: _agreement(_on(scale, answers)) for scale in SCALES}}


def _guesses(design: Design, answers: Sequence[Answer]) -> dict[str, Any]:
    hits = [int(design.choices[a.value] == design.items[a.item].speaker) for a in answers]
    estimate = _estimate(design, answers, hits)
    test = binomtest(sum(hits), len(hits), 1 / len(design.choices), alternative="greater")
    return {
        "answers": len(hits),
        "correct": sum(hits),
        "accuracy": 100 * estimate.mean,
        "accuracy_interval": estimate.share_interval(),
        "p": float(test.pvalue),
    }


def _ratings(design: Design, answers: Sequence[Answer]) -> dict[str, Any]:
    figures: dict[str, Any] = {"answers": len(answers) // len(SCALES)}
    for scale in SCALES:
        given = _on(scale, answers)
        estimate = _estimate(design, given, [answer.value for answer in given])
        interval = estimate.interval(POINTS[0], POINTS[-1])
        figures |= {scale: estimate.mean, f"{scale}_interval": interval}
    return figures


def _estimate(design: Design, answers: Sequence[Answer], values: Sequence[int]) -> Estimate:
    prompts = [design.items[answer.item].prompt for answer in answers]
    return Estimate.of(values, [answer.rater for answer in answers], prompts)


def _agreement(answers: Sequence[Answer]) -> float | None:
    return alpha([answer.value for answer in answers], [answer.item for answer in answers])


def _on(scale: str, answers: Sequence[Answer]) -> list[Answer]:
    return [answer for answer in answers if answer.question == scale]
