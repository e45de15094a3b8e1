"""Running the real `mlcourse` and `nbgrader` commands, as a user would."""

import os
import subprocess
import sys


def command(program, *arguments):
    return [sys.executable, "-m", program, *map(str, arguments)]


def run(program, *arguments, cwd, expect=0, **environment):
    done = subprocess.run(
        command(program, *arguments),
        cwd=cwd,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"} | environment,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == expect, done.stdout + done.stderr
    return done


def automatic_marks(course, lab):
    """{student: {cell: mark}} from the gradebook."""
    with course.gradebook() as gradebook:
        return {
            submission.student_id: {
                grade.name: grade.auto_score for notebook in submission.notebooks for grade in notebook.grades
            }
            for submission in gradebook.assignment_submissions(lab)
        }
