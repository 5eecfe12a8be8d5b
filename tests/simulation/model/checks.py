"""The five things that must be true at the end of every dynasty."""

import hashlib
import hmac
import json
import re
from collections import Counter, defaultdict
from datetime import timedelta
from itertools import pairwise
from typing import NamedTuple

from tests.simulation.model.pages import TRACKER, cells_in, in_old_names
from tests.simulation.model.record import BOT, Deed
from tests.simulation.model.rules import ANY, PRIVATE, SCHEDULE, Outcome, changes_between, values_in
from tests.simulation.model.rulings import heading_of, notices_in, rulings_in, undo_was_declined

ONCE, HAND_EDITS, SECRETS, DICE, STUCK = CHECKS = ("once", "hand edits", "secrets", "dice", "stuck")
_UNBIDDEN = re.compile(r"the end of the \w+|undoing \w+|\w+ (has joined|is (no longer )?idle)|Rename .*|" + PRIVATE)
_WRITES_NOTHING = re.compile(r"I (auction|bid|pick|spend|roll)")
_ALWAYS_LEGAL = re.compile(r"I (work|mine|dig|pray)")
_WHOLE_MESSAGE = "move in the message is played"  # "No ..." or "No further ..."


class Failure(NamedTuple):
    check: str
    rule: str  # which of the check's demands, in words that are the same for every seed
    detail: str


def failures_in(record):
    rulings = rulings_in(record)
    return [
        *_each_deed_has_one_ruling(record, rulings),
        *_each_ruling_is_carried_out(record, rulings),
        *_each_order_counts_once(record, rulings),
        *_each_event_ends_once(record, rulings),
        *_each_undo_is_written(record, rulings),
        *_saves_follow_the_rules(record, rulings),
        *_secrets_are_kept(record),
        *_dice_are_honest(record, rulings),
        *_nothing_is_stuck(record, rulings),
    ]


# Every move is applied once, or is listed with a reason


def _each_deed_has_one_ruling(record, rulings):
    alike = defaultdict(list)
    for deed in [*record.deeds, *_paydays(record), *_rewards_owed_again(record, rulings)]:
        if not deed.is_private:
            alike[tuple(deed.labels)].append(deed)
    for labels, deeds in alike.items():
        found = [ruling for ruling in rulings.values() if ruling.label in labels]
        owed = [deed for deed in deeds if not (deed.is_optional or _is_excused(deed, record, rulings))]
        if len(found) < len(owed):
            yield Failure(ONCE, "a move has no ruling", f"{labels}: {len(found)} of {len(owed)}")
        # A move made by hand may take its edit's reference, so a restored ledger may answer it under another.
        spare = len(record.restores) if deeds[0].is_by_hand else 0
        if len(found) > len(deeds) + spare:
            yield Failure(ONCE, "a move has two rulings", f"{labels}: {[ruling.ref for ruling in found]}")
    known = {label for labels in alike for label in labels}
    for ruling in rulings.values():
        if ruling.label not in known and not _UNBIDDEN.fullmatch(ruling.label):
            yield Failure(ONCE, "a ruling has no move", f"{ruling.ref}: {ruling.label}")
    for marker, count in Counter(marker for _, _, marker, _ in notices_in(record)).items():
        if count > 1:
            yield Failure(ONCE, "a notice is sent twice", marker)


def _paydays(record):
    time = record.began.replace(hour=18)
    while time <= record.ended:
        yield Deed([SCHEDULE], time)
        time += timedelta(hours=12)


def _rewards_owed_again(record, rulings):
    """Fame in a hand edit may be taken for that of a ruling that is not yet written. Then the edit earns its own."""
    for ruling in rulings.values():
        if ruling.is_shown_by_hand:
            yield Deed([ruling.label], None, is_optional=True)
        for player, fame in set(re.findall(r"(\w+)'s Fame should be (\d+)", " ".join(ruling.notices))):
            edits = (changes_between(*pair) for pair in pairwise(record.pages[TRACKER]) if pair[1].user == player)
            times = sum(changes[player, "Fame"][1] == int(fame) for changes in edits if (player, "Fame") in changes)
            yield from [Deed([f"what {player}'s edit sets off"], None, is_optional=True)] * max(times, 1)


def _is_excused(deed, record, rulings):
    """Whether a notice says that it went with another move in its message, or that its player is out of the game."""
    said = "\n".join(text for _, text, _, _ in notices_in(record))
    if deed.author:
        return f"{deed.author} has no row in the tracker, so what" in said
    if editor := re.fullmatch(r"what (\w+)'s edit sets off", deed.labels[0]):  # their row may be waiting to go
        return any(each.label == f"{editor[1]} has joined" and each.is_undone for each in rulings.values())
    words = deed.labels[0].partition(", ")[2]
    if words and any(words in text and _WHOLE_MESSAGE in text for _, text, _, _ in notices_in(record)):
        return True
    before = [each for each in rulings.values() if deed.follows and each.label in deed.follows.labels]
    return any(each.says("is rejected with it", "in its message are dropped") for each in before)


def _each_ruling_is_carried_out(record, rulings):
    deeds = {label: deed for deed in record.deeds for label in deed.labels}
    for ruling in rulings.values():
        deed = deeds.get(ruling.label) or Deed([], record.began)
        fault = _fault_of_saved(ruling, deed, record) if ruling.saves else _fault_of_unsaved(ruling, deed, record)
        if deed.is_slip and ruling.is_accepted:
            fault = "a slip is played"
        if fault:
            yield Failure(ONCE, fault, f"{ruling.ref}: {ruling.label}")


def _fault_of_saved(ruling, deed, record):
    if ruling.label.startswith("Rename "):  # it is saved again if someone has put the old word back
        return None
    if len(ruling.saves) > 1 or (deed.is_by_hand and not ruling.is_forced):
        return "a move is written twice"
    if ruling.notices:
        is_denied = ruling.last_verdict in ("Held", "Rejected") and not _has_moved_on(ruling, record, "accepted")
        return "a move is written, and said not to be" if is_denied else None
    # A restored ledger may take a rule's save for part of the move that set it off.
    # And it never hears of a comment that has been deleted.
    is_forgotten = record.restores and (ruling.is_set_off_by_hand or deed.is_optional)
    return None if _UNBIDDEN.fullmatch(ruling.label) or is_forgotten else "a save has no notice"


def _fault_of_unsaved(ruling, deed, record):
    if deed.is_by_hand or ruling.is_undone or ruling.is_shown_by_hand or _has_come_true(ruling, record):
        return None
    if ruling.is_accepted:
        is_moot = ruling.is_set_off_by_hand and ruling.says("It changes nothing")  # its player is idle by then
        is_moot |= ruling.says("a Route of Length 0") or _is_in_the_same_minute(ruling)
        return None if is_moot or _WRITES_NOTHING.search(ruling.label) else "an accepted move is not written"
    if ruling.says("Rejected: "):
        has_reason = deed.is_slip or ruling.says("is not a player", _WHOLE_MESSAGE)
        return "a legal move is rejected" if _ALWAYS_LEGAL.search(ruling.label) and not has_reason else None
    # A restored ledger may end an Event under another reference. That it ends is checked below.
    may_be_replaced = record.restores and ruling.label.startswith("the end of")
    is_settled = ruling.says(" is dismissed", "has no row in the tracker, so what")
    has_moved_on = any(_has_moved_on(ruling, record, each) for each in ("rejected", "accepted, and done by hand"))
    is_deleted = record.restores and deed.is_optional and not ruling.is_set_off_by_hand
    is_forgotten = is_deleted or undo_was_declined(record, ruling.label.removeprefix("undoing "))
    return None if is_settled or has_moved_on or is_forgotten or may_be_replaced else "a hold has vanished"


def _is_in_the_same_minute(ruling):
    """A second Production then finds its time in the cell already."""
    return "I produce" in ruling.label and not ruling.says("→")


def _has_moved_on(ruling, record, verdict):
    """A restored ledger takes the notice of a hold for its own, though `explain` shows that it has ruled otherwise."""
    is_explained = record.explained.get(ruling.ref, "").startswith(f"{ruling.ref} is {verdict}")
    return bool(record.restores) and ruling.last_verdict == "Held" and is_explained


def _has_come_true(ruling, record):
    """A held write is over once the tracker shows its values, however they came there."""
    wanted = re.findall(r"(\w+)'s (\w+) should be (.+?), and", " ".join(ruling.notices))
    trackers = (cells_in(edit.text) for edit in record.pages[TRACKER])
    was_shown = any(all(cells.get((row, column)) == value for row, column, value in wanted) for cells in trackers)
    return ruling.says("The tracker now shows its values") and bool(wanted) and was_shown


def _each_order_counts_once(record, rulings):
    answers = defaultdict(list)
    for _, text in record.told:
        answers[heading_of(text)[1]].append(text)
    for label, count in Counter(deed.labels[0] for deed in record.deeds if deed.is_private).items():
        accepted = sum(text.startswith("Accepted") for text in answers[label])
        if len(answers[label]) < count or accepted > count:
            yield Failure(ONCE, "an order is not answered once", f"{label}: {answers[label]}")
    written = [label for label, texts in answers.items() if "I bury" in label and "→" in "".join(texts)]
    saved = [ruling.ref for ruling in rulings.values() if ruling.label == PRIVATE and ruling.saves]
    if len(written) != len(saved):
        yield Failure(ONCE, "an order is not written once", f"{written} in {saved}")


def _each_event_ends_once(record, rulings):
    for opening in rulings.values():
        is_withdrawn = opening.is_undone or (record.restores and opening.notices and opening.last_verdict == "Rejected")
        if re.search("I (auction|pick)", opening.label) and opening.is_accepted and not is_withdrawn:
            there = [each for each in rulings.values() if each.post == opening.post and "undoing" not in each.label]
            saved = [each.ref for each in there if each.saves]
            held = [each.ref for each in there if not each.saves and each.says("The ruling stands, but")]
            is_cancelled = any(each.says("the Event is cancelled", "dismissed: the tracker stays") for each in there)
            # A restored ledger may forget an ending that it had not written, and make it under another reference.
            is_repeated = len(saved) > 1 or len(saved + held) > 1 + len(record.restores)
            if is_repeated or not (saved or held or is_cancelled):
                yield Failure(ONCE, "an Event does not end once", f"{opening.post}: {saved + held}")


def _each_undo_is_written(record, rulings):
    labels = {ruling.label for ruling in rulings.values()} | {hold["move"] for held in record.holds for hold in held}
    said = [text for _, text, *_ in [*notices_in(record), *record.told]]
    for ref, ruling in rulings.items():
        is_by_hand = any(re.search(rf"(?s){ref} .* by hand", text) for text in said)
        is_by_hand |= any(f"done by hand: undoing {ref}" in text for text in record.explained.values())
        if ruling.is_undone and ruling.saves and not (f"undoing {ref}" in labels or is_by_hand):
            yield Failure(ONCE, "an undo is not written", f"{ref}: {ruling.label}")


# The same, for the values. And no hand edit is lost


def _saves_follow_the_rules(record, rulings):
    for ruling in rulings.values():
        for before, after in ruling.saves:
            outcome, new = Outcome(record, rulings, ruling, before, after), values_in(after)
            if outcome.has_lost_a_response:
                continue
            for cell in outcome.changes | outcome.allowed:
                allowed = outcome.allowed.get(cell, {outcome.old.get(cell)})
                is_unforeseeable = cell in outcome.allowed and (ruling.is_forced or outcome.has_lost_its_dice)
                if ANY in allowed or new.get(cell) in allowed or is_unforeseeable:
                    continue
                detail = f"{after.summary}: {cell} was {outcome.old.get(cell)}, and is {new.get(cell)}, not {allowed}"
                if _last_editor(outcome.history, cell) == BOT:
                    yield Failure(ONCE, "a save has the wrong value", detail)
                else:
                    yield Failure(HAND_EDITS, "a save is not made on top of a hand edit", detail)


def _last_editor(history, cell):
    edits = pairwise(history)
    return [BOT, *(after.user for before, after in edits if cell in changes_between(before, after))][-1]


# No secret is public


def _secrets_are_kept(record):
    pages = [f"{edit.summary}\n{edit.text}" for edits in record.pages.values() for edit in edits]
    public = in_old_names(
        "\n".join([*pages, *record.log, json.dumps(record.status), *(text for _, text in record.notices)])
    )
    orders = [deed.labels[0] for deed in record.deeds if deed.is_private]
    for order in orders:
        player, words = order.rstrip('"').split(', "')
        secret = (re.findall(r"\d+", words) or [words])[0]
        if re.search(rf"\b{secret}\b", public):
            yield Failure(SECRETS, "a secret is public", order)
        for reader, text in record.told:
            is_spy = "bury" in words and f'{reader}, "I spy on {player}"' in orders
            if secret.isdigit() and secret in text and reader != player and not is_spy:
                yield Failure(SECRETS, "a secret is told to another player", f"{order}, to {reader}")


# The dice log verifies


def _dice_are_honest(record, rulings):
    for problem in record.dice_problems:
        yield Failure(DICE, "the bot's own verifier objects", problem)
    log = record.dice_log[-1].text
    keys = dict(re.findall(r"\* (\S+) '''key''' <code>(\w+)", log))
    for day, key in keys.items():
        revealed = next(edit.time for edit in record.dice_log if key in edit.text)
        if f"{revealed:%F}" <= day or not _leads_to(key, re.search(r"commitment <code>(\w+)", log)[1]):
            yield Failure(DICE, "a key is false, or is out too soon", day)
    rolls = re.findall(r"\* (\S+) (\w+) roll (\d+): DICE(\d+) = '''(\d+)", log)
    for day, ref, position, sides, face in rolls:
        digest = hmac.digest(bytes.fromhex(keys.get(day, "")), f"{ref}:{position}:{sides}:0".encode(), "sha256")
        if int.from_bytes(digest) % int(sides) + 1 != int(face):
            yield Failure(DICE, "a face is not its key's", f"{ref} roll {position}")
    for (ref, position, _), count in Counter(roll[1:4] for roll in rolls).items():
        if count > 1:
            yield Failure(DICE, "a die is rolled twice", f"{ref} roll {position}")
    for ref, ruling in rulings.items():
        logged = [face for _, its_ref, _, sides, face in rolls if (its_ref, sides) == (ref, "6")]
        for notice in ruling.notices:
            if (told := re.findall(r"DICE6 gives (\d)", notice)) and told != logged:
                yield Failure(DICE, "a notice's dice are not the log's", f"{ref}: {told}, not {logged}")


def _leads_to(key, commitment):
    for _ in range(100):
        key = hashlib.sha256(bytes.fromhex(key)).hexdigest()
        if key == commitment:
            return True
    return False


# The bot is not stuck


def _nothing_is_stuck(record, rulings):
    for hitch in record.hitches:
        yield Failure(STUCK, hitch.partition(".")[0].lower(), hitch)
    for held in record.holds:
        refs = [hold["ref"] for hold in held]
        for hold in held:
            awaited = re.findall(r"(?:until|behind) (\w{6})\b", hold["detail"])
            if re.search("yet to accept|cannot read", hold["detail"]) or not set(awaited) <= set(refs):
                yield Failure(STUCK, "a hold outlasts its cause", f"{hold['ref']}: {hold['detail']}")
    for section in ("trouble", "held", "changed_rules", "events"):
        if record.status[section]:
            yield Failure(STUCK, f"the status ends with {section}", str(record.status[section]))
    for warning in record.status["warnings"]:
        if re.search("waiting to appear|is waiting at|has not reached", warning["text"]):
            yield Failure(STUCK, "the status ends with a wait", warning["text"])
    if not any(ruling.saves for ruling in rulings.values() if ruling.label in record.deeds[-1].labels):
        yield Failure(STUCK, "the last move is not written", record.deeds[-1].labels[0])
