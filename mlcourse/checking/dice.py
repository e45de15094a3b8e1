"""Drawing small whole numbers, and telling whether they are kind to someone with a pencil."""

import re
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.random import Generator

Seed: TypeAlias = int | Sequence[int] | None


class ExamSeed(NamedTuple):
    """A seed for one version of an exam's question."""

    paper: int  # the same for every version
    version: int
    attempt: int


class _ExamGenerator(Generator):
    paper = 0


def generator_for(name: str, seed: Seed) -> Generator:
    """Return dice with the name mixed in, so that two kinds drawn from one seed have nothing in common."""
    if seed is None:
        return np.random.default_rng()
    numbers = list(seed) if isinstance(seed, Sequence) else [seed]
    if not all(isinstance(number, int | np.integer) and number >= 0 for number in numbers):
        raise ValueError(f"A seed is a whole number, 0 or more, not {seed!r}.")
    rng = np.random.default_rng([zlib.crc32(name.encode()), *numbers])
    if isinstance(seed, ExamSeed):
        rng = _ExamGenerator(rng.bit_generator)
        rng.paper = seed.paper
    return rng


def pick(rng: Generator, *options: Any) -> Any:
    """Return one of the options. A choice between words is one of ideas, so an exam makes it once for all versions."""
    first = options[0][0] if isinstance(options[0], tuple) else options[0]
    if isinstance(rng, _ExamGenerator) and isinstance(first, str):
        rng = np.random.default_rng([rng.paper, zlib.crc32(re.sub(r"[^a-z]", "", first).encode())])
    return options[rng.integers(len(options))]


def whole(rng: Generator, low: int, high: int, *shape: int) -> Any:
    """Draw whole numbers from `low` to `high`, both included."""
    return rng.integers(low, high + 1, shape) if shape else int(rng.integers(low, high + 1))


def signed(rng: Generator, most: int, *shape: int) -> Any:
    """Draw whole numbers from -`most` to `most`, without 0."""
    return whole(rng, 1, most, *shape) * (2 * whole(rng, 0, 1, *shape) - 1)


def distinct(rng: Generator, low: int, high: int, count: int) -> np.ndarray:
    """Draw different whole numbers from `low` to `high`."""
    return rng.permutation(high - low + 1)[:count] + low


def scattered(rng: Generator, low: int, high: int, count: int) -> np.ndarray:
    """Draw different points in the plane, with whole coordinates from `low` to `high`."""
    side = high - low + 1
    return np.column_stack(np.divmod(distinct(rng, 0, side * side - 1, count), side)) + low


def around(rng: Generator, middle: Any, count: int, reach: int) -> np.ndarray:
    """Draw different whole points within `reach` of `middle` on each axis, with that as their mean."""
    while True:
        offsets = whole(rng, -reach, reach, count, np.size(middle))
        offsets[-1] = -offsets[:-1].sum(axis=0)
        if np.abs(offsets).max() <= reach and len(set(map(tuple, offsets.tolist()))) == count:
            return rng.permutation(offsets) + middle


def tied(table: Any) -> bool:
    """Say whether the least entry of any row has a rival."""
    ordered = np.sort(table, axis=-1)
    return bool(np.any(ordered[..., 1] - ordered[..., 0] < 1e-9))


def multiples(values: Any, step: float = 1) -> bool:
    """Say whether each value is a multiple of `step`."""
    steps = np.asarray(values) / step
    return bool(np.all(np.abs(steps - np.round(steps)) < 1e-9))


def thirds_apart(rng: Generator, count: int, most: int) -> np.ndarray:
    """Draw rising whole numbers up to about `most`. They differ by threes, so no mean of them recurs."""
    return 3 * np.sort(distinct(rng, 0, most // 3, count)) + whole(rng, 1, 3)
