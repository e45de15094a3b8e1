"""Sheets for markers elsewhere, out and back."""

import csv
import os
import re
import shutil
import subprocess
import zipfile

import openpyxl
import pytest

from mlcourse.errors import UserError
from mlcourse.grading.desk import commands
from mlcourse.grading.synthetic import answer
from tests.commands import run
from tests.grading.desk.written import (
    FIRST,
    LAB,
    MARKUP,
    SECOND,
    SIZE,
    add_class_list,
    exported,
    notebook_of,
    stored,
    words,
)
from tests.grading.handing_in import hand_in

pytestmark = pytest.mark.xdist_group("desk")
WAITING = 2 * SIZE - 2


def sheet(course, marker):
    return course.root / "marking" / LAB / f"{marker}.xlsx"


def rows_of(path):
    headings, *rows = openpyxl.load_workbook(path)["answers"].values
    return [dict(zip(headings, row, strict=True)) for row in rows]


def author(row):
    """The number of the student who wrote an answer to FIRST."""
    return 1 if row["answer"] == MARKUP else int(re.search(r"(\d+) rounds", row["answer"])[1]) - 2


def sent_back(course, marker, rows, **dialect):
    with (path := course.root / f"{marker}.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


def test_the_sheets_are_anonymous_even_and_run_nothing(course):
    add_class_list(course)
    run("mlcourse", "mark", "3", "--share", "Ada, Zoë", "--overlap", "10%", cwd=course.root)
    hands = [rows_of(sheet(course, marker)) for marker in ("Ada", "Zoë")]
    assert [len(hand) for hand in hands] == [32, 32]  # 58, and six of them again
    firsts = [row for hand in hands for row in hand if row["question"] == FIRST]
    assert set(map(author, firsts)) == set(range(SIZE))
    assert all(row["answer"].startswith(words(author(row))) for row in firsts if author(row) != 1)
    assert all("One mark for why" in row["guide"] for row in firsts)
    with zipfile.ZipFile(sheet(course, "Ada")) as book:
        inside = b"".join(map(book.read, book.namelist()))
        assert any(name.endswith(".png") for name in book.namelist())
    assert not re.search(rb"student\d|Pupil|<f>", inside)
    before = sheet(course, "Ada").read_bytes()
    assert "nothing to deal" in commands.share(course.root, LAB, "Ada,Ben")
    assert sheet(course, "Ada").read_bytes() == before


@pytest.mark.parametrize(
    "kind",
    ["xlsx", "ods", "csv:Text - txt - csv (StarCalc):59,34,1", "csv:Text - txt - csv (StarCalc):9,34,65535"],
    ids=["xlsx", "ods", "windows csv", "utf-16 tabs"],
)
def test_the_round_trip_through_libreoffice(course, tmp_path, tmp_path_factory, kind):
    """Half done, sorted backwards, with some marks typed with a comma."""
    if not shutil.which("soffice"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This needs LibreOffice's soffice on PATH.")
    commands.share(course.root, LAB, "Ada")
    book, expected = openpyxl.load_workbook(sheet(course, "Ada")), {}
    rows = sorted(rows_of(sheet(course, "Ada")), key=lambda row: row["answer"], reverse=True)
    for line, row in enumerate(rows, 2):
        if row["question"] == FIRST and (number := author(row)) < 15:
            mark = number % 5 / 2
            row |= {
                "mark": str(mark).replace(".", ",") if number % 2 else mark,
                "comment": f'- Très "bien"; {number}',
            }
            expected[f"student{number:02}"] = (mark, row["comment"])
        for cell, value in zip(book["answers"][line], row.values(), strict=True):
            cell.value = value
            cell.data_type = "s" if isinstance(value, str) else "n"
    book.save(sheet(course, "Ada"))
    profile = f"-env:UserInstallation={(tmp_path_factory.getbasetemp() / 'libreoffice').as_uri()}"
    saving = ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", tmp_path / "back"]
    subprocess.run([*saving, sheet(course, "Ada")], check=True, timeout=180, capture_output=True)
    (saved,) = (tmp_path / "back").iterdir()
    said = commands.take(course.root, LAB, [saved])
    assert (
        f"Took 15 marks; {WAITING - 15} not marked yet." in said and "Ada  1.00 of 2, over 15 answers" in said
    )
    assert {id: one[1:] for id, one in stored(course).items() if one.score is not None} == expected
    assert "Took 0 marks; 15 had been taken before" in commands.take(course.root, LAB, [saved])


def test_what_cannot_be_taken_is_named_and_the_rest_is_taken(course):
    commands.share(course.root, LAB, "Ada")
    rows = {author(row): row for row in rows_of(sheet(course, "Ada")) if row["question"] == FIRST}
    hand_in(course, LAB, "student03", answer(notebook_of(course, 3), FIRST, "Second thoughts."))
    changes = {
        3: ({"mark": 2}, "has changed since"),
        4: ({"mark": "2,5"}, "out of range"),
        5: ({"mark": "good"}, "not a number"),
        6: ({"comment": "Hm"}, "no mark"),
        7: ({"mark": 1, "answer": rows[8]["answer"]}, "another answer"),
        9: ({"mark": 1, "code": "xyz"}, "dealt with that code"),
    }
    back = [rows[10] | {"mark": "1,5"}, *(rows[number] | change for number, (change, _) in changes.items())]
    path = sent_back(course, "Ada", back, delimiter=";")
    said = run("mlcourse", "mark", LAB, "--take", path, cwd=course.root).stdout
    for line, (_, why) in enumerate(changes.values(), 3):
        assert re.search(rf"Ada.csv, row {line} .*{why}", said), said
    assert {id: one.score for id, one in stored(course).items() if one.score is not None} == {
        "student10": 1.5
    }
    with pytest.raises(UserError, match="no columns headed"):
        commands.take(course.root, LAB, [sent_back(course, "other", [{"a": 1, "b": 2}])])


def test_a_disagreement_gives_no_mark_until_it_is_settled(course, ada):
    commands.share(course.root, LAB, "Ben,Cai", "100")
    ada("show", question=FIRST, answer=stored(course)["student04"].id)
    ada("mark", score="0")
    files = []
    for marker, marks in {"Ben": {2: 1, 3: 1, 4: 2}, "Cai": {2: 1, 3: 2}}.items():
        rows = [row for row in rows_of(sheet(course, marker)) if row["question"] == FIRST]
        files.append(sent_back(course, marker, [row | {"mark": marks.get(author(row))} for row in rows]))
    said = commands.take(course.root, LAB, files)
    assert "2 disagreements to settle at the desk, of 3 marked twice" in said
    assert "Ben  1.33 of 2" in said and "Cai  1.50 of 2" in said
    assert [stored(course)[f"student0{number}"].score for number in (2, 3, 4)] == [1, None, 0]
    assert "Ben gave 1, Cai gave 2" in ada("look", at="team")["dialog"]
    assert "The markers disagree" in ada("show")["panels"]["answer"]
    ada("mark", keep=True)
    ada("show", answer=stored(course)["student03"].id)
    ada("mark", score="1.5")
    assert "No disagreements are left" in commands.take(course.root, LAB, files)
    assert [exported(course)["student03"][name] for name in (FIRST, SECOND)] == ["1.5", ""]


def test_the_desk_leaves_alone_what_is_out_on_a_sheet(course, ada):
    commands.share(course.root, LAB, "Ben")
    assert ada("open")["view"]["answer"] is None and "Ben has 30 answers on a sheet" in ada.panels["answer"]
    sheet(course, "Ben").unlink()
    assert ada("open")["view"]["answer"]


def test_the_class_list_divides_the_sheets(course):
    def students(marker):
        return {author(row) for row in rows_of(sheet(course, marker)) if row["question"] == FIRST}

    add_class_list(course)
    commands.share(course.root, LAB, "Dee", group="wed")
    said = commands.share(course.root, LAB, "Ada,Ben,Cai", by_group=True)
    expected = {"Ada": range(9), "Ben": range(9, 18), "Dee": range(18, 27), "Cai": range(27, 30)}
    assert {marker: students(marker) for marker in expected} == {
        one: set(some) for one, some in expected.items()
    }
    assert re.search("Ada.xlsx: .*for Mon", said)

    shutil.rmtree(course.root / "marking")
    commands.share(course.root, LAB, "Eve,Fay,Gus", by_group=True)
    hands = [students(marker) for marker in ("Eve", "Fay", "Gus")]
    assert all(len({number // 9 for number in hand if number < 27}) == 1 for hand in hands)
    assert sorted(number for hand in hands for number in hand) == list(range(SIZE))
