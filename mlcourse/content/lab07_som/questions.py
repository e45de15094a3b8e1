"""The questions of lab 07."""

import numpy as np

from mlcourse.algorithms import som
from mlcourse.checking import Mistake, Question

_SMALL_MAP = np.array([[[1, 6], [4, 7], [8, 8]], [[2, 1], [5, 3], [9, 2]]])

QUESTIONS = (
    Question(
        "winner_by_hand",
        som.best_matching_unit(_SMALL_MAP, np.array([8, 4])),
        mistakes=[
            Mistake("column_first", [2, 1], "The row comes first, and then the column."),
            Mistake("gave_weights", [9, 2], "Those are the winner's weights. What is its place on the grid?"),
            Mistake("counts_from_one", [2, 3], "Rows and columns are numbered from 0."),
            Mistake("first_feature", [0, 2], "That unit matches the first feature. The distance uses both."),
        ],
        hints=["Find (8, 4) in the picture, and work out its squared distance to the three units around it."],
        explanation="Its weights are (9, 2), at a squared distance of 5. The runner-up, (1, 1), is at 10.",
    ),
    Question(
        "pull_by_hand",
        [3, 16, 9],
        mistakes=[
            Mistake(
                "only_winner", [2, 18, 9], "The winner is right. The other units move too, by their share h."
            ),
            Mistake("no_eta", [4, 14, 10], "Each step is η × h × (x − w). It looks as if η is missing."),
            Mistake("no_h", [6, 14, 9], "Every unit went halfway. Only the winner gets the full η."),
            Mistake(
                "near_in_weight",
                [4, 17, 9],
                "h goes by places on the grid, not by weights. Which unit is next door to the winner?",
            ),
            Mistake(
                "winners_gap",
                [2.25, 18.5, 9],
                "Each unit moves by a share of its own x − w, not the winner's.",
            ),
            Mistake("moves_away", [1, 20, 7], "Those moved away from x. The gap is x − w, and it is added."),
        ],
        hints=[
            "The winner is the unit whose weight is nearest to 10. How many steps from it is each of the others?",
            "For each unit, work out x − w, multiply by η and by h, and add that to w.",
        ],
        explanation="The last unit wins, so h is 0.25, 0.5 and 1. The gaps 8, −8 and 2 give steps of 1, −2 and 1.",
    ),
    Question(
        "no_neighbours",
        "A",
        options="ABCD",
        mistakes=[
            Mistake(
                "orders_slowly", "B", "If only the winner moves, what would ever make grid neighbours alike?"
            ),
            Mistake(
                "bunches", "C", "That happens when every unit follows every input, which needs a large σ."
            ),
            Mistake("frozen", "D", "The winner has g = 0, so its h is 1 however small σ is."),
        ],
        hints=["Which part of the rule uses the grid? What is left if you take that part away?"],
        explanation="Each unit settles among the points that it wins, much as a centroid does. The grid plays no part.",
    ),
    Question(
        "u_by_hand",
        som.u_matrix(np.array([[[1], [3], [13]], [[5], [6], [15]]]))[0],
        mistakes=[
            Mistake(
                "sums", [6, 15, 12], "Those are the sums. Divide each by the unit's number of neighbours."
            ),
            Mistake("always_four", [1.5, 3.75, 3], "A unit at an edge has fewer than four neighbours."),
            Mistake("own_row_only", [2, 6, 10], "The unit below is a neighbour too."),
            Mistake("diagonals", [11 / 3, 5.8, 19 / 3], "Unlike in Life, the diagonals do not count here."),
        ],
        hints=["The top left unit has two neighbours, with weights 3 and 5. How far is each from its own 1?"],
        explanation="They are the means of (2, 4), of (2, 10, 3) and of (10, 2).",
    ),
)
