"""Reading schedules, and when each falls."""

from datetime import UTC, datetime

import pytest

from parsers.house.schedules import read_schedule

START = datetime(2024, 2, 26, 9, tzinfo=UTC)  # a Monday, in a leap year


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("every day at 18:00", "02-26 18:00, 02-27 18:00"),
        ("At 6pm UTC each day.", "02-26 18:00, 02-27 18:00"),
        ("daily", "02-27 00:00, 02-28 00:00"),
        ("every day at 12 am and noon", "02-26 12:00, 02-27 00:00"),
        ("at the end of each day", "02-27 00:00, 02-28 00:00"),
        ("every Monday at 09:00", "03-04 09:00, 03-11 09:00"),
        ("on Tuesdays and Fridays at midnight", "02-27 00:00, 03-01 00:00"),
        ("at the start of each week", "03-04 00:00, 03-11 00:00"),
        ("every 6 hours", "02-26 12:00, 02-26 18:00"),
        ("every ten minutes", "02-26 09:10, 02-26 09:20"),
        ("every other day at 08:00", "02-28 08:00, 03-01 08:00"),
        ("the last Sunday of each month", "03-31 00:00, 04-28 00:00"),
        ("on the second Friday of every month at 20:30", "03-08 20:30, 04-12 20:30"),
        ("the last day of the month", "02-29 00:00, 03-31 00:00"),
        ("the 15th of each month", "03-15 00:00, 04-15 00:00"),
        ("on 2024-03-06 12:00", "03-06 12:00"),
        ("at noon on Wednesday 6th March 2024", "03-06 12:00"),
        ("March 6, 2024", "03-06 00:00"),
        ("on 06/03/24 at 9:05", "03-06 09:05"),
        ("on 2023-01-01", ""),
    ],
)
def test_the_next_two_times(text, expected):
    schedule = read_schedule(text)
    first = schedule.next_after(START, START)
    times = [first, first and schedule.next_after(first, START)]
    assert ", ".join(f"{time:%m-%d %H:%M}" for time in times if time) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("every 9 minutes", "more often than every 10 minutes"),
        ("every 0 days", "more often than every 10 minutes"),
        ("every second", "more often than every 10 minutes"),
        ("every day at 23:58 and 00:03", "more often than every 10 minutes"),
        ("every 999999 weeks", "more than ten years"),
        ("every day at 25:00", 'no such time as "25:00"'),
        ("on 2023-02-29 12:00", 'no such date as "2023-02-29"'),
        ("on Monday 2024-03-06", "is a Wednesday"),
        ("on 6 March", "takes its year"),
        ("the 31st of each month", "the last day of each month"),
        ("at 18:00", "every day at 18:00"),
    ],
)
def test_one_that_cannot_be_kept_is_named(text, words):
    with pytest.raises(ValueError, match=words):
        read_schedule(text)


@pytest.mark.parametrize(
    "text", ["every player has a Mug", "every day at 18:00 EST", "every day but Sunday", "Round is 3"]
)
def test_no_word_is_passed_over(text):
    assert read_schedule(text) is None
