"""A table as people really save it reads as the clean one does, or says why not."""

import datetime

import numpy as np
import openpyxl
import pytest

from mlcourse import tables
from mlcourse.datasets import read_table

CLEAN = "name,height,weight\nZoë,1.62,55.5\nJosé,1.8,81\nRenée,1.75,70.25\nSøren,1.91,90\n"
X = [[1.62, 55.5], [1.8, 81], [1.75, 70.25], [1.91, 90]]
NAMES = ["Zoë", "José", "Renée", "Søren"]
CONTINENTAL = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "mes données.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read


SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CONTINENTAL,
    "spaces after commas": CLEAN.replace(",", ", "),
    "Windows": CONTINENTAL.replace("\n", "\r\n").encode("cp1252"),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "title": "Our class, March 2026\n\n" + CLEAN,
    "padded title": "Our class;;\n;;\n" + CONTINENTAL,
    "separator line": "sep=;\n" + CONTINENTAL,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "units": CLEAN.replace("weight\n", "weight\n,(m),(kg)\n"),
    "total": CLEAN + "Total,7.08,296.75\n",
    "unnamed total": CLEAN + ",7.08,296.75\n",
    "footnote": CLEAN + "\nMeasured without shoes\n",
    "second table": CLEAN + "\nroom,seats,desks\nA,30,15\n",
    "quoted": "".join('"' + '","'.join(line.split(";")) + '"\n' for line in CONTINENTAL.splitlines()),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_it_reads_as_the_clean_file_does(read, content):
    data = read(content)
    assert (data.X.tolist(), data.columns, data.labels.tolist()) == (X, ["height", "weight"], NAMES)


def test_a_workbook_with_a_cover_a_title_and_dates(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Data")
    for row in [["Our class"], [], ["name", "height", "weight", "seen"]]:
        sheet.append(row)
    for name, row in zip(NAMES, X, strict=True):
        sheet.append([name, *row, datetime.date(2026, 3, 2)])
    book.save(tmp_path / "class.xlsx")
    data = read_table(tmp_path / "class.xlsx")
    assert data.X.tolist() == X
    assert "'Data'" in data.notes[0] and "'seen' (dates or times)" in data.notes[-1]


def test_no_header_loses_no_row(read):
    data = read(CLEAN.split("\n", 1)[1])
    assert data.X.tolist() == X
    assert "no header" in data.notes[0]


def test_what_is_left_out_is_said(read, capsys):
    data = read("student_id,mark,hours\n1001,55,3\n1002,n/a,4\n1003,70,\n1004,62,5\n1005,absent,1\n")
    assert data.X.tolist() == [[55, 3], [62, 5]]
    said = capsys.readouterr().err
    assert "'student_id'" in said and "rows 3 and 6" in said and "row 4" in said and "'absent'" in said


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234.5", "12.5", "7"], [1234.5, 12.5, 7]),
        (["1.234,5", "12,5", "7"], [1234.5, 12.5, 7]),
        (["1 234,5", "−2", "1,5E2"], [1234.5, -2, 150]),
        (["£5", "£7.50", "£1,200.00"], [5, 7.5, 1200]),
        (["50%", "12.5%", "3%"], [50, 12.5, 3]),
    ],
)
def test_numbers_as_people_write_them(read, cells, numbers):
    data = read("value\tother\n" + "".join(f"{cell}\t1\n" for cell in cells))
    assert data.column("value").tolist() == numbers


def test_a_mark_that_could_be_either_is_asked_about(read):
    content = "cost\tcount\n1,234\t1\n2,500\t2\n"
    with pytest.raises(ValueError, match="decimals or thousands"):
        read(content)
    assert read(content, decimal=",").column("cost").tolist() == [1.234, 2.5]
    assert read(content, decimal=".").column("cost").tolist() == [1234, 2500]


def test_one_column_of_decimal_commas(read):
    assert read("height\n1,62\n1,8\n2\n").X.ravel().tolist() == [1.62, 1.8, 2]


def test_the_reader_can_overrule_the_guesses(read):
    data = read(CLEAN, columns=["Weight"], label="height")
    np.testing.assert_array_equal(data.X, np.array(X)[:, 1:])
    assert data.labels.tolist() == ["1.62", "1.8", "1.75", "1.91"]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "is empty"),
        ("name,town\nAda,Leeds\n", "no numbers"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "Row 3 has 3 cells"),
        ('a,b\n1,2\n"3,4\n5,6\n', "quotation mark"),
        ("<!DOCTYPE html><table>", "HTML"),
        (b"\xd0\xcf\x11\xe0old", "old Excel file"),
        (b"PK\x03\x04cut short", "damaged"),
    ],
)
def test_what_cannot_be_read_is_explained(read, content, said):
    with pytest.raises(ValueError, match=said):
        read(content)


def test_a_missing_or_huge_file_is_explained(read, tmp_path):
    with pytest.raises(ValueError, match="There is no file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(ValueError, match="the limit is 50 MB"):
        read(b"1" * (tables.MAX_BYTES + 1))


def test_an_unlabelled_last_row_of_totals_and_an_average_is_left_out(tmp_path):
    rows = [f"{km},{60 * km + 7},{140 + km}" for km in range(3, 11)]
    (tmp_path / "runs.csv").write_text("\n".join(["km,kcal,pulse", *rows, "52,3176,146.5"]), encoding="utf-8")
    assert read_table(tmp_path / "runs.csv").column("km").max() == 10


def test_a_column_with_units_or_durations_is_left_out_with_a_remedy(tmp_path):
    rows = [f"{n}.5 km,0:2{n}:10,{n * n}" for n in range(4)]
    (tmp_path / "runs.csv").write_text("\n".join(["length,time,climb", *rows]), encoding="utf-8")
    notes = " ".join(read_table(tmp_path / "runs.csv").notes)
    assert "move the unit to the heading" in notes and "in minutes" in notes


def test_a_near_miss_of_a_name_gets_a_suggestion(tmp_path):
    (tmp_path / "My runs.xlsx").touch()
    with pytest.raises(ValueError, match='Did you mean "My runs.xlsx"') as raised:
        read_table(tmp_path / "my runs")
    assert raised.value._render_traceback_() == [str(raised.value)]


def test_a_column_that_counts_the_rows_is_left_out_or_questioned(tmp_path):
    rows = [f"{n},{n},{n * n % 7}" for n in range(1, 12)]
    (tmp_path / "runs.csv").write_text("\n".join(["Run #,Day,km", *rows]), encoding="utf-8")
    table = read_table(tmp_path / "runs.csv")
    assert table.columns == ["Day", "km"] and "only counts the rows" in table.notes[-1]


def test_asking_for_a_column_with_no_numbers_names_it(tmp_path):
    (tmp_path / "runs.csv").write_text("km,time\n5,0:24:10\n6,0:31:00\n", encoding="utf-8")
    with pytest.raises(ValueError, match="'time' holds no numbers.*in minutes"):
        read_table(tmp_path / "runs.csv", columns=["km", "time"])


SHOPS = "area,shop,cash,staff\nEast,a,210,2\nEast,b,340,5\nEast,c,125,3\n{},675,10\n"
SHOPS += "West,d,90,1\nWest,e,415,7\n{},505,8\n"
MARKS = "name,essay,exam\nAsha,61,48\nBen,72,90\nCleo,40,55\nDev,58,66\n"


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        (SHOPS.format("East Total,", "West Total,") + "Grand Total,,1180,18\n", 5),
        (SHOPS.format("Dwyrain,", "Gorllewin,") + "Cyfanswm,oll,1180,18\n", 5),
        (MARKS + "Class average,57.8,64.8\n", 4),
        (MARKS + "Media,57.75,64.75\n", 4),
        (MARKS + "Min,40,48\nMax,72,90\nMean,58,65\nSD,13.3,18.4\n", 4),
        (MARKS.replace("Asha", "Everyone,231,259\nAsha"), 4),
        (MARKS + "Total,44,71\nMax,63,52\n", 6),
        ("x,y\n" + "".join(f"{100 * i},{250 * i}\n" for i in range(8)), 8),
        ("x,y\n1,1\n3,3\n2,2\n", 3),
    ],
)
def test_a_summary_is_told_by_its_numbers_and_not_by_its_name(read, content, rows):
    assert len(read(content)) == rows


def test_ordinary_rows_are_not_taken_for_summaries(read):
    for seed in range(100):
        rng = np.random.default_rng(seed)
        X = (rng.lognormal(size=rng.integers((3, 1), (40, 5))) * 10).round(seed % 2)
        assert len(read("\n".join("\t".join(map(str, row)) for row in X), header_row=0)) == len(X)


def test_any_row_can_be_kept_or_dropped(read):
    content = MARKS + "Total,231,259\n"
    assert read(content, keep_rows=[6], drop_rows=["Ben", 4]).labels.tolist() == ["Asha", "Dev", "Total"]
    assert read(content, drop_rows="Ben").labels.tolist() == ["Asha", "Cleo", "Dev"]
    assert "drop_rows" in read(MARKS + "Total,44,71\n").notes[0]
    with pytest.raises(ValueError, match="no row 'Bob'"):
        read(content, drop_rows=["Bob"])


@pytest.mark.parametrize(
    "content",
    [
        "day  low  high\n1    3.5   9.0\n2    4.0  11.5\n3    2.5   8.0  not checked\n",
        "Leeds, at 53.8 north and 1.5 west, by day\nday  low  high\n1    3.5   9.0\n2    4.0  11.5\n3    2.5   8.0\n",
        '1  3.5   9.0\t"wet and cold"\n2  4.0  11.5\t"dry"\n3  2.5   8.0\t"very windy"\n',
    ],
    ids=["a remark", "a title", "a tab before the names"],
)
def test_columns_set_apart_by_spaces(read, content):
    assert read(content).X.tolist() == [[1, 3.5, 9], [2, 4, 11.5], [3, 2.5, 8]]


def test_a_serial_number_may_repeat(read):
    assert read("#,mass\n" + "".join(f"{n},{n * n % 7}\n" for n in [1, 2, 2, 3, 4, 5])).columns == ["mass"]
