"""Data to learn on: real sets that come with the course, made-up shapes, and your own tables.

scripts/extract_data.py made the real sets' files. For a shape, the same seed gives the same points, and None new ones.
"""

import csv
from dataclasses import replace
from numbers import Integral, Real
from pathlib import Path

import numpy as np

from mlcourse.datasets.dataset import Dataset
from mlcourse.datasets.spreadsheet import read_table as read_table

FILES = Path(__file__).parent / "files"
CC_BY = "Licence: CC BY 4.0, https://creativecommons.org/licenses/by/4.0/"
UCI = "UCI Machine Learning Repository, https://doi.org/10.24432"
MAX_POINTS = 1_000_000


def penguins() -> Dataset:
    """Bill length and depth, flipper length and body mass of 342 penguins, labelled by species."""
    return _load(
        "penguins",
        "Palmer penguins: collected by Kristen Gorman and the Palmer Station LTER, "
        "published by Allison Horst, Alison Hill and Kristen Gorman. Licence: CC0",
    )


def body_measurements() -> Dataset:
    """Height, weight and waist of 5,175 adults in the United States, labelled by gender."""
    return _load(
        "body_measurements",
        "National Health and Nutrition Examination Survey 2017–18, "
        "US Centers for Disease Control and Prevention. Public domain",
    )


def towns() -> Dataset:
    """Kilometres east and north, and population, of 865 UK towns, labelled by name, the largest first.

    Some boroughs are listed as well as their city, so their people count twice.
    """
    return _load("towns", f"GeoNames, https://www.geonames.org, projected on to a flat map. {CC_BY}")


def iris() -> Dataset:
    """Sepal and petal sizes of 150 irises, labelled by species."""
    return _load("iris", f"Iris, R. A. Fisher (1936). {UCI}/C56C76, as corrected in scikit-learn. {CC_BY}")


def wine() -> Dataset:
    """Thirteen chemical measurements of 178 Italian wines, labelled by cultivar."""
    return _load("wine", f"Wine, S. Aeberhard and M. Forina. {UCI}/C5PC7J. {CC_BY}")


def digits() -> Dataset:
    """1,797 handwritten digits as 8 × 8 pixels from 0 to 16, labelled 0 to 9."""
    data = _load(
        "digits",
        "Optical Recognition of Handwritten Digits (the test set), E. Alpaydin and C. Kaynak (1998). "
        f"{UCI}/C50P49. {CC_BY}",
    )
    return replace(data, labels=np.asarray(data.labels).astype(int))


def student_marks() -> Dataset:
    """The five marks of the lecture's worked example, labelled 1 to 5."""
    marks = np.array([[10.0], [7.0], [28.0], [20.0], [35.0]])
    return Dataset(marks, ["mark"], np.arange(1, 6), "The lecture's worked example")


def photo(name: str = "cat") -> np.ndarray:
    """A (height, width, 3) uint8 photo: "cat", by Stefan van der Walt, or "coffee", by Rachel Michetti.

    Both are CC0.
    """
    with np.load(FILES / "photos.npz") as photos:
        if name not in photos.files:
            raise ValueError(f"There is no photo {name!r}. Choose from: {', '.join(photos.files)}.")
        return photos[name]


def _load(name: str, credit: str) -> Dataset:
    with (FILES / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    complete = [row for row in rows if all(row)]
    gaps = len(rows) - len(complete)
    return Dataset(
        X=np.array([row[1:] for row in complete], dtype=float),
        columns=header[1:],
        labels=np.array([row[0] for row in complete]),
        credit=credit,
        notes=[f"Left out {gaps} of {len(rows)} rows, which have missing measurements."] if gaps else [],
    )


def blobs(n: int = 300, k: int = 3, *, spread: float = 1.0, seed: int | None = 0) -> Dataset:
    """k round groups in the plane, with standard deviation `spread` and centres at least 6 apart."""
    labels, rng = _groups(n, k, seed)
    # The centres take k cells of a roomy grid, and then each wanders within its own cell.
    side = int(np.ceil(np.sqrt(k)))
    cells = np.column_stack(np.divmod(rng.choice(side * side, k, replace=False), side))
    centres = 9 * cells + rng.uniform(-1.5, 1.5, (k, 2))
    return _scatter((centres - centres.mean(axis=0))[labels], labels, rng, spread=spread)


def rings(n: int = 300, k: int = 2, *, noise: float = 0.05, seed: int | None = 0) -> Dataset:
    """k circles about the origin, of radius 1, 2, ..., k."""
    labels, rng = _groups(n, k, seed)
    angles = 2 * np.pi * _along(labels, rng)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return _scatter((labels[:, np.newaxis] + 1) * circle, labels, rng, noise=noise)


def moons(n: int = 300, *, noise: float = 0.05, seed: int | None = 0) -> Dataset:
    """Two half circles of radius 1, each with a tip inside the other."""
    labels, rng = _groups(n, 2, seed)
    angles = np.pi * _along(labels, rng)
    upper = np.column_stack([np.cos(angles), np.sin(angles)])
    return _scatter(np.where(labels[:, np.newaxis], [1, 0.5] - upper, upper), labels, rng, noise=noise)


def xor(n: int = 200, *, noise: float = 0.1, seed: int | None = 0) -> Dataset:
    """Points about the corners of the unit square, labelled +1 where the two inputs differ, else −1."""
    corners, rng = _groups(n, 4, seed)
    inputs = np.column_stack(np.divmod(corners, 2))
    return _scatter(inputs, np.where(inputs[:, 0] != inputs[:, 1], 1, -1), rng, noise=noise)


def seven_clusters(n: int = 350, *, spread: float = 0.4, seed: int | None = 0) -> Dataset:
    """Seven groups in three dimensions: one at the origin, and one 3 away each way along each axis."""
    labels, rng = _groups(n, 7, seed)
    centres = np.vstack([np.zeros(3), 3 * np.eye(3), -3 * np.eye(3)])
    return _scatter(centres[labels], labels, rng, spread=spread)


def shoppers(n: int = 400, *, seed: int | None = 0) -> Dataset:
    """Visits a month and pounds spent a visit, for four made-up kinds of supermarket customer."""
    kinds, rng = _groups(n, 4, seed)
    names = np.array(["occasional", "daily top-up", "weekly shop", "monthly stock-up"])
    means = np.array([[3, 20], [18, 14], [8, 75], [2, 140]])
    spreads = np.array([[1.1, 7], [2.2, 4], [1.3, 11], [0.6, 15]])
    X = np.maximum(rng.normal(means[kinds], spreads[kinds]), [0.2, 1]).round(2)
    return Dataset(X, ["visits_per_month", "spend_per_visit"], names[kinds], "Synthetic: no real shoppers")


def _groups(n: int, k: int, seed: int | None) -> tuple[np.ndarray, np.random.Generator]:
    """n labels in a shuffled order, shared as evenly as possible among k groups."""
    if not isinstance(k, Integral) or k < 1:
        raise ValueError(f"k must be a whole number of groups, 1 or more, not {k!r}.")
    if not isinstance(n, Integral) or not k <= n <= MAX_POINTS:
        raise ValueError(f"n must be a whole number of points from {k} to {MAX_POINTS:,}, not {n!r}.")
    rng = np.random.default_rng(seed)
    return rng.permutation(np.arange(n) % k), rng


def _along(labels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """How far along its group's curve each point lies, from 0 to 1, with no chance gaps in any curve."""
    shares = np.empty(len(labels))
    for members in np.split(np.argsort(labels, kind="stable"), np.bincount(labels).cumsum()[:-1]):
        shares[members] = (rng.permutation(len(members)) + rng.random(len(members))) / len(members)
    return shares


def _scatter(centres: np.ndarray, labels: np.ndarray, rng: np.random.Generator, **width: float) -> Dataset:
    """Add Gaussian noise. The width comes by keyword, so that an error can use the caller's name for it."""
    [(name, deviation)] = width.items()
    if not isinstance(deviation, Real) or not 0 <= deviation < np.inf:
        raise ValueError(f"{name} must be a number, 0 or more, not {deviation!r}.")
    X = centres + rng.normal(0, deviation, centres.shape)
    return Dataset(X, [f"x{i + 1}" for i in range(X.shape[1])], labels, "Synthetic")
