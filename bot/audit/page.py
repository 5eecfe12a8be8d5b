"""A report as one web page, which has no script and loads nothing."""

from collections import Counter, defaultdict
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from bot.audit.charts import charts_of
from bot.audit.report import MAX_CELLS_SHOWN, Report, counted
from bot.engine.state import when
from bot.errors import UsageError


def write_page(report: Report, path: Path) -> None:
    try:
        path.write_text(page_of(report), encoding="utf-8", errors="replace")
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from None


def page_of(report: Report) -> str:
    templates = Environment(
        loader=PackageLoader("bot.audit"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"when": when, "counted": counted}
    editors: dict[str, Counter[str]] = defaultdict(Counter)
    for edit in report.edits:
        editors[edit.user or "(hidden)"][edit.verdict] += 1
    return templates.get_template("audit.html").render(
        report=report, charts=list(charts_of(report)), editors=sorted(editors.items()), max_cells=MAX_CELLS_SHOWN
    )
