"""How much two students' words or code overlap, and how surprising that is in this class."""

import builtins
import keyword
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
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


MAX_READ = 20_000  # characters of one answer

Phrase = tuple[str, ...]

_TOKEN = re.compile(
    r"(?P<comment>#[^\n]*)"
    r"|(?P<docstring>\"\"\"[\s\S]*?(?:\"\"\"|\Z)|'''[\s\S]*?(?:'''|\Z))"
    r"|(?P<text>\"[^\"\n]*\"|'[^'\n]*')"
    r"|(?P<number>\d[\w.]*)|(?P<attribute>\.\s*\w+)|(?P<name>\w+)|\S"
)
_FIXED = {*keyword.kwlist, *dir(builtins), "np", "axis", "dtype"}


def phrases(text: str) -> list[Phrase]:
    """Each different run of three words, in order, whatever the case and punctuation."""
    words = re.findall(r"[^\W_]+", text[:MAX_READ].casefold())
    return list(dict.fromkeys(zip(words, words[1:], words[2:], strict=False)))


@dataclass(frozen=True)
class Code:
    shape: tuple[str, ...]  # its tokens, with each variable numbered by where it first appears
    names: tuple[str, ...]
    comments: tuple[str, ...]

    @property
    def is_function(self) -> bool:
        return "def" in self.shape or "lambda" in self.shape

    def turns(self) -> set[Phrase]:
        """Each run of four tokens, with all variables alike."""
        plain = ["$" if token.startswith("$") else token for token in self.shape]
        return set(zip(plain, plain[1:], plain[2:], plain[3:], strict=False))


@lru_cache(maxsize=4096)
def read_code(source: str, *, numbers: bool = True) -> Code:
    """This goes by the text, so it works on code that does not parse."""
    shape, comments = [], []
    names: dict[str, str] = {}
    for found in _TOKEN.finditer(source[:MAX_READ]):
        token, sort = found[0], found.lastgroup
        if sort in ("comment", "docstring"):
            comments.append(token.strip("#\"' \n"))
        elif sort == "name" and token not in _FIXED:
            shape.append(names.setdefault(token, f"${len(names)}"))
        else:
            shape.append("0" if sort == "number" and not numbers else token.replace("'", '"'))
    return Code(tuple(shape), tuple(names), tuple(comments))


CLOSE = 0.5  # of the shorter answer's runs of three words. Changing one word in six leaves about this.
SHORTEST = 5  # runs
NEAREST = 3  # students that each is compared with
UNHEARD_OF = 1.5  # bits, for a run that nobody else has
DIFFERENCE = 1.5  # What each has in common with others, and not with their partner, counts this much against.


@dataclass(frozen=True)
class TextOverlap:
    share: float
    words: int
    if_short: float  # Bits. A short answer may be found twice by chance, however it is put.
    if_long: float


class Prose:
    def __init__(self, answers: Sequence[list[Phrase]]) -> None:
        self.answers, self.size = answers, len(answers)
        self.holders = Holders(answers)
        self.lengths = np.array([len(answer) for answer in answers])
        self.nearest: dict[int, list[int]] = {}
        self.closest = np.zeros(self.size)
        # Row by student, column by n: the runs shared with their nearest that at most n students have.
        self.rarely_shared = np.zeros((self.size, 3 * few(self.size) + 1), dtype=int)
        for student in np.flatnonzero(self.lengths >= SHORTEST).tolist():
            shares, counts = self._shares(student)
            close = np.flatnonzero(shares >= CLOSE)
            self.nearest[student] = close[
                np.argsort(-(shares * counts)[close], kind="stable")[:NEAREST]
            ].tolist()
            self.closest[student] = shares[self.nearest[student]].max(initial=0)
            for partner in self.nearest[student][:1]:
                self.rarely_shared[student] = self._by_rarity(set(answers[student]) & set(answers[partner]))

    def likeness(self, one: int, other: int) -> TextOverlap | None:
        ours, theirs = self.answers[one], self.answers[other]
        shared = set(ours).intersection(theirs)
        if len(shared) < SHORTEST or (share := len(shared) / min(len(ours), len(theirs))) < CLOSE:
            return None
        pair, in_order = crowd([one, other]), [phrase for phrase in ours if phrase in shared]
        alike = np.flatnonzero(self.holders.overlaps(shared) >= 0.8 * len(shared))
        if_short = log2((self.size - 1) / (len(alike) - 1))
        is_a_ring = len(alike) <= few(self.size) and not self._is_usual(shared, share, len(alike))
        bits, unheard_of = self.holders.surprise(in_order, crowd(alike) if is_a_ring else pair, overlap=2)
        bits += UNHEARD_OF * unheard_of
        bits = bits if is_a_ring else min(bits, if_short)
        against = DIFFERENCE * min(self._apart(answer, shared, pair) for answer in (ours, theirs))
        return TextOverlap(share, len(shared) + 2, min(if_short, bits) - against, bits - against)

    def _is_usual(self, shared: set[Phrase], share: float, ring: int) -> bool:
        """Where many have a partner this close, in words this rare, it is the question that makes them alike."""
        as_rare = self.rarely_shared[:, 3 * ring] >= self._by_rarity(shared)[3 * ring] / 5
        return np.sum(as_rare & (self.closest >= share - 0.1)) > max(10, len(self.nearest) / 3)

    def _by_rarity(self, shared: set[Phrase]) -> np.ndarray:
        width = self.rarely_shared.shape[1]
        return np.bincount([len(self.holders.of[phrase]) for phrase in shared], minlength=width)[
            :width
        ].cumsum()

    def _apart(self, answer: list[Phrase], shared: set[Phrase], pair: int) -> float:
        """The surprise in the rest of an answer, so far as others have it too. A disguise is seldom shared."""
        familiar = [phrase for phrase in answer if phrase not in shared and len(self.holders.of[phrase]) > 2]
        return self.holders.surprise(familiar, pair, overlap=2)[0] if len(familiar) > 2 else 0

    def _shares(self, student: int) -> tuple[np.ndarray, np.ndarray]:
        counts = self.holders.overlaps(self.answers[student])
        counts[student] = 0
        shorter = np.clip(self.lengths, 1, self.lengths[student])
        return np.where(counts >= SHORTEST, counts / shorter, 0), counts
