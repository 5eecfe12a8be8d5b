"""The worst inputs that a player or a slip could produce, each in a process of its own.

Each gives what the bot said of it, which must name the limit or show that play went on.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.measuring import Figure, run_process
from benchmarks.playing import TRACKER, Table
from benchmarks.village import Village, player_names, tracker_text
from bot.errors import Trouble
from bot.replay.case import read_cases
from bot.sites.blognomic.adapter import BlogNomic
from bot.sites.embedded.blog_server import BlogServer
from bot.sites.protocols import Revision

MOVE = "I travel to Forest. "
_FULL_PAGE = 2_000_000


def _last_word(table: Table) -> str:
    table.take({"by": "Fern", "text": "That is all."})
    table.poll()
    notices = table.services.ledger.notices("seen", "unseen")
    return f"{len(notices)} notices, the last: {notices[-1].text}" if notices else "Nothing."


def _page(folder: Path, texts: Callable[[], list[str]]) -> str:
    table = Table(Village(), folder)
    for text in texts():
        table.wiki.edit(TRACKER, text, "Birch1")
        table.take({"by": "Alder0", "text": MOVE})
    return _last_word(table)


def _filled(folder: Path, filling: str, start: str = "") -> str:
    return _page(folder, lambda: [start + filling * (_FULL_PAGE // len(filling))])


def _just_inside_the_limits(folder: Path, players: int, other_rows: int) -> str:
    """Each revision renames a column of each large table, so that every cell has to be compared."""
    others = "".join(f"|-\n|Thing {number}\n" for number in range(other_rows))
    text = f"{tracker_text(player_names(players))}\n{{|\n!Thing!!Items\n{others}|}}"
    return _page(folder, lambda: [text.replace("Items", f"Items {number}") for number in range(3)])


def _long_history(folder: Path) -> str:
    table = Table(Village(), folder)
    for number in range(400):
        table.take({"by": "Fern", "set": {"Birch1": {"Items": f"{number} Branches"}}, "wait": "1s"})
    table.take({"by": "Alder0", "text": MOVE})
    stored = table.wiki.history

    def padded(title: str, after: int) -> Iterator[Revision]:
        """As from a real wiki, each text is a new object, which only the bot keeps."""
        return (replace(each, text=f"{each.text}\n<!--{'x' * _FULL_PAGE}-->") for each in stored(title, after))

    table.wiki.history = padded
    return _last_word(table)


def _comments(folder: Path, piece: str, times: int = 1, *, count: int = 1, served: bool = False) -> str:
    table, html = Table(Village(), folder), f"{piece * times}. {'' if served else MOVE}"
    for number in range(count):
        table.take({"by": "Alder0", "text": f"{number}. {html}", "wait": "1s"})
    if not served:
        return _last_word(table)
    post = table.blog.add_post("Fern", "More actions", "Here too.")
    table.clock.advance(table.services.config.bot.usual_pause)
    table.blog.add_comment(post, "Birch1", MOVE)
    with BlogServer(table.blog) as server:
        table.services.blog = BlogNomic(server.url, table.blog.user, server.password, margin=0)
        said = _last_word(table)
    warnings = [line for line in table.wiki.text(table.services.status_page).splitlines() if "new thread" in line]
    return " ".join([*warnings, said])


def _house_rules(folder: Path) -> str:
    table = Table(Village(), folder)
    rows = (f"|-\n| I chant {number} || {'gain 1 Berries; ' * 20}\n" for number in range(5000))
    table.wiki.edit("House Rules", f"{{|\n! Phrase !! Effects\n{''.join(rows)}|}}", "Fern")
    table.take({"by": "Alder0", "text": MOVE})
    return _last_word(table)


def _case_file(folder: Path, step: str, count: int) -> str:
    path = folder / "case.toml"
    path.write_text(f'packs = "fights"\nemperor = "Fern"\npages.Gamestate = "\\n"\nsteps = [{step * count}]')
    return f"{len(read_cases(path)[0].case.steps):,} steps are read."


# Each with words that the bot must say.
INPUTS: dict[str, tuple[Callable[[Path], str], str]] = {
    "A page over the limit": (partial(_page, texts=lambda: ["x" * 3 * _FULL_PAGE]), "characters"),
    "A page of `{|`": (partial(_filled, filling="{|\n"), "within one another"),
    "A page of tables": (partial(_filled, filling="{|\n|}\n" + "la " * 20 + "\n"), "tables"),
    "A page of cells": (partial(_filled, filling="||", start="{|\n|"), "table cells"),
    "A page of spans": (partial(_filled, filling="|-\n|colspan=999 rowspan=999|a\n", start="{|\n"), "table cells"),
    "A page of `{{`": (partial(_filled, filling="{{a|"), "no Villager table"),
    "A page of labels": (partial(_filled, filling="'''a''': b\n"), "no Villager table"),
    "A tracker of 14,000 players": (partial(_just_inside_the_limits, players=14_000, other_rows=2), "3 notices"),
    "A table of 49,000 rows": (partial(_just_inside_the_limits, players=20, other_rows=49_000), "3 notices"),
    "400 unread revisions of 2 MB": (_long_history, "travels"),
    "A comment of 10 MB": (partial(_comments, piece="la ", times=3_300_000), "characters"),
    "A comment of tags": (partial(_comments, piece="<b>" * 150 + "</i>" * 100_000, times=10), "at most"),
    "A comment nested 100,000 deep": (partial(_comments, piece="<b>", times=100_000), "deep"),
    "A comment of 4,000 moves": (partial(_comments, piece=MOVE, times=4000), "moves at most"),
    "99 comments of 400 KB": (partial(_comments, piece="la ", times=133_000, count=99), "most sent"),
    "5,000 illegal moves": (partial(_comments, piece="I travel to Cellar", count=5000), "most sent"),
    "A thread of 50,000 comments": (partial(_comments, piece="Hello", count=50_000, served=True), "new thread"),
    "A thread of 15 MB of tags": (partial(_comments, piece="<br>", times=3_800_000, served=True), "new thread"),
    "A thread of 20 MB": (partial(_comments, piece="la ", times=70_000, count=99, served=True), "new thread"),
    "5,000 house rules": (_house_rules, "travels"),
    "A case file of 30 MB": (partial(_case_file, step='{ wait = "1m" },', count=2_000_000), "larger than"),
    "A case file of 6,000,000 steps": (partial(_case_file, step="{},", count=6_000_000), "more than"),
    "A case file of 200,000 wrong steps": (partial(_case_file, step="{ bye = 1 },\n", count=200_000), "not a known"),
}


def measure(folder: Path) -> Iterator[Figure]:
    for number, (name, (_, words)) in enumerate(INPUTS.items()):
        (place := folder / str(number)).mkdir()
        # The caps keep a regression from taking the machine with it.
        capped = ["prlimit", f"--as={3 * 2**30}", "--cpu=180", sys.executable, "-m", __name__, name, str(place)]
        run = run_process(capped, Path(__file__).parent.parent)
        is_clear = run.status == 0 and words in run.output
        said = "" if is_clear else f"; it said: {run.output[-300:]}"
        yield Figure(name, f"{run.cpu:.1f} s, {run.peak_mb:.0f} MB{said}", "512 MB", is_clear and run.peak_mb <= 512)


if __name__ == "__main__":
    try:
        print(INPUTS[sys.argv[1]][0](Path(sys.argv[2])))
    except Trouble as trouble:
        print(trouble)
