"""The end of a dynasty."""

from bot.cycle.context import RETIRED, Cycle, log
from bot.cycle.writing import carry_out
from bot.engine.ruling import Change, Ruling
from bot.ledger.records import Entry, Item

HOW_TO_START_AGAIN = (
    "To start the next dynasty, give the config its Emperor, its tracker, its packs and a new ledger file, "
    "and run `nomicbot doctor`."
)


def retire(cycle: Cycle, item: Item) -> None:
    """Stop ruling, because a player has posted an Ascension Address or had a Declaration of Victory enacted."""
    record = cycle.ledger.thread(item.post)
    if cycle.retired or record is None or not cycle.is_from_player(record.post):
        return
    key = f"{item.key}|retirement"
    ref = cycle.ledger.ref_for(key)
    cause = "A Declaration of Victory is enacted" if item.kind == "enacted" else "An Ascension Address is posted"
    lines = [
        f"{cause}, so the dynasty is over and the bot has retired its rules: it makes no more rulings,",
        f'and no open Event will end. {HOW_TO_START_AGAIN} If this is a mistake: "{cycle.bot_name}: undo {ref}".',
    ]
    # The bot comments on a votable matter only when addressed.
    post = next(iter(cycle.standing_posts), "") if item.kind == "enacted" else item.post
    entry = Entry(ref, key, "retirement", cycle.now, "the end of the dynasty", post=post, item=item)
    entry.ruling = Ruling("accepted", lines, [Change(RETIRED, None, ref)])
    carry_out(cycle, entry)
    log.warning("%s", " ".join(lines))
