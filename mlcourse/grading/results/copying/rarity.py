"""How surprising it is that two students share something, going by how many others have it.

Surprise is counted in bits: something that one student in 256 has is worth 8. A crowd is a set of students, held
as an integer with a bit for each, so that crowds intersect quickly.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from math import log2

import numpy as np


def crowd(students: Iterable[int]) -> int:
    return sum(1 << int(student) for student in set(students))


class Holders:
    """Who has each feature, given each student's features."""

    def __init__(self, features: Sequence[Iterable[Hashable]]) -> None:
        self.size = len(features)
        self.of: dict[Hashable, list[int]] = defaultdict(list)
        for student, theirs in enumerate(features):
            for feature in theirs:
                self.of[feature].append(student)
        self._crowds: dict[Hashable, int] = {}

    def crowd(self, feature: Hashable) -> int:
        if feature not in self._crowds:
            self._crowds[feature] = crowd(self.of[feature])
        return self._crowds[feature]

    def overlaps(self, features: Iterable[Hashable]) -> np.ndarray:
        """How many of these each student has, of those that are shared at all."""
        shared = [self._arrays[feature] for feature in features if feature in self._arrays]
        return np.bincount(np.concatenate([np.arange(0), *shared]), minlength=self.size)

    @cached_property
    def _arrays(self) -> dict[Hashable, np.ndarray]:
        return {feature: np.array(students) for feature, students in self.of.items() if len(students) > 1}

    def surprise(self, features: Iterable[Hashable], left_out: int, overlap: int = 0) -> tuple[float, int]:
        """The bits that it takes to piece these together from the rest of the class, and how many nobody has.

        A stretch that any other student has whole counts once, by how many have it. So habits that go together,
        or a stock sentence, are one piece of evidence and not many. Each feature overlaps the next `overlap`.
        """
        rest = (1 << self.size) - 1 & ~left_out
        bits, unheard_of, holders, skip = 0.0, 0, rest, 0
        for feature in features:
            others = self.crowd(feature) & rest
            unheard_of += not others
            if skip:
                skip -= 1
            elif holders & others:
                holders &= others
            elif holders != rest:
                bits += self._bits(holders)
                holders, skip = (rest, overlap - 1) if overlap else (others or rest, 0)
        return bits + (self._bits(holders) if holders != rest else 0), unheard_of

    def _bits(self, holders: int) -> float:
        return log2((self.size - 1) / (holders.bit_count() + 1))


def few(size: int) -> int:
    """How many of a class can share something without its being the class's own."""
    return max(8, size // 20)
