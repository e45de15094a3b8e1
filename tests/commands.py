"""Running the real `mlcourse` and `nbgrader` commands, as a user would."""

import io
import os
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout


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


def mlcourse(folder, *arguments):
    """What the command prints, when run in this process to save starting another. A refusal is a UserError."""
    from mlcourse.cli import app

    with chdir(folder), redirect_stdout(said := io.StringIO()), redirect_stderr(said):
        app([*map(str, arguments)], standalone_mode=False)
    return said.getvalue()


def automatic_marks(course, lab):
    """{student: {cell: mark}} from the gradebook."""
    with course.gradebook() as gradebook:
        return {
            submission.student_id: {
                grade.name: grade.auto_score for notebook in submission.notebooks for grade in notebook.grades
            }
            for submission in gradebook.assignment_submissions(lab)
        }
