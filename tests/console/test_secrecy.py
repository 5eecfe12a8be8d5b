"""Every route, as everyone who should not see Alder's secrets."""

import re

import pytest

from bot.engine.audience import EMPEROR, PUBLIC
from bot.service.dynasties import earlier
from bot.web.console.guards import Rate
from tests.console.game import TRACKER, Person

SECRETS = ("4711", "98765", "Werewolf", "I watch Alder")


@pytest.fixture
def alder(game, monkeypatch):
    """Who has a secret Role, a sealed bid, a rejected one and a private message."""
    monkeypatch.setattr(Rate, "count", lambda self, who: None)
    game.fern, alder = game.signed_in("Fern"), game.signed_in("Alder")
    game.fern.open("/private").press("Set", player="Alder", column="Role", value="Werewolf")
    game.say("Birch", "I dig")
    for words in ("I offer 98765", "I offer 4711", "I watch Alder"):
        alder.order(words)
    game.private_refs = sorted(set(game.refs(EMPEROR)) - set(game.refs(PUBLIC)))
    assert len(game.private_refs) == 3
    return alder


def walk(person, queries=("",)):
    """The text of every answer, less the references that were asked for and the forms' random stamps."""
    game, texts = person.game, []
    refs = [*game.private_refs, *game.refs(PUBLIC)]
    forms = [{"verb": verb, "argument": game.private_refs[0]} for verb in ("undo", "approve", "dismiss", "explain")]
    forms += [{"words": words, "player": "Alder", "name": "Alder"} for words in ("I watch Birch", "I offer 1")]

    def note(asked=""):
        text = re.sub(r'value="\d+-\w+\.\w+"|/outcome/\S+', "", person.response.text)
        texts.append(text.replace(asked, "") if asked else text)

    routes = sorted(game.app.url_map.iter_rules(), key=lambda route: route.rule.startswith("/sign-"))
    for route in routes:
        if "GET" in route.methods:
            for ref in refs if route.arguments else [""]:
                for query in queries:
                    person.open(re.sub("<.*>", ref, route.rule) + query)
                    note(ref)
        else:
            for fields in forms if route.rule not in ("/desk/stop", "/sign-out") else forms[:1]:
                stamp = person.open("/sign-in").page.select_one("[name=stamp]")["value"]
                person.send(route.rule, fields | {"stamp": stamp})
                note(fields.get("argument", ""))
    assert len(routes) > 15
    return "\n".join(texts)


def leaks(game, text):
    return [secret for secret in (*SECRETS, *game.private_refs) if secret in text]


def test_the_walk_finds_the_secrets_for_their_owner_and_the_emperor(game, alder):
    for person in (alder, game.fern):
        assert set(leaks(game, walk(person))) >= set(SECRETS)


@pytest.mark.parametrize("name", ["", "Birch", "Cedar"], ids=["guest", "another player", "admin"])
def test_nobody_else_finds_one(game, alder, name):
    assert leaks(game, walk(game.signed_in(name) if name else Person(game))) == []


def test_an_answer_is_shown_once_to_its_player_and_also_to_the_emperor(game, alder):
    assert alder.open("/private").words().count("Alder is a Werewolf.") == 1
    assert "Alder is a Werewolf." in game.fern.open("/private").words("#messages")


def test_only_the_emperor_overrides_a_private_ruling_or_hears_that_it_was(game, alder):
    ref = game.refs(EMPEROR)[1]
    cedar = game.signed_in("Cedar")
    assert "No ruling has the reference" in cedar.open("/desk").press("Undo", argument=ref).words()
    game.fern.open(f"/rulings/{ref}").press("Undo").press("Do it")
    assert "4711" not in alder.open("/private").words("#secrets")
    assert ref in game.fern.open("/desk").words("#given")
    assert ref not in cedar.open("/desk").response.text


def test_a_former_emperor_finds_none(game, alder):
    game.configure(game={"emperor": "Birch"})
    assert game.fern.open("/desk").status == 403
    assert leaks(game, walk(game.fern)) == []


def test_after_a_handover_neither_emperor_finds_the_old_secrets(game, alder):
    birch = game.signed_in("Birch")
    game.wiki.edit("Second Camp", TRACKER, "Birch")
    game.blog.add_post("Birch", "Ascension Address: Onward", "A new day.")
    game.poll()
    game.fern.open("/desk").press("Name them", argument="Birch").press("Do it")
    birch.open("/desk").press("Begin the dynasty", argument="Second Camp").press("Do it")
    game.poll()
    assert birch.open("/").words("h1, #visitor small") == "Second Camp Emperor"
    (old,) = earlier(game.path)
    assert "I dig" in birch.open(f"/rulings?dynasty={old.ledger}").words()
    for person in (game.fern, birch):
        assert leaks(game, walk(person, ("", f"?dynasty={old.ledger}"))) == []


def test_a_player_who_is_idled_loses_their_pages_at_once(game, alder):
    form = alder.open("/private").form("Send the order", words="I offer 5")
    game.say("Cedar", "RefBot: idle Alder")
    assert alder.send(*form).status == 403
    assert leaks(game, walk(alder)) == []


def test_a_private_order_changes_no_public_page(game, alder):
    def public_pages():
        return [Person(game).open(path).words() for path in ("/", "/rulings", "/rules", "/rulings/ZZZZZZ")]

    before = public_pages()
    alder.order("I offer 12")
    assert public_pages() == before
