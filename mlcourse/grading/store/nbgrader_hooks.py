"""Two states of a course that nbgrader's own code fails on, and for which it has no setting."""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any


@cache
def tolerate() -> None:
    """A timestamp.txt that holds no time means that the time is unknown, and an extension needs a due date."""
    from nbgrader.api import SubmittedAssignment
    from nbgrader.apps.api import NbGraderAPI
    from nbgrader.coursedir import CourseDirectory

    NbGraderAPI.get_submitted_timestamp = _or_none(
        NbGraderAPI.get_submitted_timestamp, ValueError, OverflowError
    )
    # For a bad time, this one calls a method that it lacks.
    CourseDirectory.get_existing_timestamp = _or_none(
        CourseDirectory.get_existing_timestamp, AttributeError, OverflowError
    )
    SubmittedAssignment.duedate = property(_or_none(SubmittedAssignment.duedate.fget, TypeError))


def _or_none(method: Callable[..., Any], *failures: type[Exception]) -> Callable[..., Any]:
    @wraps(method)
    def tolerant(*arguments: Any, **keywords: Any) -> Any:
        try:
            return method(*arguments, **keywords)
        except failures:
            return None

    return tolerant
