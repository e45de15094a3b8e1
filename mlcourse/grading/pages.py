"""The templates, and what they may do with text. Everything is escaped unless it says otherwise."""

from functools import lru_cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from mlcourse.marking.notebook.markup import rendered, shortened
from mlcourse.text import counted, listed, number

MAX_COLOURED = 4000

_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True)


@lru_cache(maxsize=256)
def prose(markdown: str, pictures: tuple[tuple[str, str], ...] = (), *, as_tex: bool = False) -> Markup:
    """Return the HTML of a question or a comment, which many pages share."""
    return rendered(markdown, dict(pictures), as_tex=as_tex)


@lru_cache(maxsize=256)
def code(source: str) -> Markup:
    if len(source) > MAX_COLOURED:
        return escape(shortened(source))
    return Markup(highlight(source, _LEXER, _FORMATTER).rstrip())


_PAGES = Environment(
    loader=FileSystemLoader(
        [Path(__file__).parent / folder for folder in ("templates", "desk/page", "../site/templates")]
    ),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
FILTERS = _PAGES.filters
FILTERS.update({one.__name__: one for one in (number, code, prose, rendered, shortened, counted, listed)})


def template(name: str) -> Template:
    return _PAGES.get_template(name)
