"""A Status arranged for reading, what needs the Emperor first; and that as wikitext or as plain text."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote

from bot.engine.state import when
from bot.reports.status import EventStatus, ListedRuling, Note, Status
from bot.votes import Tally
from parsers.wiki.text import escape, tidy

_MODES = {"referee": "referees", "advise": "advises on"}
_AMBER, _RED, _GREEN = "#fef6e7", "#fee7e6", "#e6f4ea"
_MAX_OUTCOME = 300
_TINTS = {"held": _AMBER, "rejected": _RED}


@dataclass(frozen=True)
class _Cell:
    text: str
    url: str = ""  # where the text leads
    links: dict[str, str] = field(default_factory=dict)  # after the text, by label
    style: str = ""


@dataclass(frozen=True)
class _Section:
    key: str  # in a Status
    title: str
    rows: Sequence[Sequence[_Cell]]
    headers: Sequence[str] = ()  # with none, it is a list
    footer: str = ""


def _banners(status: Status) -> list[tuple[str, Note, str]]:
    banners = [
        ("Stopped", status.stopped, _RED),
        ("Trouble", status.trouble, _RED),
        ("Retired", status.retired, _AMBER),
        ("Hiatus", status.hiatus, _AMBER),
    ]
    shown = [(title, note, tint) for title, note, tint in banners if note]
    needs = (status.held, status.advised, status.changed_rules, status.problems, status.flagged, status.warnings)
    if not shown and not any(needs):
        return [("All is well", Note("Nothing needs the Emperor."), _GREEN)]
    return shown


def _sections(status: Status, bot: str) -> Iterator[_Section]:
    """Those that have something to say."""
    held = [[*_subject(each), _Cell(each.detail), _Cell(each.release or "It is being saved.")] for each in status.held]
    advised = [[*_subject(each), _Cell(each.detail)] for each in status.advised]
    sections = [
        _Section("held", "Held moves", held, ["Ref", "Move", "Why", "What releases it"]),
        _Section("changed_rules", "Changed rules", _notes(status.changed_rules, "page")),
        _Section(
            "advised",
            "Waiting for a hand edit",
            advised,
            ["Ref", "Move", "What to change"],
            f'Anyone may make these edits. To drop one, the Emperor comments "{bot}: dismiss REF".',
        ),
        _Section("problems", "Tracker problems", _notes(status.problems, "diff")),
        _Section("flagged", "Edits to look at", _notes(status.flagged, "diff")),
        _Section("warnings", "Warnings", _notes(status.warnings, "look")),
        _Section(
            "uncovered",
            "Sections with no rule",
            [[_Cell(title)] for title in status.uncovered],
            footer=f'The bot enforces nothing in these. If one needs no rule, comment "{bot}: accept TITLE".',
        ),
        _Section("events", "Open Events", list(map(_event, status.events)), ["Event", "As it stands", "Ends"]),
        _Section("reports", "In play", [[_Cell(line)] for line in status.reports]),
        _votes(status.tallies),
        _Section(
            "rulings",
            "Recent rulings",
            list(map(_ruling, status.rulings)),
            ["Ref", "Move", "Verdict", "Outcome", "When"],
            f'For the working of any of them, comment "{bot}: explain REF" on any post.',
        ),
        _Section("phrases", "Moves that the bot understands", [[_Cell(phrase)] for phrase in status.phrases]),
    ]
    return (section for section in sections if section.rows)


def _footers(status: Status, section: _Section) -> list[str]:
    more = status.omitted.get(section.key)
    return list(filter(None, [f"And {more} more." if more else "", section.footer]))


def _notes(notes: Sequence[Note], label: str) -> list[list[_Cell]]:
    return [[_Cell(note.text, links={label: note.url})] for note in notes]


def _subject(ruling: ListedRuling) -> list[_Cell]:
    return [_Cell(ruling.ref, style="font-family:monospace"), _Cell(ruling.move, links={"message": ruling.url})]


def _ruling(ruling: ListedRuling) -> list[_Cell]:
    tint, detail = _TINTS.get(ruling.verdict), " ".join(ruling.detail.split())
    if len(detail) > _MAX_OUTCOME:
        detail = textwrap.shorten(detail, _MAX_OUTCOME, placeholder="...")
    return [
        *_subject(ruling),
        _Cell(ruling.standing.partition(":")[0], style=f"background:{tint};color:#202122" if tint else ""),
        _Cell(detail, links={"diff": ruling.diff}),
        _Cell(when(ruling.time.replace(second=0)), style="white-space:nowrap"),
    ]


def _event(event: EventStatus) -> list[_Cell]:
    waits = "the Hiatus is over" if event.waits_for == "Hiatus" else f"{event.waits_for} is released"
    return [
        _Cell(f"{event.kind}: {event.title}", event.url),
        _Cell("\n".join(f"{column}: {value}" for column, value in event.cells.items())),
        _Cell(when(event.deadline) + (f", but not before {waits}" if event.waits_for else "")),
    ]


def _votes(tallies: Sequence[Tally]) -> _Section:
    rows = [[_Cell(tally.title, tally.url), _Cell("\n".join(tally.describe()))] for tally in tallies]
    return _Section("tallies", "Votes", rows, ["Matter", "Count"], tallies[0].rules.describe() if tallies else "")


# For a terminal


def status_text(status: Status, bot: str) -> str:
    parts = [f'{bot} {_MODES[status.mode]} "{status.tracker}", and has read up to {when(status.as_of)}.']
    parts += [tidy(f"{title}. {note.text} {note.url}") for title, note, _ in _banners(status)]
    parts += [_plain_section(section, _footers(status, section)) for section in _sections(status, bot)]
    return "\n\n".join(parts)


def tallies_text(tallies: Sequence[Tally]) -> str:
    section = _votes(tallies)
    return _plain_section(section, [section.footer]) if tallies else "Nothing is open for votes."


def _plain_section(section: _Section, footers: list[str]) -> str:
    lines = [section.title, "-" * len(section.title)]
    for row in section.rows:
        texts = _plain_lines(section.key, [cell.text for cell in row])
        texts.append("  ".join(url for cell in row for url in (cell.url, *cell.links.values()) if url))
        lines.append("* " + tidy("\n".join(texts)).replace("\n", "\n    "))
    return "\n".join([*lines, *footers])


def _plain_lines(key: str, cells: list[str]) -> list[str]:
    """A table's row as lines that read without its headers."""
    match key, cells:
        case "rulings", [ref, move, verdict, outcome, time]:
            return [f"{ref}  {move}", f"{verdict.capitalize()}, {time}. {outcome}"]
        case (("held" | "advised"), [ref, move, *details]):
            return [f"{ref}  {move}", *details]
        case "events", [title, values, deadline]:
            return [title, values.replace("\n", ", "), f"Ends {deadline}."]
    return cells


# For the wiki


def status_wikitext(status: Status, bot: str, stop_page: str, rules_page: str) -> str:
    parts = [
        '__NOTOC__ __NOEDITSECTION__\n<div class="plainlinks">',
        f"{escape(bot)} {_MODES[status.mode]} [[:{status.tracker}]]. It last ran at '''{when(status.as_of)}''' "
        "or later: it rewrites this page when something changes, and at least every 6 hours. "
        f"To stop the bot, put any text on [[{stop_page}|its stop page]].",
    ]
    if rules_page:
        parts.append(f"[[{rules_page}|The rules page]] says how it reads each house rule, and where that may surprise.")
    for title, note, tint in _banners(status):
        style = f"background:{tint};color:#202122;border:1px solid #a2a9b1;padding:0.5em 1em;margin:1em 0"
        parts.append(
            f"<div style=\"{style}\">'''{title}.''' {_marked_up(_Cell(note.text, links={'look': note.url}))}</div>"
        )
    for section in _sections(status, bot):
        parts.append(f"== {section.title} ==\n{_table(section) if section.headers else _list(section)}")
        parts += map(escape, _footers(status, section))
    return "\n\n".join([*parts, "</div>"])


def _list(section: _Section) -> str:
    return "\n".join(f"* {_marked_up(cell)}" for (cell,) in section.rows)


def _table(section: _Section) -> str:
    lines = ['{| class="wikitable"', "! " + " !! ".join(section.headers)]
    for row in section.rows:
        lines.append('|- style="vertical-align:top"')
        lines += [(f'| style="{cell.style}" ' if cell.style else "") + f"| {_marked_up(cell)}" for cell in row]
    return "\n".join([*lines, "|}"])


def _marked_up(cell: _Cell) -> str:
    links = [f"({link(url, label)})" for label, url in cell.links.items() if url]
    return " ".join([link(cell.url, cell.text) if cell.url else escape(cell.text), *links])


def link(url: str, label: str) -> str:
    # A post's address comes from its title, which a player wrote.
    address = re.sub("~|_(?=_)", lambda mark: f"%{ord(mark[0]):X}", quote(url, safe="%/:?=&#+,;@"))
    return f"[{address} {escape(label)}]"
