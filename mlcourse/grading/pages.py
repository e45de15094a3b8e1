"""The templates, and what they may do with text. Everything is escaped unless it says otherwise."""

from functools import cache, lru_cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from mlcourse.marking.notebook.markup import rendered, shortened
from mlcourse.text import counted, number

MAX_COLOURED = 4000

_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True)


@lru_cache(maxsize=256)
def prose(markdown: str) -> Markup:
    """A question, or a comment, which many pages share."""
    return rendered(markdown)


@lru_cache(maxsize=256)
def code(source: str) -> Markup:
    if len(source) > MAX_COLOURED:
        return escape(shortened(source))
    return Markup(highlight(source, _LEXER, _FORMATTER).rstrip())


@cache
def template(name: str) -> Template:
    pages = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    pages.filters |= {
        "number": number,
        "code": code,
        "prose": prose,
        "rendered": rendered,
        "shortened": shortened,
        "counted": counted,
    }
    return pages.get_template(name)
