"""The pages of the Emperor and the admins. A command shows its effect first, and is given by a second form."""

from collections.abc import Callable

from flask import Blueprint, abort, render_template, request
from werkzeug import Response

from bot.errors import Trouble, UnknownName
from bot.rulings.actors import Command, actor_for
from bot.service import orders
from bot.service.console import desk, once, rulings
from bot.service.previews import preview_command
from bot.web.console.visit import only_for, see, visit

pages = Blueprint("desk", __name__, url_prefix="/desk")
_require_desk = only_for(lambda visitor: visitor.has_desk, "the Emperor and the admins")
_VERBS = ("approve", "dismiss", "undo", "accept", "mode", "idle", "unidle", "enrol", "emperor", "tracker", "handover")
_LATEST = 8


@pages.before_request
def check_rights() -> Response | None:
    """A command can cost its giver their rights, as in a handover, and they should still see what came of it."""
    return None if request.endpoint == "desk.outcome" else _require_desk()


@pages.get("")
def page() -> str:
    view, audience = visit().view, visit().visitor.audience
    return render_template(
        "desk.html",
        status=desk.whole_status(view),
        held=rulings.rulings_at(view, audience, "held", "disputed"),
        advised=rulings.rulings_at(view, audience, "advised"),
        changes=desk.rule_changes(view),
        latest=rulings.latest_rulings(view, audience, _LATEST),
        handover=desk.handover(view),
        players=desk.players(view),
        given=desk.latest_commands(view, visit().visitor, _LATEST),
    )


@pages.app_template_global()
def rules_edition() -> str:
    return desk.rules_edition(visit().view)


def _command() -> Command:
    this, verb = visit(), request.form.get("verb", "")
    if verb not in _VERBS:
        abort(400, "The console has no such command.")
    if verb == "accept" and request.form.get("edition") != rules_edition():
        abort(409, "The rules have been edited since you looked, so nothing was accepted. Look at them again.")
    try:
        return desk.command_from(this.view, this.visitor, verb, request.form.get("argument", ""))
    except UnknownName as unknown:
        abort(404, str(unknown))


@pages.post("/preview")
def preview() -> str | tuple[str, int]:
    command = _command()
    try:
        effects = preview_command(visit().console.config, command)
    except Trouble as trouble:
        return render_template("preview.html", command=command, error=str(trouble)), 409
    return render_template("preview.html", command=command, effects=effects)


@pages.post("/command")
def give() -> Response:
    config, command = visit().console.config, _command()
    return _once(lambda: orders.give_command(config, command))


@pages.post("/stop")
def stop() -> Response:
    this = visit()
    actor, reason = actor_for(this.view, this.visitor.name), request.form.get("reason", "")
    return _once(lambda: [orders.stop(this.console.config, actor, reason)])


@pages.post("/resume")
def resume() -> Response:
    this = visit()
    return _once(lambda: [orders.resume(this.console.config, actor_for(this.view, this.visitor.name))])


def _once(work: Callable[[], list[str]]) -> Response:
    this = visit()
    once.carry_out(this.view, this.form_key(), work)
    return see(".outcome", form=this.form)


@pages.get("/outcome/<form>")
def outcome(form: str) -> str:
    this = visit()
    found = once.outcome_of(this.view, this.form_key(form)) if this.visitor.name else None
    return render_template("outcome.html", outcome=found or abort(404, "This browser has sent no such form."))
