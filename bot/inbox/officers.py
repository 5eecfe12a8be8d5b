"""Pinning the Emperor and the admins to their accounts, before a namesake can speak for them."""

from bot.game.accounts import NAMESAKES
from bot.polling.poll import Poll
from bot.sites.protocols import Survey
from parsers.names import fold, listed


def pin_officers(poll: Poll, survey: Survey) -> None:
    """One who cannot be pinned is looked for again whenever there is a message to hear."""
    accounts, game = poll.accounts, poll.config.game
    for name in (game.emperor, *game.admins):
        if accounts.is_pinned(name):
            continue
        if fold(name) in (poll.facts.get(NAMESAKES) or {}) and not poll.ledger.count_due(survey.horizon):
            continue
        search = poll.services.blog.members
        ids = accounts.pin(
            name, accounts.roster or [each for alias in accounts.spellings(name) for each in search(alias)]
        )
        if len(ids) > 1:
            poll.report(
                f"The blog's accounts {listed([f'#{each}' for each in ids])} all go by the name {name}, so none of "
                f'them is taken for {name}. Which is it? Put its number under [names] in the config: "#N" = "{name}"'
            )
