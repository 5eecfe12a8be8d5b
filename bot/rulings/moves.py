"""Ruling on moves and timers, and on those that were held."""

from dataclasses import replace
from datetime import datetime
from functools import partial

from bot.engine.audience import PUBLIC
from bot.engine.moves import Move, moves_in, next_move
from bot.engine.ruling import Ruling
from bot.engine.state import State
from bot.engine.timers import Timer
from bot.errors import log
from bot.game.holds import cells_behind
from bot.game.watching import is_watched
from bot.ledger.entry import Entry
from bot.ledger.records import Item
from bot.polling.poll import Poll
from bot.reports import wording
from bot.reports.ruling_view import shown_to
from bot.rulings.account.announcements import settle_by_hand_edit
from bot.rulings.apply import apply
from bot.rulings.decide import Cause, Posted, TimerDue, Wait, decide
from bot.rulings.dice import dice_for
from bot.rulings.messages import in_todays_terms, message_of
from bot.rulings.restored import (
    correcting_the_blog,
    doubts_about_rejecting,
    forgotten_ending,
    passed_save,
    state_before,
    was_overtaken,
)
from bot.rulings.resuming import move_in_turn, own_move
from bot.rulings.telling import answer

_WAITS_IN_SILENCE = "It waits for the rulings that came first before the ledger was restored."


def hear_move(poll: Poll, item: Item) -> Wait | None:
    move = move_in_turn(poll, item)
    is_unclear = move is None or move.found.problem or move.found.doubt
    if is_unclear and item.written and not item.index:  # it is late, and a term may have been renamed meanwhile
        item = in_todays_terms(poll, item)
        move = move_in_turn(poll, item)
    # The later moves of a message count if its first did.
    if move is None or not (item.index or is_watched(poll, item.post, item.time)):
        return None
    key = item.move_key
    entry = Entry(poll.ledger.ref_for(key), key, "move", poll.now, "", post=item.post, item=item)
    return rule_on_move(poll, entry, move)


def fire_timer(poll: Poll, timer: Timer) -> Wait | None:
    ref, item = forgotten_ending(poll, timer) or poll.ledger.ref_for(timer.key), poll.ledger.item(timer.post)
    entry = Entry(ref, timer.key, "deadline", poll.now, timer.title, post=timer.post, item=item, queue=timer.post)
    return _rule_on(poll, entry, TimerDue(timer), timer.due)


def retry(poll: Poll, entry: Entry) -> Wait | None:
    """Judge a held move or timer afresh."""
    if entry.kind == "deadline":
        if timer := next((timer for timer in poll.timers if timer.key == entry.key), None):
            return _rule_on(poll, entry, TimerDue(timer, entry.approved), timer.due)
        refuse(poll, entry, Ruling("rejected", ["The Event is over already."]))
    elif move := own_move(poll, entry):
        return rule_on_move(poll, entry, move)
    else:
        refuse(poll, entry, Ruling("rejected", ["It is no longer a move under the rules."]))
    return None


def rule_on_move(poll: Poll, entry: Entry, move: Move) -> Wait | None:
    entry.end, entry.followers, entry.queue = move.resume, move.followers, move.event_post
    if entry.item and (move.obstacle or not move.found.problem):
        # If it is judged again, that is from its own first word, whatever the words before have come to mean.
        entry.item, entry.end = replace(entry.item, offset=move.found.start), max(move.resume, move.found.start)
    if not entry.order:
        entry.title, entry.is_unquotable = move.found.text, move.action.private
        entry.who, entry.signature = move.message.player or move.message.author, move.signature
    if wait := _end_if_ended_before(poll, entry.queue):
        return wait
    written = entry.item.written if entry.item else None
    return _rule_on(poll, entry, Posted(move, entry.approved, entry.waived), written or move.message.time)


def _end_if_ended_before(poll: Poll, post: str | None) -> Wait | None:
    """An Event whose ending is saved takes no more Responses, though a restored ledger may give it longer."""
    for timer in poll.timers:
        if timer.post == post and (ref := forgotten_ending(poll, timer)) and passed_save(poll, ref):
            return fire_timer(poll, timer)
    return None


def _rule_on(poll: Poll, entry: Entry, cause: Cause, made: datetime) -> Wait | None:
    """Judge at the present instant, and act on the ruling. A cause that was held or late was `made` earlier."""
    entry.time = poll.now
    if save := passed_save(poll, entry.ref):
        return _rule_on_saved(poll, entry, cause, state_before(poll, save))
    if reason := _reason_to_hold(poll, entry):
        entry.note_reads(None, elsewhere=entry.kind == "deadline")  # the blog may yet show the whole thread
        refuse(poll, entry, Ruling("held", [reason]))
        return None
    by_hand = None if entry.order else settle_by_hand_edit(poll, entry, cause, made)
    if by_hand and by_hand.verdict == "accepted":
        return None
    ruling = by_hand or _decide_noting_reads(poll, entry, cause)
    if isinstance(ruling, Wait):
        return ruling
    if ruling.verdict == "accepted":
        _accept(poll, entry, ruling)
    else:
        refuse(poll, entry, ruling)
    return None


def _rule_on_saved(poll: Poll, entry: Entry, cause: Cause, state: State) -> Wait | None:
    """Its forgotten save stands whatever the verdict, so it is judged only for its working and hidden changes."""
    ruling = decide(cause, poll, dice_for(poll, entry), on=state)
    if isinstance(ruling, Wait):
        return ruling
    entry.ruling = ruling
    apply(poll, entry)
    return None


def _accept(poll: Poll, entry: Entry, ruling: Ruling) -> None:
    """Apply a new ruling, unless it waited the first time. Then it waits again, in silence, and is judged afresh."""
    entry.ruling = ruling
    if was_overtaken(poll, entry):
        entry.note_reads(None, elsewhere=False)
        entry.refuse(Ruling("held", [_WAITS_IN_SILENCE]))
        poll.record(entry)
    else:
        apply(poll, entry)


def _decide_noting_reads(poll: Poll, entry: Entry, cause: Cause) -> Ruling | Wait:
    """Judge with real dice. If that gives a hold, note on the entry what it depends on."""
    state, pages = poll.state(), []

    def page(title: str, at: datetime | None) -> str:
        pages.append(title)
        return state.page(title, at)

    noting = replace(state, page=page)
    ruling = decide(cause, poll, dice_for(poll, entry), on=noting)
    if isinstance(ruling, Ruling) and ruling.verdict == "held":
        if isinstance(cause, Posted) and cause.move.obstacle:
            next_move(noting, cause.move.message)  # a slot's choices may be on a page
        entry.note_reads(cells_behind(ruling, state), elsewhere=bool(pages))
    return ruling


def _reason_to_hold(poll: Poll, entry: Entry) -> str | None:
    """Why something in an Event's queue cannot be judged yet."""
    if not entry.queue:
        return None
    queue = [*(held for held in poll.held_entries if held.queue == entry.queue), entry]
    deadline = poll.deadlines.get(entry.queue)

    def was_in_time(each: Entry) -> bool:
        return each.kind == "move" and each.item is not None and deadline is not None and each.item.time <= deadline

    first = next(filter(was_in_time, queue), queue[0])  # a Response may be seen only once the deadline is held
    if first.ref != entry.ref:
        return f"It waits its turn behind {first.ref}, which is held."
    record = poll.ledger.thread(entry.post) if entry.kind == "deadline" and not entry.approved else None
    if record and not record.complete:
        return "The blog does not show all of this thread, so the bot may have missed a Response."
    return None


def refuse(poll: Poll, entry: Entry, ruling: Ruling) -> None:
    """Record a rejection or a hold. A notice goes out only if the verdict is new."""
    known = poll.ledger.entry(entry.ref)
    was_told = known and (known.kind, known.ruling.verdict, known.retry) == (entry.kind, ruling.verdict, entry.retry)
    is_news = not was_told or entry.awaits_answer or (known is not None and _WAITS_IN_SILENCE in known.ruling.lines)
    if known and not is_news:
        entry.time = known.time  # that it was looked at again could show that a secret has changed
    if ruling.verdict == "rejected":
        ruling.lines += doubts_about_rejecting(poll, entry)
    entry.refuse(ruling)
    poll.record(entry)
    words_for = partial(wording.held, bot=poll.bot_name) if entry.stage == "held" else wording.rejected
    if is_news and entry.order:
        answer(poll, entry, words_for)
    elif is_news:
        shown = shown_to(PUBLIC, entry, poll)
        log.info("%s %s: %s (%s)", shown.ref, shown.verdict, shown.label, " ".join(shown.lines))
        text = correcting_the_blog(poll, entry, words_for(shown))
        poll.notify(entry.ref, entry.post, text, entry.item, verdict=shown.verdict, rationed=entry.kind == "move")


def hear_edit(poll: Poll, item: Item) -> None:
    """A message was edited after it was dealt with. If that changed its moves, say once that it does not count."""
    original = poll.ledger.item(item.key.removesuffix("|edited"))
    ref = poll.ledger.ref_for(item.key)
    if original is None or poll.ledger.count_notices(ref):
        return
    if _signatures(poll, original, item.was) != _signatures(poll, original, item.html):
        text = (
            f"{item.author.name} has edited a message since the bot read it, and its moves are now different. "
            "The edit does not count: any ruling on the old text stands. To make a move, write a new message."
        )
        poll.notify(ref, item.post, text, original, rationed=True)


def _signatures(poll: Poll, original: Item, html: str) -> list[str]:
    message = message_of(poll, replace(original, html=html))
    moves = moves_in(poll.state(), message) if message else ()
    return [move.signature + ("?" if move.found.problem else "") for move in moves]
