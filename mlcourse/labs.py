"""Where labs are kept, and what they are called."""

import re
from collections.abc import Collection
from pathlib import Path

from mlcourse.errors import UnknownName

LISTING = "mlcourse-labs.json"  # in a student's folder: the labs of their instructor's course
DROPPED = ".dropped"  # in the release folder of a lab that the course no longer has
_PACKAGE = Path(__file__).parent


def folder_of(*, solutions: bool) -> Path:
    name = "solutions" if solutions else "notebooks"
    # A wheel carries them inside the package; a checkout keeps them beside it.
    return _PACKAGE / name if (_PACKAGE / name).is_dir() else _PACKAGE.parent / name


def notebooks(*, solutions: bool = False) -> dict[str, Path]:
    """Return each installed lab's notebook by name, in teaching order."""
    return {path.stem: path for path in notebooks_in(folder_of(solutions=solutions))}


def notebooks_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.ipynb"))


def labs_in(folder: Path) -> list[str]:
    """Return the names of the folders there that have a notebook."""
    return sorted(one.name for one in folder.glob("[!.]*") if notebooks_in(one))


def released_in(folder: Path) -> list[str]:
    """Return the labs in a release folder, without any that its course has since dropped."""
    source = folder.with_name("source")
    return [lab for lab in labs_in(folder) if (source / lab).is_dir() or not source.is_dir()]


def lab_called(typed: str | int, labs: Collection[str]) -> str:
    """Return the lab that someone means by its name, its file name, its number or its topic."""
    if typed in labs:
        return str(typed)
    wanted = str(typed).strip().rstrip("/\\").lower().removesuffix(".ipynb")
    if wanted.isdecimal():
        matches = [lab for lab in labs if number_of(lab) == int(wanted)]
    else:
        matches = [lab for lab in labs if wanted == lab.lower()] or [
            lab for lab in labs if _letters(wanted) in (_letters(lab), _letters(re.sub(r"^\d+_", "", lab)))
        ]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise UnknownName(f"{typed!r} could mean {' or '.join(matches)}, so please give the whole name.")
    raise UnknownName(f"There is no lab called {typed!r}; the labs are {', '.join(labs) or 'all missing'}.")


def number_of(lab: str) -> int | None:
    return int(found[0]) if (found := re.match(r"\d+", lab)) else None


def _letters(text: str) -> str:
    return re.sub(r"[ _-]", "", text.lower())
