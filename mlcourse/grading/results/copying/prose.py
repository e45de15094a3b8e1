"""One written question, or the comments in the code: whose words are close to whose."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log2

import numpy as np

from mlcourse.grading.results.copying.rarity import Holders, crowd, few
from mlcourse.grading.results.copying.reading import Phrase

CLOSE = 0.5  # of the shorter answer's runs of three words. Changing one word in six leaves about this.
SHORTEST = 5  # runs
NEAREST = 3  # students that each is compared with
UNHEARD_OF = 1.5  # bits, for a run that nobody else has
DIFFERENCE = 1.5  # What each has in common with others, and not with their partner, counts this much against.


@dataclass(frozen=True)
class Likeness:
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

    def likeness(self, one: int, other: int) -> Likeness | None:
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
        return Likeness(share, len(shared) + 2, min(if_short, bits) - against, bits - against)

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
