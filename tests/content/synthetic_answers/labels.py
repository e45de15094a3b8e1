"""Synthetic answers in students' styles, each model-labelled as right or wrong from the exercise's text."""

ANSWERS = []  # the exercise, the function, whether it is right, and the mistake that a report may name


def right(exercise):
    return lambda answer: ANSWERS.append((exercise, answer, True, None)) or answer


def wrong(exercise, mistake=None):
    return lambda answer: ANSWERS.append((exercise, answer, False, mistake)) or answer
