"""What every version of an exam has in common: its kinds of question, their marks, and any written questions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NoReturn

from mlcourse.bank import KINDS, TWISTS, Bank, is_beyond
from mlcourse.catalogue import defined_in
from mlcourse.checking import Kind
from mlcourse.checking.dice import Seed, generator_for
from mlcourse.content.twist import Twist
from mlcourse.errors import UserError
from mlcourse.grading.exams.written import WrittenQuestion
from mlcourse.marking.exam import HEADING
from mlcourse.marking.notebook.cells import Unreadable, read_cells

CODING_SHARE, UNDERSTANDING_SHARE = 0.28, 0.23  # of the time, which gives each about a quarter of the marks
MINUTES_A_WRITTEN_MARK = 2
RESERVED = ("check", "np", "sys", "Any", "form_of", "FORMS", "WORDS", "set_lab", "imports", "opening")


@dataclass(frozen=True)
class Syllabus:
    """What an instructor asks an exam to cover."""

    bank: Bank
    labs: str | None = None
    kinds: str | None = None
    quiz: bool = False
    beyond: bool = False

    @property
    def at_hand(self) -> dict[str, Any]:
        """This is all that can be asked for by name, even from a lab that the course has dropped."""
        return KINDS | TWISTS | self.bank.all


@dataclass(frozen=True)
class ExamPlan:
    name: str
    minutes: int
    drawn: list[Kind | Twist]
    written: list[WrittenQuestion]
    cover: str = ""  # Markdown, for the top of each paper
    part_marks: bool = True

    @property
    def marks(self) -> float:
        return sum(one.marks for one in self.drawn) + sum(one.marks for one in self.written)

    @property
    def minutes_needed(self) -> float:
        return sum(one.minutes for one in self.drawn) + _minutes_for(self.written)


def new_plan(
    name: str, syllabus: Syllabus, minutes: int, written: list[WrittenQuestion], seed: Seed
) -> ExamPlan:
    if not (syllabus.labs or syllabus.kinds):
        raise UserError(
            "Say what the exam covers, as in --labs 1-5, or choose its questions with --kinds. If it was set "
            f"elsewhere, enter its marks first: mlcourse grade {name} marks.csv --out-of N."
        )
    drawn = _named(syllabus) or _to_fill(syllabus, minutes, written, seed)
    if not drawn:
        raise UserError(
            f"No drawn question fits in {minutes} minutes, so please allow longer with --minutes."
        )
    names = [*(one.name for one in drawn), *(one.name for one in written), *RESERVED]
    if twice := [name for name in names if names.count(name) > 1]:
        raise UserError(f"The name {twice[0]} is already in use in this exam, so please rename that kind.")
    return ExamPlan(name, minutes, drawn, written)


def plan_as_set(name: str, stored: dict[str, Any], syllabus: Syllabus, outline: Path) -> ExamPlan | None:
    """Return the plan of an exam that is set, as its outline now has it, or None if the syllabus is another."""
    named = {one.name: one for one in _named(syllabus)}
    labs = syllabus.bank.find_labs(syllabus.labs) if syllabus.labs and not named else []
    try:
        cells = {cell.id: cell for cell in read_cells(outline)} if outline.exists() else {}
    except Unreadable as cause:
        raise UserError(f"{outline} {cause}.") from None
    at_hand = syllabus.at_hand | named
    drawn = [at_hand.get(one) or Kind(one, _not_at_hand) for one in stored["drawn"]]
    if named and list(named) != stored["drawn"]:
        return None
    asked = [labs, syllabus.quiz, syllabus.beyond]
    if labs and (asked != (stored.get("syllabus") or asked) or any(one.lab not in labs for one in drawn)):
        return None

    def corrected(one: Any) -> dict[str, Any]:
        if not {one.name, f"{one.name}_question"} <= cells.keys():
            return {}
        heading, _, wording = cells[f"{one.name}_question"].source.partition("\n")
        title = found[1].partition(" ")[2] if (found := HEADING.match(heading)) else one.title
        changes = {"title": title, "marks": cells[one.name].nbgrader.get("points", 0)}
        if isinstance(one, WrittenQuestion):
            changes |= {
                "wording": "" if wording.strip() == title else wording.strip(),
                "model_answer": cells[one.name].source,
            }
        return changes

    if any(corrected(one).get("marks", 1) <= 0 for one in drawn):
        raise UserError(f"{outline} gives a question no marks, so no more papers can be made from it.")
    written = [WrittenQuestion(*one) for one in stored["written"]]
    return ExamPlan(
        name,
        stored["minutes"],
        [replace(one, **corrected(one)) for one in drawn],
        [one._replace(**corrected(one)) for one in written],
        stored.get("cover", ""),
        stored.get("part_marks", False),
    )


def _not_at_hand(_: object) -> NoReturn:
    raise ValueError("it is one of your own, so give the same --kinds again")


def _named(syllabus: Syllabus) -> list[Kind | Twist]:
    found, among = list[Kind | Twist](), syllabus.at_hand
    for typed in filter(None, map(str.strip, (syllabus.kinds or "").split(","))):
        if not typed.lower().endswith(".py"):
            found += syllabus.bank.choose(among, None, typed if typed in among else typed.lower())
        elif Path(typed).is_file() and (
            own := [one for one in defined_in([Path(typed)]) if isinstance(one, Kind)]
        ):
            found += own
        else:
            raise UserError(f"{typed} is not a file that defines a Kind.")
    return list(dict.fromkeys(found))


def _to_fill(
    syllabus: Syllabus, minutes: float, written: Sequence[WrittenQuestion], seed: Seed
) -> list[Kind | Twist]:
    """Share the time between coding, understanding and procedure, always adding to the lab that has had least."""
    rng, chosen = generator_for("plan", seed), list[Kind | Twist]()
    left = minutes - _minutes_for(written)

    bank = syllabus.bank
    covered = bank.choose(bank.all, syllabus.labs)

    def offered(among: dict[str, Any]) -> list[Any]:
        return [one for one in among.values() if one in covered and (syllabus.beyond or not is_beyond(one))]

    def had(lab: str, some: list[Kind | Twist]) -> float:
        return sum(one.minutes for one in some if one.lab == lab)

    def take(pool: list[Any], wanted: float) -> float:
        """Add about this many minutes of questions, and return how many are still wanted."""
        pool, start = [pool[index] for index in rng.permutation(len(pool))], len(chosen)
        while pool:
            one = min(pool, key=lambda one: (had(one.lab, chosen[start:]), had(one.lab, chosen)))
            pool.remove(one)
            if one.minutes <= min(2 * wanted, left - sum(other.minutes for other in chosen)):
                chosen.append(one)
                wanted -= one.minutes
        return wanted

    kinds = offered(bank.kinds)
    if syllabus.quiz:
        take(offered(bank.quiz), left)
    else:
        # A few labs may have too little to fill the time, and the shares are of what is asked.
        length = min(
            minutes, _minutes_for(written) + 2 * sum(one.minutes for one in kinds if not one.understanding)
        )
        take(offered(bank.twists), min(length, left) * CODING_SHARE)
        wanted = take(
            [one for one in kinds if one.understanding], length * UNDERSTANDING_SHARE - _minutes_for(written)
        )
        take([one for one in offered(bank.quiz) if one.understanding], wanted)
        take([one for one in kinds if not one.understanding], left)
    return [one for one in covered if one in chosen]


def _minutes_for(written: Sequence[WrittenQuestion]) -> float:
    return MINUTES_A_WRITTEN_MARK * sum(one.marks for one in written)
