"""Signing in by a comment on the blog, and signing out."""

from flask import Blueprint, render_template, request
from werkzeug import Response

from bot.errors import Declined
from bot.service.console import visitors
from bot.web.console.visit import see, visit

pages = Blueprint("sign_in", __name__)


@pages.get("/sign-in")
def page(error: str = "") -> str | Response:
    this = visit()
    if this.visitor.has_desk:
        return see("desk.page")
    if this.visitor.name:
        return see("player.moves" if this.visitor.may_move else "public.game")
    this.token = this.token or visitors.new_token()  # for the form's stamp
    try:
        challenge, names = visitors.challenge_for(this.view, this.token), visitors.names_to_pick(this.view)
    except Declined as refusal:
        return render_template("sign_in.html", error=str(refusal))
    if "code" in request.args and not challenge:
        error = "That code has expired. Pick your name for a new one."
    return render_template("sign_in.html", challenge=challenge, names=names, error=error)


@pages.post("/sign-in")
def ask_for_code() -> str | Response:
    this = visit()
    this.console.codes.count(request.remote_addr or "")
    try:
        token = visitors.ask_for_code(this.view, request.form.get("name", ""))
    except Declined as refusal:
        return page(str(refusal))
    visitors.sign_out(this.view, this.token)
    this.token = token
    return see(".page", code="shown")


@pages.post("/sign-out")
def sign_out() -> Response:
    this = visit()
    page = "public.game" if this.visitor.name else ".page"
    visitors.sign_out(this.view, this.token)
    return see(page)
