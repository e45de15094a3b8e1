"""Anyone's Markdown as HTML that is safe in any page. Formulae and pictures need no script and no network."""

import re
from collections.abc import Mapping
from functools import lru_cache
from html import escape, unescape
from urllib.parse import unquote

import mistune
import nh3
from markupsafe import Markup

from mlcourse.formulae import as_mathml
from mlcourse.marking.notebook.cells import PICTURE

MAX_SHOWN = 20_000  # characters of one answer
MAX_IN_PICTURES = 40_000_000  # characters of base64 in one answer
MAX_IN_A_FORMULA = 2000

_TAG = re.compile(
    r"""<img\b[^<>]*?\bsrc\s*=\s*(?:"([^"<>]*)"|'([^'<>]*)'|([^\s<>]+))[^<>]*>|<[^<>]*>""", re.I
)
_STYLES = {"b", "i", "u", "em", "strong", "sub", "sup", "br"}
_HTML = {
    "p", "a", "img", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "li", "blockquote", "pre", "code", "hr",
    "del", "table", "thead", "tbody", "tr", "th", "td",
}  # fmt: skip
_MATHML = {
    "math", "mrow", "mi", "mn", "mo", "ms", "mtext", "mspace", "msub", "msup", "msubsup", "mfrac", "msqrt",
    "mroot", "mover", "munder", "munderover", "mtable", "mtr", "mtd", "mstyle", "mpadded", "mphantom", "menclose",
}  # fmt: skip
_MATHML_ATTRIBUTES = {
    "display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent", "linethickness",
    "columnalign", "movablelimits",
}  # fmt: skip
_CLEANER = nh3.Cleaner(
    tags=_STYLES | _HTML | _MATHML,
    attributes=dict.fromkeys(_MATHML, _MATHML_ATTRIBUTES)
    | {"a": {"href"}, "img": {"src", "alt"}, "ol": {"start"}, "mspace": {"width"}},
    set_tag_attribute_values={"img": {"style": "max-width:100%"}},
    url_schemes={"http", "https", "mailto", "data"},
)


def shortened(text: str) -> str:
    return text if len(text) <= MAX_SHOWN else f"{text[:MAX_SHOWN]}\n… (the rest is in the notebook)"


def rendered(markdown: str, pictures: Mapping[str, str] | None = None, *, as_tex: bool = False) -> Markup:
    """Return the text as safe HTML. `pictures` has a `data:` address for each address in the text.

    Other HTML in it is shown as text. With `as_tex`, formulae are left for the page's own MathJax.
    """
    return _rendered(markdown, pictures or {}, as_tex)[0]


def addresses_of_pictures(markdown: str) -> list[str]:
    """Return the addresses of the pictures that the text would show, as `rendered` looks them up."""
    return _rendered(markdown, {})[1] if re.search(r"!\[|<img", markdown, re.I) else []


def _rendered(markdown: str, pictures: Mapping[str, str], as_tex: bool = False) -> tuple[Markup, list[str]]:
    embedded: dict[str, str] = {}

    def set_aside(found: re.Match[str]) -> str:
        embedded[name := f"embedded-{len(embedded)}"] = found[0]
        return name

    text = shortened(PICTURE.sub(set_aside, markdown))
    renderer = _Renderer({**pictures, **embedded}, as_tex)
    reader = mistune.create_markdown(renderer=renderer, plugins=["table", "strikethrough"])
    reader.inline.register("formula", _FORMULA, _read_formula, before="escape")
    reader.inline.register("product", _PRODUCT, _read_as_text, before="emphasis")
    try:
        html = _CLEANER.clean(str(reader(_on_one_line(text))))
    except RecursionError:
        html = f"<pre>{escape(text)}</pre>"
    return Markup(html), [address for address in renderer.asked_for if address not in embedded]


# As Jupyter reads them. A dollar before a figure, as in "$5 or $6", closes nothing.
_FORMULA = (
    r"\$\$(?P<displayed>[^$]+)\$\$|\$(?P<in_line>(?:\\.|[^$\\])+)\$(?!\d)"
    r"|(?P<environment>\\begin\{(?P<kind>[a-z]+\*?)\}[\s\S]{1,2000}?\\end\{(?P=kind)\})"
)

_PRODUCT = r"(?<=[\w)\]])\*{1,2}(?=[\w(\[])"  # as in 2*3*4 or x**2, which is no emphasis


def _read_as_text(_: object, found: re.Match[str], state: mistune.InlineState) -> int:
    state.append_token({"type": "inline_html", "raw": found[0]})  # Text would be searched for emphasis again.
    return found.end()


def _on_one_line(text: str) -> str:
    """Join a formula's lines, since one that starts with + or - would start a list."""
    return re.sub(
        r"(?s)(```.*?```)|\$\$[^$`]+\$\$", lambda found: found[1] or " ".join(found[0].split()), text
    )


def _read_formula(_: object, found: re.Match[str], state: mistune.InlineState) -> int:
    tex = found["displayed"] or found["in_line"] or found["environment"]
    state.append_token({"type": "formula", "raw": tex, "attrs": {"in_line": bool(found["in_line"])}})
    return found.end()


@lru_cache(maxsize=1024)
def _mathml(tex: str, in_line: bool) -> str:
    as_typed = f"<code>{escape(tex)}</code>"
    # A macro can double itself at each step.
    if len(tex) > MAX_IN_A_FORMULA or re.search(r"\\(def|(re)?new[a-z]+|Declare[A-Za-z]+)\b", tex):
        return as_typed
    try:
        mathml = as_mathml(tex.replace("{aligned}", "{align*}"), in_line=in_line)
    except Exception:  # it has an exception for each slip in TeX, with no common base
        return as_typed
    # Words in \text{} come through as they were typed.
    return re.sub(rf"<(?!/?(?:{'|'.join(_MATHML)})[ />])", "&lt;", mathml)


class _Renderer(mistune.HTMLRenderer):
    def __init__(self, pictures: Mapping[str, str], as_tex: bool) -> None:
        super().__init__(escape=True)
        self.pictures, self.room, self.as_tex = pictures, MAX_IN_PICTURES, as_tex
        self.asked_for: list[str] = []

    def formula(self, text: str, in_line: bool) -> str:
        if self.as_tex:
            return escape(rf"\({text}\)" if in_line else rf"\[{text}\]")
        return _mathml(text, in_line)

    def link(self, text: str, url: str, title: str | None = None) -> str:
        is_harmless = url.lower().startswith(("http://", "https://", "mailto:"))
        return f'<a href="{escape(unescape(url))}">{text}</a>' if is_harmless else text

    def image(self, text: str, url: str, title: str | None = None) -> str:
        name = escape(unquote(url).removeprefix("attachment:")[:80])
        return self._picture(url, Markup(text).striptags()) or self.link(
            f"[a picture that cannot be shown: {name}]", url
        )

    def inline_html(self, html: str) -> str:
        parts, done = [], 0
        for tag in _TAG.finditer(html):
            address = tag[1] or tag[2] or tag[3]
            style = tag[0] if tag[0].strip("</ >").lower() in _STYLES else ""
            shown = self._picture(address, "") if address else style
            parts += [escape(html[done : tag.start()]), shown or escape(tag[0])]
            done = tag.end()
        return "".join(parts) + escape(html[done:])

    def block_html(self, html: str) -> str:
        return f"<p>{self.inline_html(html)}</p>\n"

    def _picture(self, address: str, description: str) -> str:
        self.asked_for.append(address := unquote(unescape(address)))
        data = self.pictures.get(address, "")
        if len(data) > self.room or not PICTURE.fullmatch(data):
            return ""
        self.room -= len(data)
        return f'<img src="{data}" alt="{escape(description or "A picture")}">'
