"""Twists on lab 07."""

from numpy.random import Generator

from mlcourse.checking.dice import pick, tied, whole
from mlcourse.content.twist import Slip, Variation, features, measure, numbers, twist

LAB = "07_som"
# The ways to count the distance g on the grid, from the steps down and across.
GRID_DISTANCES = (
    ("the difference in rows plus the difference in columns", "down + across"),
    ("the greater of the difference in rows and the difference in columns", "np.maximum(down, across)"),
)


def _shape(rng: Generator, size: int) -> tuple[int, int]:
    return (2, 2) if size <= 2 else (whole(rng, 1, min(size, 7)), whole(rng, 2, min(size, 7)))


@twist(LAB, "neighbourhood", "Another neighbourhood")
def other_neighbourhood(rng: Generator) -> Variation:
    (words, distance), power = pick(rng, *GRID_DISTANCES), whole(rng, 1, 3)
    scale, reach = whole(rng, 2, 9), whole(rng, 2, 5)
    raised = f"^{power}" * (power > 1)

    def case(rng: Generator, size: int) -> tuple:
        shape = (2, 3) if size <= 2 else _shape(rng, size + 2)
        return shape, (whole(rng, 0, shape[0] - 1), whole(rng, 0, shape[1] - 1)), pick(rng, 0.5, 1.5, 2, 3)

    return Variation(
        f"`shape` is (rows, cols), and `winner` is (row, col). Let $g$ be a unit's grid distance from the winner, "
        rf"counted as {words}. Return the (rows, cols) array of $h = 1 / (1 + {scale} (g / \sigma){raised})$, but with "
        f"$h = 0$ wherever $g > {reach}$.",
        "How strongly each unit follows the winner.",
        f"""
        rows, cols = np.indices(shape)
        down, across = np.abs(rows - winner[0]), np.abs(cols - winner[1])
        g = {distance}
        return np.where(g > {reach}, 0, 1 / (1 + {scale} * (g / sigma) ** {power}))
        """,
        case,
        [
            Slip(
                "straight_line",
                f"g = {distance}",
                "g = np.hypot(down, across)",
                "You measure g in a straight line.",
            ),
            Slip("edge", "g > ", "g >= ", f"A unit at exactly g = {reach} still follows."),
            Slip("no_limit", f"g > {reach}", "False", f"Beyond g = {reach}, h should be 0."),
        ],
        [((1, 7), (0, 0), 2)],
    )


@twist(LAB, "pull_towards", "A pull with a push around it", minutes=8)
def pull_and_push(rng: Generator) -> Variation:
    (words, distance), near, far = pick(rng, *GRID_DISTANCES), whole(rng, 2, 9) / 10, whole(rng, 1, 6) / 20

    def case(rng: Generator, size: int) -> tuple | None:
        shape, d = ((1, 3), 1) if size <= 2 else (_shape(rng, size), features(rng, size))
        weights, x = numbers(rng, size, *shape, d), numbers(rng, size, d)
        clear = not tied(((weights - x) ** 2).sum(axis=2).ravel())
        return (weights, x, pick(rng, 0.1, 0.5, 0.8), pick(rng, 1, 1, 1.5, 2)) if clear else None

    return Variation(
        "`weights` is (rows, cols, d), and `x` is (d,). The winner is the unit nearest to `x` by Euclidean distance, "
        f"and will not be tied. Let $g$ be a unit's distance from the winner on the grid, counted as {words}. The "
        rf"strength $h$ is 1 for the winner, {near} for the other units with $g \leq \sigma$, and $-{far}$ for all the "
        r"rest. Return the array of every unit's $w + \eta h (x - w)$.",
        "Pull the winner and its neighbours towards x, and push the rest away.",
        f"""
        squared = ((weights - x) ** 2).sum(axis=2)
        row, col = np.unravel_index(squared.argmin(), squared.shape)
        rows, cols = np.indices(squared.shape)
        down, across = np.abs(rows - row), np.abs(cols - col)
        g = {distance}
        h = np.where(g == 0, 1, np.where(g <= sigma, {near}, -{far}))
        return weights + eta * h[:, :, np.newaxis] * (x - weights)
        """,
        case,
        [
            Slip("edge", "g <= sigma", "g < sigma", "A unit at exactly g = σ is pulled."),
            Slip("no_push", f"-{far}", "0", "The distant units should be pushed away."),
            Slip("winner_like_neighbours", "g == 0", "False", "The winner itself has h = 1."),
        ],
    )


@twist(LAB, "u_matrix", "Another U-matrix", minutes=8)
def other_u_matrix(rng: Generator) -> Variation:
    distance, summary = measure(rng), pick(rng, "max", "min", "median")
    words = {"max": "greatest", "min": "least", "median": "median"}[summary]
    return Variation(
        f"{distance.words} `weights` is (rows, cols, 3), with at least two units. Return a (rows, cols) array with the "
        f"**{words}** of the distances from each unit's weights to those of the units directly above, below and beside "
        "it. A unit at an edge has fewer such neighbours.",
        f"Each unit's {words} weighted distance to the units next to it.",
        f"""
        rows, cols = weights.shape[:2]
        heights = np.zeros((rows, cols))
        for row, col in np.ndindex(rows, cols):
            beside = [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
            others = np.array([weights[r, c] for r, c in beside if 0 <= r < rows and 0 <= c < cols])
            heights[row, col] = np.{summary}({distance.code("others - weights[row, col]")})
        return heights
        """,
        lambda rng, size: (numbers(rng, size, *_shape(rng, size), 3),),
        [
            *distance.slips,
            Slip("mean", f"= np.{summary}(", "= np.mean(", f"You take the mean. Take the {words}."),
            Slip(
                "wraps",
                "0 <= r < rows and 0 <= c",
                "r < rows and c",
                "An index of −1 wraps round to the far edge.",
            ),
        ],
    )
