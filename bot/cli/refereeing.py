"""What `nomicbot run` does. It needs no Typer, which would add a tenth to each of cron's runs."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bot.cli.terminal import progress_bars, say, start_logging

if TYPE_CHECKING:
    from bot.service.dynasties import NextDynasty

DEFAULT_CONFIG = Path("config.toml")


def config_to_run_once(arguments: list[str]) -> Path | None:
    """If the arguments are plainly `run --once`, its config file."""
    match arguments:
        case ["run", "--once"]:
            return DEFAULT_CONFIG
        case ["run", "--once", "--config", path] | ["run", "--config", path, "--once"]:
            return Path(path)
    return None


def referee(config: Path, *, once: bool, dry_run: bool = False) -> None:
    from bot.service import running

    start_logging()
    if dry_run:
        running.dry_run(config, say)
    else:
        running.run(config, progress_bars, _check_next_dynasty, _console, once=once)


def _check_next_dynasty(*arguments: Any) -> "NextDynasty":
    from bot.setup.next_dynasty import check_next_dynasty

    return check_next_dynasty(*arguments)


def _console(config: Path) -> AbstractContextManager[object]:
    from bot.web.console.server import serving

    return serving(config, start_logging)
