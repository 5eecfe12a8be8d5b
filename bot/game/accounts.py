"""Whose blog account or wiki user is whose."""

from collections.abc import Callable, Iterable
from copy import copy
from functools import cached_property, partial

from bot.config.model import Config
from bot.ledger.facts import Fact, WorkingFacts
from bot.ledger.reader import LedgerReader
from parsers.blog.messages import Author
from parsers.names import fold

ROSTER = Fact("roster", list[Author])
# By the folded name of an Emperor or admin with no account yet, the ids of the accounts that the blog lists by it.
NAMESAKES = Fact("namesakes", dict[str, list[str]])


def _known_names(ledger: LedgerReader, mapped: dict[str, str], bound: dict[str, str]) -> set[str]:
    """Folded, the names of everyone seen on the blog."""
    return {fold(mapped.get(fold(name), name)) for name in [*ledger.account_names().values(), *bound.values()]}


class Accounts:
    """An account is *bound* to the player whose name it first uses. Bindings last once a poll commits them."""

    row_named: Callable[[str], str | None]  # the Rulebook's, which cannot be made before `known_names` is

    def __init__(self, config: Config, ledger: LedgerReader, facts: WorkingFacts) -> None:
        self._facts = facts
        self._mapped = {fold(name): player for name, player in config.names.items()}
        self._powers = {fold(name) for name in (config.game.emperor, *config.game.admins)}
        self._bound = ledger.bindings()
        self._owners = {fold(player): account for account, player in self._bound.items()}
        self._rebound: dict[str, str | None] = {}  # by account, since the last commit
        self.roster = facts.get(ROSTER)
        # Not a method: the Rulebook keeps it, and a cycle would keep all of a poll's objects long after its end.
        self.known_names = partial(_known_names, ledger, self._mapped, self._bound)
        for name, player in self._mapped.items():
            if name.startswith("#") and self._bound.get(name[1:]) != player:  # the config pins this account id
                self._bind(name[1:], player)

    def take_roster(self, roster: list[Author]) -> None:
        self.roster = roster
        vars(self).pop("_members", None)
        self._facts.put(ROSTER, roster)

    def take_changes(self) -> dict[str, str | None]:
        """The player of each account that has been bound or freed."""
        rebound, self._rebound = self._rebound, {}
        return rebound

    def has_power(self, player: str | None) -> bool:
        return player is not None and fold(player) in self._powers

    def is_pinned(self, player: str) -> bool:
        return fold(player) in self._owners

    def spellings(self, player: str) -> list[str]:
        """The names that a player's account may go by."""
        aliases = [name for name, each in self._mapped.items() if fold(each) == fold(player)]
        return [player, *(name for name in aliases if not name.startswith("#"))]

    def pin(self, player: str, members: Iterable[Author]) -> list[str]:
        """Bind a player to the one free account of their name. Return the ids of all such, in case it is not one."""
        names = {fold(name) for name in self.spellings(player)}
        named = {each.id for each in members if each.id and not each.is_bot and fold(each.name) in names}
        ids = sorted(named - self._bound.keys())
        if len(ids) == 1:
            self._bind(ids[0], player)
        namesakes = self._facts.get(NAMESAKES) or {}
        if namesakes.get(fold(player)) != ids:
            self._facts.put(NAMESAKES, namesakes | {fold(player): ids})
        return ids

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
        return name if self._is_known(name) else bound or name

    def claim(self, author: Author) -> str | None:
        """The same, but first bind an account that has no player yet."""
        player = self.player_of(author)
        if player and author.id and author.id not in self._bound and self._is_known(player):
            self._bind(author.id, player)
        return player

    def former_name(self, author: Author) -> str | None:
        """The name that an account is bound to, if both the account and its row have a new one."""
        bound = self._bound.get(author.id or "")
        return bound if bound and self.player_of(author) not in (None, bound) else None

    def scratch_copy(self) -> "Accounts":
        """One whose claims are forgotten with it."""
        scratch = copy(self)
        vars(scratch).update(_bound=dict(self._bound), _owners=dict(self._owners), _rebound={})
        return scratch

    def wiki_player(self, user: str) -> str:
        """The name behind a wiki user, in which `_` and a space are one."""
        spellings = [user, user.replace(" ", "_")]
        mapped = [self._mapped[fold(name)] for name in spellings if fold(name) in self._mapped]
        return next((name for name in mapped + spellings if self._is_known(name)), user)

    def rename(self, old: str, new: str) -> bool:
        """Bind a player's account to their new name. Return False if that name is someone else's."""
        account = self._owners.get(fold(old))
        if self._is_taken(new, account):
            return False
        if account:
            self._bind(account, new)
        return True

    def _is_known(self, name: str) -> bool:
        return fold(name) in self._powers or self.row_named(name) is not None

    def _is_taken(self, name: str, account: str | None) -> bool:
        if owner := self._owners.get(fold(name)):
            return account != owner
        if fold(name) in self._powers and len((self._facts.get(NAMESAKES) or {}).get(fold(name), ())) > 1:
            return True  # until the config says which is meant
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
            self._rebound[other] = None
        self._bound[account], self._owners[fold(player)] = player, account
        self._rebound[account] = player
