"""The self-organising map beside MiniSom, on the digits and a 20 × 20 grid: python benchmarks/som_speed.py"""

import numpy as np
from minisom import MiniSom
from side_by_side import heading, ratio_row, seconds
from threadpoolctl import threadpool_limits

from mlcourse import datasets, som

X, SHAPE, EPOCHS, SIGMA = datasets.digits().X, (20, 20), 10, 20 / 3


def peer() -> np.ndarray:
    # Its default decay would leave σ wide, and so an error that is easy to beat.
    model = MiniSom(*SHAPE, X.shape[1], SIGMA, sigma_decay_function="inverse_decay_to_one", random_seed=0)
    model.random_weights_init(X)
    model.train(X, EPOCHS * len(X), random_order=True)
    return model.get_weights()


def mean_distance(weights: np.ndarray) -> float:
    """MiniSom's quantisation error."""
    rows, cols = som.Map(weights, X).winners(X).T
    return float(np.linalg.norm(X - weights[rows, cols], axis=1).mean())


def main() -> None:
    goal = mean_distance(peer())
    enough = next(n for n in range(1, 100) if mean_distance(som.fit(X, SHAPE, epochs=n).weights) <= goal)
    for method, epochs in [("online", EPOCHS), ("batch", enough), ("batch", 20)]:

        def ours(method: str = method, epochs: int = epochs) -> np.ndarray:
            return som.fit(X, SHAPE, method=method, epochs=epochs, seed=0).weights

        work = f"SOM, {method}, {epochs} epochs: error {mean_distance(ours()):.1f} against {goal:.1f}"
        ratio_row(work, *seconds(ours, peer, rounds=3))


if __name__ == "__main__":
    heading("Work", "Ours", "Peer", "Ratio")
    with threadpool_limits(1):
        main()
