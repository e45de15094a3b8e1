"""The one error that the command line reports as a sentence, without a traceback."""


class Problem(Exception):
    """Something that the person at the keyboard can put right."""
