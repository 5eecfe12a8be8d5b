"""Ten faults to plant in the bot, each with the check that must catch it."""

from datetime import timedelta

from bot.dice.log import LoggedRoll
from bot.engine import performance
from bot.game.tracker_view import TrackerView
from bot.outbox import dice_log, notices
from bot.polling.poll import Poll
from bot.rulings import apply, moves, telling
from tests.simulation.model.checks import DICE, HAND_EDITS, ONCE, SECRETS, STUCK

PLANTED = {}


def caught_by(check, seed):
    """The search for a short story that shows the fault begins at that seed, only to save time."""
    return lambda plant: PLANTED.setdefault(plant, (check, seed)) and plant


@caught_by(ONCE, seed=1)
def a_move_made_by_hand_is_played_again(patch):
    patch(moves, "settle_by_hand_edit", lambda *asked: None)


@caught_by(ONCE, seed=3)
def a_notice_in_doubt_is_sent_without_looking(patch):
    patch(notices, "_needs_sending", lambda poll, notice: True)


@caught_by(HAND_EDITS, seed=1)
def a_save_is_made_from_an_old_revision(patch):
    patch(TrackerView, "at_head", lambda view, changes: (view.current, changes))


@caught_by(HAND_EDITS, seed=1)
def a_clash_with_a_hand_edit_is_not_noticed(patch):
    patch(apply, "_touching", lambda poll, entry: [])
    patch(apply, "has_value", lambda *cell: True)


@caught_by(SECRETS, seed=4)
def a_ruling_forgets_that_it_read_a_secret(patch):
    def accept_openly(draft, pack, accept=performance._acceptance):
        draft.ruling.secret = False
        return accept(draft, pack)

    patch(performance, "_acceptance", accept_openly)


@caught_by(SECRETS, seed=10)
def a_private_message_goes_to_the_wrong_player(patch):
    patch(telling, "only", lambda player, only=telling.only: only("Dunn"))


@caught_by(DICE, seed=4)
def the_dice_and_their_verifier_are_both_loaded(patch):
    patch(LoggedRoll, "face_under", lambda roll, key: roll.sides)


@caught_by(DICE, seed=3)
def a_key_is_revealed_before_its_day_is_over(patch):
    patch(dice_log, "timedelta", lambda days: timedelta(0))


@caught_by(STUCK, seed=1)
def a_hold_is_never_looked_at_again(patch):
    patch(Poll, "retry_holds", lambda poll, only=None: None)


@caught_by(STUCK, seed=1)
def a_notice_that_is_cut_off_is_never_tried_again(patch):
    def needs_sending(poll, notice, needs=notices._needs_sending):
        return needs(poll, notice) and not notice.sends

    patch(notices, "_needs_sending", needs_sending)
