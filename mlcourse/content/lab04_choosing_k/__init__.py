"""Lab 04: inertia, restarts, seeding, and a photo's colours."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from mlcourse.algorithms import kmeans
from mlcourse.checking import Exercise, Mistake, Question
from mlcourse.content import inputs
from mlcourse.content.inputs import Draw, as_indices, floats, ints, magnitude, square_slack, squared_table
from mlcourse.content.mistakes import forms, usual
from mlcourse.content.pictures import clusters, pixels


def _squares(X: np.ndarray, centroids: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return ((X - centroids[labels]) ** 2).sum(axis=1)


INERTIA = Exercise(
    "inertia",
    kmeans.inertia,
    examples=inputs.SCORED,
    random_case=inputs.scored,
    slack=square_slack,
    situations=inputs.EMPTY_CLUSTER,
    mistakes=[
        usual("unsquared", lambda *case: np.sqrt(_squares(*case)).sum()),
        usual("averaged", lambda *case: _squares(*case).mean()),
        Mistake(
            "root_of_total",
            lambda *case: np.sqrt(_squares(*case).sum()),
            "You have the root of the total, as `np.linalg.norm` gives. Inertia stays in squared units.",
        ),
        Mistake(
            "every_centroid",
            lambda X, centroids, labels: squared_table(X, centroids).sum(),
            "You count each point's distance to every centroid. Only its own matters, and `labels` says which.",
        ),
        Mistake(
            "ignores_labels",
            lambda X, centroids, labels: squared_table(X, centroids).min(axis=1).sum(),
            "You measure to the nearest centroid. Part way through a run, that may not be the one in `labels`.",
        ),
    ],
    hints=[
        "Each point contributes one number: its squared distance to its own centroid.",
        "`centroids[labels]` has the same shape as `X`. What is in each of its rows?",
    ],
)


_PAIRS = floats([0], [1], [5], [6], [12], [14])
_TRIO = floats([0], [3], [7])
_BEST, _FAIR, _POOR = [[0], [5], [12]], [[3], [12], [14]], [[0], [1], [9]]
RESTARTS = [
    (floats([0], [2], [7]), floats([[0], [7]], [[2], [20]])),
    (floats([0], [2], [7]), floats([[2], [20]], [[0], [7]])),
    (_PAIRS, floats(_BEST, _POOR, _FAIR)),
    (_TRIO, floats([[0], [7]], [[2], [20]], [[0], [5]])),  # the last beats the one before, but not the best
    (_TRIO, floats([[0], [5]], [[2], [20]], [[0], [7]])),  # things get worse before they get better
    (floats([0], [2], [3], [10]), floats([[0], [1]])),
    *((_PAIRS, floats(*[_FAIR] * n, _BEST, *[_FAIR] * (25 - n))) for n in (25, 12)),  # many starts
    (_PAIRS / 100, floats(_FAIR, _BEST, _POOR) / 100),
    (floats([0], [2], [7]), floats([[3], [30]], [[-4], [12]])),  # the better start ends worse
    (floats([0], [0], [0], [4], [4], [4], [11]), floats([[0], [5]], [[2], [11]])),
    (floats([0], [0], [0], [4], [4], [4], [9]), floats([[2], [9]], [[0], [5]])),
    (floats([1], [4]), floats([[1], [4]], [[4], [1]], [[2], [9]])),  # inertia 0, under either numbering
]


def _restarts_case(rng: np.random.Generator, size: int) -> tuple | None:
    if size > 12:
        return (inputs.SLOW_POINTS, inputs.SLOW_START[np.newaxis]) if size == 30 else None
    draw = Draw(rng, size, tiniest=1e-2)
    n, k, d = draw.count(least=2), draw.count(most=3), draw.features()
    X, starts = draw.array(n, d), draw.array(draw.count(most=3), k, d)
    ends = []
    for start in starts:
        if (end := inputs.fair_run(X, start, 100)) is None:
            return None
        centroids, labels = end
        ends.append((_squares(X, centroids, labels).sum(), sorted(centroids.tolist())))
    least, best = min(ends)
    close = 1e-4 * least + 1e-9 * magnitude(X) ** 2
    return (X, starts) if all(other == best for inertia, other in ends if inertia <= least + close) else None


def _keep(
    X: np.ndarray, starts: np.ndarray, choose: Callable, score: Callable = np.sum, cap: int = 100
) -> tuple:
    runs = [kmeans.lloyd(X, start, cap) for start in starts]
    return runs[choose([score(_squares(X, *run)) for run in runs])]


def _beats_the_one_before(scores: list) -> int:
    return max(i for i in range(len(scores)) if i == 0 or scores[i] < scores[i - 1])


def _best_start(X: np.ndarray, starts: np.ndarray) -> tuple:
    return kmeans.lloyd(X, min(starts, key=lambda start: squared_table(X, start).min(axis=1).sum()), 100)


def _numbered_in_order(run: Any, X: np.ndarray, starts: np.ndarray) -> tuple:
    """Two starts may reach the same clusters under different numbers."""
    centroids, labels = run
    centroids, k = np.asarray(centroids), starts.shape[1]
    if centroids.shape != starts.shape[1:]:
        raise ValueError
    labels = as_indices(labels, (len(X),), k).tolist()
    order = list(dict.fromkeys([*labels, *sorted(range(k), key=lambda j: centroids[j].tolist())]))
    return centroids[order], np.argsort(order)[labels]


BEST_OF_RESTARTS = Exercise(
    "best_of_restarts",
    kmeans.best_of_restarts,
    examples=RESTARTS,
    random_case=_restarts_case,
    canonical=_numbered_in_order,
    allowed=["mlcourse.algorithms.kmeans.fit"],  # From given centroids, it is one run, like `lloyd`.
    picture=lambda run, X, _: clusters(X, run[1], run[0]),
    mistakes=[
        Mistake(
            "keeps_last",
            partial(_keep, choose=lambda scores: -1),
            "You always return the last run, even where an earlier one ended with less inertia.",
        ),
        Mistake(
            "keeps_worst",
            partial(_keep, choose=np.argmax),
            "You keep the run with the most inertia. Inertia is an error, so less is better.",
        ),
        Mistake(
            "compares_with_previous",
            partial(_keep, choose=_beats_the_one_before),
            "You compare each run with the one before it. It has to beat the best so far.",
        ),
        usual("unsquared", partial(_keep, choose=np.argmin, score=lambda squares: np.sqrt(squares).sum())),
        Mistake(
            "judges_the_starts",
            _best_start,
            "You compare the starts before running them. A poor start can end best, so compare where they finish.",
        ),
        *forms(
            "not_converged",
            [partial(_keep, choose=np.argmin, cap=cap) for cap in (0, 1, 5, 10, 20)],
            "The centroids that you return have not settled. Each start needs enough rounds of k-means.",
        ),
        Mistake(
            "labels_from_last_run",
            lambda X, starts: (_keep(X, starts, np.argmin)[0], kmeans.lloyd(X, starts[-1], 100)[1]),
            "Your centroids come from the best run, but your labels from the last. Keep the two together.",
        ),
    ],
    hints=[
        "`for start in starts` gives one (k, d) array at a time, ready for `lloyd`.",
        "Remember the least inertia so far, and the run that gave it. `np.inf` is easy to beat.",
    ],
)


def _shares(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum()


def _seeding_case(rng: np.random.Generator, size: int) -> tuple | None:
    X, centroids = inputs.points_and_centroids(rng, size)
    if len(X) > len(centroids) and rng.random() < 0.5:
        centroids = X[: len(centroids)]
    total = squared_table(X, centroids).min(axis=1).sum()
    return (X, centroids) if total > 1e-4 * magnitude(X, centroids) ** 2 else None


SEEDING_PROBABILITIES = Exercise(
    "seeding_probabilities",
    kmeans.seeding_probabilities,
    examples=[
        (floats([0], [1], [3]), floats([0])),
        (floats([0], [1], [3], [5]), floats([0], [5])),
        (ints([0, 0], [1, 1], [2, 0]), ints([0, 0])),
        *inputs.NEAREST,
    ],
    random_case=_seeding_case,
    situations={"there is more than one centroid": lambda X, centroids: len(centroids) > 1},
    mistakes=[
        usual("unsquared", lambda X, centroids: _shares(np.sqrt(squared_table(X, centroids).min(axis=1)))),
        Mistake(
            "latest_centroid_only",
            lambda X, centroids: _shares(squared_table(X, centroids)[:, -1]),
            "You measure only to the latest centroid, so a point beside an earlier one looks far away.",
        ),
        Mistake(
            "all_centroids",
            lambda X, centroids: _shares(squared_table(X, centroids).sum(axis=1)),
            "You combine the distances to all the centroids, so even a point on one can be chosen again. "
            "Only the nearest matters.",
        ),
        usual("not_normalised", lambda X, centroids: squared_table(X, centroids).min(axis=1)),
    ],
    hints=[
        "First find, for each row, the squared distance to its nearest centroid.",
        "Each row's chance is its share of the total of those numbers.",
    ],
)


def _bytes(*rows: Any) -> np.ndarray:
    return np.array(rows, dtype=np.uint8)


def _image_case(rng: np.random.Generator, size: int) -> tuple:
    height, width = rng.integers(1, 2 + min(size, 12) // 3, 2) if size < 100 else (13, 20)
    k, top = (rng.integers(1, min(size, 7) + 2) if size != 30 else 20), (12 if size in (6, 11) else 256)
    step = 50 if size <= 3 else 1
    image, palette = (rng.integers(0, top, shape) // step * step for shape in ((height, width, 3), (k, 3)))
    return image.astype(np.uint8), palette.astype(np.uint8)


def _palette_rows(result: Any, image: np.ndarray, palette: np.ndarray) -> np.ndarray:
    """Which colour each pixel was given, counting equally near colours as one."""
    if np.shape(result) != image.shape:
        raise ValueError
    if isinstance(result, np.ndarray) and result.dtype != np.uint8:
        raise ValueError(f"Your image holds `{result.dtype}`. It should hold `uint8`, as the palette does.")
    matches = (np.reshape(result, (-1, 1, 3)) == palette).all(axis=2)
    if not matches.any(axis=1).all():
        raise ValueError("Some of your pixels have a colour that is not in the palette.")
    return inputs.first_of_ties(matches.argmax(axis=1), squared_table(image.reshape(-1, 3), palette))


def _labels(
    image: np.ndarray, palette: np.ndarray, cost: Callable = np.square, dtype: Any = float
) -> np.ndarray:
    return cost(image[:, :, np.newaxis].astype(dtype) - palette.astype(dtype)).sum(axis=3).argmin(axis=2)


QUANTISE_IMAGE = Exercise(
    "quantise_image",
    kmeans.quantise_image,
    examples=[
        (_bytes([[90, 0, 0], [0, 0, 200]]), _bytes([100, 0, 0], [0, 0, 0], [0, 0, 250])),
        (_bytes([[100, 100, 100]]), _bytes([0, 100, 100], [160, 160, 100])),
        (_bytes([[0, 0, 0]]), _bytes([255, 255, 255], [100, 100, 100])),
        (_bytes([[10, 0, 0]]), _bytes([20, 0, 0], [0, 0, 0])),  # a tie
        (_bytes([[0, 0, 0]]), _bytes([200, 1, 0], [200, 0, 0])),  # very nearly a tie
        (_bytes([[1, 1, 1]]), _bytes([255, 255, 255], [0, 0, 0])),  # dark, not a picture on a scale of 0 to 1
    ],
    random_case=_image_case,
    canonical=_palette_rows,
    picture=lambda result, *_: pixels(result),
    mistakes=[
        *forms(
            "uint8_wraps",
            [
                lambda image, palette, cost=cost: palette[_labels(image, palette, cost, np.uint8)]
                for cost in (np.square, lambda gaps: gaps.astype(float) ** 2)
            ],
            "`uint8` holds only 0 to 255 and wraps round, so 90 − 100 comes out as 246 and a near colour looks "
            "far. Look at the `dtype` in which you subtract.",
        ),
        Mistake(
            "int16_overflows",
            lambda image, palette: palette[_labels(image, palette, dtype=np.int16)],
            "The differences fit in `int16`, but their squares do not, and turn negative. Use a roomier `dtype`.",
        ),
        *forms(
            "returns_labels",
            [
                lambda image, palette, after=after: after(_labels(image, palette))
                for after in (np.asarray, np.ravel)
            ],
            "You return each pixel's row number in the palette. The image needs the colours in those rows.",
        ),
        Mistake(
            "not_reshaped",
            lambda image, palette: palette[_labels(image, palette).ravel()],
            "Your pixels are still in one long list. Give them back the image's shape.",
        ),
        usual("manhattan", lambda image, palette: palette[_labels(image, palette, np.abs)]),
    ],
    hints=[
        "A pixel is a point with three features, and the palette is a set of centroids.",
        "`image.reshape(-1, 3)` has a row for each pixel. Turn it into floats before you subtract.",
        "Indexing `palette` with an array of labels gives a colour for each label.",
    ],
)

EXERCISES = (INERTIA, BEST_OF_RESTARTS, SEEDING_PROBABILITIES, QUANTISE_IMAGE)


_MARKS = [[7], [10], [20], [28], [35]]

QUESTIONS = (
    Question(
        "least_distortion",
        "C",
        options="ABCD",
        mistakes=[
            Mistake("fewest", "A", "Look at the table. Which way does the distortion go as k grows?"),
            Mistake(
                "true_groups",
                "B",
                "If only! Split one of the real groups in two. What happens to its points' distances?",
            ),
            Mistake(
                "depends", "D", "Add a row to the table for k = 5. Would other marks change its distortion?"
            ),
        ],
        hints=["Carry the table on to k = 5.", "What is the least that a sum of squares can be, and when?"],
        explanation="Each point is then the centroid of its own cluster, so the distortion is 0, whatever the data.",
    ),
    Question(
        "elbow_by_hand",
        5,
        mistakes=[
            Mistake(
                "biggest_drop", 2, "That is the biggest gain, but the next is large too. Where do they stop?"
            ),
            *forms(
                "too_soon", (3, 4), "One more cluster would still bring a large gain. Work out how large."
            ),
            *forms("too_late", (6, 7), "How much did that last cluster gain, compared with the early ones?"),
            Mistake("lowest", 8, "The largest k always has the least distortion. Look at the gains instead."),
        ],
        hints=[
            "Subtract each distortion from the one before it, to get the gain from that cluster.",
            "Choose the last k whose gain was substantial.",
        ],
        explanation="The gains are 650, 470, 410 and 350, and then only 15, 12 and 9.",
    ),
    Question(
        "stuck_by_hand",
        kmeans.inertia(_MARKS, *kmeans.lloyd(_MARKS, [[10], [28], [35]], 100)),
        mistakes=[
            Mistake(
                "global_minimum",
                29,
                "That is the best clustering, but does this start reach it? See which centroid 28 is nearest to.",
            ),
            Mistake("never_moved", 73, "That is for the starting centroids. Move them to their means first."),
            usual("unsquared", 11),
            usual("averaged", 7.3),
        ],
        hints=[
            "Assign each mark to the nearest of 10, 28 and 35. Take care with 20.",
            "Move the centroids, and assign again. If nothing changes, add up the squared distances.",
        ],
        explanation="It ends with {7, 10}, {20, 28} and {35}. The 28 is 4 from its centroid and 7 from the next, so "
        "it stays, although moving it would bring the distortion down to 29.",
    ),
    Question(
        "chances_by_hand",
        kmeans.seeding_probabilities([[0], [1], [3], [6], [10]], [[0], [10]]),
        decimals=2,
        mistakes=[
            usual("unsquared", [0, 1 / 8, 3 / 8, 4 / 8, 0]),
            usual("not_normalised", [0, 1, 9, 16, 0]),
            Mistake(
                "first_centroid_only",
                [squared / 146 for squared in (0, 1, 9, 36, 100)],
                "You measured every point to 0. Use whichever centroid is nearer.",
            ),
            Mistake("six_to_zero", [0, 1 / 46, 9 / 46, 36 / 46, 0], "Which centroid is nearer to 6?"),
            Mistake("per_cent", [0, 4, 35, 62, 0], "Give chances from 0 to 1, not percentages."),
        ],
        hints=[
            "Write down each point's distance to the nearer of 0 and 10, and square it.",
            "Divide each of those by their total.",
        ],
        explanation="The squared distances are 0, 1, 9, 16 and 0, out of 26. A centroid is never picked twice.",
    ),
    Question(
        "rising_curve",
        "B",
        options="ABCD",
        mistakes=[
            Mistake(
                "past_the_truth",
                "A",
                "Even with five real groups, a sixth centroid could split one of them. Would that raise the score?",
            ),
            Mistake("five_is_best", "C", "It may have, but nothing here rules out a better run with k = 5."),
            Mistake("more_rounds", "D", "It converged, so further rounds would change nothing."),
        ],
        hints=[
            "Take the five centroids that scored 410, and add a sixth on top of any point.",
            "Could that score more than 410? So is 455 the best that six can do?",
        ],
        explanation="Adding any sixth centroid to the five would score 410 at most, so 455 cannot be the best for six.",
    ),
)
