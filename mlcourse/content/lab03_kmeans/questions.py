"""The questions of lab 03."""

from mlcourse.algorithms import kmeans
from mlcourse.checking import Mistake, Question

_LINE, _START = [[1], [3], [5], [12], [16]], [[1], [6]]

QUESTIONS = (
    Question(
        "nearest_by_hand",
        kmeans.assign([[3, 0], [2, 4], [1, 2], [4, 5]], [[0, 0], [5, 2], [1, 6]]),
        mistakes=[
            Mistake(
                "manhattan",
                [0, 2, 0, 1],
                "The first point is a close call. Square the differences, then add.",
            ),
            Mistake("last_wins_tie", [1, 2, 0, 2], "The last point is a tie. Which index wins?"),
            Mistake("counts_from_one", [2, 3, 1, 2], "The centroids are numbered from 0."),
            Mistake(
                "gave_distances", [8, 5, 5, 10], "Those are the squared distances. Which centroid gave each?"
            ),
        ],
        hints=[
            "Make a table like the one above, with three rows of squared distances.",
            "Find each column's least.",
        ],
        explanation="The smallest squared distances are 8, 5, 5 and 10. The last is shared by m₁ and m₂.",
    ),
    Question(
        "first_move",
        kmeans.lloyd(_LINE, _START, 1)[0].ravel(),
        mistakes=[
            Mistake(
                "went_on", [3, 14], "That is further on. In the first round, which centroid is 5 nearer to?"
            ),
            Mistake("sums_only", [4, 33], "Those are the sums. Divide each by the size of its cluster."),
            Mistake("median", [2, 12], "A centroid is the mean of its points, not the middle one."),
            Mistake(
                "counts_centroid",
                [5 / 3, 9.75],
                "The old centroid is not a point, so leave it out of the mean.",
            ),
        ],
        hints=[
            "First give each of the five points to the nearer of 1 and 6.",
            "Then take the mean of each group.",
        ],
        explanation="The clusters are {1, 3} and {5, 12, 16}.",
    ),
    Question(
        "final_inertia",
        kmeans.inertia(_LINE, *kmeans.lloyd(_LINE, _START, 100)),
        mistakes=[
            Mistake("unsquared", 8, "Square each distance, and add up over both clusters."),
            Mistake("averaged", 3.2, "That is the mean. The inertia is the sum."),
            Mistake("one_round", 64, "That is after one round. Assign again: does any point change cluster?"),
            Mistake(
                "no_last_move", 37, "A point has just changed cluster, so the centroids must move again."
            ),
        ],
        hints=[
            "After the first move, one point changes its mind.",
            "Move again, then add the squared distances.",
        ],
        explanation="The clusters end as {1, 3, 5} and {12, 16}, with centroids 3 and 14: 4 + 0 + 4 + 4 + 4.",
    ),
    Question(
        "two_rings",
        "B",
        options="ABCD",
        mistakes=[
            Mistake("finds_rings", "A", "Your eye does. But where would the centroid of each ring be?"),
            Mistake(
                "lucky_start",
                "C",
                "Try to drag the centroids so that each gets one ring. What shape is the border?",
            ),
            Mistake("never_stops", "D", "It may creep for a while, but section 5 shows that it must stop."),
        ],
        hints=[
            "Play the explorer below to the end.",
            "Where are the points that are equally far from two centroids?",
        ],
        explanation="The border between two centroids is always straight, "
        "so no start can put one cluster inside another.",
    ),
)
