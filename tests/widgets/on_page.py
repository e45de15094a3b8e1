"""An explorer on a JupyterLab page, worked with the mouse."""

from playwright.sync_api import expect

from tests.browser import NOTEBOOK, run_cell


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
        self.root = page.locator(f"{NOTEBOOK} .mlcourse-explorer")
        self.caption = self.root.locator(".caption")
        self.count = self.root.locator(".count")
        self.banner = self.root.locator(".banner")
        self.titles = self.root.locator(".title")
        self.figures = self.root.locator(".svg-figure")
        self.handles = self.root.locator(".dot:not([style*=transparent])")
        self.points = self.root.locator(".dot[style*=transparent]")
        expect(self.caption).not_to_be_empty()
        self.figures.last.locator("image").last.wait_for()

    def button(self, label):
        return self.root.locator(f"button:text-is('{label}')")

    def press(self, label):
        self.button(label).click()

    def choose(self, menu, option):
        self.root.get_by_label(menu, exact=True).select_option(label=option)

    def drawing(self, picture=0):
        """The outlines of everything in a picture but its handles."""
        return self.figures.nth(picture).evaluate(OUTLINES)

    def wait_for_drawing(self, drawing, picture=0, *, same):
        self.page.wait_for_function(
            f"([figure, drawing, same]) => (({OUTLINES})(figure) === drawing) === same",
            arg=[self.figures.nth(picture).element_handle(), drawing, same],
        )

    def place(self, across, down, picture=0):
        """Where this is in the window."""
        self.figures.nth(picture).scroll_into_view_if_needed()
        box = self.figures.nth(picture).locator(".plotarea_events").bounding_box()
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def click(self, across, down, picture=0):
        self.page.mouse.click(*self.place(across, down, picture))

    def drag(self, handle, across, down, picture=0):
        handle.hover()
        self.page.mouse.down()
        self.page.mouse.move(*self.place(across, down, picture), steps=4)
        self.page.mouse.up()

    def wait_for_handle(self, handle, across, down, picture=0):
        self.page.wait_for_function(
            """([handle, x, y]) => {
                const box = handle.getBoundingClientRect();
                return Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y) < 5;
            }""",
            arg=[handle.element_handle(), *self.place(across, down, picture)],
        )


OUTLINES = "figure => [...figure.querySelectorAll('path.line')].map(path => path.getAttribute('d')).join()"
