"""Which edition of a lab a notebook is, so that an edit can be told from an improvement."""

import hashlib
import json
from pathlib import Path

# A course of the first release did not note the editions that it began with.
FIRST_RELEASE = {
    "00_start_here": "898a15724136d9cc",
    "01_perceptron": "f35851360700f658",
    "02_similarity": "ecf20c2a501310c1",
    "03_kmeans": "32dc20d9cc6834f6",
    "04_choosing_k": "cc05d034c8ee5e60",
    "05_hierarchical": "1527f7414cfd398c",
    "06_self_organisation": "ebf345348c574116",
    "07_som": "6ca9c19299c15d0b",
    "08_evaluation": "927518ff62b105fc",
    "09_revision": "e71d65312456311a",
}


def edition(notebook: Path) -> str:
    """Running it and saving it leaves this as it was. A damaged notebook is nobody's edition."""
    try:
        cells = [
            (
                cell["cell_type"],
                "".join(cell["source"]).strip(),
                {key: value for key, value in cell["metadata"].get("nbgrader", {}).items() if value},
                cell["metadata"].get("tags", []),
                cell.get("attachments") or None,
            )
            for cell in json.loads(notebook.read_bytes())["cells"]
        ]
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return ""
    written = json.dumps([cell for cell in cells if cell[1] or cell[2]], sort_keys=True)
    # JupyterLab saves 2.0 marks as 2.
    return hashlib.sha256(written.replace(".0,", ",").encode()).hexdigest()[:16]
