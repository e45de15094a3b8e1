"""Pairs of students who share more words or code than chance would give in a class of this size."""

import builtins
import keyword
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from math import log2

import numpy as np

from mlcourse.grading.results.copying.flag import Exhibit, Flag
from mlcourse.marking.record import Answer
from mlcourse.text import listed

COMMENTS = "the comments"
MARGIN = 4  # bits beyond the number of pairs, so that chance flags a pair in about one class of 16
LEAST = 14  # bits, however small the class
LONG = 25  # words

Attempts = Mapping[str, Answer]  # a student's attempted answers, by title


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
        self.crowd = cache(lambda feature: crowd(self.of[feature]))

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
            order = np.argsort(-(shares * counts)[close], kind="stable")
            self.nearest[student] = close[order[:NEAREST]].tolist()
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
        counts = [len(self.holders.of[phrase]) for phrase in shared]
        return np.bincount(counts, minlength=width)[:width].cumsum()

    def _apart(self, answer: list[Phrase], shared: set[Phrase], pair: int) -> float:
        """The surprise in the rest of an answer, so far as others have it too. A disguise is seldom shared."""
        familiar = [phrase for phrase in answer if phrase not in shared and len(self.holders.of[phrase]) > 2]
        return self.holders.surprise(familiar, pair, overlap=2)[0] if len(familiar) > 2 else 0

    def _shares(self, student: int) -> tuple[np.ndarray, np.ndarray]:
        counts = self.holders.overlaps(self.answers[student])
        counts[student] = 0
        shorter = np.clip(self.lengths, 1, self.lengths[student])
        return np.where(counts >= SHORTEST, counts / shorter, 0), counts


class Pairs:
    def __init__(self, works: Mapping[str, Attempts], quotable: set[Phrase]) -> None:
        self.students, self.works, self.size = list(works), list(works.values()), len(works)
        self.enough = max(LEAST, log2(max(1, self.size * (self.size - 1) / 2)) + MARGIN)
        self.code = [_code(work) for work in self.works]
        self.shapes = Holders(
            [[(title, code.shape) for title, code in theirs.items()] for theirs in self.code]
        )
        self.names = Counter((title, code.names) for theirs in self.code for title, code in theirs.items())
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
        named = [title for title in code if ours[title].names == theirs[title].names]
        is_long = sum(like.words for like in prose.values()) >= LONG
        singly = [like.if_long if is_long else like.if_short for like in prose.values()]
        singly += [self._strangeness(title, ours[title]) for title in named]
        # Each answer was a chance to agree, and there were that many ways for some of them to.
        answered = len({*ours, *theirs, *self.texts[one], *self.texts[other]})
        together = sum(max(bits, 0) for bits in singly[: len(prose)])
        together += self._code_bits(one, other, code, named)
        together -= answered - len(prose) - len(code) + 1
        return max(together, max(singly, default=0) - log2(max(answered, 1))), prose, code

    def _code_bits(self, one: int, other: int, same: Sequence[str], named: Sequence[str]) -> float:
        ours, pair = self.code[one], crowd([one, other])
        shapes: list[Hashable] = [(title, ours[title].shape) for title in same]
        bits, unheard_of = self.shapes.surprise(shapes, pair)
        # People name things by habit, so only one function's names count.
        names = (len(self.shapes.of[t, ours[t].shape]) / self.names[t, ours[t].names] for t in named)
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
