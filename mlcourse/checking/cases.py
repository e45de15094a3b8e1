"""The inputs that an exercise is tried on, with what the reference and each known mistake make of them."""

import zlib
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from mlcourse.checking.exercise import Exercise, Mistake
from mlcourse.checking.plain import Opaque, as_numbers, decode, encode, same
from mlcourse.checking.quiet import no_warnings

PUBLIC_SIZES = (*sorted([*range(1, 13)] * 3), 30, 260)
SECRET_SIZES = tuple(range(3, 13)) * 2
TINY_SIZES = (1, 2, 3) * 25
ATTEMPTS = 40  # at drawing one fair case

RAISES = Opaque("an error")


class Case:
    """One set of arguments. It is shared between judgements, so functions are given copies."""

    def __init__(self, exercise: Exercise, arguments: tuple, *, example: bool = False) -> None:
        self.exercise, self.example = exercise, example
        self.encoded = [encode(_native(argument)) for argument in arguments]
        self.arguments = decode(self.encoded)
        self.encoded_expected = encode(exercise.reference(*decode(self.encoded)))
        self.expected = decode(self.encoded_expected)
        for value in (*self.arguments, self.expected):
            if isinstance(value, Opaque):
                raise TypeError(f"{exercise.name} must take and return plain data, not {value}.")
        self._mistaken: dict[Mistake, Any] = {}

    @cached_property
    def numbers(self) -> np.ndarray:
        """Every number in the arguments."""
        blocks = [as_numbers(argument) for argument in self.arguments]
        return np.concatenate([[], *(block.ravel() for block in blocks if block is not None)])

    @cached_property
    def slack(self) -> float:
        if self.exercise.slack:
            return float(self.exercise.slack(*self.arguments))
        return 1e-12 * float(np.abs(self.numbers[np.isfinite(self.numbers)]).max(initial=0))

    @cached_property
    def effort(self) -> int:
        """Roughly how hard this is to work by hand: awkward numbers count for more than simple ones."""
        simple = (self.numbers * 4 == np.round(self.numbers * 4)) & (np.abs(self.numbers) < 1000)
        others = (argument for argument in self.arguments if as_numbers(argument) is None)
        return int(np.where(simple, 1, 6).sum()) + sum(len(repr(other)) // 12 for other in others)

    @cached_property
    def bulk(self) -> int:
        """Roughly how many items the arguments hold."""
        others = (argument for argument in self.arguments if as_numbers(argument) is None)
        return self.numbers.size + sum(len(repr(other)) // 3 for other in others)

    @cached_property
    def _canonical_expected(self) -> Any:
        canonical = self.exercise.canonical
        return canonical(self.expected, *self.arguments) if canonical else self.expected

    def canonical(self, result: Any) -> Any:
        if self.exercise.canonical is None:
            return result
        try:
            return self.exercise.canonical(result, *self.arguments)
        except Exception as error:
            return Opaque(str(error) if isinstance(error, ValueError) else "")

    def accepts(self, result: Any) -> bool:
        return same(self.canonical(result), self._canonical_expected, self.slack)

    def agree(self, result: Any, other: Any) -> bool:
        """Whether two results, right or wrong, come to the same thing."""
        ours, theirs = self.canonical(result), self.canonical(other)
        if isinstance(ours, Opaque) and isinstance(theirs, Opaque):
            ours, theirs = result, other
        return same(ours, theirs, self.slack)

    def result_of(self, mistake: Mistake) -> Any:
        if mistake not in self._mistaken:
            self._mistaken[mistake] = _attempt(mistake.wrong, decode(self.encoded))
        return self._mistaken[mistake]


def _native(argument: Any) -> Any:
    """Give integers the grader's 64 bits, even in a browser, where NumPy's usual size is 32.

    Small ones in a row may be labels, and keep the usual size, since there `np.bincount` may refuse 64.
    """
    if not isinstance(argument, np.ndarray) or argument.dtype not in (np.int64, np.intp):
        return argument
    are_labels = argument.ndim == 1 and np.abs(argument).max(initial=0) < 2**15
    return argument.astype(np.intp if are_labels else np.int64)


def _attempt(function: Callable, arguments: list) -> Any:
    with no_warnings():
        try:
            return decode(encode(function(*arguments)))
        except Exception:
            return RAISES


def cases_of(exercise: Exercise, secret: int | None) -> tuple[Case, ...]:
    """The examples, the random cases that everyone gets, and those that only the secret gives."""
    return _public(exercise) + (() if secret is None else _drawn(exercise, SECRET_SIZES, (2, abs(secret))))


def tiny_cases(exercise: Exercise) -> tuple[Case, ...]:
    """More small cases, among which to look for a simple one that shows a failure."""
    return _drawn(exercise, TINY_SIZES, (1,))


def spare_cases(exercise: Exercise) -> tuple[Case, ...]:
    """Return cases like the secret ones, which may be shown in their place."""
    return _drawn(exercise, SECRET_SIZES * 5, (3,))


@lru_cache(maxsize=256)
def _public(exercise: Exercise) -> tuple[Case, ...]:
    with no_warnings():
        examples = tuple(Case(exercise, example, example=True) for example in exercise.examples)
    if cases := examples + _drawn(exercise, PUBLIC_SIZES, (0,)):
        return cases
    raise ValueError(f"The random_case of {exercise.name} gave only None, so there is nothing to try.")


@lru_cache(maxsize=256)
def _drawn(exercise: Exercise, sizes: Iterable[int], seed: tuple[int, ...]) -> tuple[Case, ...]:
    if exercise.random_case is None:
        return ()
    rng, cases = np.random.default_rng([zlib.crc32(exercise.name.encode()), *seed]), []
    with no_warnings():
        for size in sizes:
            attempts = (exercise.random_case(rng, size) for _ in range(ATTEMPTS))
            arguments = next((attempt for attempt in attempts if attempt is not None), None)
            if isinstance(arguments, tuple):
                cases.append(Case(exercise, arguments))
            elif arguments is not None:
                raise TypeError(f"The random_case of {exercise.name} must return a tuple of arguments.")
    return tuple(cases)
