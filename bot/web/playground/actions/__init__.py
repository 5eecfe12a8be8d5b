"""What each button does. An action first sets the visit's `focus` to the control at which any complaint belongs."""

from collections.abc import Callable

from bot.web.playground.actions import blog, games, private, steps, wiki
from bot.web.playground.drafts import Form
from bot.web.playground.visit import Visit

ACTIONS: dict[str, Callable[[Visit, Form], None]] = {
    "act-as": blog.act_as,
    "write-on": blog.write_on,
    "example": blog.use_example,
    "say": blog.say,
    "resolve": blog.resolve,
    "open-cell": wiki.open_cell,
    "close-cell": wiki.close_cell,
    "set-cell": wiki.set_cell,
    "save-page": wiki.save_page,
    "discard": wiki.discard,
    "tell": private.tell,
    "order": private.give_order,
    "wait": steps.wait,
    "skip": steps.skip,
    "reach": steps.reach,
    "take-back": steps.take_back,
    "put-back": steps.put_back,
    "players": games.choose_players,
    "explain-edits": games.explain_edits,
    "leave": games.leave,
}
