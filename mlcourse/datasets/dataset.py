"""A table of numbers with its column names, labels and credit."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """`X` is (n, d) floats, named by `columns`. `labels` is (n,) or None. `notes` say what was left out."""

    X: np.ndarray
    columns: list[str]
    labels: np.ndarray | None = None
    credit: str = ""
    notes: list[str] = field(default_factory=list)

    def column(self, name: str) -> np.ndarray:
        """The (n,) values of one column."""
        return self.select(name).X[:, 0]

    def select(self, *names: str) -> "Dataset":
        """The same rows and labels, with only these columns, in this order."""
        for name in names:
            if name not in self.columns:
                raise ValueError(f"There is no column {name!r}. Choose from: {', '.join(self.columns)}.")
        return replace(self, X=self.X[:, [self.columns.index(name) for name in names]], columns=list(names))

    def __len__(self) -> int:
        return len(self.X)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        """Lets a Dataset go wherever an array of points can."""
        return np.array(self.X, dtype=dtype) if copy else np.asarray(self.X, dtype=dtype)

    def __repr__(self) -> str:
        shown = self.columns if len(self.columns) <= 16 else [*self.columns[:3], "...", self.columns[-1]]
        lines = [f"{len(self):,} rows of {', '.join(shown)}", self.credit]
        return "\n".join(line for line in lines if line)
