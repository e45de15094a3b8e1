import re
from pathlib import Path

import pytest

import mlcourse

PAGE = (Path(__file__).parents[2] / "docs/api/algorithms.md").read_text(encoding="utf-8")
SECTIONS = dict(section.split("\n", 1) for section in PAGE.split("\n## ")[1:])


@pytest.mark.parametrize("name", ["distances", "perceptron", "kmeans", "ahc", "life", "evaluation"])
def test_a_module_offers_exactly_what_its_section_describes(name):
    module = getattr(mlcourse, name)
    described = {word for word in re.findall(r"`(\w+)[(`]", SECTIONS[name]) if hasattr(module, word)}
    assert described == set(module.__all__)
