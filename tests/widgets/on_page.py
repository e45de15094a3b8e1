"""An explorer on a page, worked with the mouse, a finger or the keys."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.browser import run_cell


def run(page, source):
    """Put this code in the notebook's first cell, run it, and return its output area."""
    page.evaluate(
        "code => window.jupyterapp.shell.currentWidget.content.widgets[0].model.sharedModel.setSource(code)",
        source,
    )
    return run_cell(page, 0)


class OnPage:
    """Places are given as shares of a picture's width and height, from its top left corner."""

    def __init__(self, page):
        self.page = page
        self.root = page.locator(".mlcourse-explorer:visible").first
        self.caption, self.count, self.banner, self.note = (
            self.root.locator(f".{name}") for name in ("caption", "count", "banner", "note")
        )
        self.pictures = self.root.locator(".stage > svg")
        self.handles = self.root.locator("[data-handle]")
        expect(self.caption).not_to_be_empty()

    def button(self, label):
        return self.root.get_by_role("button", name=label, exact=True)

    def press(self, label):
        self.button(label).click()

    def choose(self, menu, option):
        self.root.get_by_label(menu, exact=True).select_option(label=option)

    def expect_title(self, picture, text):
        expect(self.pictures.nth(picture)).to_have_attribute("aria-label", text)

    def drawing(self):
        """The outlines of everything in the pictures, once they have stopped gliding."""
        return self.root.evaluate(SETTLED)

    def place(self, across, down, picture=0):
        """Where this is in the window."""
        self.pictures.nth(picture).scroll_into_view_if_needed()
        return self.pictures.nth(picture).evaluate(PLACE, [across, down])

    def points(self, picture):
        """The places of the points that can be dragged."""
        data = self.pictures.nth(picture).evaluate("svg => svg.picture")
        numbers, (width, height) = [int(word) / 4 for word in data["points"].split()], data["size"]
        return [(x / width, y / height) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]

    def middle(self, thing):
        thing.scroll_into_view_if_needed()
        box = thing.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click(self, across, down, picture=0):
        self.page.mouse.click(*self.place(across, down, picture))

    def by_mouse(self, *places):
        """Press at the first place in the window, and let go at the last."""
        self.page.mouse.move(*places[0])
        self.page.mouse.down()
        for place in places[1:]:
            self.page.mouse.move(*place, steps=4)
        self.page.mouse.up()

    @contextmanager
    def finger(self):
        """Yield a gesture like `by_mouse`. The buttons are larger on a touch screen, so measure places inside."""
        screen = self.page.context.new_cdp_session(self.page)
        screen.send("Emulation.setTouchEmulationEnabled", {"enabled": True})

        def by_touch(*places):
            for index, (x, y) in enumerate(places):
                touch = {"type": "touchMove" if index else "touchStart", "touchPoints": [{"x": x, "y": y}]}
                screen.send("Input.dispatchTouchEvent", touch)
            screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

        try:
            yield by_touch
        finally:
            screen.detach()

    def tab_to(self, thing):
        """Reach this with the Tab key alone, from the top of the explorer."""
        self.root.focus()
        for _ in range(40):
            self.page.keyboard.press("Tab")
            if thing.evaluate("thing => thing === document.activeElement"):
                return
        raise AssertionError("The Tab key does not reach it.")

    def drag(self, handle, across, down, picture=0):
        self.by_mouse(self.middle(handle), self.place(across, down, picture))


PLACE = """(svg, [across, down]) => {
    const [width, height] = svg.picture.size;
    const {x, y} = new DOMPoint(across * width, down * height).matrixTransform(svg.getScreenCTM());
    return [x, y];
}"""
SETTLED = """async root => {
    const outlines = () => [...root.querySelectorAll('.stage g path')].map(path => path.getAttribute('d')).join();
    let before;
    while (before !== outlines()) {
        before = outlines();
        for (const _ of Array(5)) await new Promise(requestAnimationFrame);
    }
    return before;
}"""
