"""LaTeX as MathML, which a browser shows with no script and no network."""

import re

# A plus or minus that follows an opening bracket, a comma, =, < or ×.
_SIGN = re.compile(r"(&#x000(?:28|5B|2C|3D|3C|3E|D7);</mo><mo)(?=>&#x0(?:2212|002B);)")


def as_mathml(tex: str, *, in_line: bool = True) -> str:
    """A number's sign is marked as one, or the browser would space it out like a subtraction."""
    from latex2mathml.converter import convert

    tex = re.sub(r"\\operatorname\*\{([^{}]*)\}", r"\\mathrm{\1}", tex)  # The converter would show the star.
    return _SIGN.sub(r'\1 form="prefix"', convert(tex, display="inline" if in_line else "block"))
