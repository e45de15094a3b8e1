"""From what a class hands in to marks in nbgrader's gradebook.

Importing this package is cheap. nbgrader takes seconds to load, and the process that runs a student's code
must not wait for it.
"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from traitlets.config import Config

__all__ = ["configure"]


def configure(c: "Config", config_file: str) -> None:
    """Point nbgrader at the course around `config_file`, wherever it now is, and at mlcourse's runner."""
    root = Path(config_file).resolve().parent
    c.CourseDirectory.root = str(root)
    c.CourseDirectory.course_id = "mlcourse"
    c.CourseDirectory.ignore = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback", "private_*.py"]
    c.Exchange.root = str(root / "exchange")
    c.GenerateAssignment.exporter_class = "mlcourse.grading.autograde.releasing.RehearsingExporter"
    c.ExportApp.plugin_class = "mlcourse.grading.autograde.nbgrader_plugins.MarksExport"
    c.Autograde.exporter_class = "mlcourse.grading.autograde.nbgrader_plugins.MarkingExporter"
    c.GenerateFeedback.exporter_class = "mlcourse.grading.autograde.nbgrader_plugins.FeedbackExporter"
    c.GenerateFeedback.force = True  # a page from an earlier run may show an earlier mark
    if "nbgrader.apps" in sys.modules:  # formgrader or the nbgrader command is reading this
        from mlcourse.grading.store import history, nbgrader_hooks

        history.sign_for_nbgrader()
        nbgrader_hooks.tolerate()
