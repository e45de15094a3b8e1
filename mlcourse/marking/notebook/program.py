"""The statements of a notebook that one answer depends on.

This is a guess, so it is used only in the student's favour: to forgive a notebook that does not run in order.
"""

import builtins
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mlcourse.marking.notebook.cells import Cell
from mlcourse.marking.notebook.statements import ANY_NAME, Statement, statements_of, words_in


@dataclass(frozen=True)
class PlacedStatement:
    """A statement and the cell that it is in."""

    cell: Cell
    statement: Statement


class Program:
    def __init__(self, cells: Sequence[Cell], provided: Sequence[Cell] = ()) -> None:
        """`provided` is the instructor's code, for any name that the student's notebook has lost."""
        self.steps = [PlacedStatement(cell, one) for cell in provided for one in _statements(cell)]
        self.start = len(self.steps)
        self._positions = {}
        for cell in cells:
            self._positions[cell] = len(self.steps)
            self.steps += [PlacedStatement(cell, one) for one in _statements(cell)]
        self._binders = self._index(step.statement.binds for step in self.steps)
        self._writers = self._index(self._writes(step.statement) for step in self.steps)

    def position(self, cell: Cell) -> int:
        """How many steps come before the cell."""
        return self._positions[cell]

    def definitions(self, name: str) -> list[int]:
        """The student's steps that bind the name."""
        return [index for index in self._binders[name] if index >= self.start]

    def needed(self, names: Iterable[str], position: int, *, skip: frozenset[int] = frozenset()) -> list[int]:
        """The steps that give these names the values that they have at a position."""
        chosen: set[int] = set()
        asked = set(names)
        seen, waiting = set(), [*asked, ANY_NAME]
        while waiting:
            if (name := waiting.pop()) in seen:
                continue
            seen.add(name)
            writers = [index for index in self._writers[name] if index not in skip]
            found = [index for index in writers if self.start <= index < position]
            is_helper = name not in asked | {ANY_NAME} and not hasattr(builtins, name)
            if is_helper and not self._binds(found, name):
                # Students run cells out of order, so a helper may sit below the code that uses it.
                found += [index for index in writers if index >= position]
            if not self._binds(found, name):
                found += [index for index in writers if index < self.start]
            chosen.update(found)
            waiting += [read for index in found for read in self.steps[index].statement.reads]
        # What comes from below goes first, so that it is there when the rest runs.
        below_first = sorted(chosen, key=lambda index: (self.start <= index < position, index))
        imports = [index for index in below_first if self.steps[index].statement.kind == "import"]
        late = any(index >= position for index in chosen)
        return [*imports, *below_first] if late else below_first

    def cells_used(self, by: Iterable[Cell], among: Iterable[Cell]) -> set[Cell]:
        """Those that write a name which the first cells may read, themselves or through one another."""
        waiting, others = list(by), set(among)
        used: set[Cell] = set()
        while waiting:
            for name in set().union(*map(_may_read, _statements(waiting.pop()))):
                found = {self.steps[index].cell for index in self._writers.get(name, ())} & others - used
                used |= found
                waiting += found
        return used

    def reuses(self) -> frozenset[int]:
        """Steps that take the name of a built-in, a module or a function for a value, like `sum = 0`."""
        return frozenset(
            index
            for index, step in enumerate(self.steps[self.start :], self.start)
            if step.statement.kind == "value"
            and any(
                hasattr(builtins, name) or self._is(name, "import", "definition")
                for name in step.statement.binds
            )
        )

    def _binds(self, indices: Iterable[int], name: str) -> bool:
        statements = (self.steps[index].statement for index in indices)
        return any(name in one.binds and one.kind != "broken" for one in statements)

    def _is(self, name: str, *kinds: str) -> bool:
        return any(self.steps[index].statement.kind in kinds for index in self._binders.get(name, ()))

    def _writes(self, statement: Statement) -> frozenset[str]:
        if statement.kind != "value":
            return statement.binds
        changed = set(statement.changes)
        for name in statement.reads - {"check"}:  # An exam defines its own, which changes no answer.
            for index in self._binders.get(name, ()):
                if (called := self.steps[index].statement).kind == "definition":
                    changed |= called.changes | {one for one in statement.passes if self._is(one, "value")}
        # Calling `plt.show()` or `np.seterr()` is not a change to the module that an answer should inherit.
        return statement.binds | {name for name in changed if not self._is(name, "import")}

    @staticmethod
    def _index(names_by_step: Iterable[frozenset[str]]) -> defaultdict[str, list[int]]:
        index = defaultdict(list)
        for position, names in enumerate(names_by_step):
            for name in names:
                index[name].append(position)
        return index


def _may_read(statement: Statement) -> frozenset[str]:
    """A magic, `eval` or `exec` has its code in a string."""
    return (
        words_in(statement.source) if statement.reads & {"get_ipython", "eval", "exec"} else statement.reads
    )


def _statements(cell: Cell) -> tuple[Statement, ...]:
    return statements_of(cell.source) if cell.kind == "code" else ()
