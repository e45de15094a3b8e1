"""Data to learn on: real sets that come with the course, made-up shapes, and your own tables."""

from mlcourse.datasets.bundled import (
    body_measurements,
    digits,
    iris,
    penguins,
    photo,
    student_marks,
    towns,
    wine,
)
from mlcourse.datasets.dataset import Dataset
from mlcourse.datasets.generators import blobs, moons, rings, seven_clusters, shoppers, xor
from mlcourse.datasets.spreadsheet.own_table import read_table

__all__ = [
    "Dataset",
    "blobs",
    "body_measurements",
    "digits",
    "iris",
    "moons",
    "penguins",
    "photo",
    "read_table",
    "rings",
    "seven_clusters",
    "shoppers",
    "student_marks",
    "towns",
    "wine",
    "xor",
]
