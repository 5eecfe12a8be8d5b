import pytest

from parsers.phrases.finding import Phrase

SAIL = Phrase("I sail to {cell}[ via {path}][defusing:, defusing any Mine]")


def test_a_phrase_describes_itself():
    assert (SAIL.slots, SAIL.flags) == (("cell", "path"), ("defusing",))
    assert SAIL.display == "I sail to CELL [via PATH] [, defusing any Mine]"


@pytest.mark.parametrize(
    ("phrase", "values", "text"),
    [
        (SAIL, {"cell": "D4", "defusing": False}, "I sail to D4"),
        (SAIL, {"cell": "D4", "path": ["B4", "C4"], "defusing": True}, "I sail to D4 via B4, C4, defusing any Mine"),
        (SAIL, {"path": []}, "I sail to CELL"),
        (Phrase("I forge a {item}[ for {n} Gold]"), {"item": "Axe", "n": 0}, "I forge an Axe for 0 Gold"),
        (Phrase("I ride an {beast}"), {"beast": "Unicorn"}, "I ride a Unicorn"),
        (Phrase("I buy a {ware}"), {"ware": "Hourglass"}, "I buy an Hourglass"),
        (Phrase("I join the {faction}"), {"faction": "The Hive"}, "I join The Hive"),
        (Phrase("I shout {words}"), {"words": "[a]  {b}"}, "I shout [a]  {b}"),
    ],
)
def test_filling(phrase, values, text):
    assert phrase.fill(values) == text


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("", "must begin with a word"),
        ("{player} wins", "must begin with a word"),
        ("I give {n", "unmatched or nested"),
        ("I sail[ far[ away]]", "unmatched or nested"),
        ("I sail[ ]", "empty optional group"),
        ("I give {}", "use one word"),
        ("I give {n} to {n}", '"n" twice'),
        ("I give {n}[n: now]", '"n" twice'),
    ],
)
def test_a_bad_template_is_refused_with_the_cause(template, cause):
    with pytest.raises(ValueError, match=cause):
        Phrase(template)
