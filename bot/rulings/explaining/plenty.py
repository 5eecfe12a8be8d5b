"""A game in which the editor lacks nothing, so that even a move which they cannot pay for shows what it does."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from bot.engine.hidden import is_hidden, is_own_table
from bot.engine.ruling import Change, folded
from bot.game.cells import value_in
from bot.rulings.explaining.amounts import ONE, YES, amounts_in, things_in
from bot.rulings.explaining.trials import Trial, Trials
from parsers.names import fold
from parsers.tracker import Address, values

_FORTUNE = 10_000  # of something that a move may lack


def top_ups(trials: Trials, samples: Sequence[Trial]) -> Iterator[Change]:
    """More of everything than the edit's earlier moves could have given, going by these trials of them."""
    difference = trials.difference
    gains: dict[Address, int] = defaultdict(int)
    lists: dict[Address, dict[str, int]] = defaultdict(dict)
    texts: dict[Address, str | None] = {}
    for shift in (*(trial.shift for trial in samples), difference.shift):
        for amount, by in shift.items():
            gains[amount.cell] = max(gains[amount.cell], abs(by))
    for trial in samples:
        lowered = {amount.cell for amount, by in trial.shift.items() if by < 0}
        for change in trial.ruling.visible:
            cell, amounts = folded(change.address), amounts_in(change.after or "")
            if cell in lowered or amounts == YES:
                texts.setdefault(cell, change.after)
            elif "" not in amounts:
                lists[cell] |= things_in(change.after or "")
    for cell, gain in gains.items():
        old, new = (value_in(tracker, cell) or "" for tracker in (difference.before, difference.after))
        if not cell.column:
            continue
        if "" in amounts_in(old) and "" in amounts_in(new) and not lists[cell]:
            most = max(amounts_in(old)[""], amounts_in(new)[""], 0) + 2 * gain
            yield Change(cell, None, str(-(-most // ONE)))  # rounded up
        elif lists[cell]:
            counts = {name: count + 2 * gain // ONE for name, count in {**lists[cell], **things_in(new)}.items()}
            yield Change(cell, None, values.write_counts(counts))
        elif cell in texts and cell not in difference.cells:
            yield Change(cell, None, texts[cell])  # so that a move which sets it to what it was is seen to
    for cell, held in _lacking(trials, samples).items():
        yield Change(cell, None, str(held + _FORTUNE))


def _lacking(trials: Trials, samples: Sequence[Trial]) -> dict[Address, int]:
    """The editor's numbers, hidden ones too, that were read by the moves which never went through."""
    possible = {trial.choice for trial in samples if trial.went_through}
    seen = (each for trial in samples if trial.choice not in possible for each in trial.ruling.seen)
    counts = {}
    for address, text in seen:
        is_unset = text is None and is_hidden(address) and not is_own_table(address.table)
        is_number = not values.is_blank(text or "") and "" in amounts_in(text or "")
        if fold(address.row) == fold(trials.edit.player) and (is_unset or is_number):
            counts[folded(address)] = amounts_in(text or "")[""] // ONE
    return counts
