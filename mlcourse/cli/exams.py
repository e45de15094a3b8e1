"""The commands that set exams."""

from pathlib import Path
from typing import Annotated

import typer

from mlcourse.cli.options import CourseFolder, option

commands = typer.Typer()


@commands.command()
def exam(
    name: Annotated[str, typer.Argument(metavar="NAME", help="What to call it, such as midterm.")],
    versions: Annotated[int, option("--versions", "N", "How many versions: one for each student.")],
    which: Annotated[str | None, option("--labs", "LABS", "The labs to examine, as 1-5 or 1,3,7.")] = None,
    minutes: Annotated[int, option("--minutes", "N", "How long it lasts; 50 unless given.")] = 50,
    kinds: Annotated[
        str | None, option("--kinds", "NAME,NAME", "Ask exactly these. mlcourse kinds lists them.")
    ] = None,
    written: Annotated[
        Path | None, option("--written", "FILE", "Written questions to add, in Markdown.")
    ] = None,
    folder: CourseFolder = Path(),
) -> None:
    """Set an exam in many versions, as notebooks and as papers to print. It goes in exams/NAME/."""
    from mlcourse.grading.exams.create import set_exam
    from mlcourse.grading.store.course import Course

    print(set_exam(Course(folder), name, versions, labs=which, minutes=minutes, kinds=kinds, written=written))


@commands.command()
def kinds() -> None:
    """List the drawn questions and coding twists that an exam can ask."""
    from mlcourse.bank import KINDS, TWISTS
    from mlcourse.checking import Kind
    from mlcourse.content.twist import Twist
    from mlcourse.text import counted

    bank: list[Kind | Twist] = [*KINDS.values(), *TWISTS.values()]
    for lab in sorted({one.lab for one in bank}):
        print(lab)
        for one in (one for one in bank if one.lab == lab):
            how = "by hand" if isinstance(one, Kind) else "coding"
            print(
                f"  {one.name:<28}{how:<9}{counted(one.marks, 'mark'):<8}{one.minutes:>3g} min  {one.title}"
            )
