"""Ruling on moves and deadlines, and on those that were held."""

from dataclasses import replace
from datetime import datetime

from bot.cycle import wording
from bot.cycle.collisions import Judge, settle_by_earlier_edit
from bot.cycle.context import WATCH, Cycle, log
from bot.cycle.rolling import dice_for
from bot.cycle.writing import carry_out
from bot.engine.judge import judge, judge_deadline
from bot.engine.moves import Move, moves_in, next_move
from bot.engine.ruling import Ruling, tracker_edits
from bot.engine.state import OPEN, Message
from bot.ledger.records import Entry, Item
from parsers.blog.messages import VOTABLE
from parsers.blog.speech import read_speech
from parsers.phrases.finding import may_hold_moves
from parsers.tracker import Address, Unreadable


def find_move(cycle: Cycle, item: Item) -> Move | None:
    message = _message(cycle, item)
    return next_move(cycle.state(), message, item.offset) if message else None


def _message(cycle: Cycle, item: Item) -> Message | None:
    """The item as the engine takes it, if it may hold moves and is in a place where they count."""
    if cycle.retired or cycle.ledger.category(item.post) in VOTABLE:
        return None
    if not may_hold_moves(read_speech(item.html).to_search, cycle.rulebook.rules.phrases):
        return None
    if (record := cycle.ledger.thread(item.post)) is None:
        return None
    return Message(
        author=item.author.name,
        player=cycle.accounts.player_of(item.author),
        time=item.time,
        html=item.html,
        post=item.post,
        is_post=item.kind == "post",
        post_html=record.post.html,
        in_hiatus=cycle.in_hiatus(item.time),
    )


def hear_move(cycle: Cycle, item: Item) -> None:
    if move := find_move(cycle, item):
        record = cycle.ledger.thread(item.post)
        if item.index or (record and item.time <= record.post.time + WATCH) or item.post in cycle.kept_posts():
            key = f"{item.key}#{item.index}"
            entry = Entry(cycle.ledger.ref_for(key), key, "move", cycle.now, "", post=item.post, item=item)
            rule_on(cycle, entry, move)


def fire_deadline(cycle: Cycle, post: str) -> None:
    key = f"{post}|deadline|{cycle.deadlines[post].isoformat()}"
    title = f"the end of the {cycle.ledger.cells.get(Address(OPEN, post, 'kind'))}"
    item = cycle.ledger.item(post)
    rule_on(
        cycle, Entry(cycle.ledger.ref_for(key), key, "deadline", cycle.now, title, "", post, item, queue=post), None
    )


def next_deadline(cycle: Cycle) -> tuple[datetime, str] | None:
    """The first Event whose time runs out, of those with nothing held in their queue."""
    if not cycle.deadlines or cycle.retired:
        return None
    waiting = {entry.queue for entry in cycle.holds}
    due = ((cycle.play_resumes(max(time, cycle.now)), time, post) for post, time in cycle.deadlines.items())
    return next(((fires, post) for fires, _, post in sorted(due) if post not in waiting), None)


def retry(cycle: Cycle, entry: Entry) -> None:
    """Judge a held or rejected move afresh, or try a held write again."""
    if entry.stage == "disputed":
        carry_out(cycle, entry)
    elif entry.kind == "deadline" and entry.post in cycle.deadlines:
        rule_on(cycle, entry, None)
    elif entry.kind == "move" and entry.item and (move := find_move(cycle, entry.item)):
        rule_on(cycle, entry, move)
    else:
        reason = "The Event is over already." if entry.kind == "deadline" else "It is no longer a move under the rules."
        _refuse(cycle, entry, Ruling("rejected", [reason]))


def rule_on(cycle: Cycle, entry: Entry, move: Move | None) -> None:
    """Judge a move, or with None a deadline, at the present instant; and act on the ruling."""
    entry.time = cycle.now
    if move:
        entry.title, entry.end, entry.followers = move.found.text, move.found.end, move.followers
        entry.who, entry.signature, entry.queue = (
            move.message.player or move.message.author,
            move.signature,
            move.event_post,
        )
    if reason := _must_wait(cycle, entry):
        return _refuse(cycle, entry, Ruling("held", [reason]))
    judge_on = _judge_of(entry, move)
    made = move.message.time if move else cycle.deadlines[entry.post]
    ruling = settle_by_earlier_edit(cycle, entry, judge_on, made)
    if ruling and ruling.verdict == "accepted":
        return None
    ruling = ruling or judge_on(cycle.state(), dice_for(cycle, entry))
    if ruling.verdict == "accepted":
        try:
            cycle.board.view.edit(tracker_edits(ruling.changes))
        except Unreadable as error:
            ruling = Ruling("held", [str(error)])
    if ruling.verdict != "accepted":
        return _refuse(cycle, entry, ruling)
    entry.ruling = ruling
    return carry_out(cycle, entry)


def _judge_of(entry: Entry, move: Move | None) -> Judge:
    if move:
        return lambda state, dice: judge(move, state, dice, approved=entry.approved, waive=entry.waived)
    return lambda state, dice: judge_deadline(entry.post, state, dice, approved=entry.approved)


def _must_wait(cycle: Cycle, entry: Entry) -> str | None:
    if not entry.queue:
        return None
    first = next((held for held in cycle.holds if held.queue == entry.queue), entry)
    if first.ref != entry.ref:
        return f"It waits its turn behind {first.ref}, which is held."
    record = cycle.ledger.thread(entry.post) if entry.kind == "deadline" and not entry.approved else None
    if record and not record.complete:
        return "The blog does not show all of this thread, so the bot may have missed a Response."
    return None


def _refuse(cycle: Cycle, entry: Entry, ruling: Ruling) -> None:
    """Record a rejection or a hold. A notice goes out only if the verdict is new."""
    known = cycle.ledger.entry(entry.ref)
    is_news = not known or (known.ruling.verdict, known.retry) != (ruling.verdict, entry.retry) or entry.awaits_answer
    entry.awaits_answer = False
    entry.ruling, entry.stage = ruling, "held" if ruling.verdict == "held" else "done"
    cycle.record(entry)
    if is_news:
        log.info("%s %s: %s (%s)", entry.ref, ruling.verdict, entry.label, " ".join(ruling.lines))
        text = wording.held(entry, cycle.bot_name) if entry.stage == "held" else wording.rejected(entry)
        cycle.notify(entry.ref, entry.post, text, entry.item, rationed=entry.kind == "move")


def hear_edit(cycle: Cycle, item: Item) -> None:
    """A message was edited after it was dealt with. If that changed its moves, say once that it does not count."""
    original = cycle.ledger.item(item.key.removesuffix("|edited"))
    ref = cycle.ledger.ref_for(item.key)
    if original is None or cycle.ledger.count_notices(ref):
        return
    if _signatures(cycle, original, item.was) != _signatures(cycle, original, item.html):
        text = (
            f"{item.author.name} has edited a message since the bot read it, and its moves are now different. "
            "The edit does not count: any ruling on the old text stands. To make a move, write a new message."
        )
        cycle.notify(ref, item.post, text, original, rationed=True)


def _signatures(cycle: Cycle, original: Item, html: str) -> list[str]:
    message = _message(cycle, replace(original, html=html))
    moves = moves_in(cycle.state(), message) if message else ()
    return [move.signature + ("?" if move.found.problem else "") for move in moves]
