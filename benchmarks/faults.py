"""Plays seeded faults against the whole bot, and kills it at every point. docs/faults.md has the method."""

import argparse
import logging
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from rich.console import Console
from rich.progress import Progress
from rich.table import Table

from tests.faults.plans import kill_at_every_point, kinds_in, play_at_random
from tests.faults.scripts import SCRIPTS
from tests.servers.mediawiki import MediaWikiServer
from tests.servers.wordpress import WordPressServer


def seeded_faults(
    mediawiki: MediaWikiServer, wordpress: WordPressServer | None, wanted: int, seed: int, progress: Progress
) -> Table:
    fired: Counter[str] = Counter()
    bar, games = progress.add_task("Seeded faults", total=wanted), count(seed)
    while fired.total() < wanted:
        fired += play_at_random(mediawiki, next(games), wordpress)
        progress.update(bar, completed=fired.total(), refresh=True)
    table = Table("Where", "Fault", "Happened", title=f"{fired.total()} faults in {next(games) - seed} games")
    for name in sorted(kinds_in("host", "wiki", "wordpress" if wordpress else "blog")):
        table.add_row(*name.split(": "), str(fired[name]))
    return table


def kills(mediawiki: MediaWikiServer, progress: Progress) -> Table:
    table = Table("Script", "Games", "Kills", title="Killed at every point")
    for pack in progress.track(SCRIPTS, description="Kills"):
        by_game = list(kill_at_every_point(mediawiki, pack))
        table.add_row(pack, str(len(by_game)), str(sum(by_game)))
    return table


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults", description=__doc__)
    parser.add_argument("--count", type=int, default=1000, help="play until this many faults have happened")
    parser.add_argument("--seed", type=int, default=1, help="of the first game; each later game takes the next")
    parser.add_argument("--no-kills", action="store_true", help="leave out the killing at every point")
    parser.add_argument("--wordpress", action="store_true", help="play the seeded faults on a real WordPress")
    options = parser.parse_args()
    if missing := MediaWikiServer.missing() + (WordPressServer.missing() if options.wordpress else []):
        sys.exit(f"This needs these Debian packages: {' '.join(missing)}")
    logging.disable()  # the bot's complaints are all expected
    console = Console()
    # No thread refreshes the bar, since a fork could catch it holding a lock.
    progress = Progress(console=console, auto_refresh=False, transient=True)
    with ExitStack() as stack, progress:
        wiki_folder, blog_folder = (Path(stack.enter_context(tempfile.TemporaryDirectory())) for _ in range(2))
        mediawiki = stack.enter_context(MediaWikiServer(wiki_folder))
        wordpress = stack.enter_context(WordPressServer(blog_folder)) if options.wordpress else None
        began = time.monotonic()
        if options.count > 0:
            console.print(seeded_faults(mediawiki, wordpress, options.count, options.seed, progress))
        if not options.no_kills:
            console.print(kills(mediawiki, progress))
    console.print(f"Every game ended as it does without faults. That took {time.monotonic() - began:.0f} s.")


if __name__ == "__main__":
    main()
