"""Downtime changes nothing, and hand edits survive."""

from hypothesis import assume, given
from hypothesis import strategies as st

from bot.replay.case import TRACKER
from bot.replay.cells import with_cells
from parsers.tracker import Tracker
from tests.play import Play

PLAYERS = ["Alder", "Birch", "Birch Jr", "Dunn"]
players, places = st.sampled_from(PLAYERS), st.sampled_from(["Cabin", "Forest", "Village Square", "Miller's Pond"])
waits = st.sampled_from(["1s", "1m", "20m", "5h", "23h", "24h", "8d"])
responses = st.just("I yield") | st.integers(1, 50).map("I spend {} Time fighting".format)
moves = st.one_of(
    st.fixed_dictionaries({"text": places.map("I travel to {}".format)}),
    st.sampled_from(
        [
            {"by": "Alder", "post": "Out", "text": "I pick a fight to move Birch to Forest"},
            {"by": "Dunn", "post": "Home", "text": "I pick a fight to move Birch Jr to Cabin"},
        ]
    ),
    st.fixed_dictionaries({"text": responses, "on": st.integers(0, 3)}),
)
hand_edits = st.one_of(
    st.builds(lambda row, item: {"set": {row: {"Items": item}}}, players, st.sampled_from(["Cudgel", "-"])),
    st.builds(lambda row, time: {"set": {row: {"Time": str(time)}}}, players, st.integers(0, 90)),
)


def games(kinds):
    step = st.builds(lambda by, wait, keys: {"by": by, "wait": wait} | keys, players, waits, kinds)
    return st.lists(st.tuples(step, st.booleans()), min_size=3, max_size=14)


def play_through(play, game, *, with_downtime):
    posts = []
    for step, down in game:
        keys = step | {"down": down and with_downtime}
        if "on" in step:
            keys["on"] = posts[-1 - step["on"] % len(posts)] if posts else None
        number = play.do(**keys)
        posts += [number] if "post" in step else []
    play.do(wait="25h")
    return [[(entry.ref, entry.verdict) for entry in play.entries(number)] for number in range(1, len(game) + 1)]


@given(games(moves | moves | hand_edits))
def test_any_polling_schedule_gives_the_same_verdicts_and_tracker(game):
    always, sometimes = Play(), Play()
    verdicts = play_through(always, game, with_downtime=False), play_through(sometimes, game, with_downtime=True)
    for play in (always, sometimes):
        assume("Held" not in play.said() and "by hand" not in play.said())
    assert verdicts[0] == verdicts[1]
    assert always.tracker.text == sometimes.tracker.text


@given(games(moves), st.lists(st.booleans(), max_size=30))
def test_hand_edits_survive_even_between_the_bots_read_and_its_save(game, interruptions):
    play, notes = Play(), []
    save = play.wiki.save

    def save_after_a_human(title, text, base, summary):
        if interruptions and interruptions.pop():
            notes.append(f"<!-- note {len(notes)} -->")
            edited = with_cells(play.tracker, {"There": {"Time": str(100 + len(notes))}}).text
            play.wiki.edit(TRACKER, f"{notes[-1]}\n{edited}", "There")
        return save(title, text, base, summary)

    play.wiki.save = save_after_a_human
    undisturbed = Play()
    interruptions[::8] = [False] * len(interruptions[::8])  # a poll gives up after eight conflicts in a row
    assert play_through(play, game, with_downtime=True) == play_through(undisturbed, game, with_downtime=False)

    expected = with_cells(undisturbed.tracker, {"There": {"Time": str(100 + len(notes))}} if notes else {}).text
    assert play.tracker.text == "\n".join([*reversed(notes), expected])
    revisions = {revision.id: revision for revision in play.wiki.history(TRACKER, 0)}
    for edit in play.bot_edits():
        changes = play.services.ledger.entry(edit.summary[:6]).ruling.visible
        undone = Tracker(edit.text, play.shapes).edit({change.address: change.before for change in changes})
        assert undone.text == revisions[edit.parent].text
