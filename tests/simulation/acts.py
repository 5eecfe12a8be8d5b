"""What people do in a dynasty. Each act takes the game and its own dice, and does nothing if there is no occasion."""

import re
from datetime import timedelta

from tests.simulation.model.pages import (
    CHART,
    EMPEROR,
    HOUSE_RULES,
    NEW_NAMES,
    NEWCOMER,
    PLAYERS,
    ROUTES,
    RULESET,
    SECTIONS,
    TRACKER,
    cells_in,
    in_old_names,
    with_cells,
)
from tests.simulation.model.record import BOT, Deed

ACTS = {}  # each with how often it is chosen
CHAT = ("Good luck, all.", "Should I dig?", "Tomorrow I forage.", "Every time I pray, it rains.", "> I dig")


def act(weight):
    return lambda function: ACTS.setdefault(function, weight) and function


def a_player(game, dice):
    """One who has a row and is not idle."""
    cells, active = cells_in(game.text()), list(map(in_old_names, game.blog.players))
    return dice.choice([name for name in active if (name, "Gold") in cells])


def a_post(game, dice, title):
    """One of the last two that have this in their titles and can be seen."""
    posts = [
        post.id for post in game.blog.posts.values() if title in post.title and post.id not in game.bots_blog.hidden
    ]
    return dice.choice(posts[-2:]) if posts else None


def a_move(game, dice):
    number, other = next(game.amounts), dice.choice(PLAYERS)
    house = [f"I work {number} hours", f"I mine {number} Gems", f"I give {number} Gold to {other}"]
    built_in = {
        "fights": [f"I travel to {place}" for place in ROUTES],
        "raids": ["I build a Fort", f"I raid {other} for Wood", f"I raid {other} for Stone"],
        "mines": ["I buy a Mine", "I lay a Mine", *(f"I sail to {column}{row}" for row, column in CHART)],
    }
    return dice.choice([*house, "I forage", "I dig", "I dig", *built_in[game.pack]])


def deed(game, player, words, post="", **how):
    game.record.deeds.append(Deed([f'{player}, "{words}"'], game.clock.now, post, **how))
    return game.record.deeds[-1]


def say(game, player, words, post, **how):
    game.comment(player, words, post)
    return deed(game, player, words, post, **how)


# Moves on the blog


@act(14)
def announce(game, dice):
    if post := a_post(game, dice, "Actions"):
        say(game, a_player(game, dice), a_move(game, dice), post)


@act(2)
def announce_two(game, dice):
    player, first, second = a_player(game, dice), f"I work {next(game.amounts)} hours", a_move(game, dice)
    if post := a_post(game, dice, "Actions"):
        game.comment(player, f"{first}. {second}.", post)
        deed(game, player, second, post, follows=deed(game, player, first, post))


@act(1)
def announce_in_a_post(game, dice):
    player, words = a_player(game, dice), f"I work {next(game.amounts)} hours"
    deed(game, player, words, game.post(player, "More Actions", words))


@act(2)
def chat(game, dice):
    if post := a_post(game, dice, "Actions"):
        game.comment(dice.choice(PLAYERS), dice.choice(CHAT), post)


@act(2)
def slip(game, dice):
    if post := a_post(game, dice, "Actions"):
        player, words = a_player(game, dice), f"I work {next(game.amounts)} hours"
        game.comment(player, f"{words} if nobody minds", post)
        deed(game, player, words, post, is_slip=True)


@act(4)
def open_event(game, dice):
    player, words = a_player(game, dice), "I auction a Relic"
    if game.pack == "fights" and dice.random() < 0.7:
        target = dice.choice([name for name in PLAYERS if name != player])
        place = dice.choice(list(ROUTES[cells_in(game.text())[player, "Location"]]))
        words = f"I pick a fight to move {target} to {place}"
    deed(game, player, words, game.post(player, f"Event: {words[2:9]}", words))


@act(5)
def respond(game, dice):
    if (post := a_post(game, dice, "Event")) is None:
        return
    number, opening = next(game.amounts), next(each.labels[0] for each in game.record.deeds if each.post == post)
    if parties := re.match(r'(\w+), "I pick a fight to move (\w+)', opening):
        words = dice.choice([f"I spend {number} Time fighting"] * 2 + ["I yield"])
        say(game, dice.choice(parties.groups()), words, post)
    else:
        say(game, a_player(game, dice), f"I bid {number}", post)


@act(2)
def reign(game, dice):
    if game.pack == "raids" and (post := a_post(game, dice, "Actions")):
        say(game, EMPEROR, dice.choice(["I roll for the Visitor", "I produce Resources"]), post)


@act(3)
def propose(game, dice):
    """An open proposal is resolved, or else there is a new one. No move counts in its comments."""
    player, post = a_player(game, dice), a_post(game, dice, "Proposal")
    if post is None or game.blog.posts[post].status != "open":
        post = game.post(player, f"Proposal: Plan {next(game.amounts)}", "Let it be so.")
        game.comment(dice.choice(PLAYERS), "FOR. I dig.", post)
        return
    title, status = game.blog.posts[post].title, dice.choice(["enacted", "enacted", "failed"])
    game.note(f"{post} is {status}.")
    game.blog.set_status(post, status)
    if status == "enacted":
        author = in_old_names(game.blog.posts[post].author.name)
        label = f'what follows from the proposal "{title.removeprefix("Proposal: ")}"'
        game.record.deeds.append(Deed([label], game.clock.now, post, author=author))


# Secrets


def order(game, player, words):
    game.order(player, words)
    deed(game, player, words, is_private=True)


def a_secret(game):
    return f"7{next(game.amounts):04}7"


@act(2)
def bury(game, dice):
    order(game, a_player(game, dice), f"I bury {a_secret(game)}")


@act(2)
def spy_or_bribe(game, dice):
    is_bribe = game.pack == "raids" and dice.random() < 0.6
    words = f"I offer a Bribe of {a_secret(game)} Wood" if is_bribe else f"I spy on {dice.choice(PLAYERS)}"
    order(game, a_player(game, dice), words)


@act(3)
def pray(game, dice):
    """The rule reads what its player has buried."""
    if post := a_post(game, dice, "Actions"):
        say(game, a_player(game, dice), "I pray", post)


# Hand edits


def can_add(game, player, columns):
    return all(cells_in(game.text())[player, column].isdigit() for column in columns)


def add_by_hand(game, by, player, amounts, summary=""):
    cells = cells_in(game.text())
    if can_add(game, player, amounts):
        values = {(player, column): int(cells[player, column]) + amount for column, amount in amounts.items()}
        gains = " and ".join(f"{amount} {column}" for column, amount in amounts.items())
        game.edit(by, with_cells(game.text(), values), f"{player} gains {gains}", summary=summary)


@act(7)
def move_by_hand(game, dice):
    """It is announced before the edit, after it or never. The edit may have the Fame that a rule would add."""
    player, number, post = a_player(game, dice), next(game.amounts), a_post(game, dice, "Actions")
    words, amounts = dice.choice(
        [
            (f"I work {number} hours", {"Gold": number}),
            (f"I mine {number} Gems", {"Gems": number}),
            (f"I mine {number} Gems", {"Gems": number, "Fame": 1}),
        ]
    )
    announced = post and dice.choice(["before", "after", "after", None])
    if not can_add(game, player, amounts):
        return
    if announced == "before":
        say(game, player, words, post, is_by_hand=True)
        game.clock.advance(timedelta(seconds=20))
    add_by_hand(game, player, player, amounts, dice.choice([words, words, words, ""]))
    if list(amounts) == ["Gems"]:
        reward = Deed([f"what {player}'s edit sets off"], game.clock.now, is_optional=announced == "before")
        game.record.deeds.append(reward)
    if announced == "after":
        game.clock.advance(timedelta(seconds=20))
        say(game, player, words, post, is_by_hand=True)


@act(1)
def slip_by_hand(game, dice):
    """The summary names a move, and the sum is wrong."""
    player, number = a_player(game, dice), next(game.amounts)
    add_by_hand(game, player, player, {"Gold": number + 1}, f"I work {number} hours")


@act(1)
def correct(game, dice):
    player = a_player(game, dice)
    add_by_hand(game, EMPEROR, player, {dice.choice(["Gold", "Fame", "Relics"]): next(game.amounts)}, "Correction")


def interrupt(game, dice):
    """An edit in the moment before the bot saves."""
    player, number = a_player(game, dice), next(game.amounts)
    if can_add(game, player, ["Gold"]):
        add_by_hand(game, player, player, {"Gold": number}, f"I work {number} hours")
    else:
        add_a_remark(game, dice)


@act(1)
def add_a_remark(game, dice):
    remark = f"Remark {next(game.amounts)}."
    game.edit(a_player(game, dice), f"{game.text()}\n\n{remark}", remark)


@act(1)
def mistype(game, dice):
    """A cell that cannot be read is mended, or else there is one."""
    if not mend(game):
        player = a_player(game, dice)
        garbled = {(player, "Gold"): cells_in(game.text())[player, "Gold"] + "o"}
        game.edit(player, with_cells(game.text(), garbled), f"{garbled}")


def mend(game):
    text, mended = re.subn(r"(?<=\d)o\b", "", game.text())
    if mended:
        game.edit(EMPEROR, text, "the cell is mended", summary="Fixed a typo")
    return mended


@act(2)
def revert(game, dice):
    """Of the last edit, unless that changed names."""
    *_, before, last = [None, *game.wiki.history(TRACKER, 0)]
    if before and "Rename" not in last.summary:
        game.edit(EMPEROR, in_old_names(before.text), f'"{last.summary}" is reverted', summary="Reverted")


# The Emperor's commands


def command(game, verb, ref):
    if game.standing not in game.bots_blog.hidden:
        game.comment(EMPEROR, f"{BOT}: {verb} {ref}")
        game.record.commands.append((verb, ref))


def a_ref(game, dice, heading):
    """Of one of the latest notices that begin so."""
    refs = [found[1] for _, text in game.notices() if (found := re.match(rf"(?s){heading}.*?\[ref (\w+)", text))]
    return dice.choice(refs[-3:]) if refs else None


@act(3)
def undo(game, dice):
    saves = [edit.summary[:6] for edit in game.wiki.history(TRACKER, 0) if edit.user == BOT]
    if ref := dice.choice([a_ref(game, dice, "Accepted"), *saves[-2:]]):
        command(game, "undo", ref)


@act(3)
def settle_a_hold(game, dice):
    if ref := a_ref(game, dice, "Held"):
        command(game, dice.choice(["approve", "dismiss"]), ref)


@act(1)
def ask_why(game, dice):
    saves = [edit.summary[:6] for edit in game.wiki.history(TRACKER, 0) if edit.user == BOT]
    if saves:
        command(game, "explain", dice.choice(saves[-4:]))


# Changes to the rules, the names and the roster


@act(1)
def amend_ruleset(game, dice):
    heading = f"== {dice.choice(SECTIONS[game.pack])} ==\n"
    text = game.text(RULESET).replace(heading, f"{heading}Clause {next(game.amounts)} applies. ")
    game.edit(dice.choice(PLAYERS), text, heading.strip(), title=RULESET)


@act(2)
def accept_amendment(game, dice):
    for section in re.findall(r"== (\w+) ==\nClause", game.text(RULESET)):
        command(game, "accept", section)


@act(1)
def amend_house_rule(game, dice):
    old, new = game.record.berries[-1][1], dice.choice([3, 4, 5])
    game.record.berries.append((game.clock.now, new))
    text = game.text(HOUSE_RULES).replace(f"gain {old} Gold", f"gain {new} Gold")
    game.edit(EMPEROR, text, f"foraging yields {new}", title=HOUSE_RULES)


@act(1)
def rename(game, dice):
    old, new = dice.choice(list(NEW_NAMES.items()))
    if old in game.renamed:
        return
    if old not in PLAYERS:
        while not game.rename_term(old, new):  # the manual says to run it again
            game.clock.advance(timedelta(seconds=5))
        game.renamed[old], game.backup = new, game.ledger.back_up()  # as the manual also says
    elif (old, "Gold") in cells_in(game.text()):
        game.renamed[old] = new
        game.blog.rename_member(old, new)
        game.edit(EMPEROR, game.text(), f"{old} is now called {new}", summary="Rename")


@act(2)
def come_or_go(game, dice):
    """The last two players never go idle."""
    name = game.in_new_names(dice.choice([*PLAYERS[:2], NEWCOMER]))
    roster = game.blog.players
    game.blog.players = [each for each in roster if each != name] if name in roster else [*roster, name]
    game.note(f"{name} {'leaves' if name in roster else 'joins'} the roster.")


# Posts that change


@act(2)
def edit_a_message(game, dice):
    """A recent move becomes another, or its comment is deleted."""
    made = [each for each in game.record.deeds[-6:] if re.search(r'"I work \d+ hours"', each.labels[-1])]
    if not made or (chosen := dice.choice(made)).is_by_hand or chosen.post in game.bots_blog.hidden:
        return
    old, new = chosen.labels[-1].split('"')[1], f"I work {next(game.amounts)} hours"
    thread = game.blog.thread(chosen.post)
    place = next((place for place, each in enumerate(thread.comments) if each.html == old), None)
    if place is not None and dice.random() < 0.3:
        game.note(f'"{old}" is deleted.')
        game.blog.delete_comment(chosen.post, place)
        chosen.is_optional = True
        return
    if place is not None:
        game.blog.edit_comment(chosen.post, place, new)
    elif thread.post.html == old:
        game.blog.edit_post(chosen.post, new)
    else:
        return
    game.note(f'"{old}" is edited into "{new}".')
    chosen.labels.append(chosen.labels[-1].replace(old, new))


@act(2)
def hide_or_show_a_post(game, dice):
    hidden = game.bots_blog.hidden
    if hidden:
        game.note(f"{hidden.popitem()[0]} is shown again.")
    else:
        post = a_post(game, dice, "")
        hidden[post] = 0
        game.note(f"{post} is hidden.")
