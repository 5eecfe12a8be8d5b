"""Trials as moves and sentences that the public may see."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.engine.hidden import is_hidden, is_own_table
from bot.engine.moves import Move
from bot.engine.ruling import Change, Ruling, folded
from bot.game.cells import value_in
from bot.reports.wording import describe_differences, quoted
from bot.rulings.explaining.amounts import Shift, cells_in, less
from bot.rulings.explaining.explanation import Explained
from bot.rulings.explaining.reach import changed_at
from bot.rulings.explaining.trials import Trial, Trials

_MAX_CELLS = 5  # named in one sentence
_ORDINALS = ("first", "second", "third")


def spoken(trial: Trial) -> Move:
    """The trial's move, with the words that would announce it."""
    move = trial.move
    if move.found.text:
        return move
    text = trial.start.state.rules.phrase(move.action, move.action.phrase).fill(move.found.values)
    return replace(move, found=replace(move.found, text=text, end=len(text)))


def without_guessed_secrets(ruling: Ruling) -> Ruling:
    """A trial reads stand-ins for secrets, so of the hidden values that follow, only its limits are true."""
    if not ruling.secret:
        return ruling
    kept = [each for each in ruling.changes if not is_hidden(each.address) or is_own_table(each.address.table)]
    return replace(ruling, changes=kept, rolls=[], seen_secrets=[])


def describe_refusal(ruling: Ruling) -> str:
    return " ".join(ruling.public_lines if ruling.secret else ruling.lines)


def describe_illegal(moves: Sequence[Explained]) -> str:
    """Why each move that is not legal is not. Several are named first, since one may be what bars another."""
    phrases = [quoted(each.phrase) for each in moves]
    sentences = [f"The edit takes {len(moves)} moves: {', '.join(phrases)}."] if len(moves) > 1 else []
    for ordinal, phrase, each in zip(_ORDINALS, phrases, moves, strict=False):
        if each.ruling.verdict != "accepted":
            which = f"The {ordinal}" if phrases.count(phrase) > 1 else phrase
            sentences.append(f"{which} was not legal. {describe_refusal(each.ruling)}")
    return joined(sentences)


def describe_miss(trials: Trials, steps: Sequence[Trial], miss: Shift) -> str:
    """Each cell that the moves leave otherwise than the edit did."""
    difference = trials.difference
    written = {folded(change.address): change for trial in steps for change in trial.ruling.visible}
    expected = []
    for cell in sorted(cells_in(miss))[:_MAX_CELLS]:
        address = written[cell].address if cell in written else difference.cells[cell]
        old = value_in(difference.before, address)
        expected.append(Change(address, old, written[cell].after if cell in written else old))
    return describe_differences(
        expected, difference.after, "the tracker has" if trials.edit.is_latest else "the edit gave"
    )


def describe_dice(trials: Trials, trial: Trial, miss: Shift) -> str:
    """Such as "DICE10 gives 10 at most.", if the edit needed more of the dice than they have."""
    dice, faces = trial.dice, trial.faces
    if not dice or trial.ruling.secret or any(die.options or die.sides != dice[0].sides for die in dice):
        return ""
    is_highest = set(faces) == {dice[0].sides}
    if not is_highest and set(faces) != {1}:
        return ""
    inward = changed_at(trial.unknowns, len(trial.unknowns) - 1, faces[-1] + (-1 if is_highest else 1))
    outward = less(trial.shift, trials.run(trial.start, trial.choice, inward).shift)
    if not _point_alike(outward, miss):
        return ""
    name = f"{len(dice) if len(dice) > 1 else ''}{dice[0]}"
    return f"{name} gives {sum(faces)} at {'most' if is_highest else 'least'}."


def _point_alike(one: Shift, other: Shift) -> bool:
    agreements = [by * one.get(amount, 0) > 0 for amount, by in other.items() if amount.cell in cells_in(one)]
    return bool(agreements) and all(agreements)


def joined(sentences: Collection[str]) -> str:
    return " ".join(filter(None, sentences))
