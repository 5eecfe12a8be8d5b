"""Whose blog account or wiki user is whose."""

from collections.abc import Callable
from functools import cached_property

from bot.config.model import Config
from bot.ledger.ledger import Ledger
from parsers.blog.messages import Author
from parsers.names import fold
from parsers.tracker import Address


class Accounts:
    def __init__(self, config: Config, ledger: Ledger, row_named: Callable[[str], str | None]) -> None:
        """`row_named` gives the spelling of a player's row, if they have one."""
        self._ledger, self._row_named = ledger, row_named
        self._mapped = {fold(name): player for name, player in config.names.items()}
        self._powers = {fold(name) for name in (config.game.emperor, *config.game.admins)}
        self._bound = ledger.bindings()
        self._owners = {fold(player): account for account, player in self._bound.items()}
        self.roster = ledger.fact("roster", list[Author])
        for name, player in self._mapped.items():
            if name.startswith("#") and self._bound.get(name[1:]) != player:  # the config pins this account id
                self._bind(name[1:], player)

    def take_roster(self, roster: list[Author]) -> None:
        self.roster = roster
        vars(self).pop("_members", None)
        self._ledger.set_fact("roster", list[Author], roster)

    def has_power(self, player: str | None) -> bool:
        return player is not None and fold(player) in self._powers

    def known_names(self) -> set[str]:
        """Folded, the names of everyone seen on the blog."""
        names = self._ledger.account_names().values()
        return {fold(self._mapped.get(fold(name), name)) for name in [*names, *self._bound.values()]}

    def player_of(self, author: Author) -> str | None:
        """The name behind a blog account. A guest is nobody, and so is an account using another's name."""
        if author.id is None or author.is_bot:
            return None
        name = self._mapped.get(fold(author.name), author.name)
        bound = self._bound.get(author.id)
        if bound and (fold(bound) == fold(name) or f"#{author.id}" in self._mapped or self._is_known(bound)):
            return bound
        if self._is_taken(name, author.id):
            return bound
        if not self._is_known(name):
            return bound or name
        if bound:  # both the account and its row have a new name
            self.rename(bound, name)
        else:
            self._bind(author.id, name)
        return name

    def wiki_player(self, user: str) -> str:
        """The name behind a wiki user, in which `_` and a space are one."""
        spellings = [user, user.replace(" ", "_")]
        mapped = [self._mapped[fold(name)] for name in spellings if fold(name) in self._mapped]
        return next((name for name in mapped + spellings if self._is_known(name)), user)

    def rename(self, old: str, new: str) -> None:
        """Follow a player's row to its new name, unless that name is someone else's."""
        account = self._owners.get(fold(old))
        if self._is_taken(new, account):
            return
        if account:
            self._bind(account, new)

        def follow(address: Address, value: str) -> tuple[Address, str]:
            row = new if address.row == fold(old) else address.row
            return address._replace(row=row), new if value == old else value

        self._ledger.cells.rewrite(follow)

    def _is_known(self, name: str) -> bool:
        return fold(name) in self._powers or self._row_named(name) is not None

    def _is_taken(self, name: str, account: str | None) -> bool:
        if owner := self._owners.get(fold(name)):
            return account != owner
        return account not in self._members.get(fold(name), [account])

    @cached_property
    def _members(self) -> dict[str, list[str | None]]:
        """The roster's accounts, by the folded name of their player."""
        members: dict[str, list[str | None]] = {}
        for member in self.roster or ():
            members.setdefault(fold(self._mapped.get(fold(member.name), member.name)), []).append(member.id)
        return members

    def _bind(self, account: str, player: str) -> None:
        if account in self._bound:
            del self._owners[fold(self._bound.pop(account))]
        if other := self._owners.get(fold(player)):
            del self._bound[other]
            self._ledger.bind(other, None)
        self._bound[account], self._owners[fold(player)] = player, account
        self._ledger.bind(account, player)
