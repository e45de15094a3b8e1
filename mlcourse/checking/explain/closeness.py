"""How near a wrong result is to the right one. It guides the search, and is never evidence by itself."""

from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any

import numpy as np

from mlcourse.checking.trials.cases import RAISES, Case
from mlcourse.checking.trials.trial import Outcome
from mlcourse.checking.values.comparing import as_numbers, parts_of

KNOWN = 0.75  # for the result of a known mistake, which is likely to be one slip from right


def closeness(outcome: Outcome) -> float:
    """From 0, for an error, to 1, for a pass."""
    if outcome.right:
        return 1.0 if outcome.passed else 0.9
    if outcome.error:
        return 0.0
    near = nearness(outcome.result, outcome.case.expected)
    return KNOWN + near / 10 if is_known(outcome) else 0.1 + 0.65 * near


def is_known(outcome: Outcome) -> bool:
    return _rounded(outcome.result) in _known_results(outcome.case)


@lru_cache(maxsize=4096)
def _known_results(case: Case) -> frozenset:
    results = (case.result_of(mistake) for mistake in case.exercise.mistakes)
    return frozenset(_rounded(result) for result in results if result is not RAISES)


def _rounded(result: Any) -> Any:
    if isinstance(result, tuple):
        return tuple(map(_rounded, result))
    values = as_numbers(result)
    return repr(result) if values is None else (values.shape, (values.astype(np.float32) + 0).tobytes())


def nearness(got: Any, expected: Any) -> float:
    if got is None:
        return 0.0
    if isinstance(expected, tuple) and (parts := parts_of(got)) and len(parts) == len(expected):
        return sum(map(nearness, parts, expected)) / len(parts)
    values, target = as_numbers(got), as_numbers(expected)
    if values is None or target is None:
        likeness = SequenceMatcher(None, repr(got)[:80], repr(expected)[:80]).ratio()
        return likeness * (0.9 if type(got) is type(expected) else 0.3)
    if values.shape != target.shape:
        shared = len(set(values.round(6).ravel().tolist()) & set(target.round(6).ravel().tolist()))
        return 0.1 * (values.ndim == target.ndim) + 0.6 * shared / max(values.size, target.size, 1)
    values, target = values.ravel(), target.ravel()
    gaps = np.abs(values - target) / (np.abs(values) + np.abs(target) + 1e-300)
    gaps = np.where(gaps <= 1, gaps, 1.2)  # nan is worse than any number
    lengths = float(np.sqrt((values @ values) * (target @ target)))
    if target.size > 1 and lengths > 0 and abs(abs(values @ target) / lengths - 1) < 1e-9:
        return 0.85  # right but for a factor
    return 0.3 + 0.35 * float(np.count_nonzero(gaps < 1e-6) + (1 - gaps).sum()) / max(target.size, 1)
