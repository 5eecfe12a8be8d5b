"""The end of a dynasty."""

from bot.engine.hidden import RETIRED
from bot.engine.ruling import Change, Ruling
from bot.errors import log
from bot.game.orders import HANDED_OVER
from bot.ledger.entry import Entry
from bot.ledger.records import Item
from bot.polling.poll import Poll
from bot.reports.wording import how_to_start_again
from bot.rulings.apply import apply
from parsers.names import fold


def retire(poll: Poll, item: Item) -> None:
    """Stop ruling, because a player has posted an Ascension Address or had a Declaration of Victory enacted."""
    record = poll.ledger.thread(item.post)
    if poll.retired or record is None or not poll.is_from_player(record.post):
        return
    is_emperors = fold(poll.accounts.player_of(item.author) or "") == fold(poll.config.game.emperor)
    if item.kind == "post" and is_emperors and poll.facts.get(HANDED_OVER) is not None:
        return  # it is this dynasty's own Address, posted after the handover
    key = f"{item.key}|retirement"
    ref = poll.ledger.ref_for(key)
    cause = "A Declaration of Victory is enacted" if item.kind == "enacted" else "An Ascension Address is posted"
    lines = [
        f"{cause}, so the dynasty is over and the bot has retired its rules: it makes no more rulings,",
        f"and no open Event will end. {how_to_start_again(poll.bot_name)}",
        f'If this is a mistake: "{poll.bot_name}: undo {ref}".',
    ]
    # The bot comments on a votable matter only when addressed.
    post = poll.first_standing_post if item.kind == "enacted" else item.post
    entry = Entry(ref, key, "retirement", poll.now, "the end of the dynasty", post=post, item=item)
    entry.ruling = Ruling("accepted", lines, [Change(RETIRED, None, ref)])
    apply(poll, entry)
    log.warning("%s", " ".join(lines))
