"""`nomicbot rename`."""

from typing import Annotated

import typer

from bot.cli.app import ConfigFile, app
from bot.cli.refereeing import DEFAULT_CONFIG
from bot.cli.terminal import printable, say, start_logging
from bot.reports.diffs import changed_lines, marked

_COLOURS = {"old": "red", "new": "green"}


@app.command()
def rename(
    old: Annotated[str, typer.Argument(help="The term as it is now, in the singular.")],
    new: Annotated[str, typer.Argument(help="What it becomes.")],
    config: ConfigFile = DEFAULT_CONFIG,
    plural: Annotated[str | None, typer.Option("--plural", help="The new term's plural, if unusual.")] = None,
    apply: Annotated[bool, typer.Option("--apply", help="Save the pages. Without it, only show the diff.")] = False,
) -> None:
    """Change a term throughout the Ruleset, the tracker and the House Rules."""
    from bot.service.renaming import apply_rename, cautions, open_for_renaming, plan_rename, terms_needed

    start_logging()
    with open_for_renaming(config, to_save=apply) as services:
        plan = plan_rename(services, old, new, plural)
        changes = plan.changes
        for title, (before, after) in changes.items():
            _show_diff(title, before, after)
        for caution in cautions(plan):
            say(caution)
        if not changes:
            print(f'Nothing to change: "{plan.rename.old}" is not in {", ".join(plan.pages)}.')
        elif apply:
            for title, revision in apply_rename(services, plan):
                print(f"Saved {title}: {services.wiki.diff_url(revision.id)}")
        else:
            print("Nothing is saved. To save this, run the same command with --apply.")
        if advice := terms_needed(services, plan):
            print(f"\n{advice}")


def _show_diff(title: str, before: str, after: str) -> None:
    lines = list(changed_lines(before, after))
    typer.secho(f"{title}: {len(lines)} {'line changes' if len(lines) == 1 else 'lines change'}", bold=True)
    for number, pieces in lines:
        coloured = (typer.style(printable(marked(piece)), fg=_COLOURS.get(piece[0])) for piece in pieces)
        typer.echo(f"{number:>6}  {''.join(coloured)}")
    print()
