"""Bad input gets one line and no traceback: a UserError on the command line, and an InputError in a notebook."""

import functools
from collections.abc import Callable
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class UserError(Exception):
    """Something that the person at the keyboard can put right."""


class InputError(ValueError):
    def _render_traceback_(self) -> list[str]:
        """A notebook shows this in place of the traceback."""
        return [str(self)]


class UnknownName(InputError, UserError):
    """There is no exercise, question or lab of that name."""


def plain_errors(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    @functools.wraps(function)
    def checked(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        try:
            return function(*arguments, **options)
        except ValueError as error:
            raise InputError(str(error)) from error

    return checked
