"""A table of the report, and its text as Markdown, CSV and LaTeX. Users' text stays text."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

Cell = str | float | None

_LATEX = {char: f"\\{char}" for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
}


@dataclass
class Table:
    name: str
    title: str
    note: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    decimals: dict[str, int] = field(default_factory=dict)
    """For the columns that do not show two."""
    bars: Sequence[str] = ()
    """The columns that the page also draws."""

    def is_numeric(self, column: int) -> bool:
        return any(isinstance(row[column], int | float) for row in self.rows)

    def show(self, cell: Cell, column: int, escape: Callable[[str], str] = str) -> str:
        if isinstance(cell, float):
            return f"{cell:.{self.decimals.get(self.header[column], 2)}f}"
        return escape(cell) if isinstance(cell, str) else "" if cell is None else str(cell)

    def bar(self, cell: Cell, column: int) -> float:
        """The cell's share, in percent, of the longest bar."""
        if self.header[column] not in self.bars or not isinstance(cell, float) or cell <= 0:
            return 0
        drawn = (
            c for row in self.rows for h, c in zip(self.header, row, strict=True) if h in self.bars
        )
        return 100 * cell / max(value for value in drawn if isinstance(value, float))

    def exports(self) -> dict[str, str]:
        """By file name."""
        texts = {"md": self._markdown(), "csv": self._csv(), "tex": self._latex()}
        return {f"{self.name}.{suffix}": text for suffix, text in texts.items()}

    def _lines(self, escape: Callable[[str], str]) -> list[list[str]]:
        rows = [self.header, *self.rows]
        return [[self.show(cell, i, escape) for i, cell in enumerate(row)] for row in rows]

    def _markdown(self) -> str:
        header, *rows = self._lines(
            lambda text: re.sub(r"[\\`*_\[\]<>|~&$]", r"\\\g<0>", _flat(text))
        )
        rule = ["--:" if self.is_numeric(i) else "---" for i in range(len(header))]
        return "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))

    def _csv(self) -> str:
        """Spreadsheets run a cell that starts like a formula, and need the byte order mark."""
        text = io.StringIO()
        csv.writer(text).writerows(self._lines(lambda cell: re.sub(r"^(?=\s*[=+@-])", "'", cell)))
        return "\ufeff" + text.getvalue()

    def _latex(self) -> str:
        lines = self._lines(lambda text: _flat(text).translate(str.maketrans(_LATEX)))
        header, *rows = (" & ".join(line) + r" \\" for line in lines)
        columns = "".join("r" if self.is_numeric(i) else "l" for i in range(len(self.header)))
        parts = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", header, r"\hline", *rows, r"\hline"]
        return "\n".join([*parts, r"\end{tabular}", ""])


def _flat(text: str) -> str:
    return " ".join(text.split())
