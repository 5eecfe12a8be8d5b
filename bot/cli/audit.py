"""`nomicbot audit`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.app import AsJson, app
from bot.cli.terminal import progress_bars, say

if TYPE_CHECKING:
    from bot.audit.report import Report

HtmlFile = Annotated[Path | None, typer.Option("--html", help="Also write the audit as a web page, with charts.")]
Repeated = list[str] | None


@app.command()
def audit(
    address: Annotated[str, typer.Argument(help="The address of the tracker's page on the wiki.")],
    *,
    since: Annotated[str | None, typer.Option(help="The first day or time to check, such as 2024-03-04. UTC.")] = None,
    until: Annotated[str | None, typer.Option(help="The last day or time to check.")] = None,
    packs: Annotated[Repeated, typer.Option("--pack", "--packs", help="A built-in pack, or a .py file.")] = None,
    rules: Annotated[Path | None, typer.Option(help="A file of House Rules, in place of the wiki's.")] = None,
    rules_page: Annotated[str, typer.Option(help="The title of the wiki's House Rules.")] = "House Rules",
    emperor: Annotated[str, typer.Option(help="The Emperor, whose corrections are not flagged.")] = "",
    admins: Annotated[Repeated, typer.Option("--admin", help="An admin, likewise.")] = None,
    names: Annotated[Repeated, typer.Option("--name", help='A wiki user and their row: "AnnB=Ann".')] = None,
    html: HtmlFile = None,
    as_json: AsJson = False,
) -> None:
    """Check every past edit of a tracker against the rules. It needs no account or config, and changes nothing."""
    from bot.audit.request import Request, read_names, read_period, read_rules, read_title
    from bot.audit.run import audit_address

    request = Request(
        *read_period(since, until),
        packs=[name.strip() for each in packs or () for name in each.split(",") if name.strip()],
        rules=read_rules(rules) if rules else None,
        rules_page=read_title(rules_page),
        emperor=emperor.strip(),
        admins=[name for name in admins or () if name.strip()],
        names=read_names(names or ()),
    )
    with progress_bars(least=1) as progress:
        report = audit_address(address, request, progress)
    show_report(report, html, as_json=as_json)


def show_report(report: "Report", html: Path | None, *, as_json: bool = False) -> None:
    from bot.audit.page import write_page

    if as_json:
        print(json.dumps(report.as_json(), indent=2))
    else:
        say(*report.lines())
    if html:
        write_page(report, html)
        if not as_json:
            say(f"\nThe findings and charts are in {html}.")
