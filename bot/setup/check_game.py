"""The doctor's checks of the wiki's pages against what the packs need."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import groupby

from bot.engine.draft import Draft
from bot.engine.pack import ListOf, OneOf, PackSpec
from bot.engine.state import State
from bot.engine.watchdog import RULE_ERRORS, describe_error, watched
from bot.game.amendments import section_texts
from bot.game.view import GameView
from bot.reports.problems import tracker_problems
from bot.reports.wording import no_standing_post
from bot.setup.checklist import Checklist
from bot.setup.needs import Need, needs_of, rows_in, unreadable_cells
from bot.setup.template import assignment
from bot.sites.mediawiki.adapter import MediaWiki
from parsers.names import did_you_mean, fold, listed, nearest
from parsers.tracker import Unreadable
from parsers.wiki.text import sections


def check_game(out: Checklist, view: GameView, wiki: MediaWiki) -> None:
    state = view.state()
    for table, title in view.config.tables.items():
        if view.pages[title].missing:
            out.fail(no_page(wiki, title), f"Correct {table} under [tables].")
        elif fold(table) not in (fold(shape.name) for shape in view.tracker.shapes) and not _has(state, table):
            hint = did_you_mean(table, [shape.name for shape in view.tracker.shapes])
            out.fail(f'"{title}" has no {table} table, and no pack reads one.{hint}', "Correct it under [tables].")
    unreadable = [problem for tracker in (state.tracker, *state.elsewhere.values()) for problem in tracker.problems]
    failures = out.counts["FAIL"]
    for pack in view.services.packs.python:
        _check_needs(out, pack, state)
        _check_other_pages(out, pack, state)
        unreadable += unreadable_cells(pack, state)
    if unreadable:
        fix = "Mend the page on the wiki. Until then, the moves that need what is listed here are held."
        out.fail(listed(list(dict.fromkeys(unreadable)), "\n"), fix)
    elif out.counts["FAIL"] == failures:
        out.ok("The tracker can be read.")
        if problems := [text for text, _ in tracker_problems(view)]:
            out.warn(listed(problems, "\n"), "Mend the tracker, if the packs are right.")
    if view.config.game.uses("house"):
        _check_house_rules(out, view, wiki)
    _check_ruleset(out, view, wiki)
    has_news = view.config.upkeep.explain_edits or any(pack.triggers for pack in state.rules.packs)
    if has_news and not view.standing_posts:
        out.warn(no_standing_post(view.bot_name), "Do that once the bot runs, or set `standing` under [game].")


def no_page(wiki: MediaWiki, title: str) -> str:
    others = [other for other in wiki.titles_near(title) if other != title]
    return f'The wiki has no page "{title}", or only a redirect.{did_you_mean(title, others, 70)}'


def _has(state: State, table: str) -> bool:
    return fold(table) in map(fold, state.holder_of(table).tables)


def _check_needs(out: Checklist, pack: PackSpec, state: State) -> None:
    by_table = groupby(needs_of(pack, state), key=lambda need: need.name if need.kind == "table" else need.table)
    for table, group in by_table:
        first, *rest = together = list(group)
        if table and not first.is_met:
            names = ", ".join(need.name for need in rest)
            columns = f" Its {'heading is' if first.is_grid else 'columns are'} {names}." if rest else ""
            out.fail(f"The {pack.name} pack needs a {first.label}.{columns}", _fix(first))
            continue
        if met := ", ".join(need.name for need in (rest if table else together) if need.is_met):
            count = len(rows_in(state.holder_of(table), table))
            what = f"{table} table, {count} row{'s' * (count != 1)}, with" if table else "single values"
            out.ok(f"{pack.name}: the {what} {met}.")
        for need in together:
            if not need.is_met:
                out.fail(f"The {pack.name} pack needs a {need.label}.", _fix(need))


def _fix(need: Need) -> str:
    if need.kind == "value":
        what = f"a line like {need.name}: '''None''' to the tracker."
    elif need.kind == "table" and not need.is_grid:
        what = f"it to the tracker, or name its page under [tables]: {assignment(need.name, 'Title of the page')}"
    else:
        what = "it to the tracker."
    if likely := need.likely or nearest(need.name, need.spare, 0 if len(need.spare) == 1 else 60):
        mapping = assignment(need.ours, likely)
        return f'If "{likely}" is meant, put this under [columns]: {mapping}\nOtherwise add {what}'
    if need.spare:
        mapping = assignment(need.ours, "its header")
        return f"If it is one of {listed(need.spare)}, put this under [columns]: {mapping}\nOtherwise add {what}"
    return f"Add {what}"


def _choices(pack: PackSpec) -> Iterator[OneOf]:
    for slot in (slot for action in pack.actions for slot in action.slots.values()):
        if isinstance(inner := slot.item if isinstance(slot, ListOf) else slot, OneOf):
            yield inner


def _check_other_pages(out: Checklist, pack: PackSpec, state: State) -> None:
    """A pack does not declare the pages that it reads, so work out its slots' choices and see which it asks for."""
    pages: list[str] = []

    def page(title: str, at: datetime | None) -> str:
        pages.append(title)
        return state.page(title, at)

    game = state.rules.game(Draft(replace(state, page=page)), pack)
    fix = f"Mend that page, or the settings under [packs.{pack.name}]."
    try:
        with watched(pack):
            for noun, choice in {choice.noun: choice for choice in _choices(pack)}.items():
                pages.clear()
                options = list(choice.options(game))
                if pages and options:
                    out.ok(f'{pack.name}: "{pages[0]}" lists each {noun}, such as {options[0]}.')
                elif pages:
                    out.fail(f'The {pack.name} pack finds no {noun} on "{pages[0]}".', fix)
    except Unreadable as error:
        if pages:  # else it is about the tracker, whose faults are listed already
            out.fail(f"{pack.name}: {error}", fix)
    except RULE_ERRORS as error:
        out.fail(describe_error(pack, error), "Mend the pack.")


def _check_house_rules(out: Checklist, view: GameView, wiki: MediaWiki) -> None:
    title = view.config.game.house_rules
    if view.pages[title].missing:
        out.warn(no_page(wiki, title), "To have house rules, write that page, or set `house_rules` under [game].")
    elif problems := view.rulebook.house_problems():
        out.fail(listed(list(problems), "\n"), f'Mend "{title}" on the wiki.')
    else:
        count = sum(action.pack not in view.services.packs.python for action in view.rulebook.rules.actions)
        out.ok(f'"{title}" has {count} action{"s" * (count != 1)}, and no mistakes.')


def _check_ruleset(out: Checklist, view: GameView, wiki: MediaWiki) -> None:
    rules, page = view.rulebook.rules, view.pages[view.config.game.ruleset]
    titles = list(dict.fromkeys(title for each in rules.enforcers for title in rules.sections(each)))
    if titles and page.missing:
        out.warn(f"{no_page(wiki, page.title)} Amendments will go unnoticed.", "Set `ruleset` under [game].")
        return
    present = section_texts(page.text, set(map(fold, titles)))
    if found := [title for title in titles if fold(title) in present]:
        out.ok(f'"{page.title}" has the rules {", ".join(found)}.')
    spare = [part.title for part in sections(page.text) if part.title and fold(part.title) not in present]
    for title in titles:
        if title not in found:
            fix = "Enact the rule."
            if likely := nearest(title, spare):
                fix = (
                    f'If "{likely}" is that rule, change its heading to "{title}". Or, if that is your word for it in '
                    f"headers and phrases too, put this under [terms]: {assignment(title, likely)}"
                )
            out.warn(f'"{page.title}" has no section "{title}", so changes to that rule will go unnoticed.', fix)
