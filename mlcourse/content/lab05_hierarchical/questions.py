"""The questions of lab 05."""

from mlcourse.algorithms import ahc
from mlcourse.checking import Mistake, Question

_MARKS = [[2], [6], [11], [19], [21]]

QUESTIONS = (
    Question(
        "three_linkages",
        [
            ahc.cluster_distance([[1], [4]], [[6], [8], [13]], name)
            for name in ("single", "complete", "average")
        ],
        mistakes=[
            Mistake("swapped", [12, 2, 6.5], "Single linkage comes first, and it takes the closest pair."),
            Mistake(
                "wrong_count", [2, 12, 7.8], "Divide by the number of pairs, not by the number of points."
            ),
            Mistake(
                "halfway",
                [2, 12, 7],
                "The average is over every pair, not just the closest and the farthest.",
            ),
            Mistake("summed", [2, 12, 39], "The last is the sum of the distances. Take their mean."),
        ],
        hints=[
            "List the distance from each point of A to each point of B. There are six.",
            "Then take the least, the greatest and the mean of your list.",
        ],
        explanation="The six distances are 5, 7, 12, 2, 4 and 9, which add up to 39.",
    ),
    Question(
        "complete_heights",
        ahc.merge_heights(_MARKS, "complete"),
        mistakes=[
            Mistake(
                "single",
                ahc.merge_heights(_MARKS, "single"),
                "That is single linkage. Complete linkage measures between two clusters' farthest members.",
            ),
            Mistake(
                "larger_mark",
                [2, 4, 5, 10],
                "You let the larger mark stand for each cluster. Keep all its marks, and use the farthest pair.",
            ),
            Mistake(
                "wrong_side",
                [2, 4, 10, 19],
                "Look again at the third merge. Measure from 11 to both pairs: the smaller distance still wins.",
            ),
            Mistake(
                "left_to_right", [4, 2, 9, 19], "The closest pair merges first, wherever it is in the list."
            ),
        ],
        hints=[
            "The first two merges each join two lone marks.",
            "How far is 11 from the farthest member of each pair? It joins the pair for which that is less.",
        ],
        explanation="19 joins 21, and 2 joins 6. Then 11 is 9 from {2, 6} and 10 from {19, 21}. Last comes 21 − 2.",
    ),
    Question(
        "clusters_left",
        5,
        mistakes=[
            Mistake(
                "merges_at_threshold", 4, "Does the merge at exactly 5 happen? The test is d < threshold."
            ),
            Mistake("counts_merges", 3, "That is the number of merges. How many clusters do they leave?"),
            Mistake("equal_heights_once", 6, "There are two merges at height 2, and both of them happen."),
        ],
        hints=["You start with eight clusters, and each merge leaves one fewer."],
        explanation="Only the merges at 1, 2 and 2 are below 5, and 8 − 3 = 5.",
    ),
    Question(
        "trail_of_points",
        "C",
        options="ABCD",
        mistakes=[
            Mistake(
                "finds_groups",
                "A",
                "Your eye does that. But single linkage needs only one close pair, and the trail is full of them.",
            ),
            Mistake("finds_trail", "B", "The trail touches both groups, so it merges with them early on."),
            Mistake("random_start", "D", "That is k-means. Nothing in AHC is random."),
        ],
        hints=["Two clusters are left just before the last merge. Which gap is the last to be crossed?"],
        explanation="Short steps lead from one group to the other, so the widest gap is the one round the stray point.",
    ),
)
