"""The console's pages, over HTTP from waitress, for a game ten times the usual size."""

import re
import statistics
import time
from collections.abc import Callable, Iterator
from datetime import timedelta
from pathlib import Path
from threading import Thread
from types import SimpleNamespace
from unittest.mock import patch

import requests
import tomli_w
import waitress

from benchmarks.measuring import Figure
from benchmarks.playing import Table
from benchmarks.village import EMPEROR, Village
from bot.config.model import Config
from bot.service import startup
from bot.service.private_orders import give_private
from bot.web.console.app import create_app

PLAYERS, POSTS, COMMENTS, MOVES, RULES, ORDERS = 200, 700, 6000, 400, 100, 200
MONTH = timedelta(days=30)
REPEATS = 9
_RULE = "|-\n| I work at task {0} with {{player}} || daily || Heat is {1} 50 || gain {0} Berries; player gains 1 Time\n"
_PRIVATE = """
{| class="wikitable"
! Phrase !! Channel !! Effects
|-
| I offer {n} || private || set Offer to n
|}
{| class="wikitable"
! Column !! Type
|-
| Offer || secret number
|}"""


def _play(folder: Path) -> Table:
    village = Village(PLAYERS)
    table = Table(village, folder)
    table.config["console"] = {"post": table.standing}
    table.services.config, table.services.home = Config.model_validate(table.config), table.services.ledger.path
    (folder / "config.toml").write_text(tomli_w.dumps(table.config))
    for step in village.history(POSTS, COMMENTS, MONTH.total_seconds()):
        table.take(step)
    for _ in range(MOVES):
        table.take(village.move() | {"wait": "10s"})
    table.finish()
    rules = "".join(_RULE.format(number, "above" if number % 4 else "below") for number in range(1, RULES + 1))
    text = village.pages["House Rules"].removesuffix("|}") + rules + "|}" + _PRIVATE
    table.clock.advance(timedelta(minutes=1))
    table.wiki.edit("House Rules", text, EMPEROR)
    table.clock.advance(timedelta(minutes=1))
    table.poll()
    for number in range(ORDERS):
        give_private(folder / "config.toml", village.names[number % PLAYERS], f"I offer {number}", "once")
    table.clock.advance(timedelta(minutes=1))
    table.poll()
    return table


def _send(browser: requests.Session, url: str, page: str, **fields: str) -> requests.Response:
    return browser.post(url, fields | {"stamp": re.findall(r'name="stamp" value="(.*?)"', page)[0]})


def _sign_in(table: Table, site: str, name: str) -> requests.Session:
    browser, url = requests.Session(), f"{site}/sign-in"
    page = _send(browser, url, browser.get(url).text, name=name).text
    table.take({"by": name, "text": re.findall(r'data-copy="(.*?)"', page)[0]})
    table.clock.advance(timedelta(minutes=1))
    table.poll()
    return browser


def _timed(name: str, ask: Callable[[], requests.Response]) -> Figure:
    walls, began = [], time.process_time()
    for _ in range(REPEATS):
        start = time.perf_counter()
        response = ask()
        walls.append(1000 * (time.perf_counter() - start))
        assert response.status_code == 200 and not response.history, name
    cpu, median = 1000 * (time.process_time() - began) / REPEATS, statistics.median(walls)
    measured = f"{median:.0f} ms; the first {walls[0]:.0f} ms; {cpu:.0f} ms of CPU time"
    return Figure(f"Console, {name}", measured, "200 ms", median < 200)


def measure(folder: Path) -> Iterator[Figure]:
    table = _play(folder)
    server = waitress.create_server(create_app(folder / "config.toml", "http://localhost"), host="127.0.0.1", port=0)
    Thread(target=server.run, daemon=True).start()
    site, ref = f"http://127.0.0.1:{server.effective_port}", table.services.ledger.recent_entries(1)[0].ref
    with (
        patch.object(startup, "open_wiki", lambda config: table.wiki),
        patch.object(startup, "open_blog", lambda config: SimpleNamespace(adapter=table.blog)),
    ):
        player, emperor = (_sign_in(table, site, name) for name in (table.village.names[0], EMPEROR))
        for path in ("/charts", "/moves"):
            began = time.process_time()
            while "data-waiting" in player.get(site + path).text:
                time.sleep(2)
            yield Figure(f"Console, background work for {path}", f"{time.process_time() - began:.1f} s of CPU time")
        for path in ("/", "/rulings", "/rulings?page=30", f"/rulings/{ref}", "/rules", "/charts", "/moves", "/private"):
            yield _timed(f"{path} as a player", lambda path=path: player.get(site + path))
        page = player.get(f"{site}/private").text
        yield _timed("a trial", lambda: _send(player, f"{site}/moves", page, words="I forage"))
        for path in ("/desk", "/private"):
            yield _timed(f"{path} as the Emperor", lambda path=path: emperor.get(site + path))
