"""What each action has been seen to do, so that a run of edits need not try every action on every edit."""

from collections.abc import Iterable, Mapping, Sequence

from bot.engine.pack import Action
from bot.rulings.explaining.amounts import Amount, Shift
from bot.rulings.explaining.plans import Planner
from bot.rulings.explaining.reach import ENDLESS, Footprint, Reach, Span
from parsers.tracker import Address

_LESSONS = 3  # edits on which every action is tried, before anything is taken as known


class Habits:
    """Only a short cut to a legal explanation: no edit is flagged until every action has been tried on it.

    It holds for one set of rules. Each footprint is by column, in the row of the move's player or in any other.
    """

    def __init__(self) -> None:
        self._footprints: dict[str, Footprint] = {}  # by action
        self._lessons = 0

    @property
    def are_known(self) -> bool:
        return self._lessons >= _LESSONS

    def learn(self, player: str, reaches: Iterable[Reach]) -> None:
        """`player` is folded."""
        self._lessons += 1
        for reach in reaches:
            if not any(trial.went_through for trial in reach.samples):
                continue
            spans = _by_column(reach.spans, player)
            if not reach.reads <= reach.writes:  # its amounts may come from cells that were the same in every trial
                spans = {amount: _direction(span) for amount, span in spans.items()}
            known = self._footprints.setdefault(reach.choice.action.name, Footprint(spans=spans))
            known.reads |= {_column(cell, player) for cell in reach.reads}
            known.writes |= {_column(cell, player) for cell in reach.writes}
            known.spans = {
                amount: _either(known.spans.get(amount, (0, 0)), spans.get(amount, (0, 0)))
                for amount in known.spans | spans
            }

    def suspects(self, actions: Sequence[Action], player: str, shift: Shift, length: int) -> list[Action]:
        """Those that could be among so many moves that give an edit."""
        names = list(self._footprints)
        spans = _by_column({amount: (by, by) for amount, by in shift.items()}, player)
        wanted = {amount: 1 if amount.thing else low for amount, (low, _) in spans.items()}
        planner = Planner(list(self._footprints.values()), wanted)
        likely = {names[number] for plan in planner.plans(length) for number in plan}
        return [action for action in actions if action.name in likely or action.name not in self._footprints]

    def changeable(self, actions: Sequence[Action], player: str, shift: Shift) -> list[Action]:
        """Those that write a column of the edit and go by other cells, so that they may yet do something new."""
        columns = {_column(amount.cell, player) for amount in shift}
        names = {
            name for name, known in self._footprints.items() if known.reads - known.writes and known.writes & columns
        }
        return [action for action in actions if action.name in names]


def _column(cell: Address, player: str) -> Address:
    return Address(cell.table, "own" if cell.row == player else "other", cell.column)


def _by_column(spans: Mapping[Amount, Span], player: str) -> dict[Amount, Span]:
    """Numbers are added up. Of things, there is only whether a column may gain some, and whether it may lose some."""
    columns: dict[Amount, Span] = {}
    for amount, (low, high) in spans.items():
        column = _column(amount.cell, player)
        if amount.thing:
            ways = ["gains"] * (high > 0) + ["loses"] * (low < 0)
            columns |= {Amount(column, way): (0, ENDLESS) for way in ways}
        else:
            least, most = columns.get(Amount(column), (0, 0))
            columns[Amount(column)] = least + low, most + high
    return columns


def _direction(span: Span) -> Span:
    low, high = span
    return -ENDLESS if low < 0 else min(low, 1), ENDLESS if high > 0 else max(high, -1)


def _either(one: Span, other: Span) -> Span:
    return one if one == other else _direction((min(one[0], other[0]), max(one[1], other[1])))
