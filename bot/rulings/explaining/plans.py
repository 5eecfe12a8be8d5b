"""Which sets of moves could add up to an edit, going by their reach alone."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations

from bot.rulings.explaining.amounts import Amount, Shift
from bot.rulings.explaining.reach import Footprint, Reach, Span
from bot.rulings.explaining.trials import Choice, TooLong

MAX_MOVES = 3  # in one edit
MAX_PARTIAL_PLANS = 100_000  # for one edit

Plan = tuple[Reach, ...]


class Planner:
    def __init__(self, reaches: Sequence[Footprint], wanted: Shift) -> None:
        self._reaches, self._wanted = reaches, wanted
        self._left = MAX_PARTIAL_PLANS
        self._found: dict[int, list[tuple[int, ...]]] = {}
        # The moves, by number, that can raise (True) or lower each amount.
        self._movers: dict[tuple[Amount, bool], set[int]] = defaultdict(set)
        for number, reach in enumerate(reaches):
            for amount, (low, high) in reach.spans.items():
                if high > 0:
                    self._movers[amount, True].add(number)
                if low < 0:
                    self._movers[amount, False].add(number)

    def plans(self, length: int) -> list[tuple[int, ...]]:
        """Each is its moves' numbers, in no order of play."""
        if length not in self._found:
            owed = {amount: (by, by) for amount, by in self._wanted.items()}
            self._found[length] = sorted(self._grow((), owed, length, set()))
        return self._found[length]

    def _grow(
        self, chosen: tuple[int, ...], owed: Mapping[Amount, Span], room: int, seen: set[tuple[int, ...]]
    ) -> Iterator[tuple[int, ...]]:
        """`owed` is what the chosen moves leave of the edit."""
        needs = [self._movers[amount, low > 0] for amount, (low, high) in owed.items() if not low <= 0 <= high]
        if not room:
            if not needs:
                yield chosen
            return
        if not needs:
            candidates = self._preparations(chosen)
        else:
            candidates = set.intersection(*needs) if room == 1 else min(needs, key=len)
        for number in candidates:
            if (longer := tuple(sorted((*chosen, number)))) in seen:
                continue
            seen.add(longer)
            self._left -= 1
            if self._left < 0:
                raise TooLong
            rest = dict(owed)
            for amount, (least, most) in self._reaches[number].spans.items():
                low, high = rest.get(amount, (0, 0))
                rest[amount] = low - most, high - least
            yield from self._grow(longer, rest, room - 1, seen)

    def _preparations(self, chosen: tuple[int, ...]) -> set[int]:
        """The moves that could change what the chosen ones do, or whether they are legal."""
        read = {cell for number in chosen for cell in self._reaches[number].reads}
        return {number for number, reach in enumerate(self._reaches) if not read.isdisjoint(reach.writes)}


def orders(plan: Plan, *, legal: bool) -> Iterator[Plan]:
    """The orders that are worth a trial."""
    seen: set[tuple[Choice, ...]] = set()
    for order in permutations(plan):
        # Of two neighbours that do not touch each other's cells, either may go first.
        key = tuple(reach.choice for reach in order)
        swaps = [
            (*key[:place], key[place + 1], key[place], *key[place + 2 :])
            for place in range(len(order) - 1)
            if _are_apart(order[place], order[place + 1])
        ]
        is_new = seen.isdisjoint([key, *swaps])
        seen.add(key)
        if is_new and (not legal or all(_may_follow(order[:place], reach) for place, reach in enumerate(order))):
            yield order


def _are_apart(one: Reach, other: Reach) -> bool:
    return one.writes.isdisjoint(other.reads | other.writes) and other.writes.isdisjoint(one.reads)


def _may_follow(earlier: Plan, reach: Reach) -> bool:
    """Rows that come or go are not among the cells read, so they may help any move."""
    written = {cell for each in earlier for cell in each.writes}
    return reach.may_begin or (not reach.is_used_up and any(cell in reach.reads or not cell.column for cell in written))
