"""The small game of house rules that the tests of hand edits share."""

from tests.play import Play, page

RULES = page("camp-rules.wiki")


def camp(rules=RULES, tracker=None, **keys):
    return Play("house", pages={"Gamestate": tracker or page("camp.wiki"), "House Rules": rules}, **keys)


def with_rules(*rows):
    """Each is a phrase, what it requires and its effects."""
    added = "".join(f"|-\n| {phrase} || || || {requires} || {effects}\n" for phrase, requires, effects in rows)
    return RULES.replace("|}", added + "|}")


def edit(play, by="Ann", row=None, summary="", wait="1m", down=False, **cells):
    return play.do(by, set={row or by: cells}, summary=summary, wait=wait, down=down)


def cells(play, *columns, row="Ann"):
    return [play.cell(row, column) for column in columns or ("Gold", "Gems")]
