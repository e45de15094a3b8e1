"""The questions of lab 04."""

from mlcourse.algorithms import kmeans
from mlcourse.checking import Mistake, Question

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
            *(
                Mistake("too_soon", k, "One more cluster would still bring a large gain. Work out how large.")
                for k in (3, 4)
            ),
            *(
                Mistake("too_late", k, "How much did that last cluster gain, compared with the early ones?")
                for k in (6, 7)
            ),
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
            Mistake("unsquared", 11, "Square each distance before adding up."),
            Mistake("averaged", 7.3, "That is the mean. The distortion is the sum."),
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
            Mistake("unsquared", [0, 1 / 8, 3 / 8, 4 / 8, 0], "Square the distances before sharing out."),
            Mistake("not_normalised", [0, 1, 9, 16, 0], "Good so far. Now make them add up to 1."),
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
