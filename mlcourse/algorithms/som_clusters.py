"""Reading the clusters off a trained map."""

import numpy as np


def cluster_units(X: np.ndarray, units: np.ndarray, won: np.ndarray) -> np.ndarray:
    raise NotImplementedError
