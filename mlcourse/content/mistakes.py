"""Ways to state a known mistake that many exercises and questions share."""

from collections.abc import Callable, Iterable
from typing import Any

from mlcourse.checking import Mistake

TRUNCATES = (
    "With integer input, your result loses its fractions: an array of integers stays one, whatever is stored "
    "in it. Look at the `dtype` of the array that you fill in."
)

# One idea has one name and one piece of advice, in whichever lab or question it turns up.
ADVICE = {
    "no_axis": "You have one result for all of the numbers. NumPy uses every one unless it is given an `axis`.",
    "no_root": "These are the squares of what is wanted. Pythagoras has one more step.",
    "squared": "You use squared distances, where the plain ones are wanted.",
    "unsquared": "You use plain distances, where their squares are wanted, so far-off points count for too little.",
    "takes_root": "This is the distance itself. The lecture's measure is its square, so no root is needed.",
    "manhattan": "You add up absolute differences, the Manhattan way. Square each one, to measure in a straight line.",
    "sums_then_squares": "You add the differences before you square them, so a +3 and a -3 cancel.",
    "no_absolute": "Your differences keep their signs, so a step east cancels a step south. Every step counts.",
    "farthest": "You take the farthest, where the nearest is wanted. A larger distance means less alike.",
    "averaged": "You take a mean, where a plain total is wanted.",
    "median": "You take the median, or middle value, where the mean is wanted.",
    "middle_of_range": "This is halfway between the extremes. Every point should have an equal say.",
    "divides_by_features": "You divide by the number of features. Divide by the number of points.",
    "divides_by_all": "You divide by the number of all the points. Divide by the number in that cluster.",
    "divides_by_variance": "You divide by the variance, σ². The formula for σ ends with a square root.",
    "not_centred": "Subtract the mean before you divide, so that the result has mean 0.",
    "not_normalised": "Your numbers do not add up to 1, as chances must.",
    "flat_index": "`argmin` counts along a grid as if it were one long row. Turn that count into a row and a column.",
    "bias_at_end": "You take the bias from the end of `w`, so every feature meets the wrong weight. It is `w[0]`.",
    "zero_is_positive": "A sum of exactly 0 is not above 0, so it gives y = −1.",
    "sum_as_output": "You use the sum w·x where the output y belongs. y is only ever +1 or −1.",
    "bias_still": "The bias learns too. Its input is always 1.",
    "no_step": "Nothing moves only when y = c. Work out the sum again.",
    "last_row_only": "Only the last row has any effect. What each row does must add to what the earlier ones did.",
    "one_round": "That is after one round. Assign again: does anything change cluster?",
    "last_empty_vanishes": "You work out k from the labels, so an empty cluster at the end is lost. "
    "`centroids` knows what k is.",
    "uphill": "Your step goes up the gradient, so the error grows. Check the sign, and the order of y and c.",
    "no_eta": "Your step leaves out the learning rate η, which should scale all of it.",
    "sequential": "That is a sequential epoch. In a batch, every pattern is judged by the starting weights.",
    "halfway": "The average is over every pair, not just the closest and the farthest.",
    "wrong_count": "Your average divides by the number of points. How many pairs, one from each cluster, are there?",
    "four_neighbours": "You leave out the diagonals. The four cells there are neighbours too.",
    "wraps": "Your board wraps round, so that opposite edges touch. Here everything outside it is dead.",
    "wraps_through_minus_one": "The top row and left column see the far side: in Python, index -1 is the last item.",
    "born_with_two": "Two neighbours are enough to survive, but a birth needs exactly three.",
    "dies_with_two": "Your live cells die with two neighbours. Survival asks for less than birth does.",
    "no_overcrowding": "Your crowded cells live on. Too many neighbours are as fatal as too few.",
    "no_births": "None of your dead cells comes alive. One with exactly three live neighbours should.",
    "moves_away": "Your units move away from x. The gap is x − w, and it is added.",
    "winners_gap": "You move every unit along the winner's x − w. Each has its own gap to x.",
    "always_four": "A unit at the edge has fewer than four neighbours. Divide by how many it has.",
    "diagonals": "You include the diagonal neighbours. Unlike in Life, they do not count here.",
    "nearest_point": "You find the nearest point to each prototype. It is each point that needs its nearest prototype.",
    "counts_itself": "Your a counts the point itself. Divide the total by one less than the size of its cluster.",
    "all_other_points": "Your b is the mean over all the other clusters together. It is about the nearest one alone.",
    "nearest_other_point": "Your b is the distance to the nearest outside point. It is a mean over a whole cluster.",
    "farthest_cluster": "Your b uses the farthest cluster, which flatters every point. Take the nearest.",
    "sign_flipped": "Your sign is reversed. It is b − a, so that a well-placed point scores above 0.",
}


def usual(name: str, wrong: Any) -> Mistake:
    """Return a mistake with the advice that its name always has."""
    return Mistake(name, wrong, ADVICE[name])


def forms(name: str, wrongs: Iterable[Any], advice: str) -> list[Mistake]:
    """Return one mistake in each of the forms that it takes."""
    return [Mistake(name, wrong, advice) for wrong in wrongs]


def truncating(right: Callable, like: int = 0) -> Mistake:
    """Return the mistake of storing the right result in an array with the dtype of argument number `like`."""
    return Mistake("truncates", lambda *case: right(*case).astype(case[like].dtype), TRUNCATES)
