"""Turning the instructor's notebook into the students', with nbgrader's own preprocessors."""

import ast
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader.preprocessors import ClearSolutions
from nbgrader.utils import is_grade, is_solution

from mlcourse.checking.parsing import parse


class ClearAnswers(ClearSolutions):  # type: ignore[misc]
    """nbgrader's ClearSolutions, with two additions that let Run All reach the end of an untouched lab."""

    def preprocess_cell(
        self, cell: NotebookNode, resources: Any, cell_index: int
    ) -> tuple[NotebookNode, Any]:
        worked = cell.source
        cell, resources = super().preprocess_cell(cell, resources, cell_index)
        tags = cell.metadata.get("tags", [])
        if "question" in tags:
            assignment = [node for node in parse(worked).body if isinstance(node, ast.Assign)][-1]
            blank = f"{ast.unparse(assignment.targets[0])} = ...  # your answer goes in place of the dots"
            cell.source = cell.source.replace(self.code_stub["python"], blank)
        is_check = is_grade(cell) and not is_solution(cell) and "check(" in cell.source
        if is_check or ("optional" in tags and cell.cell_type == "code"):
            # With this tag JupyterLab carries on past a check that has not passed, or unfinished optional work.
            cell.metadata.tags = sorted({*tags, "raises-exception"})
        return cell, resources


class ReleaseExporter(NotebookExporter):
    """Puts ClearAnswers wherever `nbgrader generate_assignment` would use ClearSolutions."""

    def register_preprocessor(self, preprocessor: Any, enabled: bool = False) -> Any:
        chosen = ClearAnswers if preprocessor is ClearSolutions else preprocessor
        return super().register_preprocessor(chosen, enabled)  # type: ignore[no-untyped-call]
