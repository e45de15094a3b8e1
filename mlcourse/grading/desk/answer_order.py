"""An order in which like answers come together, so that a marker judges them alike."""

import re
import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

BUCKETS = 512  # words are hashed into this many columns
MAX_WORDS = 400  # of one answer
MAX_CHAINED = 400  # answers compared each with each


def alike_together(texts: Sequence[str]) -> list[int]:
    """The texts' indices. The class is split by its main difference until the parts are small enough to chain."""
    vectors = _vectors(texts)
    order: list[int] = []
    parts = [np.arange(len(texts))] if texts else []
    while parts:
        part = parts.pop()
        if len(part) <= MAX_CHAINED:
            order += part[_chain(vectors[part])].tolist()
        else:
            parts += [part[half] for half in _halves(vectors[part])]
    return order


def _vectors(texts: Sequence[str]) -> NDArray[np.float32]:
    """Which words each uses, with the rare ones counting for most, at length 1."""
    used = np.zeros((len(texts), BUCKETS), np.float32)
    for row, text in zip(used, texts, strict=True):
        words = set(re.findall(r"\w+", text[: 10 * MAX_WORDS].casefold()))
        row[[zlib.crc32(word.encode()) % BUCKETS for word in words]] = 1
    used *= np.log((2 + len(texts)) / (1 + used.sum(axis=0)))
    return used / np.maximum(np.linalg.norm(used, axis=1, keepdims=True), 1e-9)  # type: ignore[no-any-return]


def _halves(vectors: NDArray[np.float32]) -> list[NDArray[np.intp]]:
    """Either side of the mean along the first principal direction, but neither under a quarter of the whole."""
    centred = vectors - vectors.mean(axis=0)
    along = centred @ centred[0]
    for _ in range(8):
        along = centred @ (along @ centred)
        along /= max(np.abs(along).max(), 1e-9)
    cut = np.clip(np.count_nonzero(along < 0), len(along) // 4, 3 * len(along) // 4)
    return np.split(np.argsort(along, kind="stable"), [cut])


def _chain(vectors: NDArray[np.float32]) -> list[int]:
    """From the most typical answer, always on to the nearest one not yet visited."""
    likeness = vectors @ vectors.T
    order = [int(likeness.sum(axis=1).argmax())]
    for _ in vectors[1:]:
        likeness[:, order[-1]] = -1
        order.append(int(likeness[order[-1]].argmax()))
    return order
