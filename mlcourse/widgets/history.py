"""Undo and redo."""

from collections import deque
from dataclasses import dataclass
from typing import Any

MAX_UNDOS = 200


@dataclass(frozen=True, eq=False)
class Scene:
    """The things that a learner can change by hand, by name, and the step that was on show."""

    things: dict[str, Any]  # Each is replaced by an edit, and never changed in place.
    step: int

    def differs_from(self, other: "Scene") -> bool:
        return any(thing is not other.things[name] for name, thing in self.things.items())


class History:
    def __init__(self, first: Scene) -> None:
        self.first = dict(first.things)  # what Reset brings back
        self.past: deque[Scene] = deque(maxlen=MAX_UNDOS)
        self.future: list[Scene] = []
        self._now = first

    def record(self, now: Scene) -> None:
        """Keep up with the scene. If it has been edited, that can be undone."""
        if now.differs_from(self._now):
            self.past.append(self._now)
            self.future.clear()
        self._now = now

    def undo(self) -> Scene:
        if self.past:
            self.future.append(self._now)
            self._now = self.past.pop()
        return self._now

    def redo(self) -> Scene:
        if self.future:
            self.past.append(self._now)
            self._now = self.future.pop()
        return self._now
