"""`nomicbot replay` and `nomicbot demo`."""

import json
import sys
import textwrap
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.app import AsJson, app
from bot.cli.audit import HtmlFile, show_report
from bot.cli.terminal import printable, progress_bars, say
from bot.errors import UsageError


@app.command()
def demo(
    pack: Annotated[str | None, typer.Argument(help="A pack, or audit. Default: a Fight, then a Challenge.")] = None,
    html: HtmlFile = None,
) -> None:
    """Play a short game on an embedded blog and wiki, and print it."""
    from bot.demo.audit import sample_audit
    from bot.demo.show import show_game

    if pack and pack.lower() == "audit":
        story, report = sample_audit()
        say(*story, "", "This is what `nomicbot audit ADDRESS` prints for it:", "")
        show_report(report, html)
        return
    if html:
        raise UsageError("--html goes with `nomicbot demo audit`.")
    for name in [pack] if pack else ["fights", "challenges"]:
        show_game(name)


@app.command()
def replay(files: Annotated[list[Path], typer.Argument(help="Case files.")], as_json: AsJson = False) -> None:
    """Play case files, and check that each game goes as it expects."""
    from bot.replay.case import read_cases
    from bot.replay.runner import run_case

    cases = [case for path in files for case in read_cases(path)]
    outcomes = []
    for case in cases:
        with progress_bars() as progress:
            outcomes.append(outcome := run_case(case, progress))
        if outcome.failures or not as_json:
            heading = f"FAILED  {outcome.title} ({case.path})" if outcome.failures else f"ok      {outcome.title}"
            lines = [heading, *(textwrap.indent(failure, " " * 8) for failure in outcome.failures)]
            print(printable("\n".join(lines)), file=sys.stderr if as_json else sys.stdout)
    failed = sum(bool(outcome.failures) for outcome in outcomes)
    summary = f"{len(outcomes) - failed} passed, {failed} failed"
    print(json.dumps([outcome.as_json() for outcome in outcomes], indent=2) if as_json else summary)
    raise typer.Exit(1 if failed else 0)
