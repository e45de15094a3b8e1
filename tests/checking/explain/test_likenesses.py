"""A result that is the right one in disguise is described, with no help from the exercise."""

import numpy as np
import pytest

from mlcourse import Exercise, assess


def gaps(v):
    return np.abs(v[:, None] - 2 * v)


GAPS = Exercise("gaps", gaps, random_case=lambda rng, size: (rng.normal(size=min(size, 9) + 2),))


def worked(v):
    return np.abs(np.subtract.outer(v, 2 * v))


@pytest.mark.parametrize(
    ("answer", "mistake", "words"),
    [
        (lambda v: worked(v).T, "transposed", "rows and columns"),
        (lambda v: worked(v).ravel(), "wrong_shape", "not in the right shape"),
        (lambda v: worked(v)[:-1], "wrong_shape", "but it should be of shape"),
        (lambda v: worked(v)[::-1], "wrong_order", "not in the right order"),
        (lambda v: dict(enumerate(worked(v))), "wrong_type", "holds something else"),
    ],
)
def test_a_disguise_is_seen_through(answer, mistake, words, short_search):
    report = assess(GAPS, answer)
    assert report.mistake == mistake and words in report.message


def test_a_pair_that_is_swapped_only_by_chance_is_not_called_so(short_search):
    ends = Exercise("ends", lambda v: (v[0], v[-1]), examples=[([1, 2],)], random_case=GAPS.random_case)
    assert assess(ends, lambda v: (v[1], v[0])).mistake is None
