"""The questions of lab 02."""

import math

from mlcourse.algorithms import distances
from mlcourse.checking import Mistake, Question

_PIP, _SQUEAK, _WILFRED = [38, 3.7], [39, 3.8], [50, 3.72]

QUESTIONS = (
    Question(
        "which_are_clustering",
        "AD",
        options="ABCD",
        mistakes=[
            *(
                Mistake("only_one", letter, "That one is clustering. Is it the only job with no labels?")
                for letter in "AD"
            ),
            *(
                Mistake(
                    "grouping_is_clustering",
                    letters,
                    "The scans end up in groups, but who decided what the groups are?",
                )
                for letters in ("C", "AC", "CD", "ACD")
            ),
            *(
                Mistake("typed_is_unlabelled", letters, "What people typed in is each envelope's label.")
                for letters in ("B", "AB", "BD", "ABD")
            ),
            Mistake(
                "swapped", "BC", "Those two learn from right answers. Clustering has none to learn from."
            ),
            *(
                Mistake(
                    "labels_overlooked", letters, "Some of those learn from answers that people supplied."
                )
                for letters in ("ABC", "BCD", "ABCD")
            ),
        ],
        hints=[
            "For each job, ask whether anybody has supplied the right answers.",
            "Could you list the groups before seeing the data? If so, it is not clustering.",
        ],
        explanation="Nobody has named the events or the kinds of fan. The typists and the doctor supplied labels.",
    ),
    Question(
        "dis_by_hand",
        distances.squared_distance([2, -1, 5], [4, 2, -1]),
        mistakes=[
            Mistake("takes_root", 7, "That is the Euclidean distance. Dis is its square."),
            Mistake("unsquared", 11, "Square each difference before you add them up."),
            Mistake("sums_then_squares", 1, "The differences have cancelled. Square each one, and then add."),
            Mistake("two_features_only", 13, "There is a third feature too."),
            *(
                Mistake("lost_a_sign", total, "Mind the minus signs: from −1 to 2, say, is a gap of 3.")
                for total in (21, 29, 41)
            ),
        ],
        hints=["Write down the three differences first.", "Square each, and add. No root is needed."],
        explanation="The differences are −2, −3 and 6, and 4 + 9 + 36 = 49.",
    ),
    Question(
        "nearest_cafe",
        [0, 1],
        mistakes=[
            Mistake(
                "always_euclidean", [0, 0], "The taxi cannot go diagonally. Count the blocks to each café."
            ),
            Mistake(
                "always_manhattan", [1, 1], "For Euclidean distance, square the differences before adding."
            ),
            *(
                Mistake("gave_distances", [far, 5], "Those are the distances. Give the numbers of the cafés.")
                for far in (4.2, 4.24, 18**0.5, 18)
            ),
            Mistake("swapped", [1, 0], "Check the order: Euclidean comes first."),
            Mistake("no_absolute", [0, 2], "Going four blocks west is still four blocks. Drop the signs."),
        ],
        hints=[
            "Make a table, with a column for each café and a row for each measure.",
            "Squared distances will do for the first row, because they have the same winner.",
        ],
        explanation="The squared distances are 18, 25 and 20, but the taxi rides are 6, 5 and 6 blocks.",
    ),
    Question(
        "distinct_pairs",
        math.comb(100, 2),
        mistakes=[
            Mistake("whole_table", 10_000, "That is every entry. Some are 0, and the rest come in twos."),
            Mistake("both_halves", 9_900, "You have left out the diagonal, but counted each pair twice."),
            Mistake("half_the_table", 5_000, "Nearly. Take away the diagonal before you halve."),
            Mistake("with_diagonal", 5_050, "Nearly. A point's distance from itself needs no measuring."),
            Mistake(
                "one_each", 100, "Three points took three, but try four points: how many pairs are there?"
            ),
        ],
        hints=[
            "How many entries has the table, and how many of them are on the diagonal?",
            "Each of the others appears twice.",
        ],
        explanation="It is n(n − 1)/2. Ten times the points take about a hundred times the work, as lab 05 will find.",
    ),
    Question(
        "in_kilograms",
        [distances.squared_distance(_PIP, other) for other in (_SQUEAK, _WILFRED)],
        decimals=2,
        mistakes=[
            Mistake("takes_root", [1.005, 12], "Those are the Euclidean distances. Dis takes no root."),
            Mistake("mass_unsquared", [1.1, 144.02], "The difference in mass is squared too."),
            Mistake(
                "scaled_the_total", [10.001, 0.544], "Convert only the masses, and do so before squaring."
            ),
            Mistake("rounded_away", [1, 144], "The masses still add a little. Keep two decimal places."),
            Mistake("swapped", [144, 1.01], "Check the order: Squeak comes first."),
        ],
        hints=["Pip is now the point (38, 3.7).", "A difference of 100 g is 0.1 kg. What is its square?"],
        explanation="They are 1² + 0.1² and 12² + 0.02². Now the bill decides, and the mass hardly counts.",
    ),
    Question(
        "z_by_hand",
        distances.standardise([1, 3, 4, 5, 7]),
        decimals=2,
        mistakes=[
            Mistake("centred_only", [-3, -1, 0, 1, 3], "The mean is now 0. Next, divide by σ."),
            Mistake(
                "divides_by_variance",
                [-0.75, -0.25, 0, 0.25, 0.75],
                "You divided by σ². The formula for σ ends with a square root.",
            ),
            Mistake(
                "sample_deviation",
                [gap / math.sqrt(5) for gap in (-3, -1, 0, 1, 3)],
                "Your σ divides by n − 1, as some calculators do. Here it divides by n.",
            ),
            Mistake("not_centred", [0.5, 1.5, 2, 2.5, 3.5], "Subtract the mean before you divide."),
            Mistake(
                "backwards", [1.5, 0.5, 0, -0.5, -1.5], "A value below the mean should come out negative."
            ),
        ],
        hints=[
            "Find the mean, and subtract it from each value.",
            "Square those five gaps, take their mean, and then its root. That is σ.",
        ],
        explanation="The mean is 4. The squared gaps 9, 1, 0, 1 and 9 have a mean of 4, so σ = 2.",
    ),
    Question(
        "groups_within_groups",
        "D",
        options="ABCD",
        mistakes=[
            Mistake(
                "partition", "A", "A partition could show the two, or the six. Can it show both at once?"
            ),
            Mistake("merging_only", "B", "Merging does give it. Now compare the two trees in the diagram."),
            Mistake(
                "splitting_only", "C", "Splitting does give it. Now compare the two trees in the diagram."
            ),
        ],
        hints=["Which of the three diagrams show a group inside another group?"],
        explanation="Both build a hierarchy, from opposite ends. One level of it has two groups, and another six.",
    ),
)
