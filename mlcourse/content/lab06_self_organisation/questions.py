"""The questions of lab 06."""

from mlcourse.algorithms import life
from mlcourse.checking import Mistake, Question

QUESTIONS = (
    Question(
        "who_is_in_charge",
        "D",
        options="ABCD",
        mistakes=[
            Mistake(
                "follows_a_plan", "A", "Somebody drew the chart, so the pattern was planned from outside."
            ),
            Mistake("follows_a_leader", "B", "Everybody follows one leader. Look for a case that has none."),
            Mistake(
                "follows_a_teacher", "C", "The right answers guide it from outside: that is supervision."
            ),
        ],
        hints=["In which one does each part respond only to its neighbours, with no plan of the result?"],
        explanation="Each walker follows a local rule, and nobody sets out to make lanes.",
    ),
    Question(
        "top_row_counts",
        life.count_neighbours([[1, 1, 0, 1], [0, 1, 1, 0], [1, 0, 0, 1]])[0],
        mistakes=[
            Mistake("counts_itself", [3, 4, 4, 2], "A live cell is not one of its own neighbours."),
            Mistake("four_neighbours", [1, 2, 3, 0], "The cells on the diagonals are neighbours too."),
            Mistake("wraps", [5, 4, 5, 4], "The board does not wrap round. Everything outside it is dead."),
        ],
        hints=[
            "A corner cell has only three neighbours on the board, and the others in the top row have five."
        ],
        explanation="The third cell has the most, although it is dead itself: one on each side and two below.",
    ),
    Question(
        "next_by_hand",
        life.next_generation([[1, 1, 0], [1, 1, 1], [0, 0, 0]]),
        mistakes=[
            Mistake(
                "gave_counts",
                [[3, 4, 3], [3, 4, 2], [2, 3, 2]],
                "Those are the counts, and they are right. Now apply the rules to each cell.",
            ),
            Mistake(
                "no_overcrowding",
                [[1, 1, 1], [1, 1, 1], [0, 1, 0]],
                "What happens to a live cell with four neighbours?",
            ),
            Mistake(
                "no_births", [[1, 0, 0], [1, 0, 1], [0, 0, 0]], "Count for the dead cells too: some are born."
            ),
            Mistake(
                "born_with_two",
                [[1, 0, 1], [1, 0, 1], [1, 1, 1]],
                "Two neighbours are enough to survive, but a birth needs exactly three.",
            ),
            Mistake(
                "dies_with_two",
                [[1, 0, 1], [1, 0, 0], [0, 1, 0]],
                "A live cell with two neighbours survives.",
            ),
        ],
        hints=[
            "Make a 3 × 3 table of counts from the old board. Its top row is 3, 4, 3.",
            "A 3 always means alive. A 2 means no change. Anything else means dead.",
        ],
        explanation="The counts are 3 4 3, 3 4 2 and 2 3 2. Two cells die of overcrowding, and two are born.",
    ),
    Question(
        "glider_journey",
        [15, 15],
        mistakes=[
            Mistake("every_generation", [60, 60], "How many generations does it take to move one square?"),
            Mistake(
                "counts_pictures", [12, 12], "There are five pictures, but only four steps between them."
            ),
            Mistake(
                "every_other_generation",
                [30, 30],
                "At generation 2 it is a mirror image. When is it first the very same shape again?",
            ),
        ],
        hints=["Follow the glider's bottom row and right-hand column from generation 0 to generation 4."],
        explanation="It goes one row down and one column right in every 4 generations, and 60 ÷ 4 = 15.",
    ),
    Question(
        "gun_population",
        86,
        mistakes=[
            Mistake("gliders_only", 50, "That counts the gliders. The gun is still there too."),
            Mistake("one_cell_each", 46, "That adds one cell for each glider. How many cells has a glider?"),
            Mistake(
                "one_glider_short",
                81,
                "The first glider is made by generation 30, the second by 60, and so on.",
            ),
        ],
        hints=["How many gliders has it made by then, and how many live cells has each?"],
        explanation="The gun is back to its 36 cells, and has made 10 gliders of 5 cells each.",
    ),
    Question(
        "following_the_crowd",
        "B",
        options="ABCD",
        mistakes=[
            Mistake(
                "all_agree",
                "A",
                "A cell sees only its own block. Deep in a patch of 1s, what could ever change its mind?",
            ),
            Mistake("stays_random", "C", "Think of a lone 1 among 0s. Does it last for even one round?"),
            Mistake("chessboard", "D", "That would need cells that try to differ from their neighbours."),
        ],
        hints=[
            "Try the rule on a lone 1 among 0s, and then on a cell beside a straight border between 1s and 0s."
        ],
        explanation="Specks are outvoted, but a cell on a straight border wins its vote by 6 to 3.",
    ),
)
