from datetime import datetime, timedelta

import pytest
from dateutil import tz

from mlcourse.errors import UserError
from mlcourse.grading.times import read_extension, read_time

LONDON = tz.gettz("Europe/London")


@pytest.mark.parametrize(
    "text",
    [
        "2026-06-15 17:00",
        "2026-06-15T16:00:00Z",
        "15/06/2026 17:00",
        "06/15/2026 5:00 PM",
        "15 jun 2026 5pm",
        "Monday, 15 June 2026, 5:00 PM",
        "Monday, June 15, 2026 5:00:00 PM BST",
        "Montag, 15. Juni 2026, 17:00",
        "lunes, 15 de junio de 2026, 17:00",
    ],
)
def test_one_moment_however_it_is_written(text):
    assert read_time(text, LONDON) == datetime(2026, 6, 15, 16)


def test_a_date_alone_means_the_end_of_that_day():
    assert read_time("2026-03-02", LONDON) == datetime(2026, 3, 2, 23, 59, 59)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("02/03/2026 17:00", "which is the day"),
        ("Friday", "needs a day, a month and a year"),
        ("2 March", "needs a day, a month and a year"),
        ("2026-03-02 17:00 EST", "not the course's time zone"),
        ("soon", "not a date"),
    ],
)
def test_a_doubtful_date_is_refused(text, said):
    with pytest.raises(UserError, match=said):
        read_time(text, LONDON)


@pytest.mark.parametrize("text", ["s1=2 days", "s1 = 48h", "s1=+2D"])
def test_the_length_of_an_extension(text):
    assert read_extension(text, LONDON) == ("s1", timedelta(days=2))


@pytest.mark.parametrize("text", ["s1", "s1=2", "=2 days"])
def test_an_extension_needs_a_student_and_a_unit(text):
    with pytest.raises(UserError, match="Write the extension"):
        read_extension(text, LONDON)
