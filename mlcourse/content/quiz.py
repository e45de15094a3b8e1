"""The revision quiz's questions, read from quiz.toml."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files


@dataclass(frozen=True)
class Option:
    text: str
    why: str
    right: bool


@dataclass(frozen=True)
class QuizQuestion:
    topic: str
    lab: str
    section: str
    text: str
    options: tuple[Option, ...]


def read_quiz() -> list[QuizQuestion]:
    """Every question, in the order of the course, with its right option first."""
    bank = tomllib.loads(files("mlcourse.content").joinpath("quiz.toml").read_text(encoding="utf-8"))
    cards = []
    for topic in bank["topic"]:
        for question in topic["question"]:
            pairs = [question["right"], *question["wrong"]]
            options = tuple(Option(text, why, right=i == 0) for i, (text, why) in enumerate(pairs))
            cards.append(
                QuizQuestion(topic["name"], topic["lab"], question["section"], question["text"], options)
            )
    return cards
