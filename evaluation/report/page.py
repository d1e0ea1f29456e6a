"""A report: one page that needs no network, and its tables as files."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from evaluation.report.table import Table

PAGE = "report.html"


class Page(NamedTuple):
    title: str
    scope: str
    headline: str
    findings: Sequence[tuple[str, str]]
    """Each with its lead, in bold."""
    note: str
    tables: Sequence[Table]
    curves: str = ""
    """An SVG image in Base64."""

    def write(self, folder: Path) -> Path:
        tables = [table for table in self.tables if table.rows]
        (folder / "tables").mkdir(parents=True, exist_ok=True)
        for table in tables:
            for name, text in table.exports().items():
                (folder / "tables" / name).write_text(text, encoding="utf-8", newline="")
        loader = FileSystemLoader(Path(__file__).parent)
        templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
        page = templates.get_template("page.html").render(self._asdict(), tables=tables)
        (folder / PAGE).write_text(page, encoding="utf-8")
        return folder / PAGE
