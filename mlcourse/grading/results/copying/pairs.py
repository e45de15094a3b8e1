"""Pairs of students who share more that is rare than chance would give in a class of this size."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from math import log2

import numpy as np

from mlcourse.grading.results.copying.flag import Exhibit, Flag
from mlcourse.grading.results.copying.overlap import (
    NEAREST,
    Code,
    Holders,
    Phrase,
    Prose,
    TextOverlap,
    crowd,
    few,
    phrases,
    read_code,
)
from mlcourse.marking.record import Answer
from mlcourse.text import listed

COMMENTS = "the comments"
MARGIN = 4  # bits beyond the number of pairs, so that chance flags a pair in about one class of 16
LEAST = 14  # bits, however small the class
LONG = 25  # words

Attempts = Mapping[str, Answer]  # a student's attempted answers, by title


class Pairs:
    def __init__(self, works: Mapping[str, Attempts], quotable: set[Phrase]) -> None:
        self.students, self.works, self.size = list(works), list(works.values()), len(works)
        self.enough = max(LEAST, log2(max(1, self.size * (self.size - 1) / 2)) + MARGIN)
        self.code = [_code(work) for work in self.works]
        self.shapes = Holders(
            [[(title, code.shape) for title, code in theirs.items()] for theirs in self.code]
        )
        self.names = Holders(
            [[(title, code.names) for title, code in theirs.items()] for theirs in self.code]
        )
        self.texts = [_texts(work, quotable) for work in self.works]
        self.prose = {
            title: Prose(
                [[p for p in phrases(texts.get(title, "")) if p not in quotable] for texts in self.texts]
            )
            for title in dict.fromkeys(title for texts in self.texts for title in texts)
        }
        self.turns: Counter[tuple[str, Phrase]] = Counter()
        self.rare = Counter[tuple[str, bool]]()  # how many have rare code: alone, and shared with a few
        for theirs in self.code:
            for title, code in theirs.items():
                holders = self.shapes.of[title, code.shape]
                self.rare[title, len(holders) > 1] += len(holders) <= few(self.size)
        for feature, holders in self.shapes.of.items():
            title = feature[0]  # type: ignore[index]
            self.turns.update({(title, turn): len(holders) for turn in self.code[holders[0]][title].turns()})

    def flags(self) -> Iterator[Flag]:
        found = [(one, other, self._weigh(one, other)) for one, other in sorted(self._candidates())]
        for one, other, (bits, prose, code) in sorted(found, key=lambda pair: -pair[2][0]):
            if bits >= self.enough:
                yield self._flag(one, other, prose, code)

    def _candidates(self) -> set[tuple[int, int]]:
        pairs = [
            (one, other)
            for prose in self.prose.values()
            for one, near in prose.nearest.items()
            for other in near
        ]
        for one, theirs in enumerate(self.code):
            bits = np.zeros(self.size)
            for title, code in theirs.items():
                if len(holders := self.shapes.of[title, code.shape]) > 1:
                    bits[holders] += log2(self.size / (len(holders) - 1))
                if 1 < len(holders) <= few(self.size):
                    pairs += [(one, other) for other in holders[:NEAREST] if other != one]
            bits[one] = 0
            pairs += [
                (one, other) for other in np.argsort(-bits)[:NEAREST].tolist() if bits[other] > LEAST / 2
            ]
        return {(min(pair), max(pair)) for pair in pairs}

    def _weigh(self, one: int, other: int) -> tuple[float, dict[str, TextOverlap], list[str]]:
        """The bits of evidence, the written answers that are close, and the code that is the same."""
        prose = {title: like for title, kind in self.prose.items() if (like := kind.likeness(one, other))}
        ours, theirs = self.code[one], self.code[other]
        code = [title for title in ours if title in theirs and ours[title].shape == theirs[title].shape]
        is_long = sum(like.words for like in prose.values()) >= LONG
        singly = [like.if_long if is_long else like.if_short for like in prose.values()]
        singly += [
            self._strangeness(title, ours[title])
            for title in code
            if ours[title].names == theirs[title].names
        ]
        # Each answer was a chance to agree, and there were that many ways for some of them to.
        answered = len({*ours, *theirs, *self.texts[one], *self.texts[other]})
        together = sum(max(bits, 0) for bits in singly[: len(prose)]) + self._code_bits(one, other, code)
        together -= answered - len(prose) - len(code) + 1
        return max(together, max(singly, default=0) - log2(max(answered, 1))), prose, code

    def _code_bits(self, one: int, other: int, same: Sequence[str]) -> float:
        ours, theirs, pair = self.code[one], self.code[other], crowd([one, other])
        shapes: list[Hashable] = [(title, ours[title].shape) for title in same]
        bits, unheard_of = self.shapes.surprise(shapes, pair)
        # People name things by habit, so only one function's names count.
        named = [(title, ours[title].names) for title in same if ours[title].names == theirs[title].names]
        names = (
            len(self.shapes.of[title, ours[title].shape]) / len(self.names.of[title, n]) for title, n in named
        )
        return bits + unheard_of * (log2(self.size - 1) - 1) + log2(max([1, *names]))

    def _strangeness(self, title: str, code: Code) -> float:
        """A bit for each turn of code that nobody else has, unless rare code is often shared in this exercise."""
        holders = len(self.shapes.of[title, code.shape])
        if holders > few(self.size) or self.rare[title, True] > max(10, self.rare[title, False] / 2):
            return 0
        if self.size - holders < LEAST:  # too few others to say what is usual
            return 0
        return sum(self.turns[title, turn] == holders for turn in code.turns())

    def _flag(self, one: int, other: int, prose: dict[str, TextOverlap], code: list[str]) -> Flag:
        ours, theirs = self.code[one], self.code[other]
        said = [f"{_how_close(like.share)} words in {title}" for title, like in prose.items()]
        holders = {title: len(self.shapes.of[title, ours[title].shape]) for title in code}
        shown = [
            title
            for title in sorted(code, key=holders.__getitem__)
            if holders[title] <= max(2, self.size / 2)
        ]
        for title in shown:
            what = "code" if ours[title].is_function else "wrong answer"
            renamed = "" if ours[title].names == theirs[title].names else ", with other names"
            rarity = f"{holders[title] - 2 or 'none'} of the other {self.size - 2} had it"
            said.append(f"the same {what} in {title}{renamed} ({rarity})")
        exhibits = [Exhibit(title, self.texts[one][title], self.texts[other][title]) for title in prose]
        exhibits += [Exhibit(t, self.works[one][t].source, self.works[other][t].source, True) for t in shown]
        return Flag((self.students[one], self.students[other]), listed(said), exhibits)


def _code(work: Attempts) -> dict[str, Code]:
    """Functions, and answers that are wrong in a way of their own. In an exam, right numbers go with the version."""
    found = {}
    for title, answer in work.items():
        if answer.kind != "written":
            code = read_code(answer.source, numbers=answer.status != "passed")
            if code.is_function or (answer.status == "failed" and not answer.mistake):
                found[title] = code
    return found


def _texts(work: Attempts, quotable: set[Phrase]) -> dict[str, str]:
    texts = {title: answer.source for title, answer in work.items() if answer.kind == "written"}
    code = (read_code(a.source, numbers=a.status != "passed") for a in work.values() if a.kind != "written")
    comments = dict.fromkeys(comment for each in code for comment in each.comments)
    if own := [comment for comment in comments if not quotable.issuperset(phrases(comment))]:
        texts[COMMENTS] = "\n".join(own)
    return texts


def _how_close(share: float) -> str:
    return "the same" if share == 1 else "nearly the same" if share >= 0.7 else "many of the same"
