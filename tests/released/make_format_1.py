"""Makes format_1.tar.xz: a small synthetic course, as commit ebacf87 stores it. Run it with that commit installed.

The archive is never made again: it stands for what users already have.
"""

# isort: skip_file
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from mlcourse.grading.course import CONFIG, Course
from mlcourse.grading.synthetic import answer, finished, hand_in

LAB = "03_kmeans"
MEDIAN = "def centroid(points):\n    return np.median(points, axis=0)"
BY_HAND = {  # the cell, its mark, its extra credit and its comment
    "s1": [
        ("why_it_stops", 2, None, "Both halves are here."),
        ("best_sizes", 1.5, 0.5, "A *good* second reason."),
    ],
    "s2": [("why_it_stops", 1, None, "Why can no clustering come back?"), ("best_sizes", 0, None, None)],
    "s3": [("why_it_stops", 2, None, None), ("best_sizes", 2, None, None), ("centroid", 1, None, None)],
}

with tempfile.TemporaryDirectory() as folder:
    course = Course.create(Path(folder, "course"))

    def run(*arguments):
        subprocess.run([sys.executable, "-m", "mlcourse", *arguments], cwd=course.root, check=True)

    with (course.root / CONFIG).open("a", encoding="utf-8") as config:
        config.write("c.LatePenalty.percent_per_day = 10\n")
    for lab in course.labs():
        hand_in(course, lab, "s1", finished(course, lab), time="2026-03-02 12:00:00")
    hand_in(course, LAB, "s2", finished(course, LAB), time="2026-03-03 12:00:00")
    hand_in(course, LAB, "s3", answer(finished(course, LAB), "centroid", MEDIAN), time="2026-03-04 12:00:00")
    hand_in(course, LAB, "s4", answer(finished(course, LAB), "first_move", "first_move = [3, 14]"))
    hand_in(course, LAB, "s5", b"{")
    for lab in course.labs():
        run("grade", lab)
    with course.gradebook() as gradebook:
        for student, marks in BY_HAND.items():
            for name, mark, extra, comment in marks:
                grade = gradebook.find_grade(name, LAB, LAB, student)
                grade.manual_score, grade.extra_credit, grade.needs_manual_grade = mark, extra, False
                if comment:
                    gradebook.find_comment(name, LAB, LAB, student).manual_comment = comment
        gradebook.db.commit()
    run("export", LAB, "--due", "2026-03-02 17:00", "--extend", "s2=2 days", "--extend", "s6=1 day")
    shutil.make_archive(str(Path(__file__).with_name("format_1")), "xztar", folder, "course")
