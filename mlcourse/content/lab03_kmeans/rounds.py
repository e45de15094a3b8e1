"""Rounds of k-means, and nearest centroids, as the questions of several labs work them."""

import numpy as np

from mlcourse.algorithms import kmeans
from mlcourse.checking.dice import tied
from mlcourse.content.inputs import squared_table
from mlcourse.content.writing import by_point, each, num
from mlcourse.text import listed

Round = tuple[np.ndarray, np.ndarray]  # the labels, and the centroids that they lead to


def rounds_from(X: np.ndarray, centroids: np.ndarray, most: int) -> list[Round] | None:
    """Each round in which a centroid moves. None if there is a tie or an empty cluster, or more than `most`."""
    rounds: list[Round] = []
    while len(rounds) <= most:
        labels = kmeans.assign(X, centroids)
        if len(set(labels.tolist())) < len(centroids) or tied(squared_table(X, centroids)):
            return None
        if rounds and np.array_equal(labels, rounds[-1][0]):
            return rounds
        centroids = kmeans.update_centroids(X, labels, centroids)
        rounds.append((labels, centroids))
    return None


def groups(marks: np.ndarray, labels: np.ndarray) -> str:
    """{1, 4} and {7}, for points with one feature."""
    return listed([f"{{{num(marks[labels == j].ravel())[1:-1]}}}" for j in np.unique(labels)])


def told(marks: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> str:
    return f"the clusters are {groups(marks, labels)}, so the centroids move to {each(centroids.ravel())}"


def points_table(X: np.ndarray, *more: tuple[str, np.ndarray]) -> str:
    return by_point(("$x_1$", X[:, 0]), ("$x_2$", X[:, 1]), *more)


def nearest_working(X: np.ndarray, centroids: np.ndarray) -> str:
    rows = [(f"To $m_{j}$", squared) for j, squared in enumerate(squared_table(centroids, X))]
    return (
        "Find the squared distances. The least in a column is also the nearest, so no roots are needed:"
        + by_point(*rows)
    )
