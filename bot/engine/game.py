"""What a rule can see and do."""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, TypeVar

from bot.engine.columns import Column
from bot.engine.draft import Draft
from bot.engine.hidden import HIDDEN, OPEN, VICTORS, hidden_table
from bot.engine.news import News
from bot.engine.rows import Event, GridCell, Record, Row, columns_of
from bot.engine.ruling import Rejected
from bot.engine.settings import Setting
from parsers.blog.speech import read_speech
from parsers.names import NameIndex, fold
from parsers.tracker import Address, Unreadable
from parsers.wiki.lists import list_entries
from parsers.wiki.text import sections

if TYPE_CHECKING:
    from bot.engine.pack import PackSpec

R = TypeVar("R", bound=Row)
E = TypeVar("E", bound=Event)
T = TypeVar("T")
MAX_DICE = 100  # in one roll
MAX_TOLD = 1000


class Game:
    """A pack subclasses this to declare its settings and single values."""

    _verbatim: ClassVar[bool] = False  # as for a Row

    daily_gap_hours = Setting(10)
    weekly_gap_hours = Setting(24)

    def __init__(self, draft: Draft, pack: "PackSpec") -> None:
        self._draft = draft
        self._pack = pack
        self._settings = draft.state.rules.settings[pack.name]

    def _address(self, column: Column[Any]) -> Address:
        if column._hidden:
            return Address(HIDDEN, "", column._header)
        glossary = self._draft.state.rules.glossary
        return Address("", "", column._header if self._verbatim else glossary.header(column._header))

    @property
    def now(self) -> datetime:
        """The time of the move's message, or of the deadline."""
        return self._draft.message.time if self._draft.message else self._draft.state.now

    @property
    def post(self) -> str:
        """The id of the post where the move was made."""
        return self._draft.message.post if self._draft.message else ""

    def require(self, condition: object, complaint: str, instead: str = "") -> None:
        """Reject the move unless `condition` holds, but check on. `instead` is offered to copy if it would work."""
        self._draft.require(bool(condition), complaint)
        if instead and not condition:
            self._draft.ruling.suggestions.append(instead)

    def reject(self, complaint: str, instead: str = "") -> NoReturn:
        """Reject the move now: it cannot be carried out, even if the Emperor approves."""
        if instead:
            self._draft.ruling.suggestions.append(instead)
        raise Rejected(complaint)

    def hold(self, reason: str) -> NoReturn:
        """Hold the move, because the tracker is at fault. It is judged again when the tracker changes."""
        raise Unreadable(reason)

    def say(self, text: str) -> None:
        """Add a sentence of working to the notice."""
        self._draft.step()
        self._draft.ruling.lines.append(text)

    def announce(self, post: str, text: str) -> None:
        """Say something on another post; or in the notice, if `post` is blank or this one."""
        if post and post != self.post:
            self._draft.ruling.announcements.append((str(post), text))
        else:
            self.say(text)

    def tell(self, player: object, text: str) -> None:
        """Send a player a private message, if the move is accepted. It may show secrets."""
        self._draft.step()
        if len(self._draft.ruling.told) >= MAX_TOLD:
            raise Rejected(f"A move may send {MAX_TOLD:,} private messages at most.")
        self._draft.ruling.told.append((str(player), text))

    def show_path(self, cells: Iterable[GridCell]) -> None:
        """Record cells travelled through, for the playground to draw."""
        self._draft.ruling.path.extend(cell.name for cell in cells)

    def roll(self, sides: int, count: int = 1, *, secret: bool = False) -> int:
        """The total of `count` dice."""
        if not 0 <= count <= MAX_DICE:
            raise Rejected(f"At most {MAX_DICE} dice can be rolled at once, not {count}.")
        return sum(self._draft.roll(sides, secret=secret) for _ in range(count))

    def choose(self, options: Iterable[T], *, secret: bool = False, until: Callable[[T], object] | None = None) -> T:
        """One option at random, each copy being a face. With only one to choose from, nothing is rolled.

        The die is rolled again `until` the option passes that test, as at least one must.
        """
        faces: Sequence[T] = list(options)
        names = [str(face) for face in faces]
        if until and not any(map(until, faces)):
            raise ValueError("no option passes the test `until`")
        if len(set(map(fold, names))) == 1:
            return faces[0]
        chosen = faces[self._draft.roll(len(faces), names, secret=secret) - 1]
        while until and not until(chosen):
            chosen = faces[self._draft.roll(len(faces), names, secret=secret, again=True) - 1]
        return chosen

    def all(self, kind: type[R], *, readable: Column[Any] | None = None) -> list[R]:
        """Every row of a table, in order. Of an Event, only the open ones.

        Rows whose `readable` cell cannot be read are left out, so that a search is not held by someone else's typo.
        """
        draft = self._draft
        if issubclass(kind, Event):
            names = [post for post in draft.rows(OPEN) if draft.read(Address(OPEN, post, "kind")) == kind._key]
        else:
            names = draft.rows(kind._table(draft.state.rules.glossary))
        rows = [kind(draft, name) for name in names]
        return rows if readable is None else [row for row in rows if self._can_read(row, readable)]

    def _can_read(self, row: Row, column: Column[Any]) -> bool:
        try:
            column._load(row)
        except Unreadable as error:
            self._draft.passed_over = str(error)
            return False
        return True

    def find(self, kind: type[R], name: object) -> R | None:
        return kind._find(self._draft, str(name) if name else "")

    def add(self, kind: type[R], name: object, **cells: object) -> R:
        """Add a row. A tracker row must be new; a Record takes the place of any of the same name."""
        draft = self._draft
        table = kind._table(draft.state.rules.glossary)
        if old := self.find(kind, name):
            if not issubclass(kind, Record):
                raise Rejected(f"The {table} table already has a row for {old}.")
            self.remove(old)
        row = kind(draft, str(name))
        draft.put(Address(table, row.name, ""), row.name)
        for attribute, column in columns_of(kind).items():
            if attribute not in cells and not row._address(column).table.startswith(HIDDEN):
                draft.put(row._address(column), column._default_text)
        for attribute, value in cells.items():
            setattr(row, attribute, value)
        return row

    def remove(self, row: Row) -> None:
        """Take a row out, with its hidden cells."""
        for table in dict.fromkeys([row._table(self._draft.state.rules.glossary), hidden_table(row._key)]):
            self._draft.remove_row(table, row.name)

    def open(self, kind: type[E], hours: float, **cells: object) -> E:
        """Make this post an Event, which ends in `hours` at the latest."""
        draft = self._draft
        if draft.read(Address(OPEN, self.post, "")) is not None:
            raise Rejected("This post is an Event already.")
        deadline = draft.state.now + timedelta(hours=float(hours))
        for column, text in (("", self.post), ("kind", kind._key), ("deadline", deadline.isoformat())):
            draft.put(Address(OPEN, self.post, column), text)
        return self.add(kind, self.post, **cells)

    def end(self, event: Event) -> None:
        """Close an Event and carry out its Ending Action."""
        self._draft.remove_row(OPEN, event.name)
        self._draft.ruling.ends_event = True
        self._draft.news.append(News("ended", event.name, (event._key,)))
        if ending := self._pack.endings.get(type(event)):
            ending(self, event)

    def win(self, player: object) -> None:
        """Announce that a player has achieved victory, unless that has been announced. It ends nothing."""
        address = Address(VICTORS, str(player), "")
        if self._draft.read(address) is None:
            self._draft.put(address, str(player))

    def named(self, kind: type[R]) -> list[R]:
        """The rows whose exact names the message holds anywhere, quotations included."""
        text = read_speech(self._draft.message.html).everything if self._draft.message else ""
        rules = self._draft.state.rules
        index: NameIndex = rules.exact_names(self._draft)
        wanted = {row.name: row for row in self.all(kind)}
        return [wanted[name] for name in dict.fromkeys(name for name, _, _ in index.scan(text)) if name in wanted]

    def listed(self, page: str, section: str, as_of: date | None = None) -> list[tuple[str, ...]]:
        """What a section of a wiki page lists, with its subsections. Each entry is all the names that it goes by:

        a link's target and label, then the words of its list item or table cell, up to any remark.
        """
        text = self._draft.state.page(page, datetime.combine(as_of, time(23, 59, 59), UTC) if as_of else None)
        parts = sections(text)
        first = next((index for index, part in enumerate(parts) if fold(part.title) == fold(section)), None)
        if first is None:
            raise Unreadable(f'The page {page} has no section "{section}".')
        body = parts[first].text
        for part in parts[first + 1 :]:
            if part.level <= parts[first].level:
                break
            body += "\n" + part.text
        return list(list_entries(body))
