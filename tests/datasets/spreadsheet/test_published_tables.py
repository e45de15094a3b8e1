"""Tables as statistical offices, accountants and laboratories publish them. All of these are made up."""

import numpy as np
import pytest

from mlcourse.datasets import read_table
from mlcourse.datasets.spreadsheet.numerals import numeral


@pytest.fixture
def read(tmp_path):
    def read(rows, separator=",", **options):
        text = rows if isinstance(rows, str) else "\n".join(separator.join(map(str, row)) for row in rows)
        (tmp_path / "table.txt").write_text(text + "\n", encoding="utf-8")
        return read_table(tmp_path / "table.txt", **options)

    return read


def said(table):
    return " ".join(table.notes)


@pytest.mark.parametrize("years", [["2021 ", "2022 ", "2023 "], ["2023", "2022", "2021"]])
@pytest.mark.parametrize(
    ("separator", "corner"), [("\t", "freq,item,unit,geo\\time"), (",", "geo"), (";", "geo")]
)
def test_flags_are_dropped_and_the_countries_stay(read, years, separator, corner):
    names = [("A,GDP,PC," if "," in corner else "") + country for country in ["AT", "BE", "CY", "DE", "EE"]]
    cells = [["125 b", "121 ", "98 p"], ["118 ", "9.5 ep", "98 p"], [": ", ": c", "90 p"], ["7", "8", "9 p"]]
    rows = [[name, *row] for name, row in zip(names, [*cells, ["1", "2 e", "3 p"]], strict=True)]
    table = read([[corner, *years], *rows], separator)
    assert table.X.tolist() == [[125, 121, 98], [118, 9.5, 98], [7, 8, 9], [1, 2, 3]]
    assert table.labels.tolist() == names[:2] + names[3:]
    assert said(table).count("flags") == 1 and "Kept 4 of 5 rows" in said(table)


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("(184)", -184),
        ("(1,234.5)", -1234.5),
        ("$(7.50)", -7.5),
        ("(£7.50)", -7.5),
        ("(3) p", -3),
        ("12*", 12),
        ("8.5p", 8.5),
        ("4.1E", 4.1),
        ("12 (E)", 12),
        ("12 [note 3]", 12),
        ("1 234\u00a0p", 1234),
    ],
)
def test_a_published_number_is_read_with_a_note_but_is_no_mark(read, cell, number):
    table = read([["profit", "staff"], [5, 1], [cell, 2], [9, 4]], "\t")
    assert table.column("profit").tolist() == [5, number, 9] and "'profit'" in said(table)
    assert numeral(cell) is None  # Marks are read by this, and (3) must not become −3.


def test_what_only_looks_like_a_flag_or_a_negative(read):
    table = read([["lap", "x", "y"], ["(1)", "(2)", "(3)"], ["12 s", 1, 5], ["14 s", 2, 7], ["11 s", 4, 6]])
    assert table.X.tolist() == [[1, 5], [2, 7], [4, 6]] and "has a unit" in said(table)


def test_names_that_end_in_a_flag_s_letter_are_no_numbers(read):
    table = read([["form", "x", "y"], ["7b", 1, 5], ["8e", 2, 7], ["7b", 4, 6]])
    assert table.columns == ["x", "y"] and table.labels.tolist() == ["7b", "8e", "7b"]


def test_years_with_flags_are_still_a_header(read):
    table = read([["Region", 2020, "2021 [note 1]", "2022 p"], ["North", 5, 6, 7], ["South", 3, 9, 4]])
    assert table.X.tolist() == [[5, 6, 7], [3, 9, 4]] and table.columns[0] == "2020"


def sixty_years():
    rng = np.random.default_rng(0)
    starts = np.minimum(rng.exponential(14, 264), 60) * (rng.random(264) < 0.75)
    rows = [
        [f"Land {i}", *(f"{rng.random():.2f}" * int(y >= s) for y in range(60))] for i, s in enumerate(starts)
    ]
    return [["Country", *range(1960, 2020)], *rows]


def test_sparse_columns_go_so_that_most_rows_stay(read):
    table = read(sixty_years())
    assert len(table) >= 0.74 * 264 and len(table.columns) >= 35 and table.columns[-1] == "2019"
    assert len(table.notes) <= 5 and f"Kept {len(table)} of 261 rows" in said(table)  # Three have no numbers.
    assert f"Left out {60 - len(table.columns)} columns" in said(table)


def test_a_sparse_column_stays_if_asked_for(read):
    rows = sixty_years()
    assert len(read(rows, columns=[1960, "2019"])) == sum(bool(row[1]) for row in rows[1:])


def test_a_few_gaps_in_every_column_cost_rows_and_no_columns(read):
    rows = [["" if (i * 7 + j) % 25 == 0 else i * j % 11 + 0.5 for j in range(10)] for i in range(100)]
    table = read([list("abcdefghij"), *rows])
    assert table.X.shape == (60, 10) and len(table.notes) == 1


@pytest.mark.parametrize("breaks", [["\t", "\t\t", "\t\t\t"], [" ", "   ", "  "], ["\t", "\t", " \t\t"]])
@pytest.mark.parametrize("header", ["", "a\tb\tc\n"])
def test_columns_lined_up_by_eye(read, breaks, header):
    X = np.random.default_rng(0).uniform(1, 30, (12, 3)).round(2).tolist()
    lines = [f"{a}{breaks[i % 3]}{b}{breaks[i % 2]}{c}" for i, (a, b, c) in enumerate(X)]
    assert read(header.replace("\t", breaks[0]) + "\n".join(lines)).X.tolist() == X


def test_an_empty_cell_between_tabs_shifts_nothing(read):
    assert read("a\tb\tc\n1\t2\t3\n4\t\t6\n7\t8\t9\t\n2\t2\t5").X.tolist() == [
        [1, 2, 3],
        [7, 8, 9],
        [2, 2, 5],
    ]


def test_classes_given_as_numbers_are_questioned(read):
    rows = [[i * 7 % 13 + 0.5, i % 5 + 0.25, 1 + i // 15] for i in range(45)]
    assert "'column 3', but check it" in said(read(rows, "\t"))
    assert read(rows, "\t", label="column 3").X.shape == (45, 2)


@pytest.mark.parametrize(("name", "form"), [("Sample Number", int), ("replicate", float)])
def test_a_counter_that_starts_again_is_left_out(read, name, form):
    counter = [*range(1, 15), *range(1, 6), *range(7, 12), *range(1, 9)]
    rows = [[name, "eggs", "year"], *([form(n), i * i % 5, 2000 + i % 8] for i, n in enumerate(counter))]
    table = read(rows)
    assert table.columns == ["eggs", "year"] and table.labels is None and "starts again" in said(table)
    assert read(rows, columns=[name]).X.ravel().tolist() == counter


@pytest.mark.parametrize("code", [-200, -1, 77777])
def test_a_possible_code_for_missing_is_questioned_once(read, code):
    rows = [
        ["CO", "NO2"],
        *([code if i % 9 == 0 else i + 0.5, code if i < 3 else 3 * i % 17] for i in range(40)),
    ]
    table = read(rows)
    assert len(table) == 40 and len(table.notes) == 1
    assert "'CO' and 'NO2'" in said(table) and f"missing=[{code}]" in said(table)
    assert len(table := read(rows, missing=[code])) == 33 and code not in table.X


def test_a_usual_code_can_be_kept(read):
    rows = [["depth", "x"], [-999, 1], [4, 3], [5, 2], [6, 8]]
    assert len(read(rows)) == 3 and len(read(rows, missing=[])) == 4


def test_columns_can_be_left_out(read):
    rows = [["name", "Year", "x"], ["Ada", 2001, 3], ["Bo", 2007, 1]]
    assert read(rows, leave_out="year").columns == ["x"]
    assert read(rows, leave_out=["name"]).labels is None
    with pytest.raises(ValueError, match="no column 'age'"):
        read(rows, leave_out=["age"])
    with pytest.raises(ValueError, match="missing must list numbers"):
        read(rows, missing=["n/a"])
