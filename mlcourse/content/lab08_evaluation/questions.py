"""The questions of lab 08."""

from mlcourse.algorithms import evaluation
from mlcourse.checking import Mistake, Question

_POINTS = [[0, 0], [6, 8], [10, 1], [10, 3], [14, 1], [14, 3]]

QUESTIONS = (
    Question(
        "errors_by_hand",
        evaluation.cluster_errors(_POINTS, [[3, 4], [12, 2]], [0, 0, 1, 1, 1, 1]),
        mistakes=[
            Mistake("averaged", [25, 5], "Those are per point. Eₖ is the sum over the cluster's points."),
            Mistake("unsquared", [10, 8.94], "Those add up plain distances. Eₖ adds up their squares."),
            Mistake(
                "first_feature",
                [18, 16],
                "That uses only the first coordinate. Add the second's squares too.",
            ),
            Mistake("swapped", [20, 50], "Cluster 0 comes first."),
        ],
        hints=[
            "A centroid is the mean of each coordinate. The first is (3, 4).",
            "For each point, square its two differences from its own centroid. Add them all up.",
        ],
        explanation="The centroids are (3, 4) and (12, 2), so the errors are 25 + 25 and 5 + 5 + 5 + 5.",
    ),
    Question(
        "newcomers_error",
        evaluation.quantisation_error([0, 7, 11], [2, 14]),
        mistakes=[
            Mistake("unsquared", 10, "Square each distance before you add."),
            Mistake("averaged", 38 / 3, "That is the mean. This error is the total."),
            Mistake("averaged", 12.67, "That is the mean. This error is the total."),
            Mistake("squares_the_sum", 100, "Square each distance first, and then add."),
            Mistake("wrong_prototype", 62, "Look again at 7. Which prototype is it nearer to?"),
            Mistake(
                "nearest_point",
                13,
                "Each of the three points needs its nearest prototype, so there are three terms.",
            ),
        ],
        hints=["Give each point to the nearer of 2 and 14, and leave the prototypes where they are."],
        explanation="0 and 7 go to 2, and 11 goes to 14: 4 + 25 + 9.",
    ),
    Question(
        "silhouette_by_hand",
        0.6,
        decimals=2,
        mistakes=[
            Mistake(
                "counts_itself",
                11 / 15,
                "a is a mean over the other points of the cluster, and there are two.",
            ),
            Mistake(
                "all_other_points",
                13 / 17,
                "b is a mean over one cluster, the nearest, not over all the rest.",
            ),
            Mistake(
                "nearest_other_point",
                0.5,
                "b is the mean distance to a whole cluster, not to its nearest point.",
            ),
            Mistake(
                "farthest_cluster",
                5 / 6,
                "Work out the mean distance to both other clusters, and keep the smaller.",
            ),
            Mistake("sign_flipped", -0.6, "The top of the fraction is b − a."),
            Mistake("squared", 21 / 26, "The silhouette uses plain distances, not their squares."),
        ],
        hints=[
            "a is the mean distance from 6 to 7 and 9.",
            "Find the mean distance from 6 to {0, 2}, and to {16, 20}.",
        ],
        explanation="a = (1 + 3) / 2 = 2. The other clusters are 5 and 12 away on average, so b = 5 and s = 3 / 5.",
    ),
    Question(
        "scoring_the_rings",
        "D",
        options="ABCD",
        mistakes=[
            Mistake(
                "knows_the_truth", "A", "The silhouette never sees the true groups. It sees only distances."
            ),
            Mistake(
                "sees_the_gap",
                "B",
                "a and b are means over whole clusters. From the outer ring, which ring is nearer on average?",
            ),
            Mistake(
                "same_k",
                "C",
                "The score depends on which points are together, not just on how many clusters.",
            ),
        ],
        hints=[
            "Take a point on the outer ring. Estimate its mean distance to its own ring, and to the inner one."
        ],
        explanation="A point on the outer ring is nearer, on average, to the inner ring, so it scores below 0.",
    ),
)
