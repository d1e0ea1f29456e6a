"""Whether the trait helped, in plain words. It is judged on bits per byte."""

import math
from typing import NamedTuple

from evaluation.report.study import PLAIN, SWAPPED, Row, Study
from evaluation.significance import Difference
from models.recipe import CONTROLS

HELPS = "helps"
UNEXPLAINED = "gains, but not shown to be from personality"
HURTS = "hurts"
NO_EFFECT = "no detectable effect"
UNDECIDED = "undecided"


class Finding(NamedTuple):
    row: str
    outcome: str
    reason: str


class Verdict(NamedTuple):
    headline: str
    findings: list[Finding]


def decide(study: Study) -> Verdict:
    findings = [Finding(row.title, *_find(study, row)) for row in study.tested]
    return Verdict(_headline(findings), findings)


def _headline(findings: list[Finding]) -> str:
    if not findings:
        return "Undecided: no row but a control uses a trait."
    sentences = {
        HELPS: "The trait helps",
        UNEXPLAINED: "A gain is not shown to come from personality",
        HURTS: "Adding the trait hurts",
        NO_EFFECT: "The trait has no detectable effect",
        UNDECIDED: "This study cannot say whether the trait matters",
    }
    groups = {kind: [f.row for f in findings if f.outcome == kind] for kind in sentences}
    return " ".join(
        sentences[kind] + ("." if len(rows) == len(findings) else f" in {', '.join(rows)}.")
        for kind, rows in groups.items()
        if rows
    )


def _find(study: Study, row: Row) -> tuple[str, str]:
    plain, gain = study.rival(row, PLAIN), study.difference(row, PLAIN, "bits_per_byte")
    if plain is None or gain is None:
        return (
            UNDECIDED,
            "No row has the same backbone, context, steps and seed with `fusion.kind: none`.",
        )
    against = f"Against {plain.name}, bits per byte change by {_interval(gain)}."
    if math.isinf(gain.margin):
        return UNDECIDED, f"{against} There is too little held-out data for an interval."
    if gain.seeds < 2:
        return UNDECIDED, f"{against} With one seed, that leaves out the luck of training."
    if gain.sign > 0:
        control = study.difference(row, "random", "bits_per_byte")
        shared = " It is not clearly worse than random labels, so the cause may be the fusion."
        return HURTS, against + (shared if control and control.sign <= 0 else "")
    if gain.sign == 0:
        return NO_EFFECT, f"{against} A change of {gain.detectable:.4f} would probably have shown."
    outcome, reason = _explain_gain(study, row)
    return outcome, f"{against} {reason}"


def _explain_gain(study: Study, row: Row) -> tuple[str, str]:
    """A fusion adds parameters, and a learned label adds an encoder. Either could be the cause."""

    def beats(kind: str) -> bool | None:
        difference = study.difference(row, kind, "bits_per_byte")
        return None if difference is None else difference.sign < 0 and difference.seeds > 1

    ran = [kind for kind in CONTROLS if beats(kind) is not None]
    if unbeaten := [kind for kind in ran if not beats(kind)]:
        return UNEXPLAINED, f"It does not clearly beat the same model with {_labels(unbeaten)}."
    if not beats(SWAPPED):
        return UNEXPLAINED, "Given a wrong trait, it does not clearly do worse."
    # Only a reply's own label is sure to hold something that the context does not.
    if "random" not in ran and row.recipe.role != "oracle":
        return UNEXPLAINED, "To find out, add a row with `personality.source: random`."
    reason = "Given a wrong trait, it does worse."
    if ran:
        reason += f" It also beats the same model with {_labels(ran)}."
    if row.recipe.role == "oracle":
        reason += " It is told each reply's own label, which a deployed model would lack."
    elif "speaker" not in ran:
        reason += " The trait may only stand for the speaker: try `personality.source: speaker`."
    return HELPS, reason


def _labels(controls: list[str]) -> str:
    return f"{' or '.join(controls)} labels"


def _interval(difference: Difference) -> str:
    mean, margin = difference.mean, difference.margin
    bounds = "" if math.isinf(margin) else f" ({mean - margin:+.4f} to {mean + margin:+.4f})"
    return f"{mean:+.4f}{bounds}"
