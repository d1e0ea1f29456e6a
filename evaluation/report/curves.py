"""The learning curves, as an image."""

import io
from collections.abc import Sequence

from matplotlib import colormaps, rc_context
from matplotlib.figure import Figure

from evaluation.report.fits import Fit


def learning_curves(fits: Sequence[Fit]) -> bytes:
    """SVG, with one colour for all the seeds of a row."""
    names = list(dict.fromkeys(fit.row for fit in fits))
    palette = colormaps["tab10" if len(names) <= 10 else "tab20"]
    with rc_context({"text.parse_math": False, "svg.fonttype": "none", "font.size": 9}):
        figure = Figure(figsize=(9, 4), layout="constrained")
        axes = figure.add_subplot(xlabel="epoch", ylabel="validation bits per byte")
        lines = {}
        for fit in fits:
            colour = palette(names.index(fit.row) % palette.N)
            (lines[fit.row],) = axes.plot(
                *zip(*fit.curve, strict=True), ".-", color=colour, linewidth=1
            )
        axes.spines[["top", "right"]].set_visible(False)
        shown = names[: palette.N]
        figure.legend(
            [lines[name] for name in shown], shown, loc="outside right upper", frameon=False
        )
        image = io.BytesIO()
        figure.savefig(image, format="svg", metadata={"Date": None})
    return image.getvalue()
