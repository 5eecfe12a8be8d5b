"""Noting which hand edit broke or mended something in the tracker. Nothing is ever reverted."""

from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import replace

from bot.engine.draft import Draft
from bot.engine.hooks import in_game_terms
from bot.engine.ruling import cell_name, folded
from bot.engine.state import State
from bot.engine.watchdog import RULE_ERRORS, watched
from bot.errors import Trouble, log
from bot.game.cells import has_value, value_in
from bot.game.view import WATCH
from bot.polling.poll import Poll
from bot.reports.problems import BREACHES, PROBLEM_ORIGINS, Breach, problem_identity, problems_in, still_stands
from parsers.names import fold
from parsers.tracker import MAX_PROBLEMS, Address, Tracker


def check_hand_edit(poll: Poll, revision: int, player: str, before: Tracker, changed: Collection[Address]) -> None:
    """Note what the edit that the timeline has just reached has broken or mended."""
    if not poll.config.upkeep.check_edits or poll.retired:
        return
    state = poll.state()
    _check_locks(poll, revision, player, replace(state, tracker=before), changed)
    # A row that comes or goes can make a name unknown anywhere; otherwise only the changed rows need a look.
    rows = {fold(address.row) for address in changed} if all(address.column for address in changed) else None
    origins = poll.facts.get(PROBLEM_ORIGINS) or {}
    after = {problem_identity(text): text for text in problems_in(poll, state, rows)}
    if not after and not origins:
        return
    earlier = set(map(problem_identity, problems_in(poll, replace(state, tracker=before), rows)))
    origins = {key: origin for key, origin in origins.items() if key in after or key not in earlier}
    for key, text in after.items():
        if key not in earlier:
            origins[key] = revision
            log.warning("After an edit by %s: %s", player, text)
    poll.facts.put(PROBLEM_ORIGINS, dict(list(origins.items())[-2 * MAX_PROBLEMS :]))


def _check_locks(poll: Poll, revision: int, player: str, before: State, changed: Collection[Address]) -> None:
    stored = poll.facts.get(BREACHES) or []
    breaches = {folded(each.address): each for each in stored if poll.now - each.time < WATCH}
    for address in sorted(changed) if any(pack.locks for pack in before.rules.packs) else ():
        old, new = value_in(before.tracker, address), value_in(poll.tracker.current, address)
        if not address.column or old is None or new is None or has_value(poll.tracker.current, address, old):
            continue
        earlier = breaches.pop(folded(address), None)
        was = earlier.was if earlier and has_value(before.tracker, address, earlier.became) else old
        if not has_value(poll.tracker.current, address, was) and (reason := _lock_on(before, address)):
            text = f'{player} changed {cell_name(address)} from "{old[:80]}" to "{new[:80]}". {reason}'
            breaches[folded(address)] = breach = Breach(address, was, new, text, poll.now, revision)
            if still_stands(poll, breach):
                log.warning("%s", text)
    if stored or breaches:
        poll.facts.put(BREACHES, list(breaches.values())[-MAX_PROBLEMS:])


def _lock_on(state: State, address: Address) -> str | None:
    draft, packs = Draft(replace(state, disputed={})), [pack for pack in state.rules.packs if pack.locks]
    try:
        with ExitStack() as stack:
            for pack in packs:
                stack.enter_context(watched(pack))
            reason = state.rules.lock_on(draft, address)
    except Trouble:
        raise
    except RULE_ERRORS:  # a faulty lock is reported by the moves that meet it
        return None
    return in_game_terms(draft, packs[0], [reason])[0] if reason and not draft.ruling.secret else None
