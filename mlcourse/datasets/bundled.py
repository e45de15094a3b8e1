"""The real data that comes with the course. scripts/extract_data.py made the files."""

import csv
from dataclasses import replace
from pathlib import Path

import numpy as np

from mlcourse.datasets.dataset import Dataset

FILES = Path(__file__).parent / "files"
CC_BY = "Licence: CC BY 4.0, https://creativecommons.org/licenses/by/4.0/"
UCI = "UCI Machine Learning Repository, https://doi.org/10.24432"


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
