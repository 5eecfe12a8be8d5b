import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from bot.votes import Tally, VoteRules, count_votes
from parsers.blog.messages import Author, Comment, Post

BEGINS = datetime(2024, 3, 4, 10, tzinfo=UTC)
ROSTER = ["Alder", "Birch", "Cedar", "Dunn", "Fern"]
DEFAULTS = VoteRules()
FOR, AGAINST, IMPERIAL, VETO = (f'<img alt="{icon}">' for icon in ("for", "against", "imperial", "veto"))


def proposal(text="Add a stove.", title="Proposal: Stove", by="Alder", status="open") -> Post:
    return Post("1", title, Author(by, by), BEGINS, text, status=status)


def tally(*said: tuple[str | Author, str], post=None, hours=1.0, earlier=(), rules=DEFAULTS) -> Tally:
    """The count after some comments, a minute apart."""
    comments = [
        Comment(Author(by, by) if isinstance(by, str) else by, BEGINS + timedelta(minutes=minute), html)
        for minute, (by, html) in enumerate(said, 1)
    ]
    return count_votes(
        post or proposal(),
        comments,
        voter=lambda author: author.id,
        roster=ROSTER,
        emperor="Fern",
        now=BEGINS + timedelta(hours=hours),
        earlier=earlier,
        rules=rules,
    )


def test_each_players_last_own_icon_counts():
    result = tally(
        ("Birch", f"{FOR} No, wait. {AGAINST}"),
        ("Birch", VETO),
        ("Cedar", IMPERIAL),
        ("Dunn", f"<blockquote>{AGAINST}</blockquote> Why? <del>:AGAINST:</del>"),
        ("Stranger", AGAINST),
        (Author(None, "Dunn"), AGAINST),
        (Author("Dunn", "RefBot", is_bot=True), AGAINST),
        ("Fern", ":FOR:"),
    )
    assert result.votes == {
        "Alder": "for (by default)",
        "Birch": "against",
        "Cedar": "for (deferential)",
        "Fern": "for",
    }
    assert (result.for_, result.against, result.quorum) == (3, 1, 3)


@pytest.mark.parametrize(
    ("said", "hours", "count", "state"),
    [
        ([], 47.99, (1, 0), "pending"),
        ([], 48, (1, 0), "unpopular"),
        ([("Birch", FOR)], 48, (2, 0), "popular"),
        ([("Birch", AGAINST)], 48, (1, 1), "unpopular"),
        ([("Birch", FOR), ("Cedar", FOR)], 1, (3, 0), "popular"),
        ([("Birch", AGAINST), ("Cedar", AGAINST)], 1, (1, 2), "pending"),
        ([("Birch", AGAINST), ("Cedar", ":DEF:"), ("Fern", AGAINST)], 1, (1, 3), "unpopular"),
        ([("Alder", IMPERIAL), ("Fern", AGAINST)], 1, (0, 2), "pending"),
        ([("Birch", IMPERIAL), ("Fern", IMPERIAL)], 1, (1, 0), "pending"),
        ([("Alder", AGAINST), ("Alder", FOR)], 1, (1, 0), "withdrawn"),
        ([("Alder", AGAINST), ("Fern", VETO), ("Fern", FOR)], 1, (1, 1), "vetoed"),
        ([("Birch", FOR)], 0, (1, 0), "pending"),
    ],
)
def test_states(said, hours, count, state):
    result = tally(*said, hours=hours)
    assert ((result.for_, result.against), result.state) == (count, state)


def test_the_emperors_default_vote_is_followed_and_an_idle_author_has_none():
    assert tally(("Birch", IMPERIAL), post=proposal(by="Fern")).for_ == 2
    assert tally(post=proposal(by="Stranger")).votes == {}


def test_a_resolved_proposal_is_counted_as_it_stood():
    post = replace(proposal(status="failed"), resolved=BEGINS + timedelta(minutes=1))
    result = tally(("Birch", FOR), ("Cedar", FOR), post=post, hours=100)
    assert (result.for_, result.state, result.describe()[-1]) == (2, "pending", "The blog marks it failed.")


@pytest.mark.parametrize("title", ["Call for Judgement: Mend it", "Declaration of Victory: Me"])
def test_other_votable_matters_get_a_plain_count(title):
    result = tally(("Alder", AGAINST), ("Fern", FOR + VETO), post=proposal(title=title), hours=100)
    assert result.describe() == ["1 FOR, 1 AGAINST, Quorum 3: open.", "FOR: Fern.", "AGAINST: Alder."]


@pytest.mark.parametrize(
    ("icon", "hours", "older", "outlook"),
    [
        (FOR, 11.9, "failed", "It may be enacted from 4 Mar 2024 22:00 UTC."),
        (FOR, 12, "failed", "It may be enacted now."),
        (
            FOR,
            12,
            "open",
            'It may be enacted from 4 Mar 2024 22:00 UTC once it is the oldest open proposal ("Rug" is older).',
        ),
        (AGAINST, 1, "failed", "It may be failed now."),
        (IMPERIAL, 1, "failed", "It times out at 6 Mar 2024 10:00 UTC."),
    ],
)
def test_when_it_can_be_resolved(icon, hours, older, outlook):
    said = [(player, icon) for player in ("Birch", "Cedar", "Dunn")]
    result = tally(*said, hours=hours, earlier=[proposal(title="Rug", status=older)])
    assert (result.describe()[-1], result.resolvable) == (outlook, outlook.endswith("now."))


def test_thresholds_are_settings():
    assert tally(rules=VoteRules(quorum_share=0.8, quorum_extra=0)).quorum == 4
    assert tally(rules=VoteRules(timeout_hours=0.5, timeout_min_votes=1)).state == "popular"
    with pytest.raises(ValueError, match="quorum_share is 50, but must be from 0 to 1"):
        VoteRules(quorum_share=50)


def test_json_holds_the_count_and_the_thresholds():
    shown = json.loads(json.dumps(tally().as_json()))
    assert {"for": 1, "against": 0, "state": "pending", "riders": {}, "conditions": {}}.items() <= shown.items()
    assert (shown["times_out"], shown["rules"]["timeout_hours"]) == ("2024-03-06T10:00:00+00:00", 48)


@pytest.mark.parametrize(
    ("share", "last", "carried"),
    [
        ("more than half", f"{AGAINST} NO<br>rug!", True),
        ("more than half", f"{FOR} On reflection, all of it.", False),
        ("more than half", f"{FOR} <q>no rug</q>", False),
        ("more than half", f"{FOR} no rugby", False),
        ("at least half", FOR, True),
    ],
)
def test_a_rider_is_counted_over_the_evcs(share, last, carried):
    post = proposal(f"Skip the rug if {share} of the EVCs say &#8220;no rug&#8221;.")
    said = [("Birch", f"{FOR} No rug."), ("Cedar", f"{FOR} no rug"), ("Cedar", last), ("Dunn", "no rug")]
    assert tally(*said, post=post).riders == {"no rug": carried}


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ('If a majority of EVCs on this proposal include the word "red," rename "Barn" to "Shed".', ["red"]),
        ("Unless most of the Effective Vote Comments here say 'don't paint', paint it.", ["don't paint"]),
        ('Should over 50% of all EVCs, mine included, contain the text "red" or "blue", paint it.', ["red", "blue"]),
        ('If the phrase "Why? No." appears in more than half of the EVCs, stop.', ["Why? No"]),
        ('If most EVCs say "red", paint it; if most EVCs say "blue", do not.', ["red", "blue"]),
        ('If most EVCs are FOR, add a rule with the title "Paint".', []),
        ('If most EVCs have a number then add "Paint".', []),
        ('If any EVC contains "red", paint it.', []),
        ('Last week most EVCs said "red".', []),
        ('Add:<blockquote>If most EVCs contain "red", paint it.</blockquote>', []),
    ],
)
def test_wordings_of_riders(text, phrases):
    assert list(tally(post=proposal(text)).riders) == phrases


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ('If "Rugs" was not enacted, in the Rule "Floors", replace "bare" with "warm".', ["Rugs"]),
        ('Do nothing unless the proposal entitled "Rugs, Please!" has been enacted.', ["Rugs, Please!"]),
        ('If "Proposal: Rugs" failed, stop.', ["Rugs"]),
        ("If Birch's proposal 'Fern's Rugs' didn't pass, stop.", ["Fern's Rugs"]),
        ('If the Proposals "Rugs," "Mats" and "Lamps" were all enacted, stop.', ["Rugs", "Mats", "Lamps"]),
        ('If neither "Rugs" nor the proposal "Mats" passes, stop.', ["Rugs", "Mats"]),
        ('If "Rugs" was enacted but "Mats" was vetoed, repeal "Floors".', ["Rugs", "Mats"]),
        ('This is contingent on the enactment of "Rugs".', ["Rugs"]),
        ('Regardless of whether "Rugs" was enacted or not, add a rule "Floors".', []),
        ('Even if "Rugs" fails, add a mat.', []),
        ('If the rule "Floors" exists, repeal it. "Rugs" was enacted in haste.', []),
        ('If the action "Climb" fails, the Villager falls.', []),
        ("Add the text \"If 'Rugs' passed, rest\" to the rule.", []),
    ],
)
def test_wordings_of_conditions(text, titles):
    assert list(tally(post=proposal(text)).conditions) == titles


def test_a_condition_gives_the_fate_of_the_latest_proposal_so_titled():
    fates = [("Rugs", "failed"), ("RUGS", "enacted"), ("Fern’s Mats", "vetoed"), ("[Core] Lamps", "open")]
    earlier = [proposal(title=f"Proposal: {title}", status=status) for title, status in fates]
    post = proposal('If "Rugs", "Fern\'s Mats", "Lamps" or "Boats" was enacted, stop.')
    expected = {"Rugs": "enacted", "Fern's Mats": "failed", "Lamps": "open", "Boats": "unknown"}
    result = tally(post=post, earlier=earlier)
    assert result.conditions == expected
    assert 'It depends on "Lamps", which is still open.' in result.describe()


@pytest.mark.parametrize(
    ("title", "state"),
    [
        ("Proposal: [core] Stove", "unpopular"),
        ("Proposal: Stove [Special Case]", "unpopular"),
        ("Proposal: [Dynastic, Appendix] Stove", "unpopular"),
        ("Proposal: [Core Rules] Stove", "unpopular"),
        ("Proposal: Core of the Stove", "popular"),
        ("Proposal: [Hardcore] Stove", "popular"),
    ],
)
def test_a_tagged_proposal_passes_only_by_quorum(title, state):
    post = proposal(title=title)
    timed_out = tally(("Birch", FOR), post=post, hours=48)
    assert timed_out.state == state
    assert ("cannot pass by timing out" in " ".join(timed_out.describe())) == (state == "unpopular")
    assert tally(("Birch", FOR), ("Cedar", FOR), post=post, hours=48).state == "popular"
    assert tally(("Birch", FOR), post=post, hours=48, rules=VoteRules(quorum_only_tags=())).state == "popular"


def test_an_emperor_who_defers_is_left_out_of_quorum():
    against = [("Birch", AGAINST), ("Cedar", AGAINST)]
    assert tally(*against, ("Fern", IMPERIAL)).state == "unpopular"
    assert "Fern defers, and is left out of Quorum." in tally(("Fern", IMPERIAL)).describe()
    assert tally(*against, ("Fern", IMPERIAL), ("Fern", FOR)).state == "pending"
    counted = VoteRules(deferring_emperor_leaves_quorum=False)
    assert tally(*against, ("Fern", IMPERIAL), rules=counted).state == "pending"


@pytest.mark.parametrize(("age", "limit", "waits"), [(168, 168, True), (168.1, 168, False), (500, 0, True)])
def test_a_stale_proposal_holds_up_no_other(age, limit, waits):
    old = replace(proposal(title="Proposal: Old"), time=BEGINS + timedelta(hours=13 - age))
    result = tally(("Birch", FOR), ("Cedar", FOR), hours=13, earlier=[old], rules=VoteRules(queue_limit_hours=limit))
    assert (result.waits_for, result.resolvable) == ("Proposal: Old" if waits else None, not waits)


@pytest.mark.parametrize(
    ("text", "conditions"),
    [
        ("If “The ‘Long’ Winter” failed, stop.", {"The 'Long' Winter": "enacted"}),
        ("If The “Long” Winter failed, stop.", {'The "Long" Winter': "enacted"}),
        ("If the proposal “Say “Cheese”” passed, stop.", {'Say "Cheese"': "enacted"}),
        ("If the proposal “A “Short” Spring” passed, stop.", {'A "Short" Spring': "unknown"}),
        ("If Proposal: “Proposal: Rugs” passes, stop.", {"Rugs": "enacted"}),
        ("If “Proposal: Proposal: Rugs” passes, stop.", {"Rugs": "enacted"}),
        ("If Proposal: Proposal: Rugs passes, stop.", {"Rugs": "enacted"}),
        ("If the proposal rugs was not enacted, stop.", {"rugs": "enacted"}),
        ("If neither Rugs nor Wait, What? has passed, stop.", {"Rugs": "enacted", "Wait, What?": "enacted"}),
        ("If Proposal: Rugs Again fails or Proposal: Mats passes, stop.", {"Rugs Again": "unknown", "Mats": "unknown"}),
        ('If "Rugs" or "Mats" passed, add "Hats".', {"Rugs": "enacted", "Mats": "unknown"}),
        ('If "Warm Rugs" passed, stop.', {"Warm Rugs": "unknown"}),
        ("If the action Rugs fails, or the roll fails, stop.", {}),
        ("If this proposal fails, Rugs stay. Even if Rugs fails, go on.", {}),
    ],
)
def test_a_title_may_be_cited_with_any_quotation_marks_or_none(text, conditions):
    titles = ("The “Long” Winter", 'Say "Cheese"', "[Core] Rugs", "Wait, What?", "The Roll")
    earlier = [proposal(title=f"Proposal: {title}", status="enacted") for title in titles]
    assert tally(post=proposal(text), earlier=earlier).conditions == conditions


def test_a_vote_typed_with_no_icon_is_pointed_out_until_the_player_votes():
    said = [("Birch", "<p>FOR, gladly</p>"), ("Cedar", "against."), ("Dunn", "For the record, I like stoves.")]
    result = tally(*said, ("Zed", "FOR"))
    assert (result.for_, result.against) == (1, 0)
    assert [note.partition(" with")[0] for note in result.notes] == ["Birch wrote FOR", "Cedar wrote AGAINST"]
    assert len(tally(*said, ("Birch", ":FOR:")).notes) == 1
