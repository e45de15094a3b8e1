"""The LMS quizzes, as marked by small readers that follow each system's own rules and use none of the exporter."""

import base64
import json
import re
import zipfile
from html import unescape
from xml.etree import ElementTree

import numpy as np
import pytest

from mlcourse.bank import KINDS
from tests.commands import mlcourse

pytestmark = pytest.mark.xdist_group("lms quiz")
OWN = """
from mlcourse import Drawn, Kind, Mistake
ZERO = Kind("zero", lambda rng: Drawn("Is <b x> {1:NUMERICAL:=1} ]]> & {#1}?", 0,
    mistakes=[Mistake("all", 1, "a}~<i>\\\\")]))
ANY = Kind("any", lambda rng: Drawn("Both?", [1, 2], any_order=True))
"""


@pytest.fixture(scope="module")
def exam(copy_of_a_course):
    course = copy_of_a_course()
    (course.root / "own.py").write_text(OWN, encoding="utf-8")
    (course.root / "w.md").write_text("# Why (3 marks)\nASKED\n\nModel answer: SECRET", encoding="utf-8")
    kinds = ",".join([*KINDS, "quiz_01_1", "quiz_03_2", "other_life", "own.py"])
    said = mlcourse(course.root, "exam", "e", "--versions", 3, "--kinds", kinds, "--written", "w.md")
    assert re.findall(r"without question \d+, (\w+)", said) == ["other_life", "any"]
    return course.exam("e")


def keys(exam):
    """Each exported question's key, by the name that both files give it."""
    versions = [json.loads(path.read_bytes())["items"] for path in sorted(exam.glob("keys/*"))]
    for items in zip(*versions, strict=True):
        for number, item in enumerate({item["wording"]: item for item in items}.values(), 1):
            if item["name"] not in ("other_life", "any"):
                yield f"{item['name']} {number:03}", item


def typed(item, value, more=0):
    places = item["key"]["decimals"]
    return [
        f"{x + 0:g}" if places is None else f"{round(x, places + more) + 0:.{places + more}f}"
        for x in np.ravel(value) * 1.0
    ]


def gaps_in(text):
    """For each gap, its options: a share, a value, a tolerance and feedback."""
    found = re.findall(r"\{(\d*):(\w+):(.*?)(?<!\\)\}", text, re.S)
    assert all(gap[:2] == ("1", "NUMERICAL") for gap in found) and not re.search(r"\{#\d", text)
    option = r"(?s)(=|%\d+%)(-?[\d.]+):([\d.]+)(?:#(.*))?"
    return [[re.fullmatch(option, one).groups("") for one in gap[2].split("~")] for gap in found]


def in_moodle(question, answers):
    """The share of the marks, and the feedback. The first option that matches counts."""
    if question.get("type") == "multichoice":
        chosen = question.findall("answer")[int(answers[0]) - 1]
        return float(chosen.get("fraction")) / 100, unescape(chosen.findtext("feedback/text"))
    shares, feedback = [], ""
    for options, answer in zip(gaps_in(question.findtext("questiontext/text")), answers, strict=True):
        assert any(one[0] == "=" for one in options)
        match = [one for one in options if abs(float(answer) - float(one[1])) <= float(one[2]) + 1e-12][:1]
        shares.append(sum(1 if one[0] == "=" else int(one[0].strip("%")) / 100 for one in match))
        feedback += "".join(unescape(unescape(one[3])) for one in match)
    return np.mean(shares), feedback


def in_canvas(item, answers):
    kind = item.findtext(".//{*}fieldentry")
    scoring = [one for one in item.findall(".//{*}respcondition") if one.find("{*}setvar") is not None]
    if kind == "multiple_choice_question":
        chosen = item.findall(".//{*}response_label")[int(answers[0]) - 1].get("ident")
        return float(chosen == scoring[0].findtext(".//{*}varequal"))
    if kind == "numerical_question":  # Any numeric condition counts as right, and words count as 0.
        value = float(answers[0]) if re.fullmatch(r"-?[\d.]+", answers[0]) else 0
        ranges = zip(item.findall(".//{*}vargte"), item.findall(".//{*}varlte"), strict=True)
        return float(any(float(low.text) <= value <= float(high.text) for low, high in ranges))
    assert kind == "fill_in_multiple_blanks_question"
    blanks = {one.findtext("{*}material/{*}mattext"): one for one in item.findall(".//{*}response_lid")}
    order = re.findall(r"\[(box\d+)\]", item.findtext("{*}presentation/{*}material/{*}mattext"))
    spellings = [
        [text.text for text in blanks[name].findall("{*}render_choice//{*}mattext")] for name in order
    ]
    return np.mean([answer in right for answer, right in zip(answers, spellings, strict=True)])


def test_moodle_gives_the_key_full_marks_and_each_mistake_less(exam):
    quiz = ElementTree.parse(exam / "lms" / "moodle.xml").getroot()
    questions = {one.findtext("name/text"): one for one in quiz if one.get("type") != "category"}
    for name, item in keys(exam):
        for more in (0, 2):
            assert in_moodle(questions[name], typed(item, item["key"]["answer"], more))[0] == 1, name
        for _, wrong, _ in item["mistakes"]:
            share, feedback = in_moodle(questions[name], typed(item, wrong))
            assert share < 1 and feedback, name
        text = questions[name].findtext("questiontext/text")
        files = {
            one.get("name"): base64.b64decode(one.text)
            for one in questions[name].findall("questiontext/file")
        }
        assert re.findall('src="@@PLUGINFILE@@/(.*?)"', text) == list(files) and "$" not in text
        assert len(files) == ("data:image" in item["wording"]) and all(
            b"<svg" in one for one in files.values()
        )
        assert questions[name].findtext("generalfeedback/text") or name.startswith("zero")
    assert r"\(" in questions["perceptron_step 001"].findtext("questiontext/text")
    assert in_moodle(questions["zero 001"], ["1"])[1] == "a}~<i>\\"
    assert "SECRET" not in questions["written_1 001"].findtext("questiontext/text")
    assert len(quiz) - len(questions) == len(KINDS) + 4


def test_canvas_gives_the_key_full_marks_and_each_mistake_less(exam):
    with zipfile.ZipFile(exam / "lms" / "canvas.zip") as archive:
        listed = [
            one.get("href")
            for one in ElementTree.fromstring(archive.read("imsmanifest.xml")).findall(".//{*}file")
        ]
        assert sorted([*listed, "imsmanifest.xml"]) == sorted(archive.namelist())
        quiz, settings = (ElementTree.fromstring(archive.read(name)) for name in listed[:2])
    items = {one.get("title"): one for one in quiz.findall(".//{*}item")}
    for name, item in keys(exam):
        for more in (0, 2):
            assert in_canvas(items[name], typed(item, item["key"]["answer"], more)) == 1, name
        for _, wrong, advice in item["mistakes"]:
            assert in_canvas(items[name], typed(item, wrong)) < 1, name
            assert advice in unescape("".join(items[name].itertext()))
    assert in_canvas(items["zero 001"], ["no idea"]) == 0
    shown = set(re.findall('src="%24IMS-CC-FILEBASE%24/(.*?)"', "".join(quiz.itertext())))
    assert shown == set(listed[2:]) != set()
    marks = [float(one.text) for one in quiz.findall(".//{*}points_per_item")]
    assert marks == [*(kind.marks for kind in KINDS.values()), 1, 1, 2, 3]
    assert settings.findtext("{*}hide_results") == "always"
