"""A result that is the right one in disguise is described, with no help from the exercise."""

import numpy as np
import pytest

from mlcourse import Exercise, assess


def gaps(v):
    return np.abs(v[:, None] - 2 * v)


GAPS = Exercise("gaps", gaps, random_case=lambda rng, size: (rng.normal(size=min(size, 9) + 2),))
SIGNS = Exercise("signs", lambda v: (v > 0).astype(int), random_case=GAPS.random_case)


def worked(v):
    return np.abs(np.subtract.outer(v, 2 * v))


def with_zero(table, where):
    table[where] = 0
    return table


@pytest.mark.parametrize(
    ("answer", "mistake", "words"),
    [
        (lambda v: worked(v).round(3), "rounded", "3 decimal places"),
        (lambda v: worked(v) / len(v), "rescaled", "divided by the length of `v`"),
        (lambda v: worked(v) / worked(v).max(), "rescaled", "right proportions"),
        (lambda v: worked(v).T, "transposed", "rows and columns"),
        (lambda v: worked(v).ravel(), "wrong_shape", "not in the right shape"),
        (lambda v: worked(v)[:-1], "wrong_shape", "one item short"),
        (lambda v: worked(v)[::-1], "wrong_order", "reverse order"),
        (lambda v: np.where(np.tri(len(v)), np.inf, worked(v)), "half_filled", "above the diagonal"),
        (lambda v: with_zero(worked(v), -1), "partly_right", "except for its last row"),
        (lambda v: with_zero(worked(v), worked(v) < 1), "partly_right", "holds 0"),
        (lambda v: dict(enumerate(worked(v))), "wrong_type", "a dict"),
    ],
)
def test_a_disguise_is_seen_through(answer, mistake, words, short_search):
    report = assess(GAPS, answer)
    assert report.mistake == mistake and words in report.message


def test_members_are_told_from_labels(short_search):
    assert assess(SIGNS, lambda v: {0: v[v <= 0], 1: v[v > 0]}).mistake == "groups_not_labels"


def test_stray_errors_are_not_called_a_region(short_search):
    def one_wrong(v):
        table = worked(v)
        table[1 + len(v) % 2, 1] += 1
        return table

    assert assess(GAPS, one_wrong).mistake is None
