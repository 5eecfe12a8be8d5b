"""Playing a sample game through the real scraper, and printing it."""

import secrets
from collections.abc import Collection
from datetime import timedelta

from rich.console import Console
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from bot.demo.samples import sample_game
from bot.game.cells import value_in
from bot.replay.case import Step
from bot.replay.cells import changed_cells
from bot.replay.runner import ListedDice
from bot.replay.sandbox import BOT, Sandbox
from bot.reports.tallies import open_tallies
from bot.sites.blognomic.adapter import BlogNomic
from bot.sites.embedded.blog_server import BlogServer
from parsers.blog.speech import read_speech
from parsers.names import grid_axes
from parsers.tracker import Address, Tracker

_UNTIL_NEXT_POLL = timedelta(minutes=1)  # the blog dates a post only to the minute


def show_game(pack: str) -> None:
    loaded, console = sample_game(pack), Console(highlight=False)
    sandbox = Sandbox(loaded, ListedDice(loaded.case.dice, loaded.case.seed))
    console.rule(Text(loaded.case.title))
    console.print("The tracker before:", style="bold")
    _print_tracker(console, sandbox, sandbox.start)
    with BlogServer(sandbox.blog, password=secrets.token_hex(8)) as server:
        sandbox.services.blog = BlogNomic(server.url, BOT, server.password, margin=0)
        view, shown = sandbox.poll(), 0
        console.print("The blog:", style="bold")
        for step in loaded.case.steps:
            sandbox.take(step)
            _print_message(console, f"{sandbox.clock.now:%a %H:%M} {_heading(sandbox, step)}", _words(step), "cyan", 0)
            sandbox.clock.advance(_UNTIL_NEXT_POLL)
            view = sandbox.poll()
            for notice in sandbox.notices()[shown:]:
                heading = f"{BOT} on {sandbox.blog.posts[notice.post].title}"
                _print_message(console, heading, notice.full_text, "green", 4)
                shown += 1
    if view.config.game.uses("votes"):
        for tally in open_tallies(view):
            _print_message(console, "The count", "\n".join(tally.describe()), "green", 0)
        return
    console.print("\nThe tracker after, with changed cells starred:", style="bold")
    _print_tracker(console, sandbox, sandbox.tracker, changed_cells(sandbox.start, sandbox.tracker))
    if loaded.case.dice:
        console.print("This game's dice were chosen for the story. A real game's are rolled, and logged on the wiki.")


def _heading(sandbox: Sandbox, step: Step) -> str:
    if step.post is not None:
        return f"{step.by} posts {step.post}"
    if step.text is not None:
        post, _ = sandbox.places[len(sandbox.steps)]  # of the step that was just taken
        return f"{step.by} on {sandbox.blog.posts[post].title}"
    if step.private is not None:
        return f"{step.by} tells the Emperor in private"
    return f"{step.by} edits the wiki" if step.by else "Time has passed"


def _words(step: Step) -> str:
    if step.replace:
        return f'{step.page or "The tracker"}: "{step.replace[0]}" becomes "{step.replace[1]}"'
    speech = read_speech(step.text or "")
    given = [f"{name}: {value}" for name, value in (step.private or step.set or {}).items()]
    return " ".join([*(f"[{icon.upper()}]" for icon in speech.icons), speech.text, *given]).strip()


def _print_message(console: Console, heading: str, text: str, colour: str, indent: int) -> None:
    message = Text.assemble((heading, colour), f"\n{text}" if text else "")
    console.print(Padding(message, (1, 0, 0, 2 + indent), expand=False))


def _print_tracker(console: Console, sandbox: Sandbox, tracker: Tracker, changed: Collection[Address] = ()) -> None:
    def cell(address: Address) -> Text:
        value = value_in(tracker, address) or ""
        return Text(f"{value} *", "bold yellow") if address in changed else Text(value)

    grids = {shape.name for shape in sandbox.shapes if shape.grid}
    for label in tracker.labels:
        console.print(Text.assemble(f"{label}: ", cell(Address("", "", label))))
    for name in tracker.tables:
        columns, rows = tracker.columns(name), tracker.rows(name)
        if name in grids:
            letters, numbers = grid_axes(rows)
            table = Table("", *letters, title=Text(columns[0]))
            for number in numbers:
                table.add_row(number, *(cell(Address(name, letter + number, columns[0])) for letter in letters))
        else:
            table = Table(*(Column(Text(header), overflow="fold") for header in [name, *columns]))
            for row in rows:
                table.add_row(*(cell(Address(name, row, column)) for column in ["", *columns]))
        console.print(table)
