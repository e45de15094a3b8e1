"""An IPython extension that runs in the student's browser, as `mlcourse.kernel`.

Pyodide fetches a library when a cell imports it, but cannot see the imports that mlcourse makes inside its functions.
"""

import re
from types import TracebackType
from typing import Any

LATE_IMPORTS = {r"\bplots\.\w": "matplotlib", r"\bread_table\b": "charset_normalizer"}
LIBRARIES = {"matplotlib": "matplotlib", "pandas": "pandas", "scipy": "SciPy", "sklearn": "scikit-learn"}


def load_ipython_extension(shell: Any) -> None:
    shell.kernel.lite_transform_manager.line_transforms.append(_fetch_late_imports)
    shell.set_custom_exc((ModuleNotFoundError,), _say_what_is_missing)


async def _fetch_late_imports(lines: list[str]) -> list[str]:
    from pyodide_js import loadPackagesFromImports

    for use, library in LATE_IMPORTS.items():
        if re.search(use, "".join(lines)):
            await loadPackagesFromImports(f"import {library}")
    return lines


def _say_what_is_missing(
    shell: Any, kind: type, error: ModuleNotFoundError, trace: TracebackType, tb_offset: int | None = None
) -> None:
    """End the cell with one line and no error, so that Run All goes on."""
    if error.name in LIBRARIES:
        print(f"This cell needs {LIBRARIES[error.name]}, which this site does not have.")
    else:
        shell.showtraceback((kind, error, trace), tb_offset=tb_offset)
