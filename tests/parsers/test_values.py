from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parsers.tracker import values


@pytest.mark.parametrize("text", ["", " ", "-", "–", "—", "--", "None", "none", "N/A"])
def test_a_blank_is_nothing_of_every_kind(text):
    assert values.is_blank(text)
    assert values.read_number(text) is None
    assert values.read_flag(text) is False
    assert values.read_list(text) == []
    assert values.read_counts(text) == {}


@pytest.mark.parametrize(
    ("text", "number"), [("0", "0"), ("−3", "-3"), ("+3", "3"), ("1,000", "1000"), (" 98.6 ", "98.6"), (".5", "0.5")]
)
def test_reads_numbers(text, number):
    assert values.read_number(text) == Decimal(number)


@pytest.mark.parametrize("text", ["1,5", "0,500", "1e3", "NaN", "5 or 6", "3/4", "1_0", "²", "--5", "5\n6", "9" * 5000])
def test_refuses_doubtful_numbers_briefly(text):
    with pytest.raises(ValueError, match=r"(?s)^.{,80}$"):
        values.read_number(text)


@pytest.mark.parametrize(
    ("value", "like", "places", "text"),
    [
        (Decimal("96"), "97.0", 0, "96.0"),
        (Decimal("96.50"), "97", 0, "96.5"),
        (Decimal("1E+2"), "-", 0, "100"),
        (Decimal("-0"), "", 1, "0.0"),
        (2500, "1,000", 0, "2,500"),
        (2500, "1000", 0, "2500"),
        (4, "+3", 0, "+4"),
        (-4, "−3", 0, "−4"),
    ],
)
def test_writes_a_number_like_the_old_one(value, like, places, text):
    assert values.write_number(value, like, places) == text


def test_reads_flags():
    assert all(map(values.read_flag, ["Yes", "y", "TRUE", "✓", "✔️"]))
    assert not any(map(values.read_flag, ["No", "n", "false", "✗"]))
    with pytest.raises(ValueError, match="maybe"):
        values.read_flag("maybe")


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("Axe, Rope;Axe\nLamp,", ["Axe", "Rope", "Axe", "Lamp"]),
        ("Bag (red, torn), Axe", ["Bag (red, torn)", "Axe"]),
        ("Smile :(, Axe", ["Smile :(", "Axe"]),
        ("1,000 Wood, 1,2", ["1,000 Wood", "1", "2"]),
        ("Ash, Birch, jr., Birch", ["Ash", "Birch, jr.", "Birch"]),
    ],
)
def test_reads_lists(text, items):
    assert values.read_list(text, known=["Birch", "Birch, Jr."]) == items


@pytest.mark.parametrize(
    ("items", "like", "text"),
    [("ab", "", "a, b"), ("ab", "x; y", "a; b"), ("ab", "x\ny", "a\nb"), ("", "None", "None"), ("", "x", "-")],
)
def test_writes_a_list_like_the_old_one(items, like, text):
    assert values.write_list(items, like) == text


@pytest.mark.parametrize("text", ["3 Wood", "Wood (3)", "Wood x3", "Wood ×3", "3x Wood", "Wood: 3", "Wood, 2 wood"])
def test_reads_counts(text):
    assert values.read_counts(text) == {"Wood": 3}


def test_a_name_may_hold_digits_or_an_x():
    assert values.read_counts("Box 3, 2 Xylophones, Sphinx2") == {"Box 3": 1, "Xylophones": 2, "Sphinx2": 1}


@pytest.mark.parametrize("text", ["1.5 Wood", "3", "Wood (2.5)", "Wood: 2.5"])
def test_refuses_doubtful_counts(text):
    with pytest.raises(ValueError, match="whole number"):
        values.read_counts(text)


@pytest.mark.parametrize(
    ("like", "text"),
    [
        ("-", "1 Iron, 5 wood"),
        ("3 Wood, 2 Stone", "5 Wood, 1 Iron"),
        ("Stone (2); Wood (3)", "Wood (5); Iron (1)"),
        ("Wood x3, Stone", "Wood x5, Iron"),
    ],
)
def test_writes_counts_in_the_old_order_and_style(like, text):
    assert values.write_counts({"Iron": 1, "Stone": 0, "wood": 5}, like) == text


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("-", "None", True),
        ("97", "97.0", True),
        ("Axe, Miller’s Key", "miller's key; axe", True),
        ("2 Wood, Iron", "Iron (1), Wood, Wood", True),
        ("0", "-", False),
        ("Axe, Axe", "Axe", False),
        ("1.5 Wood", "2.5 Wood", False),
    ],
)
def test_same_value(a, b, same):
    assert values.same_value(a, b) is same


@given(st.decimals(-(10**9), 10**9, places=3), st.sampled_from(["", "+1", "−1,000.5", "junk"]))
def test_numbers_read_back(number, like):
    assert values.read_number(values.write_number(number, like)) == number


@given(
    st.dictionaries(st.sampled_from(["Wood", "Box 3", "3 Kings", "Key (old)", "x"]), st.integers(1, 5000)),
    st.sampled_from(["", "Wood", "Wood x2", "2x Wood", "Wood: 2\nIron", "Wood (2); Iron", "2 Wood"]),
)
def test_counts_read_back(counts, like):
    assert values.read_counts(values.write_counts(counts, like)) == counts


@given(st.text("a1,;()[] \nx-.:", max_size=20))
def test_any_text_equals_itself_in_another_case(text):
    assert values.same_value(text, text.upper())


def test_a_time_of_day_is_not_a_count():
    assert not values.same_value("03/03/24 10:00", "04/03/24 10:00")
    assert not values.same_value("04/03/24 10:00", "-")
    assert values.same_value("Route 66: 2", "2 Route 66")
