"""A synthetic class whose written answers differ, as a real one's do."""

import base64
import csv
import io
import random
from collections import namedtuple

from PIL import Image, ImageDraw

from mlcourse.grading.intake.enrol import enrol, read_class_list
from mlcourse.grading.synthetic import answer, blank, cell, finished
from mlcourse.grading.workflow import LabCommand, Options
from tests.grading.handing_in import hand_in

LAB, FIRST, SECOND = "03_kmeans", "why_it_stops", "best_sizes"
SIZE = 30
MARKUP = "=1+1 <script>window.hit=1</script><img src=x onerror='window.hit=1'> [see](javascript:hit=1)"
STEPS = [
    r"Each step can only lower the inertia $J = \sum_i \lVert x_i - m_{c(i)} \rVert^2$: a point moves only to a "
    "nearer centroid, and the mean is the place with the least squared distance to its cluster.",
    "When we assign, every point takes its nearest centroid, so the total cannot go up. When we move, the mean is "
    "the best possible centre, so it cannot go up then either.",
    "In the explorer the centroids moved less and less each round, until they settled in the middle of the blobs.",
]
ENDINGS = [
    r"There are at most $k^N$ ways to label the points, and none can appear twice, so it has to stop.",
    "The inertia cannot fall below 0, so sooner or later it must stop falling.",
    "Only finitely many clusterings exist, and going back to an old one would need the inertia to rise.",
]
REMARKS = [
    "I saw this happen after {} rounds.",
    "My run took {} rounds.",
    "It needed {} rounds on the blobs.",
]

Stored = namedtuple("Stored", "id score comment")


def words(number):
    rng = random.Random(number)
    return f"{rng.choice(STEPS)} {rng.choice(ENDINGS)} {rng.choice(REMARKS).format(number + 2)}"


def picture():
    image = Image.new("RGB", (320, 140), "white")
    ImageDraw.Draw(image).line([(10, 10), (70, 85), (140, 115), (310, 125)], "navy", 3)
    image.save(content := io.BytesIO(), "png")
    return base64.b64encode(content.getvalue()).decode()


def notebook_of(course, number):
    """To FIRST, everyone answers differently; 0 adds a picture, 1 markup, and 2 accents and separators.

    To SECOND, the first four give one answer, the next two none, and the others each their own.
    """
    notebook = finished(course, LAB)
    endings = {0: "\n\n![](attachment:image.png)", 2: '\n\nVoilà; "η", 1,5\tand\nso on.'}
    answer(notebook, FIRST, MARKUP if number == 1 else words(number) + endings.get(number, ""))
    if number == 0:
        cell(notebook, FIRST)["attachments"] = {"image.png": {"image/png": picture()}}
    second = (
        "Many people fit no size." if number < 4 else f"The run may be a local minimum, like my {number}th."
    )
    return answer(
        notebook, SECOND, cell(blank(course, LAB), SECOND)["source"] if number in (4, 5) else second
    )


def add_class(course, size):
    for number in range(size):
        hand_in(course, LAB, f"student{number:02}", notebook_of(course, number))


def stored(course, question=FIRST, lab=LAB):
    """Each student's grade id, mark by hand and comment, as nbgrader itself reads them."""
    with course.gradebook() as gradebook:
        found = {}
        for copy in gradebook.notebook_submissions(lab, lab):
            (grade,) = (one for one in copy.grades if one.name == question)
            (comment,) = (one for one in copy.comments if one.name in (question, f"{question}_answer"))
            found[copy.student.id] = Stored(grade.id, grade.manual_score, comment.manual_comment or "")
        return found


def exported(course, lab=LAB):
    LabCommand(course.root, lab, Options()).export()
    with (course.results(lab) / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def add_class_list(course):
    """Three groups of nine, whose tutors are Ada, Ben and Ben. The last three students have neither."""
    teaching = [("Mon", "Dr Ada Synthetic"), ("Tue", "Ben"), ("Wed", "Ben"), ("", "")]
    rows = [f"student{n:02},Synthetic Pupil{n},{','.join(teaching[n // 9])}" for n in range(SIZE)]
    (path := course.root / "class.csv").write_text(
        "\n".join(["id,name,group,tutor", *rows]), encoding="utf-8"
    )
    enrol(course, LAB, read_class_list(path))
