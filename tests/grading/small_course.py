"""A course of one short lab, which is quick to grade many times, and what people do to it."""

import base64
import io
import json
import shutil
from unittest import mock

from matplotlib.image import imsave

from mlcourse import labs
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.create import create_course
from mlcourse.grading.synthetic import cell
from tests.grading.damage import FILE, LAB, WRITTEN

QUESTION = "Why must the algorithm stpo in the end?"
MEAN = "def centroid(points):\n    return points.mean(axis=0)"
MEDIAN = "def centroid(points):\n    return np.median(points, axis=0)"


def create(folder):
    """It has `centroid` and `assign`, worth 2 and 3, and one written answer, worth 2."""
    with mock.patch.object(labs, "notebooks", return_value={}):
        course = create_course(folder)
    course.source(LAB).mkdir(parents=True)
    shutil.copy(labs.notebooks(solutions=True)[LAB], course.source(LAB))

    def keep_a_few(notebook):
        imports = next(one for one in notebook["cells"] if one["cell_type"] == "code")
        names = ("centroid_answer", "centroid", "assign_answer", "assign")
        question = {"cell_type": "markdown", "id": "the-question", "metadata": {}, "source": QUESTION}
        kept = [cell(notebook, name) for name in names]
        notebook["cells"] = [notebook["cells"][0], imports, *kept, question, cell(notebook, WRITTEN)]

    edit_lab(course, keep_a_few)
    course.generate(LAB)
    return course


def copied(course, folder):
    return Course(shutil.copytree(course.root, folder))


def edit_lab(course, edit):
    path = course.source(LAB) / FILE
    notebook = json.loads(path.read_bytes())
    edit(notebook)
    path.write_text(json.dumps(notebook), encoding="utf-8")


def reweigh(course, name, points):
    edit_lab(course, lambda notebook: cell(notebook, name)["metadata"]["nbgrader"].update(points=points))


def reword(course, question):
    edit_lab(course, lambda notebook: notebook["cells"][-2].update(source=question))


def mark(course, student, name, score, extra=None):
    """What formgrader does when a mark is typed, or Resolve is pressed."""
    with course.gradebook() as gradebook:
        grade = gradebook.find_grade(name, LAB, LAB, student)
        grade.manual_score, grade.extra_credit = score, extra
        grade.needs_manual_grade = score is None and grade.auto_score is None
        gradebook.db.commit()


def comment(course, student, name, text):
    with course.gradebook() as gradebook:
        gradebook.find_comment(name, LAB, LAB, student).manual_comment = text
        gradebook.db.commit()


def picture(width):
    """A PNG, in base64, that its width tells apart."""
    file = io.BytesIO()
    imsave(file, [list(range(width))] * 30, format="png")
    return base64.b64encode(file.getvalue()).decode()


def paste(target, width, text="![image.png](attachment:image.png)"):
    target |= {"source": text, "attachments": {"image.png": {"image/png": picture(width)}}}
    return target


def feedback(course, student):
    return (course.results(LAB) / "feedback" / f"{student}.html").read_text(encoding="utf-8")
