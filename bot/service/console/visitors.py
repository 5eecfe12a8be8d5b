"""Who is at a browser, and what they may see and do. It is worked out afresh for each request."""

import secrets
from dataclasses import dataclass
from datetime import datetime

from bot.engine.audience import EMPEROR, PUBLIC, Audience, only
from bot.errors import Declined
from bot.game.handover import handover_of
from bot.game.players import is_playing
from bot.game.sign_ins import sign_in_post, sign_ins_of
from bot.game.view import GameView
from bot.ledger.sign_ins import code_for
from parsers.blog.messages import Post
from parsers.names import fold


@dataclass(frozen=True)
class Visitor:
    name: str = ""  # empty for a guest
    is_player: bool = False
    has_power: bool = False
    is_emperor: bool = False
    is_heir: bool = False  # named as the next Emperor

    @property
    def audience(self) -> Audience:
        """An admin is only a player here, since admins play."""
        if self.is_emperor:
            return EMPEROR
        return only(self.name) if self.is_player else PUBLIC

    @property
    def may_move(self) -> bool:
        return self.is_player or self.is_emperor

    @property
    def has_desk(self) -> bool:
        return self.has_power or self.is_heir

    @property
    def role(self) -> str:
        roles = {"Emperor": self.is_emperor, "next Emperor": self.is_heir, "admin": self.has_power}
        return next((role for role, applies in roles.items() if applies), "player" if self.is_player else "not playing")


GUEST = Visitor()


@dataclass(frozen=True)
class PendingSignIn:
    """What someone must comment, and where, to sign a browser in."""

    name: str
    comment: str
    post: Post
    expires: datetime


def new_token() -> str:
    return secrets.token_urlsafe(32)


def visitor_with(view: GameView, token: str) -> Visitor:
    with sign_ins_of(view) as sign_ins:
        browser = sign_ins.with_token(token)
    name = view.accounts.player_of(browser.account) if browser and browser.account else None
    if name is None:
        return GUEST
    return Visitor(
        name=view.row_named(name) or name,
        is_player=is_playing(view, name),
        has_power=view.accounts.has_power(name),
        is_emperor=fold(name) == fold(view.config.game.emperor),
        is_heir=fold(name) == fold(_heir(view)),
    )


def _heir(view: GameView) -> str:
    handover = handover_of(view)
    return handover.emperor if handover.step in ("named", "checking") else ""


def names_to_pick(view: GameView) -> list[str]:
    """Raises Declined if nobody can sign in."""
    sign_in_post(view)
    game = view.config.game
    names = filter(None, [*game.admins, game.emperor, _heir(view), *view.state().players()])
    return sorted({fold(name): name for name in names}.values(), key=fold)


def ask_for_code(view: GameView, name: str) -> str:
    """The browser's new token. None that it had before is used, since someone else may have put that there."""
    if name not in names_to_pick(view):
        raise Declined("Pick your name from the list.")
    token = new_token()
    with sign_ins_of(view) as sign_ins:
        sign_ins.begin(token, name)
    return token


def challenge_for(view: GameView, token: str) -> PendingSignIn | None:
    with sign_ins_of(view) as sign_ins:
        browser = sign_ins.with_token(token)
    if browser is None or browser.account:
        return None
    comment = f"{view.bot_name}: sign in {code_for(token)}"
    return PendingSignIn(browser.name, comment, sign_in_post(view), browser.expires)


def sign_out(view: GameView, token: str) -> None:
    with sign_ins_of(view) as sign_ins:
        sign_ins.end(token)
