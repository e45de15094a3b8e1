"""One request from the page: do what it asks at the desk, and draw what the marker should then see."""

import secrets
from typing import Any

from mlcourse.errors import UserError
from mlcourse.grading.desk import rubrics
from mlcourse.grading.desk.desk import Desk, EditConflict, MarkerSession, ReasonRequired, SeenAnswer
from mlcourse.grading.desk.view import DeskView, digest
from mlcourse.grading.store.grades import joined, paragraphs, read_number
from mlcourse.text import counted, number, one_line

Reply = dict[str, Any]

ACTIONS = "arrive leave pulse open turn next step show mark reuse same undo rubric rescore look".split()  # noqa: SIM905
PANELS = ("questions", "guide", "answer", "rubric", "standing", "sentences")
DIALOGS = ("notebook", "list", "team", "history", "editor", "comments", "groups", "keys")


class DeskRequest:
    def __init__(self, desk: Desk, fields: dict[str, Any]) -> None:
        self.desk, self.index, self.fields = desk, desk.index, fields
        marker = one_line(self._text("marker"))[:60]
        if not marker:
            raise UserError("Please say who is marking.")
        self.index.refresh()
        group = self._text("group")
        self.session = MarkerSession(
            self._text("seat"), marker, group if group in self.index.groups().members else ""
        )
        if not self.index.questions:
            raise UserError(f"{desk.lab} has no questions that carry marks.")
        first = next(iter(self.index.questions.values()))
        asked = self.index.questions.get(self._text("question"))
        self.question = asked or desk.question_with_work(self.session) or first
        self.row = self.index.of(self.question).get(self._text("answer"))

    def reply(self, action: str) -> Reply:
        try:
            extras = getattr(self, f"_{action}")() or {}
        except ReasonRequired as question:
            return {"ask": str(question)}
        except EditConflict as refusal:
            extras = {"refusal": str(refusal)}
        if action in ("arrive", "leave", "pulse", "look"):
            return extras
        return self._drawn() | extras

    def _arrive(self) -> Reply:
        return {
            "taken": self.session.marker in [marker for _, marker in self.desk.db.others(self.session.id)]
        }

    def _leave(self) -> None:
        with self.desk.db.transaction():
            self.desk.db.leave(self.session.id)

    def _pulse(self) -> Reply:
        """The answer is not drawn again: it must not change under a marker's finger."""
        self._show()
        return {"panels": {"questions": self._view().panel("questions")}}

    def _open(self) -> None:
        """At an answer that waits or, where the machine has marked them all, at the lowest mark."""
        self.row = self.desk.next(
            self.session, self.question, None, from_sheets=bool(self.fields.get("sheets"))
        )
        if not self.row and self.question not in self.index.needing_people():
            self._step()

    def _turn(self) -> None:
        questions = list(self.index.questions.values())
        self.question = questions[(questions.index(self.question) + self._by()) % len(questions)]
        self._open()

    def _next(self) -> None:
        if self.row is None:
            self.question = self.desk.question_with_work(self.session) or self.question
            self._open()
        elif self.question not in self.index.needing_people():
            self._step()
        else:
            from_sheets = (
                self.desk.on_sheets().get((self.row.id, self.row.basis), self.session.marker)
                != self.session.marker
            )
            self.row = self.desk.next(self.session, self.question, self.row.id, from_sheets=from_sheets)

    def _step(self) -> None:
        ids = [None, *(row.id for row in self.desk.answers(self.session, self.question))]
        place = ids.index(self.row.id) if self.row and self.row.id in ids else 0
        self.row = self.desk.turn_to(self.session, self.question, ids[(place + self._by()) % len(ids)])

    def _show(self) -> None:
        self.row = self.desk.turn_to(self.session, self.question, self._place())

    def _mark(self) -> Reply:
        desk, where, reason = self.desk, (self.session, self._seen()), self._text("reason")
        match self.fields:
            case {"digit": digit} if str(digit).isdecimal():
                desk.press(*where, int(digit), reason)
            case {"full": True}:
                desk.give_full_marks(*where, reason)
            case {"keep": True}:
                desk.keep(*where)
            case {"score": str(typed)}:
                desk.give(*where, typed, reason)
            case {"note": str(note)}:
                desk.comment(*where, note, reason)
            case _:
                raise UserError("That request names no mark and no comment.")
        return {"saved": "Saved"}

    def _reuse(self) -> Reply:
        seen, note = self._seen(), self.row.manual.note if self.row else ""
        self.desk.comment(self.session, seen, joined(dict.fromkeys([*paragraphs(note), self._text("text")])))
        return {"saved": "Saved"}

    def _same(self) -> Reply:
        count = self.desk.mark_identical(self.session, self._seen())
        self._next()
        return {"saved": f"Saved, with {count:,} identical"}

    def _undo(self) -> Reply:
        step = self.desk.undo(self.session)
        self.question = step.question
        self.row = self.desk.turn_to(self.session, step.question, step.place or self._place())
        return {"saved": "Undone"}

    def _rubric(self) -> Reply:
        typed = self.fields.get("items")
        if not isinstance(typed, list) or not all(isinstance(one, dict) for one in typed):
            raise UserError("That request holds no rubric.")
        fields = [
            one | {"id": one.get("id") or secrets.token_hex(4), "marks": read_number(str(one.get("marks")))}
            for one in typed
            if one.get("id") or any(one.get(name) for name in ("label", "sentence", "otherwise"))
        ]
        new = rubrics.written(fields, self.question.out_of, from_full_marks=bool(self.fields.get("full")))
        now = self.desk.rubric(self.question)
        was = now if self._text("was") == digest(now) else None
        reply = _rescored(self.desk.change_rubric(self.session, self.question, was, new))
        if (
            new.items
            and (most := new.total({one.id: one.marks > 0 for one in new.items})) < self.question.out_of
        ):
            reply["saved"] += f". Its items reach only {number(most)} of {number(self.question.out_of)}"
        return reply

    def _rescore(self) -> Reply:
        if not (now := self.desk.rubric(self.question)).items:
            raise EditConflict("This question has no rubric now.")
        return _rescored(self.desk.change_rubric(self.session, self.question, now, now))

    def _look(self) -> Reply:
        if (name := self._text("at")) not in DIALOGS:
            raise UserError("There is nothing of that name to look at.")
        if name in ("notebook", "history", "comments"):
            self._seen()
        return {"dialog": self._view().dialog(name)}

    def _drawn(self) -> Reply:
        row = self.row = self.row and self.index.of(self.question).get(self.row.id)
        view = {
            "question": self.question.key,
            "group": self.session.group,
            "answer": row and row.id,
            "version": row and row.version,
            "score": number(row.score if row else None),
            "note": row.manual.note if row else "",
        }
        drawing = self._view()
        return {"view": view, "panels": {name: drawing.panel(name) for name in PANELS}}

    def _view(self) -> DeskView:
        return DeskView(self.desk, self.session, self.question, self.row, bool(self.fields.get("names")))

    def _place(self) -> str | None:
        return self.row.id if self.row else None

    def _seen(self) -> SeenAnswer:
        if not self._text("answer"):
            raise UserError("No answer is open. Press L for the list.")
        if self.row is None:
            raise EditConflict("That answer is no longer there to be marked, so nothing was saved.")
        return SeenAnswer(self.question, self.row.id, self._text("version"))

    def _text(self, name: str) -> str:
        return str(self.fields.get(name) or "").encode(errors="replace").decode()

    def _by(self) -> int:
        return -1 if self.fields.get("by") == -1 else 1


def _rescored(count: int) -> Reply:
    return {"saved": f"Rubric saved; {counted(count, 'answer')} re-scored"}
