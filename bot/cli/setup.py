"""`nomicbot init` and `nomicbot doctor`."""

import sys
from typing import Annotated

import typer

from bot.cli.app import ConfigFile, app
from bot.cli.refereeing import DEFAULT_CONFIG
from bot.cli.terminal import say


@app.command()
def init(
    blog: Annotated[str | None, typer.Option(help="The blog's address.")] = None,
    wiki: Annotated[str | None, typer.Option(help="Any address on the wiki; best, the gamestate page's.")] = None,
    tracker: Annotated[str | None, typer.Option(help="The gamestate page's title, unless --wiki names it.")] = None,
    emperor: Annotated[str | None, typer.Option(help="The Emperor's name on the blog.")] = None,
    blog_user: Annotated[str | None, typer.Option(help="The bot's account on the blog, if it has one.")] = None,
    wiki_user: Annotated[str | None, typer.Option(help="The bot's account on the wiki, if it has one.")] = None,
    config: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Look at your game's blog and wiki, and write a config. Asks for whatever the options leave out."""
    from bot.setup.init import Interview

    def ask(question: str) -> str | None:
        try:
            return input(f"{question}: ")
        except (EOFError, RuntimeError):  # the second, if there is no standard input at all
            print()
            return None

    given = {"blog": blog, "wiki": wiki, "tracker": tracker, "emperor": emperor}
    # Someone who gave all that is needed is not stopped for the accounts.
    unasked = "" if blog and wiki and emperor else None
    given |= {"blog-user": blog_user or unasked, "wiki-user": wiki_user or unasked}
    Interview(given, ask, say, at_terminal=bool(sys.stdin and sys.stdin.isatty())).write_config(config)


@app.command()
def doctor(
    config: ConfigFile = DEFAULT_CONFIG,
    write_test: Annotated[
        bool, typer.Option("--write-test", help="Also try links and a stale save, on the bot's sandbox page.")
    ] = False,
) -> None:
    """Check the config, both sites and the tracker, and say how to mend what is wrong."""
    from bot.setup.checklist import Checklist
    from bot.setup.doctor import examine

    checklist = Checklist(say)
    examine(checklist, config, write_test=write_test)
    print(checklist.summary())
    raise typer.Exit(1 if checklist.counts["FAIL"] else 0)
