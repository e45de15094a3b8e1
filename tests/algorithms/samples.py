"""Data for the algorithms' tests."""

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

MARKS = [10, 7, 28, 20, 35]

quick = settings(max_examples=60, deadline=None, derandomize=True, database=None)


def blobs(n, d, k, *, seed=0, apart=10):
    """Points on a grid of 1/1024, which survive being moved by 1e9 exactly, and their true clusters."""
    rng = np.random.default_rng(seed)
    truth = np.arange(n) % k
    X = rng.uniform(-apart, apart, (k, d))[truth] + rng.normal(size=(n, d))
    return np.round(X * 1024) / 1024, truth


@st.composite
def tied_points(draw, least=1, most=14):
    """Small whole numbers or tenths, full of ties and duplicates."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    shape = draw(st.integers(least, most)), draw(st.sampled_from([1, 2, 2, 3, 9]))
    return rng.integers(-3, 4, shape) / draw(st.sampled_from([1, 1, 10]))
