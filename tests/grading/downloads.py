"""Synthetic downloads and sheets, named as each LMS names them."""

import csv
import io
import zipfile

from mlcourse.grading.store.course import CONFIG
from mlcourse.grading.workflow import LabCommand, Options
from tests.grading.damage import LAB

CANVAS_SHEET = """\
Student,ID,SIS Login ID,Section,Essay (554),Lab 3: k-means (555),Final Score
,,,,,Manual Posting,
    Points Possible,,,,5.00,32.00,(read only)
"Adder, Synthetic",101,adder,A,4.00,,80.00
"Badger, Synthétique",102,badger,A,,1.00,
"Curlew, Synthetic",103,curlew,A,3.00,7.00,60.00
"Dormouse, Synthetic",104,dormouse,B,,,
"""
MOODLE_SHEET = """\
\ufeffIdentifier,Full name,ID number,Status,Grade,Maximum grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 4001,Synthetic Adder,s1,Submitted for grading,,32.00,Yes,"Monday, 2 March 2026, 2:05 PM",-,
Participant 4002,Synthétique Badger,s2,Submitted for grading,1.00,32.00,Yes,"Tuesday, 3 March 2026, 6:00 PM",\
"Wednesday, 4 March 2026, 9:00 AM",Keep going
Participant 4003,Synthetic Curlew,s3,Submitted for grading,7.00,32.00,Yes,"Monday, 2 March 2026, 9:00 AM",-,
Participant 4004,Synthetic Dormouse,s4,No submission,,32.00,Yes,-,-,
"""
BLACKBOARD_SHEET = """\
"Last Name","First Name","Username","Essay [Total Pts: 5 Score] |554","Lab_3 work [Total Pts: 32 Score] |555"
"Adder","Synthetic","s_adder","4.00",""
"Badger","Synthétique","badger","","1.00"
"Curlew","Synthetic","curlew","3.00","7.00"
"Dormouse","Synthetic","dormouse","",""
"""
BRIGHTSPACE_SHEET = """\
OrgDefinedId,Username,Last Name,First Name,Email,Essay Points Grade <Numeric MaxPoints:5>,\
Lab 3 Points Grade <Numeric MaxPoints:32 Weight:16.67 Category:Labs CategoryWeight:10>,Lab 3 Weighted Grade,\
Calculated Final Grade Numerator,End-of-Line Indicator
#s1,#adder,Adder,Synthetic,adder@example.org,4,,,4,#
#s2,#badger,Badger,Synthétique,badger@example.org,,1,0.5,1,#
#23304308,#curlew,Curlew,Synthetic,curlew@example.org,3,7,3.6,10,#
#s4,#dormouse,Dormouse,Synthetic,dormouse@example.org,,,,,#
"""


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def saved(folder, name, content):
    """Text, bytes, or a dictionary of files to zip."""
    content = zipped(content) if isinstance(content, dict) else content
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def configure(course, *lines):
    with (course.root / CONFIG).open("a", encoding="utf-8") as config:
        config.write("\n".join(["", *lines]))


def grade(course, download=None, **options):
    LabCommand(course.root, LAB, Options(**options)).grade(download)


def export(course, **options):
    LabCommand(course.root, LAB, Options(**options)).export()


def table(path, **dialect):
    return list(csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig")), **dialect))


def marks(course):
    """marks.csv, by student."""
    header, *rows = table(course.results(LAB) / "marks.csv")
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}
