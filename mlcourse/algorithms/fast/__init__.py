"""What only `fit` needs: fast kernels, which the tests hold equal to the plain code, and a line of progress."""

from time import monotonic


class Ticker:
    """`with Ticker(progress) as tick:`, then `tick("round 3")` as often as you like."""

    def __init__(self, shown: bool = False) -> None:
        self.shown, self.heading, self.text, self.due = shown, "", "", 0.0

    def __call__(self, text: str) -> None:
        if self.shown:
            self.text = (self.heading + text).ljust(len(self.text))
            if monotonic() >= self.due:
                print("\r" + self.text, end="", flush=True)
                self.due = monotonic() + 0.2

    def __enter__(self) -> "Ticker":
        return self

    def __exit__(self, *_: object) -> None:
        if self.text:
            print("\r" + self.text)


SILENT = Ticker()
