"""The labs, as the tests of this folder read them."""

import re
from functools import cache

import nbformat

from mlcourse import labs

LABS = list(labs.notebooks())
MARKED = LABS[1:9]


@cache
def cells(lab, *, worked=True):
    return nbformat.read(labs.notebooks(solutions=worked)[lab], as_version=4).cells


def prose(lab):
    return "\n\n".join(cell.source for cell in cells(lab) if cell.cell_type == "markdown")


def sections(lab):
    """The headings, without their numbers or asterisks."""
    return re.findall(r"(?m)^## (?:\d+\. )?(.*?)(?:\\\*)?$", prose(lab))


def graded(lab):
    """Each graded cell's kind, name and marks, with the text that leads up to it from its heading."""
    found, lead, is_question = [], "", False
    for cell in cells(lab):
        role = cell.metadata.get("nbgrader", {})
        if role.get("grade"):
            lead = lead[lead.rindex("### ") :] if "### " in lead else lead
            kind = "Written" if role["solution"] else "Question" if is_question else "Exercise"
            found.append((kind, role["grade_id"], role["points"], lead))
            lead = ""
        elif role:
            is_question = "question" in cell.metadata.get("tags", [])
        elif cell.cell_type == "markdown":
            lead += cell.source + "\n"
    return found


def marks(lab, kind):
    return sum(points for found, _, points, _ in graded(lab) if found == kind)


def tags(cell):
    return cell.metadata.get("tags", [])


@cache
def worked_answers(lab):
    """What the lab's imports and answer cells define."""
    namespace = {"__name__": "__main__"}
    for cell in cells(lab):
        is_check = cell.metadata.get("nbgrader", {}).get("grade")
        if cell.cell_type == "code" and not is_check and "demo" not in tags(cell):
            exec(cell.source, namespace)
    return namespace
