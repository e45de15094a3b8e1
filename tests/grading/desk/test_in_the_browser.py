"""The desk as a marker uses it: the real command, in Chromium at 1280 × 720."""

import html
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser import chromium
from tests.grading.desk.served import Marker, served
from tests.grading.desk.written import FIRST, LAB, SIZE, add_class_list, exported, stored, words

pytestmark = pytest.mark.xdist_group("desk")
SCROLLS = """[...document.querySelectorAll('html, main > section, #rubric')]
    .filter(one => one.scrollHeight > one.clientHeight + 1 || one.scrollWidth > one.clientWidth + 1)
    .map(one => one.id || one.tagName)"""


@contextmanager
def at_the_desk(course, *options):
    """Fails if the page's script does, or if the page asks anyone but its own server for anything."""
    with served(course, LAB, *options) as server, chromium(1280, 720) as page:
        faults, asked = [], []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: asked.append(request.url))
        page.goto(server.link)
        yield page, server
        assert faults == []
        assert all(url.startswith((server.address, "data:")) for url in asked)


def press(page, *keys):
    """As fast as they can be sent, and then wait for the desk."""
    for key in keys:
        page.keyboard.press(key)
    page.wait_for_selector("body[aria-busy=false]")


def find(page, text):
    press(page, "l")
    page.keyboard.type(text)
    press(page, "Enter")


def deserved(text):
    return "lower the inertia" in text or "cannot go up" in text, "appear twice" in text or "finitely" in text


def test_a_question_is_marked_by_keyboard_and_a_changed_item_rescores_it(course):
    with at_the_desk(course, "--marker", "Ada") as (page, _):
        press(page)
        for _ in range(SIZE):
            assert page.evaluate(SCROLLS) == []
            assert "student" not in page.inner_html("#answer")
            earned = deserved(page.inner_text(".work"))
            keys = [*([key for key, has in zip("12", earned, strict=True) if has] or ["0"]), "Enter"]
            assert len(keys) <= 3
            press(page, *keys)
        expect(page.locator("#answer")).to_contain_text("Every answer has a mark")
        press(page, "e")
        for replacement in ("0,5", "Both steps are well argued."):
            press(page, "Tab", "ControlOrMeta+a")
            page.keyboard.type(replacement)
        press(page, "Enter")
        expect(page.locator("#saved")).to_contain_text("re-scored")
    marks, kinds = exported(course), set()
    for number in range(SIZE):
        steps, finite = earned = (False, False) if number == 1 else deserved(words(number))
        row = marks[f"student{number:02}"]
        assert float(row[FIRST]) == 0.5 * steps + finite
        feedback = (course.results(LAB) / "feedback" / f"student{number:02}.html").read_text(encoding="utf-8")
        for text in (row["notes"], html.unescape(feedback)):
            assert ("Both steps are well argued." in text) == steps
            assert ("Show that neither step can raise" in text) != steps
            assert ("You saw that there are only finitely many" in text) == finite
            assert "You explained why neither" not in text
        kinds.add(earned)
    assert len(kinds) == 4


def test_answers_show_as_written_and_their_markup_stays_text(course):
    add_class_list(course)
    with at_the_desk(course, "--marker", "Ada") as (page, _):
        press(page)
        find(page, "attachment:")
        assert page.locator(".work img").evaluate("picture => picture.naturalWidth") == 320
        press(page, "n")
        expect(page.locator("#answer h2")).to_have_text("Synthetic Pupil0 (student00)")
        find(page, r"\lVert")
        expect(page.locator(".work math msup").first).to_be_visible()
        find(page, "window.hit")
        expect(page.locator(".work")).to_contain_text("<script>window.hit=1</script>")
        press(page, "w")
        expect(page.locator("dialog .here")).to_contain_text("<script>")
        expect(page.locator("#dialog")).to_contain_text("def centroid")
        assert page.evaluate("window.hit") is None
        press(page, "Escape", "g", "1")
        expect(page.locator("#questions")).to_contain_text(f"{FIRST} 0/9")
        with page.expect_request("**/desk.js") as script:
            page.reload()
        assert script.value.header_value("sec-fetch-mode") == "no-cors"  # or JupyterHub refuses it
        expect(page.locator("#questions")).to_contain_text("Mon")


def test_marks_comments_and_reasons_are_typed_without_the_mouse(course):
    def given():
        return sorted((one.score, one.comment) for one in stored(course).values() if one.score is not None)

    with at_the_desk(course) as (page, server):
        page.locator("#ask input").fill("Zoë")
        press(page, "Enter")
        press(page, "m", *"1,5", "Enter", "c", *"See f2", "Enter", "Enter")
        # The 1 comes before the list of comments does, and must not tick the rubric's first item.
        press(page, "m", "2", "Enter", "r", "1")
        press(page)
        assert given() == [(1.5, "See f2"), (2, "See f2")]
        press(page, "u", "u")
        assert given() == [(1.5, "See f2")]

        press(page, "ArrowLeft")
        (answer,) = (one.id for one in stored(course).values() if one.score)
        ben = Marker.at(server, "Ben")
        ben("show", question=FIRST, answer=answer)
        ben("mark", score="1", reason="Only half of it")
        press(page, "m", "0", "Enter")
        expect(page.locator("#alert")).to_contain_text("Ben has just changed this")
        assert given() == [(1, "See f2")]
        for key in ("m", "2", "Enter"):
            page.keyboard.press(key)
        page.locator("#ask input").fill("We talked it over")
        press(page, "Enter")
        press(page, "h")
        expect(page.locator("#dialog tr").nth(1)).to_contain_text(
            "Zoëmark by hand: from 1 to 2We talked it over"
        )
        press(page, "Escape")

        server.process.kill()
        press(page, "x")
        expect(page.locator("#alert")).to_contain_text("not saved")
    assert given() == [(2, "See f2")]
