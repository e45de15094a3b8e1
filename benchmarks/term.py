"""How long `mlcourse term` takes for a large class, beside one `mlcourse export` of one of its labs.

    python benchmarks/term.py [--students 2000] [--folder DIR]

Twenty synthetic students' work on eight labs is really graded, and marked by hand with comments. Their files, records
and gradebook rows are then copied under other ids. The folder, if given, is kept and used again.
"""

import argparse
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

from mlcourse.grading.autograde import batch
from mlcourse.grading.deadlines import set_due_date
from mlcourse.grading.intake.enrol import enrol
from mlcourse.grading.roster.names import Person
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.create import create_course
from mlcourse.grading.store.database import Database
from mlcourse.grading.synthetic import answer, blank, finished

sys.path.append(str(Path(__file__).parents[1]))
from tests.grading.handing_in import hand_in  # noqa: E402

ORIGINALS, OUTPUT_KB = 20, 100
# Each table, with its columns that hold a row's own id or a student's.
TABLES = {
    "student": ["id"],
    "submitted_assignment": ["id", "student_id"],
    "submitted_notebook": ["id", "assignment_id"],
    "grade": ["id", "notebook_id"],
    "comment": ["id", "notebook_id"],
    "mlcourse_ties": ["grade_id"],
}


def build(root: Path, students: int) -> None:
    course, luck = create_course(root), random.Random(0)
    labs, originals = course.labs()[1:9], [f"s{n:02}" for n in range(ORIGINALS)]
    for week, lab in enumerate(labs):
        due = datetime(2026, 2, 2, 17) + timedelta(weeks=week)
        for student in originals[: ORIGINALS - week // 4]:
            time_in = due + timedelta(hours=luck.randint(-90, 10))
            hand_in(course, lab, student, work(course, lab, luck), time=str(time_in))
        batch.grade(course, lab)
        set_due_date(course, lab, str(due))
    with Database(course) as opened, opened.sql as db:
        db.execute("UPDATE grade SET manual_score = 1, needs_manual_grade = 0 WHERE auto_score IS NULL")
        db.execute(
            "UPDATE comment SET manual_comment = 'A fair start, but say why.' WHERE cell_id IN (SELECT answer.id FROM "
            "base_cell AS answer JOIN base_cell AS graded USING (name, notebook_id) JOIN grade ON cell_id = graded.id "
            "WHERE manual_score IS NOT NULL)"
        )
        for table in TABLES:
            db.execute(f"CREATE TEMP TABLE first_{table} AS SELECT * FROM {table}")
        db.execute("BEGIN")
        for copy in range(1, students // ORIGINALS):
            for table, ids in TABLES.items():
                names = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
                values = [f"{name} || '-{copy}'" if name in ids else name for name in names]
                db.execute(f"INSERT INTO {table} SELECT {', '.join(values)} FROM first_{table}")
            for lab in labs:
                for student in set(originals) & set(course.students(lab)):
                    for place in (course.submitted, course.autograded):
                        shutil.copytree(place(lab, student), place(lab, f"{student}-{copy}"))
                    shutil.copy(
                        course.record_path(lab, student), course.record_path(lab, f"{student}-{copy}")
                    )
        db.commit()
        everyone = [student for (student,) in db.execute("SELECT id FROM student")]
    people = [
        Person((one,), "Synthetic", one, teaching_group=f"Group {n % 40}") for n, one in enumerate(everyone)
    ]
    enrol(course, None, people)


def work(course: Course, lab: str, luck: random.Random) -> dict:
    """With a fifth of its answers left blank, and saved output as a notebook that has been run has."""
    notebook = finished(course, lab)
    for cell in blank(course, lab)["cells"]:
        role = cell["metadata"].get("nbgrader", {})
        if role.get("solution") and luck.random() < 0.2:
            answer(notebook, role["grade_id"], cell["source"])
    first = next(cell for cell in notebook["cells"] if cell["cell_type"] == "code")
    first["outputs"] = [
        {"output_type": "stream", "name": "stdout", "text": luck.randbytes(OUTPUT_KB * 500).hex()}
    ]
    return notebook


def timed(root: Path, *arguments: str) -> str:
    began, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "mlcourse", *arguments, "--course", root]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    processor = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return (
        f"{time.perf_counter() - began:5.1f} s ({processor:.1f} s of processor)  {said.splitlines()[0][-60:]}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--students", type=int, default=2000)
    parser.add_argument("--folder", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        root = options.folder or Path(temporary)
        if not (root / "source").exists():
            build(root, options.students)
            os.sync()  # or the first runs would wait for these gigabytes to be written
        for _ in range(5):
            print("term    ", timed(root, "term"), flush=True)
        print("export 3", timed(root, "export", "3"))


if __name__ == "__main__":
    main()
