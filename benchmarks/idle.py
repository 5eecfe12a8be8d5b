"""`nomicbot run --once` with nothing to do, beside a script that looks at the same two sites with Pywikibot."""

import sys
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median

import tomli_w

from benchmarks.measuring import Figure, Run, compiled, run_process, succeeded
from benchmarks.playing import TRACKER, YEAR, Table
from benchmarks.village import Village
from bot.game.pages import reached_revision
from bot.sites.embedded.blog_server import BlogServer
from tests.live import NOMICBOT
from tests.servers.mediawiki import MediaWikiServer

RUNS = 21
_PYWIKIBOT_CONFIG = """
family_files["local"] = {api!r}
family = mylang = "local"
max_retries = minthrottle = 0
"""
# The site is named, since without its config Pywikibot would fall back on a public wiki.
_PYWIKIBOT_POLL = f"""
import sys, bs4, pywikibot, requests
print(pywikibot.Page(pywikibot.Site("local", "local"), {TRACKER!r}).latest_revision_id)
links = bs4.BeautifulSoup(requests.get(sys.argv[1]).text, "lxml").select("a[href]")
assert links
"""


def measure(folder: Path) -> Iterator[Figure]:
    (folder / "wiki").mkdir()
    with MediaWikiServer(folder / "wiki") as mediawiki:
        table = _after_a_year(mediawiki, folder)
        with BlogServer(table.blog) as server:
            sites = {
                "blog": table.config["blog"] | {"url": server.url},
                "wiki": {"api": mediawiki.api, "user": mediawiki.user},
            }
            (folder / "config.toml").write_text(tomli_w.dumps(table.config | sites))
            (folder / "user-config.py").write_text(_PYWIKIBOT_CONFIG.format(api=mediawiki.api))
            (folder / "user-config.py").chmod(0o600)
            env = compiled(folder) | {"PYWIKIBOT_DIR": str(folder)}
            passwords = {"NOMICBOT_WIKI_PASSWORD": mediawiki.password, "NOMICBOT_BLOG_PASSWORD": server.password}
            ours, theirs, requests = [], [], []
            for number in range(RUNS + 3):  # the first three fill every cache
                table.clock.advance(timedelta(seconds=20 if number > 1 else 1000))
                mediawiki.set_clock(table.clock.now)
                before = len(server.requests) + _wiki_requests(mediawiki)
                ours.append(succeeded(run_process([NOMICBOT, "run", "--once"], folder, env | passwords)))
                requests.append(len(server.requests) + _wiki_requests(mediawiki) - before)
                theirs.append(succeeded(run_process([sys.executable, "-c", _PYWIKIBOT_POLL, server.url], folder, env)))
    yield from _figures(ours[3:], theirs[3:], max(requests[3:]))


def _after_a_year(mediawiki: MediaWikiServer, folder: Path) -> Table:
    """Play a year in process, then move the game to the real wiki."""
    village = Village(dice=False)
    table = Table(village, folder, datetime(2040, 1, 2, tzinfo=UTC))
    for step in village.history(800, 7250, YEAR):
        table.take(step)
    table.finish()
    mediawiki.set_clock(table.clock.now)
    for title in village.pages:
        mediawiki.edit(title, table.wiki.text(title), "Admin")
        table.services.ledger.put(reached_revision(title), mediawiki.adapter().read(title))
    table.services.ledger.commit()
    table.services.ledger.close()
    return table


def _wiki_requests(mediawiki: MediaWikiServer) -> int:
    return (mediawiki.folder / "server.log").read_text().count("Accepted")


def _figures(ours: list[Run], theirs: list[Run], requests: int) -> Iterator[Figure]:
    yield Figure("Requests in an idle poll", str(requests), "at most 3", requests <= 3)
    mine, other = (median(run.cpu for run in runs) for runs in (ours, theirs))
    measured = f"{mine / other:.2f} of the Pywikibot script's, {mine:.2f} s to {other:.2f} s"
    yield Figure("Idle `run --once`, CPU time", measured, "0.9", mine <= 0.9 * other)
    mine, other = (median(run.wall for run in runs) for runs in (ours, theirs))
    yield Figure("Idle `run --once`, wall time", f"{mine:.2f} s (Pywikibot: {other:.2f} s)")
    peak, other = (max(run.peak_mb for run in runs) for runs in (ours, theirs))
    yield Figure("Idle `run --once`, memory", f"{peak:.0f} MB (Pywikibot: {other:.0f} MB)", "80 MB", peak <= 80)
