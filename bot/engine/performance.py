"""Carrying a rule out on a draft: first with dummy dice, then for real, with all that it sets off."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.engine.chain import Chain, keep_up
from bot.engine.dice import Dice, high_dice, low_dice
from bot.engine.draft import Draft
from bot.engine.game import Game
from bot.engine.hooks import in_game_terms, tidy_up, worded
from bot.engine.pack import PackSpec
from bot.engine.ruling import Rejected, Ruling, Verdict
from bot.engine.state import Message, State
from bot.engine.triggers import Happening
from bot.engine.watchdog import RULE_ERRORS, describe_error, watched
from parsers.tracker import Unreadable

_TOO_LATE = "A condition failed too late for the move to be rejected."


@dataclass(frozen=True)
class Performance:
    """Either a pack's `play`, or a `happening`."""

    pack: PackSpec | None = None
    play: Callable[[Game], None] | None = None
    message: Message | None = None
    happening: Happening | None = None
    approved: bool = False
    waive: bool = False
    alone: bool = False
    rehearsed: bool = True


def perform(performance: Performance, state: State, dice: Dice) -> Ruling:
    """Try dummy dice first, so that a move that fails however they fall never sees a real one."""

    def draft(dice: Dice, *, binding: bool = False) -> Draft:
        forgiving = performance.happening is not None
        return Draft(state, dice, performance.message, binding=binding, waive=performance.waive, forgiving=forgiving)

    if performance.rehearsed:
        low = draft(low_dice)
        ruling = _run(performance, low)
        if not low.ruling.rolls:
            return ruling
        if ruling.verdict != "accepted":
            high = _run(performance, draft(high_dice))
            if high.verdict == ruling.verdict and (high.verdict == "rejected" or high.lines == ruling.lines):
                return ruling
    return _run(performance, draft(dice, binding=True))


def _run(performance: Performance, draft: Draft) -> Ruling:
    pack, obstacle, public_reason = performance.pack, None, None
    try:
        obstacle, public_reason = _play(performance, draft)
        if not obstacle and not draft.failures:
            _set_off(performance, draft)
    except Rejected as rejection:
        draft.failures += filter(None, [str(rejection)])
    except Unreadable as error:
        obstacle = str(error)
    # With reported dice no roll of the bot's is at stake, and a missing face must be asked for.
    if draft.failures and draft.past_rejecting and (draft.ruling.secret or not draft.state.reported_dice):
        return _refusal("held", draft, pack, [_TOO_LATE, *draft.failures], _TOO_LATE)
    if draft.failures:
        return _refusal("rejected", draft, pack, draft.failures)
    if obstacle:
        return _refusal("held", draft, pack, [obstacle], public_reason)
    tidy_up(draft)
    return _acceptance(draft, pack)


def _play(performance: Performance, draft: Draft) -> tuple[str | None, str | None]:
    """If the rule itself is faulty: how, and how to say that without giving away a secret."""
    pack = performance.pack
    if pack and performance.play:
        try:
            with watched(pack), worded(draft, pack):
                performance.play(draft.state.rules.game(draft, pack))
        except (Rejected, Unreadable):
            raise
        except RULE_ERRORS as error:
            draft.failures += draft.waived
            return describe_error(pack, error), describe_error(pack, error, secret=True)
    return None, None


def _set_off(performance: Performance, draft: Draft) -> None:
    happening = performance.happening or Happening()
    draft.news += happening.news
    if not draft.state.rules.has_automatic:
        return
    if performance.alone:
        draft.ruling.unheard = draft.news
    elif happening.only_upkeep:
        keep_up(draft)
    else:
        Chain(draft, happening.changes, approved=performance.approved).run()


def _acceptance(draft: Draft, pack: PackSpec | None) -> Ruling:
    ruling = draft.finish()
    victories = [f"{player} has achieved victory." for player in ruling.victors]
    if ruling.secret:
        ruling.lines, ruling.announcements, ruling.path, ruling.public_lines = [], [], [], victories
    if draft.is_private:
        ruling.told += [(draft.state.emperor, warning) for warning in ruling.warnings]
        ruling.announcements, ruling.warnings = [], []
    waived = in_game_terms(draft, pack, [f"Set aside by approval: {complaint}" for complaint in draft.waived])
    ruling.lines = waived + ruling.lines + victories
    return ruling


def _refusal(
    verdict: Verdict, draft: Draft, pack: PackSpec | None, reasons: list[str], public_reason: str | None = None
) -> Ruling:
    """A `public_reason` is one that gives nothing away, should the move have read a secret."""
    tried = draft.finish()
    return Ruling(
        verdict,
        in_game_terms(draft, pack, list(dict.fromkeys(reasons))),
        checks=tried.checks,
        seen=tried.seen,
        seen_secrets=tried.seen_secrets,
        secret=tried.secret,
        public_lines=[public_reason] if public_reason and tried.secret else [],
        suggestions=in_game_terms(draft, pack, tried.suggestions),
    )
