"""The pages that anyone may see, of this dynasty or, with `?dynasty=`, of an earlier one."""

from collections.abc import MutableMapping

from flask import Blueprint, abort, render_template, request
from werkzeug import Response

from bot.engine.audience import PUBLIC, Audience
from bot.errors import UnknownName
from bot.game.view import GameView
from bot.service.console import public, rulings
from bot.service.dynasties import earlier
from bot.service.startup import open_view
from bot.web.console.visit import see, visit

pages = Blueprint("public", __name__)
_LATEST = 5
_MAX_PAGE = 1_000_000


@pages.url_defaults
def stay_in_dynasty(endpoint: str, values: MutableMapping[str, object]) -> None:
    if request.blueprint == pages.name:
        values.setdefault("dynasty", request.args.get("dynasty") or None)


def _game() -> tuple[GameView, Audience]:
    """An earlier dynasty's secrets pass to nobody."""
    this, name = visit(), request.args.get("dynasty")
    if not name:
        return this.view, this.visitor.audience
    if name not in [dynasty.ledger for dynasty in earlier(this.console.config)]:
        abort(404, "There is no such earlier dynasty.")
    return this.opened.enter_context(open_view(this.console.config, ledger=name)), PUBLIC


@pages.get("/")
def game() -> str:
    view, audience = _game()
    since, tracker = visit().past_of(view).earlier(view) or (None, None)
    return render_template(
        "game.html",
        view=view,
        status=public.state_of_play(view),
        tables=public.tracker_tables(view, tracker),
        since=since,
        tracker_url=public.page_url(view, view.config.game.tracker),
        rulings=rulings.latest_rulings(view, audience, _LATEST),
        dynasties=earlier(visit().console.config),
    )


@pages.get("/rulings")
def all_rulings() -> str | Response:
    if ref := request.args.get("ref", "").partition("/")[0].strip(" ."):
        return see(".ruling", ref=ref)
    view, audience = _game()
    page = min(max(request.args.get("page", 1, type=int), 1), _MAX_PAGE)
    found = rulings.latest_rulings(view, audience, rulings.PAGE + 1, skip=(page - 1) * rulings.PAGE)
    has_more = len(found) > rulings.PAGE
    return render_template("rulings.html", view=view, rulings=found[: rulings.PAGE], page=page, has_more=has_more)


@pages.get("/rulings/<ref>")
def ruling(ref: str) -> str:
    view, audience = _game()
    try:
        shown, working = rulings.ruling_with_working(view, audience, ref)
    except UnknownName as unknown:
        abort(404, str(unknown))
    return render_template("ruling.html", view=view, shown=shown, working=working)


@pages.get("/rules")
def rules() -> str:
    view, _ = _game()
    game = view.config.game
    sources = [game.ruleset, game.house_rules] if game.uses("house") else [game.ruleset]
    return render_template(
        "rules.html",
        view=view,
        sections=public.rules_by_heading(view),
        mistakes=public.rule_mistakes(view),
        sources={title: public.page_url(view, title) for title in sources},
    )


@pages.get("/charts")
def charts() -> str:
    view, _ = _game()
    drawn, is_fresh = visit().past_of(view).charts(view)
    return render_template("charts.html", view=view, charts=drawn, is_busy=not is_fresh and not drawn.has_failed)
