"""A player's own pages: their moves, and what is private. The Emperor has them too."""

import hashlib

from flask import Blueprint, abort, render_template, request
from werkzeug import Response

from bot.errors import Declined, Trouble, log
from bot.service.console import once, player
from bot.service.console.background import Background
from bot.service.orders import set_private
from bot.service.private_orders import MAX_ORDER, give_private, orders_of
from bot.service.trial import verdict_on
from bot.web.console.visit import only_for, see, visit
from bot.web.shared.site import typed_form

pages = Blueprint("player", __name__)
pages.before_request(only_for(lambda visitor: visitor.may_move, "active players and the Emperor"))


@pages.get("/moves")
def moves(**trial: object) -> str:
    this = visit()
    kept = this.console.moves.setdefault(this.visitor.name, Background())
    found = player.moves_of(this.console.config, this.view, this.visitor, kept)
    obstacle = player.why_no_moves(this.view)
    if found is None and kept.has_failed:
        found, obstacle = [], "The bot could not work out your moves. Its log has the cause."
    return render_template("moves.html", moves=found, obstacle=obstacle, **trial)


@pages.post("/moves")
def try_one() -> str | tuple[str, int]:
    words = typed_form().get("words", "").strip()
    if not words:
        return moves(error="Write a move first, or pick one below."), 400
    if len(words) > MAX_ORDER:
        return moves(words=words, error=f"A trial may have {MAX_ORDER:,} characters, and that has {len(words):,}."), 400
    return moves(words=words, result=verdict_on(visit().view, visit().visitor.name, words, "The Rules page"))


@pages.get("/private")
def private(**refused: object) -> str:
    view, visitor = visit().view, visit().visitor
    orders = orders_of(view, visitor.name)
    return render_template(
        "private.html",
        phrases=player.private_phrases(view, visitor),
        obstacle=player.why_no_moves(view),
        orders=orders,
        messages=player.messages_for(view, visitor.audience, orders),
        secrets=player.secrets_for(view, visitor.audience),
        **refused,
    )


@pages.post("/private/draft")
def draft_order() -> str:
    """Put a move in the box. It is a form, since an address would stay in the browser's history and the proxy's log."""
    return private(words=typed_form().get("words", ""))


@pages.post("/private")
def give_order() -> Response | tuple[str, int]:
    this, words = visit(), typed_form().get("words", "")
    # Someone who goes back to the form and changes its words means a second order.
    key = hashlib.sha256(f"{this.form_key()}|{words}".encode()).hexdigest()
    try:
        give_private(this.console.config, this.visitor.name, words, key)
    except Declined as refusal:
        return private(words=words, error=str(refusal)), 400
    return see(".private", sent="order")


@pages.post("/private/value")
def set_secret() -> Response | tuple[str, int]:
    this, form = visit(), typed_form()
    if not this.visitor.is_emperor:
        abort(403, "Only the Emperor may set a secret.")
    if not once.spend(this.view, this.form_key()):
        return private(secret_error="That form was sent before, and counts once. The table shows what it came to."), 409
    try:
        set_private(this.console.config, form.get("player", ""), form.get("column", ""), form.get("value", ""))
    except Trouble as trouble:
        return private(typed=request.form, secret_error=str(trouble)), 400
    log.info("%s set a private value in the console.", this.visitor.name)
    return see(".private", sent="value")
