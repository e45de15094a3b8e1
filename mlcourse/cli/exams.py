"""The commands that set exams."""

from pathlib import Path

import typer

from mlcourse.cli import options
from mlcourse.cli.options import argument, flag, option

commands = typer.Typer()


@commands.command()
def exam(
    name: str = argument("NAME", "What to call it, such as midterm."),
    versions: int | None = option("--versions", "N", "One for each student. Without it, see a draft."),
    labs: str | None = option("--labs", "LABS", "The labs to examine, as 1-5 or 1,3,7."),
    minutes: int | None = option("--minutes", "N", "How long it lasts; 50 unless given."),
    quiz: bool = flag("--quiz", "Ask only the quiz's multiple-choice questions."),
    beyond: bool = flag("--beyond", "Allow topics that go beyond the lectures."),
    kinds: str | None = option("--kinds", "NAME,NAME", "Ask exactly these. mlcourse kinds lists them."),
    written: Path | None = option("--written", "FILE", "Written questions to add, in Markdown."),
    cover: Path | None = option("--cover", "FILE", "The module, date and rules, in Markdown."),
    resit: str | None = option("--resit", "EXAM", "Count it in place of that exam, for those who sit it."),
    cap: float | None = option("--cap", "PERCENT", "The most that a resit can count for."),
    folder: Path = options.COURSE,
) -> None:
    """Set an exam in many versions, as notebooks, papers and LMS quizzes. It goes in exams/NAME/."""
    from mlcourse.grading.exams.create import set_exam
    from mlcourse.grading.store.course import Course

    coverage = {"labs": labs, "kinds": kinds, "quiz": quiz, "beyond": beyond}
    course = Course(folder)
    print(set_exam(course, name, versions, minutes, written, cover, resit=resit, cap=cap, **coverage))


@commands.command()
def kinds(folder: Path = options.COURSE) -> None:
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
