"""The House Rules, said back on a page of the bot's own."""

from bot.sites.protocols import SaveRefused
from tests.play import Play, page

RULES = "User:RefBot/Rules"


def camp():
    pages = {"Gamestate": page("camp.wiki"), "House Rules": page("camp-rules.wiki")}
    return Play("house", pages=pages, config={"bot": {"status_page": True}})


def saves(play):
    return [each for each in play.wiki.history(RULES, 0) if each.user == "RefBot"]


def test_it_is_written_once_linked_and_rewritten_for_a_changed_rule_or_a_stranger():
    play = camp()
    play.do("Ann", "I work")
    assert len(saves(play)) == 1
    assert "I feast" in play.wiki.text(RULES) and f"[[{RULES}|" in play.wiki.text("User:RefBot/Status")
    play.do("Fern", page="House Rules", replace=["I feast", "I dine"])
    assert "I dine" in play.wiki.text(RULES)
    play.do("Cy", page=RULES, replace=["I dine", "I win"])
    assert "I win" not in play.wiki.text(RULES)


def test_a_wiki_that_refuses_it_stops_no_move_and_is_asked_again_later(monkeypatch):
    play = camp()
    save = play.wiki.save

    def refuse_rules(title, *rest):
        if title == RULES:
            raise SaveRefused("No.")
        return save(title, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(play.wiki, "save", refuse_rules)
        play.do("Fern", page="House Rules", replace=["I feast", "I dine"])
        assert play.verdict(play.do("Ann", "I dine")) == "accepted"
    play.do(wait="15m")
    assert "I dine" in play.wiki.text(RULES)
