"""Answers reduced to what a disguise leaves alone: runs of words, and the shape of code."""

import builtins
import keyword
import re
from dataclasses import dataclass
from functools import lru_cache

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
