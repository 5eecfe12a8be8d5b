"""`nomicbot dice verify`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.app import DEFAULT_CONFIG, app, say
from bot.errors import UsageError

if TYPE_CHECKING:
    from bot.sites.protocols import Wiki

dice = typer.Typer(help="Check the bot's dice.", no_args_is_help=True)
app.add_typer(dice, name="dice")


@dice.command()
def verify(
    config: Annotated[Path | None, typer.Option("--config", help="The game's config. Default: config.toml.")] = None,
    api: Annotated[str | None, typer.Option(help="The wiki's api.php, in place of a config. Needs --page.")] = None,
    page: Annotated[str | None, typer.Option(help="The title of the dice log.")] = None,
    file: Annotated[Path | None, typer.Option(help="A copy of the log's wikitext, in place of the wiki.")] = None,
) -> None:
    """Work every roll in the public dice log out again. It needs no ledger or password."""
    from bot.config.files import read_text
    from bot.dice.verify import verify_page, verify_text

    if sum(source is not None for source in (config, api, file)) > 1 or (file and page):
        raise UsageError("Say where the log is in just one way: --config, or --api with --page, or --file.")
    if file:
        report = verify_text(read_text(file))
    elif api is not None:
        report = verify_page(*_named_log(api, page))
    else:
        report = verify_page(*_configured_log(config or DEFAULT_CONFIG, page))
    say(report.summary())
    raise typer.Exit(1 if report.problems else 0)


def _named_log(api: str, page: str | None) -> tuple["Wiki", str]:
    from bot.config.model import api_url
    from bot.sites.mediawiki.adapter import MediaWiki

    if not page:
        raise UsageError('--api needs the log\'s title too, as in --page "User:RefBot/Dice/Quiet Village".')
    try:
        return MediaWiki(api_url(api), "", None), _title(page)
    except ValueError as error:
        raise UsageError(f"--api {error}.") from None


def _configured_log(path: Path, page: str | None) -> tuple["Wiki", str]:
    """The config's packs are not loaded, so that checking someone's dice runs none of their code."""
    from bot.config.model import read_config
    from bot.dice.log import log_title
    from bot.startup import open_wiki

    config, _ = read_config(path)
    wiki = open_wiki(config)
    if not page and not wiki.user:
        raise UsageError(f"{path} has no `user` under [wiki], so name the log with --page.")
    return wiki, _title(page) if page else log_title(wiki.user, config.game.tracker)


def _title(page: str) -> str:
    from bot.config.model import wiki_title

    try:
        return wiki_title(page)
    except ValueError as error:
        raise UsageError(f"--page {error}.") from None
