"""The questions of lab 01."""

from mlcourse.algorithms import perceptron
from mlcourse.checking import Mistake, Question

_STEP = ([1, 2, -1], [3, 1], -1)
_EPOCH = ([0, 0, 0], [[2, 1], [1, 3], [-1, 1]], [1, 1, -1], 1)

QUESTIONS = (
    Question(
        "three_outputs",
        perceptron.predict([-2, 1, 2], [[3, 1], [0, 1], [3, -1]]),
        mistakes=[
            Mistake("gave_the_sums", [3, 0, -1], "Those are the sums. Now pass each one through f."),
            Mistake("zero_is_positive", [1, 1, -1], "One of the sums is exactly 0. Is that above 0?"),
            Mistake("zero_output", [1, 0, -1], "The output is never 0. Look at what f does with a sum of 0."),
            Mistake("zero_one_outputs", [1, 0, 0], "The two outputs here are +1 and −1, never 0."),
            Mistake("no_bias", [1, 1, 1], "It looks as if the bias is missing. Every sum starts with w₀."),
        ],
        hints=[
            "The first weight is the bias: each sum is −2 + 1·x₁ + 2·x₂.",
            "Then ask of each sum: is it above 0?",
        ],
        explanation="The sums are 3, 0 and −1. The second point is on the boundary, which counts as −1.",
    ),
    Question(
        "step_by_hand",
        perceptron.update_weights(*_STEP, 0.5),
        mistakes=[
            Mistake("uphill", [1.5, 3.5, -0.5], "That step goes uphill. The rule subtracts the gradient."),
            Mistake(
                "no_half",
                perceptron.update_weights(*_STEP, 1),
                "That is twice the step. Use both η and the ½.",
            ),
            Mistake("bias_still", [1, 0.5, -1.5], "The bias learns too. Its input is always 1."),
            Mistake("no_step", _STEP[0], "Nothing moves only when y = c. Work out the sum again."),
        ],
        hints=["Find the sum, then y, then ½(y − c).", "The inputs are (1, 3, 1), counting the bias's 1."],
        explanation="The sum is 6, so y = +1 and ½(y − c) = 1. The step takes away 0.5 × (1, 3, 1).",
    ),
    Question(
        "doubled_eta",
        "C",
        options="ABCD",
        mistakes=[
            Mistake(
                "faster",
                "A",
                "That can happen from other starts. But from zero, what is a step big compared with?",
            ),
            Mistake(
                "overshoots", "B", "Compare the two runs after their first update. Do any outputs differ?"
            ),
            Mistake(
                "new_boundary", "D", "Put doubled weights into the formulas for the slope and the intercept."
            ),
        ],
        hints=[
            "Set all three Start weights to 0. Play with η = 0.1, note the result, and repeat with 0.2.",
            "From zero, the weights are just a sum of steps, and every step has η in it.",
        ],
        explanation="From zero, doubling η doubles every weight at every step, which changes the sign of no sum. "
        "η matters only in comparison with the starting weights.",
    ),
    Question(
        "batch_by_hand",
        perceptron.batch_epoch(*_EPOCH),
        mistakes=[
            Mistake(
                "sequential",
                perceptron.sequential_epoch(*_EPOCH),
                "That is a sequential epoch. In a batch, every pattern is judged by the starting weights.",
            ),
            Mistake(
                "all_wrong", [1, 4, 3], "A sum of 0 gives y = −1, so one of the patterns is already right."
            ),
            Mistake(
                "uphill",
                [-2, -3, -4],
                "Check the signs: ½(y − c) is negative here, and the rule subtracts it.",
            ),
            Mistake("bias_still", [0, 3, 4], "The bias learns too. Its input is always 1."),
            Mistake("zero_is_positive", [-1, 1, -1], "A sum of exactly 0 gives y = −1, not +1."),
        ],
        hints=[
            "With zero weights every sum is 0. Which patterns are wrong?",
            "Add up the wrong patterns' changes.",
        ],
        explanation="Every output is −1, so the first two patterns are wrong, and add (1, 2, 1) and (1, 1, 3).",
    ),
)
