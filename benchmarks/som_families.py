"""Families of made-up clustering problems. Each takes a random generator, and gives the groups of points.

The settings of `clusters()` were chosen on TUNING with seeds below 100. KEPT_ASIDE played no part in that.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

Groups = list[np.ndarray]
Family = Callable[[Generator], Groups]


def sample(family: Family, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The points in a shuffled order, and each one's group."""
    rng = np.random.default_rng(seed)
    groups = family(rng)
    truth = np.repeat(range(len(groups)), [len(group) for group in groups])
    order = rng.permutation(len(truth))
    return np.vstack(groups)[order], truth[order]


def packed(rng: Generator, k: int, apart: float, d: int) -> np.ndarray:
    """k centres, each `apart` from one of the others and no nearer to any."""
    centres = [np.zeros(d)]
    while len(centres) < k:
        direction = rng.normal(size=d)
        centre = centres[rng.integers(len(centres))] + apart * direction / np.linalg.norm(direction)
        if np.linalg.norm(centres - centre, axis=1).min() > 0.999 * apart:
            centres.append(centre)
    return np.array(centres)


def blobs(
    sizes: list[int],
    apart: float,
    d: int = 2,
    spreads: list[float] | None = None,
    stretch: float = 1,
    tails: int = 0,
) -> Family:
    """Gaussian groups, with axes up to `stretch` times longer or shorter; or Student's t with `tails` degrees."""

    def draw(rng: Generator) -> Groups:
        groups = []
        centres = packed(rng, len(sizes), apart, d)
        for n, centre, spread in zip(sizes, centres, spreads or [1] * len(sizes), strict=True):
            cloud = rng.normal(size=(n, d)) * stretch ** rng.uniform(-1, 1, d)
            if tails:
                cloud /= np.sqrt(rng.chisquare(tails, (n, 1)) / tails)
            groups.append(centre + spread * cloud @ np.linalg.qr(rng.normal(size=(d, d)))[0])
        return groups

    return draw


def evenly(rng: Generator, n: int, draw: Callable[[int], np.ndarray]) -> np.ndarray:
    """Points as someone places them with a mouse: each is the lonelier of two tries."""
    points = draw(1)
    for tries in draw(2 * (n - 1)).reshape(n - 1, 2, -1):
        room = np.linalg.norm(tries[:, None] - points, axis=2).min(axis=1)
        points = np.vstack([points, tries[room.argmax()]])
    return points


def arc(rng: Generator, n: int, centre: tuple, radii: tuple, degrees: tuple = (0, 360)) -> np.ndarray:
    """An evenly filled part of a ring. With an inner radius of 0, it is a disc."""

    def draw(count: int) -> np.ndarray:
        radius = np.sqrt(rng.uniform(*np.square(radii), (count, 1)))
        angle = np.radians(rng.uniform(*degrees, count))
        return centre + radius * np.column_stack([np.cos(angle), np.sin(angle)])

    return evenly(rng, n, draw)


def box(rng: Generator, n: int, low: tuple, high: tuple) -> np.ndarray:
    return evenly(rng, n, lambda count: rng.uniform(low, high, (count, 2)))


def curve(rng: Generator, n: int, path: Callable, noise: float) -> np.ndarray:
    """Points at random along path(t), for t from 0 to 1."""
    points = np.column_stack(path(rng.random(n)))
    return points + rng.normal(0, noise, points.shape)


def circle(radius: float, turns: float = 1, x: float = 0, y: float = 0) -> Callable:
    return lambda t: (x + radius * np.cos(2 * np.pi * turns * t), y + radius * np.sin(2 * np.pi * turns * t))


def moons(n: int, m: int, noise: float) -> Family:
    return lambda rng: [curve(rng, n, circle(1, 0.5), noise), curve(rng, m, circle(-1, 0.5, 1, 0.5), noise)]


def ball_in_a_cup(rng: Generator) -> Groups:
    cup = np.vstack(
        [arc(rng, 145, (0, 0), (4.1, 8), (195, 345)), arc(rng, 4, (0, 0), (3.3, 4.1), (240, 300))]
    )
    return [arc(rng, 90, (0, 0.3), (0, 3.4)), cup]


def bridged_discs(rng: Generator) -> Groups:
    discs = [(270, (17, 7), 5.5), (35, (7, 7), 2.2), (35, (6, 12.5), 1.8), (170, (9, 23), 4.6)]
    discs += [(45, (21, 23), 2.2), (125, (32, 22), 4), (100, (32, 10), 3.7)]
    groups = [arc(rng, n, centre, (0, radius)) for n, centre, radius in discs]
    groups[1] = np.vstack([groups[1], box(rng, 4, (9.2, 6.8), (11.5, 7.2))])
    groups[6] = np.vstack([groups[6], box(rng, 6, (31.8, 13.7), (32.2, 18))])
    return groups


def mixed_shapes(rng: Generator) -> Groups:
    pair = [rng.normal(centre, 1.2, (42, 2)) for centre in [(10, 19), (16, 19)]]
    target = [arc(rng, 160, (15, 7), (2.6, 6)), arc(rng, 16, (15, 7), (0, 1.1))]
    return [*pair, *target, arc(rng, 90, (34, 13), (0, 3)), arc(rng, 50, (34, 13), (4, 8))]


def blobs_in_a_horseshoe(rng: Generator) -> Groups:
    return [arc(rng, 110, (0, 0), (12.5, 14.5), (-50, 230))] + [
        rng.normal((x, 0), 2.1, (95, 2)) for x in (-6, 6)
    ]


def spirals(rng: Generator) -> Groups:
    t = np.linspace(0, 1, 100) ** 0.8
    angles = [7 * t + 2 * np.pi * arm / 3 for arm in range(3)]
    return [
        (3 + 11 * t)[:, None] * np.c_[np.cos(a), np.sin(a)] + rng.normal(0, 0.08, (100, 2)) for a in angles
    ]


def disc(rng: Generator, n: int, centre: tuple = (0, 0), radius: float = 1) -> np.ndarray:
    """Points at random in a disc, with the clumps and holes that chance leaves."""
    angle = rng.uniform(0, 2 * np.pi, n)
    return centre + radius * np.sqrt(rng.random((n, 1))) * np.c_[np.cos(angle), np.sin(angle)]


def any_touching(rng: Generator) -> Groups:
    k, n, d = rng.integers(2, 7), rng.integers(200, 401), rng.choice([2, 2, 3, 5, 8])
    return blobs([n // k] * k, rng.uniform(4, 5.5), d, stretch=rng.uniform(1, 1.5))(rng)


def any_unequal(rng: Generator) -> Groups:
    k, n, d = rng.integers(2, 6), rng.integers(200, 401), rng.choice([2, 2, 3, 5, 8])
    sizes = 20 + rng.multinomial(n - 20 * k, rng.dirichlet([2] * k))
    return blobs(list(sizes), rng.uniform(5, 7), d, list(np.exp(rng.uniform(-1.1, 0.6, k))))(rng)


def any_many(rng: Generator) -> Groups:
    k, n = rng.integers(20, 31), rng.choice([40, 70, 100, 150])
    return blobs([n] * k, rng.uniform(4.2, 5.2), 2, list(rng.uniform(0.8, 1.15, k)), stretch=1.2)(rng)


def around(radius: float, count: int) -> np.ndarray:
    return np.column_stack(circle(radius)(np.arange(count) / count))


def alone(draw: Callable[[Generator], np.ndarray]) -> Family:
    return lambda rng: [draw(rng)]


TUNING: dict[str, dict[str, Family]] = {
    "Touching, 200 to 400 rows": {
        "2 blobs, 4 apart": blobs([100] * 2, 4),
        "4 blobs, 4.5 apart": blobs([60] * 4, 4.5),
        "7 blobs, 5 apart": blobs([40] * 7, 5),
        "3 blobs in 7-D": blobs([70] * 3, 4.5, 7, stretch=1.5),
        "3 blobs in 13-D": blobs([70] * 3, 5, 13, stretch=1.5),
        "4 ellipses": blobs([80] * 4, 5.5, stretch=2),
        "3 heavy-tailed blobs": blobs([100] * 3, 6, tails=5),
        "A ball in a cup": ball_in_a_cup,
        "Blobs in a horseshoe": blobs_in_a_horseshoe,
    },
    "Unequal density, 200 to 400 rows": {
        "Spreads of 0.4, 1 and 2": blobs([100] * 3, 6, spreads=[0.4, 1, 2]),
        "Sizes of 250, 50 and 25": blobs([250, 50, 25], 5.5),
        "Spreads of 0.3, 1 and 2, in 20-D": blobs([100] * 3, 10, 20, [0.3, 1, 2]),
        "A dense moon and a sparse one": moons(280, 90, 0.09),
        "Mixed shapes": mixed_shapes,
    },
    "20 to 30 touching": {
        "20 blobs of 150": blobs([150] * 20, 4.5),
        "30 blobs of 100": blobs([100] * 30, 4.5),
        "25 blobs of 30": blobs([30] * 25, 5),
        "20 heavy-tailed ellipses": blobs([200] * 20, 5.5, stretch=1.5, tails=8),
    },
    "Shapes": {
        "Bridged discs": bridged_discs,
        "Spirals": spirals,
        "Moons": moons(150, 150, 0.07),
        "Rings": lambda rng: [curve(rng, 250, circle(radius), 0.05) for radius in (0.5, 1)],
        "Slabs with a narrow gap": lambda rng: [rng.random((400, 2)) * (2, 3) + (x, 0) for x in (0, 2.3)],
        "3 blobs of 15": blobs([15] * 3, 8),
    },
    "One group": {
        "Uniform, 100 × 2": alone(lambda rng: rng.random((100, 2))),
        "Uniform, 300 × 2": alone(lambda rng: rng.random((300, 2))),
        "Uniform, 200 × 1": alone(lambda rng: rng.random((200, 1))),
        "Uniform, 2,000 × 3": alone(lambda rng: rng.random((2000, 3))),
        "Uniform, 200 × 8": alone(lambda rng: rng.random((200, 8))),
        "Uniform disc, 250 × 2": alone(lambda rng: (X := rng.uniform(-1, 1, (320, 2)))[np.hypot(*X.T) < 1]),
        "Uniform disc, 600 × 2": alone(lambda rng: disc(rng, 600)),
        "Marks from 1 to 5, 200 × 6": alone(lambda rng: rng.binomial(4, 0.5, (200, 6)) + 1.0),
        "Gaussian, 30 × 10": blobs([30], 1, 10),
        "Gaussian, 60 × 2": blobs([60], 1),
        "Gaussian, 200 × 2": blobs([200], 1),
        "Gaussian, 300 × 20": blobs([300], 1, 20, stretch=2),
        "Skewed, 300 × 3": alone(lambda rng: rng.lognormal(0, 0.7, (300, 3))),
        "Heavy-tailed, 300 × 2": blobs([300], 1, tails=3),
    },
}

KEPT_ASIDE: dict[str, dict[str, Family]] = {
    "Touching, 200 to 400 rows": {
        "5 blobs in 3-D": blobs([50] * 5, 5, 3),
        "3 ellipsoids in 4-D": blobs([70] * 3, 5, 4, stretch=2),
        "4 blobs in 30-D": blobs([80] * 4, 6, 30),
        "3 skewed blobs": lambda rng: [c + rng.gamma(4, 0.5, (90, 2)) for c in packed(rng, 3, 5, 2)],
        "3 discs that touch": lambda rng: [arc(rng, 100, c, (0, 1)) for c in packed(rng, 3, 2.05, 2)],
        "A blob on a bar": lambda rng: [box(rng, 180, (-8, -1), (8, 1)), rng.normal((0, 4), 1, (90, 2))],
        "2 to 6 blobs, 4 to 5.5 apart": any_touching,
        "Noisy moons": moons(150, 150, 0.12),
        "Noisy rings": lambda rng: [curve(rng, 200, circle(radius), 0.09) for radius in (0.45, 1)],
        "3 sheared blobs": lambda rng: [X @ [[0.6, -0.6], [-0.4, 0.8]] for X in blobs([100] * 3, 5)(rng)],
        "3 cigars side by side": lambda rng: [rng.normal((0, 4.5 * i), (5, 1), (90, 2)) for i in range(3)],
        "5 blobs in a row": lambda rng: [rng.normal((4.5 * i, 0), 1, (60, 2)) for i in range(5)],
        "A blob in a bowl": lambda rng: [
            rng.normal((0, 3.2), (0.9, 1.1), (90, 2)),
            curve(rng, 150, lambda t: (9 * t - 4.5, 0.22 * (9 * t - 4.5) ** 2 - 1.2), 0.55),
        ],
        "4 blobs in whole numbers": lambda rng: [X.round() for X in blobs([80] * 4, 5, 4)(rng)],
        "4 peaked blobs": lambda rng: [c + rng.laplace(0, 0.75, (90, 3)) for c in packed(rng, 4, 5, 3)],
    },
    "Unequal density, 200 to 400 rows": {
        "4 spreads in 5-D": blobs([120, 90, 60, 40], 7, 5, [0.5, 1.8, 1, 1.4]),
        "3 spreads in 50-D": blobs([90] * 3, 12, 50, [0.5, 1, 1.5]),
        "A tight blob beside a loose one": blobs([60, 200], 4, spreads=[0.3, 1.4]),
        "Two crescents": lambda rng: [
            arc(rng, 270, (10, 3), (7, 11), (180, 360)),
            arc(rng, 95, (0, 0), (6, 11), (0, 180)),
        ],
        "A core in a sparse ring": lambda rng: [rng.normal(0, 1, (200, 2)), curve(rng, 100, circle(5), 0.4)],
        "2 to 5 blobs of any size and spread": any_unequal,
        "A large blob among 4 small": lambda rng: [
            rng.normal(0, 1, (250, 2)),
            *(rng.normal(centre, 0.7, (25, 2)) for centre in around(5.5, 4)),
        ],
        "2 tight blobs and a loose one": lambda rng: [
            rng.normal(centre, spread, (90, 2)) for centre, spread in [(0, 0.3), ((1.6, 0), 0.3), ((7, 3), 2)]
        ],
        "3 unequal discs": lambda rng: [
            disc(rng, 200),
            disc(rng, 70, (3.6, 0), 2),
            disc(rng, 50, (0, 2), 0.6),
        ],
        "3 log-normal blobs": lambda rng: [np.exp(X / 4) for X in blobs([140, 90, 50], 5, 4)(rng)],
    },
    "20 to 30 touching": {
        "24 blobs of 60 in 3-D": blobs([60] * 24, 5, 3),
        "28 blobs of 40 to 175": blobs(list(range(40, 180, 5)), 4.8, stretch=1.3),
        "A 5 × 5 lattice": lambda rng: [rng.normal(4.5 * np.array(c), 1, (50, 2)) for c in np.ndindex(5, 5)],
        "20 blobs of 50 in 10-D": blobs([50] * 20, 6, 10),
        "20 to 30 blobs, 4.2 to 5.2 apart": any_many,
        "A honeycomb of 30": lambda rng: [
            rng.normal((4.4 * i + 2.2 * (j % 2), 3.81 * j), 1, (80, 2)) for i, j in np.ndindex(6, 5)
        ],
        "21 blobs in rings": lambda rng: [
            rng.normal(c, 1, (40, 2)) for c in [0, *around(5, 6), *around(11, 14)]
        ],
        "22 heavy-tailed blobs in 4-D": blobs([70] * 22, 5.5, 4, tails=6),
        "20 blobs of 20": blobs([20] * 20, 5.5),
    },
    "One group": {
        "Uniform, 50 × 2": alone(lambda rng: rng.random((50, 2))),
        "Uniform, 1,000 × 2": alone(lambda rng: rng.random((1000, 2))),
        "Uniform, 400 × 5": alone(lambda rng: rng.random((400, 5))),
        "A uniform strip, 300 × 2": alone(lambda rng: rng.random((300, 2)) * [8, 1]),
        "Gaussian, 100 × 50": blobs([100], 1, 50),
        "Exponential, 500 × 2": alone(lambda rng: rng.exponential(size=(500, 2))),
        "A uniform triangle, 300 × 3": alone(lambda rng: rng.dirichlet([1, 1, 1], 300)),
        "A uniform diamond, 400 × 2": alone(lambda rng: rng.random((400, 2)) @ [[1, 1], [-1, 1]]),
        "A ring, 300 × 2": alone(lambda rng: curve(rng, 300, circle(1), 0.12)),
        "A wave, 300 × 2": alone(lambda rng: curve(rng, 300, lambda t: (6 * t, np.sin(6 * t)), 0.15)),
    },
}
