"""The data that explorers offer in their Data menus."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mlcourse import datasets
from mlcourse.algorithms.distances import standardise
from mlcourse.datasets import Dataset

Presets = dict[str, Callable[[], object]]


def points(X: object, labels: object = None) -> Dataset:
    X = np.asarray(X, dtype=float)
    return Dataset(X, [f"x{i + 1}" for i in range(X.shape[1])], None if labels is None else np.array(labels))


def even_spread(n: int = 300) -> Dataset:
    return points(np.random.default_rng(0).uniform(0, 10, (n, 2)))


def standardised(data: Dataset, *columns: str) -> Dataset:
    """These columns, or all of them, standardised and named as such."""
    data = data.select(*columns or data.columns)
    names = [re.sub(r"_(mm|cm|g|kg)$", "", name) + " (standardised)" for name in data.columns]
    return replace(data, X=standardise(data.X), columns=names)


def some(data: Dataset, n: int) -> Dataset:
    """n rows in a shuffled order, the same ones every time."""
    return rows(data, np.random.default_rng(0).permutation(len(data))[:n])


def rows(data: Dataset, chosen: np.ndarray) -> Dataset:
    return replace(data, X=data.X[chosen], labels=None if data.labels is None else data.labels[chosen])


def people() -> Dataset:
    return some(datasets.body_measurements().select("height_cm", "weight_kg"), 300)


def two_classes(n: int, gap: float, seed: int, middle: tuple[float, float] = (0, 0)) -> Dataset:
    """Two long clouds, side by side and `gap` apart."""
    rng = np.random.default_rng(seed)
    c = rng.permutation(np.resize([-1, 1], n))
    across, along = c * gap / 2 + rng.normal(0, 0.4, n), rng.normal(0, 0.9, n)
    return points((middle + np.outer(across, [0.8, 0.6]) + np.outer(along, [-0.6, 0.8])).round(1), c)


def chain() -> Dataset:
    """Two groups joined by stepping stones, and a third that is nearer but not joined."""
    rng = np.random.default_rng(0)
    groups = [rng.normal(middle, 0.4, (15, 2)) for middle in ([0, 0], [7, 0], [0, 3.6])]
    stones = np.column_stack([np.linspace(1, 6, 10), rng.normal(0, 0.08, 10)])
    return points(np.vstack([*groups, stones])[:, ::-1])


def gentoo_or_not() -> Dataset:
    penguins = some(standardised(datasets.penguins(), "bill_depth_mm", "flipper_length_mm"), 100)
    return replace(penguins, labels=np.where(penguins.labels == "Gentoo", "Gentoo", "Adelie or Chinstrap"))


def adelie_or_chinstrap() -> Dataset:
    penguins = datasets.penguins().select("bill_length_mm", "bill_depth_mm")
    return some(standardised(rows(penguins, np.asarray(penguins.labels) != "Gentoo")), 100)
