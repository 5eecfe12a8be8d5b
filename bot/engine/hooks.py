"""What packs are asked outside a move: to tidy their hidden cells, to check a tracker, and to report."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from bot.engine.draft import Draft
from bot.engine.game import Game
from bot.engine.glossary import VERBATIM
from bot.engine.hidden import OPEN, hidden_table, is_hidden
from bot.engine.limits import start_period
from bot.engine.pack import PackSpec
from bot.engine.rows import columns_of
from bot.engine.ruling import Ruling
from bot.engine.state import State
from bot.engine.watchdog import RULE_ERRORS, describe_error, watched
from parsers.names import fold
from parsers.tracker import Address, Unreadable


def in_game_terms(draft: Draft, pack: PackSpec | None, lines: Iterable[str]) -> list[str]:
    words = draft.state.rules.words(pack) if pack else VERBATIM
    if not words.has_terms:
        return list(lines)
    return [words.text(line, keep=tuple(draft.players)) for line in lines]


@contextmanager
def worded(draft: Draft, pack: PackSpec) -> Iterator[None]:
    """Put what a pack says within the block into the game's terms."""
    ruling = draft.ruling
    said, announced, told = len(ruling.lines), len(ruling.announcements), len(ruling.told)
    yield
    ruling.lines[said:] = in_game_terms(draft, pack, ruling.lines[said:])
    ruling.announcements[announced:] = [
        (post, in_game_terms(draft, pack, [text])[0]) for post, text in ruling.announcements[announced:]
    ]
    ruling.told[told:] = [(player, in_game_terms(draft, pack, [text])[0]) for player, text in ruling.told[told:]]


def tidy_up(draft: Draft) -> None:
    """Run the packs' `always` hooks. One that fails is no reason to hold a move, and runs again after the next."""
    rules = draft.state.rules
    for pack in rules.packs:
        for tidy in pack.always:
            try:
                with draft.all_or_nothing(), watched(pack), worded(draft, pack):
                    tidy(rules.game(draft, pack))
            except RULE_ERRORS as error:
                draft.ruling.warnings.append(_failed_tidying(pack, error, is_secret=draft.ruling.secret))


def _failed_tidying(pack: PackSpec, error: BaseException, *, is_secret: bool) -> str:
    if isinstance(error, Unreadable):
        cause = f"A rule of the {pack.name} pack could not finish. {'' if is_secret else error}".strip()
    else:
        cause = describe_error(pack, error, secret=is_secret)
    return f"{cause} It is the rule that runs after every change, and none of what it wrote is kept."


def after_hand_edit(state: State, labels_set: Iterable[str]) -> Ruling:
    """What follows from a hand edit in which the Emperor set these single values: only hidden changes."""
    draft = Draft(state)
    for label in labels_set:
        if fold(label) in state.rules.period_labels:
            start_period(draft, label)
    tidy_up(draft)
    ruling = draft.finish()
    hidden = [change for change in ruling.changes if is_hidden(change.address)]
    return Ruling("accepted", changes=hidden, warnings=ruling.warnings)


def describe_event(state: State, post: str) -> tuple[str, dict[str, str]]:
    """What kind of Event a post is, and its cells that are not secret, in the game's terms."""
    name, words = state.hidden.get(Address(OPEN, post, "kind")) or "", state.rules.glossary
    opener = state.rules.opener(name)
    columns = [column for column in columns_of(opener[1]).values() if not column._secret] if opener else []
    stored = {column: state.hidden.get(Address(hidden_table(name), post, column._header)) for column in columns}
    return words.text(name), {
        words.text(column._header): text or column._default_text for column, text in stored.items()
    }


def ask_packs(state: State, hooks: Callable[[PackSpec], list[Callable[[Game], Iterable[str]]]]) -> list[str]:
    """What the packs' checks or reports have to say about a state."""
    lines: list[str] = []
    for pack in state.rules.packs:
        for hook in hooks(pack):
            draft = Draft(state)
            try:
                with watched(pack):
                    said = in_game_terms(draft, pack, hook(state.rules.game(draft, pack)))
                lines += [] if draft.ruling.secret else said
            except Unreadable:
                continue  # the cell itself is reported
            except RULE_ERRORS as error:
                lines.append(describe_error(pack, error, secret=draft.ruling.secret))
    return lines
