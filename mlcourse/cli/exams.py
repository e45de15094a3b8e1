"""The commands that set exams."""

from pathlib import Path
from typing import Any

import click

from mlcourse.cli import options
from mlcourse.cli.options import argument, flag, option

group = click.Group()


@group.command()
@argument("name", "NAME", "What to call it, such as midterm.")
@option("--versions count", "N", "One for each student. Without it, see a draft.", type=int)
@option("--labs", "LABS", "The labs to examine, as 1-5 or 1,3,7.")
@option("--minutes", "N", "How long it lasts; 50 unless given.", type=int)
@flag("--quiz", "Ask only the quiz's multiple-choice questions.")
@flag("--beyond", "Allow topics that go beyond the lectures.")
@option("--kinds", "NAME,NAME", "Ask exactly these. mlcourse kinds lists them.")
@option("--written", "FILE", "Written questions to add, in Markdown.")
@option("--cover", "FILE", "The module, date and rules, in Markdown.")
@option("--resit", "EXAM", "Count it in place of that exam, for those who sit it.")
@option("--cap", "PERCENT", "The most that a resit can count for.", type=float)
@options.COURSE
def exam(folder: Path, **chosen: Any) -> None:
    """Set an exam in many versions, as notebooks, papers and LMS quizzes. It goes in exams/NAME/."""
    from mlcourse.grading.exams.create import set_exam
    from mlcourse.grading.store.course import Course

    print(set_exam(Course(folder), **chosen))


@group.command()
@options.COURSE
def kinds(folder: Path) -> None:
    """List the drawn questions and coding twists that an exam can ask."""
    from mlcourse.bank import Bank, what_it_tests
    from mlcourse.grading.store.course import CONFIG, Course
    from mlcourse.text import counted

    bank = Bank(Course(folder).taught() if folder != Path() or Path(CONFIG).exists() else None)
    for lab in sorted({one.lab for one in bank.all.values()}):
        print(lab)
        for one in (one for one in bank.all.values() if one.lab == lab):
            title = one.draw(0).wording.partition("\n")[0] if one.name in bank.quiz else one.title
            print(
                f"  {one.name:<26}{what_it_tests(one):<16}{counted(one.marks, 'mark'):<8}{one.minutes:>3g} min  {title}"
            )
    print("* goes beyond the lectures.")
