import subprocess
import sys

import pytest

from lld_guard.source.lookup import has_name, names_defined

PYTHON = """
from tax import rate
LIMIT, (LOW, HIGH) = 1, (2, 3)
class Cart:
    size: int
    def total(self):
        self.cached = local = helper()
"""
TYPESCRIPT = """
import { rate } from "./tax";
export const LIMIT = 1, { LOW, top: HIGH } = bounds;
export class Cart {
  size = 0;
  cached?: number;
  total() { const local = helper(); }
}
"""


@pytest.mark.parametrize(("path", "text"), [("a.py", PYTHON), ("a.ts", TYPESCRIPT), ("a.tsx", TYPESCRIPT)])
def test_a_parser_shows_existing_code_defined_from_what_is_used(path, text):
    defined = ["LIMIT", "LOW", "HIGH", "Cart", "size", "cached", "total"]
    names = [*defined, "rate", "local", "helper"]
    assert [name for name in names if name in names_defined(text, path)] == defined
    assert all(has_name(path, text, name) for name in names)
    assert not has_name(path, text, "tot")


def test_other_languages_are_read_by_word():
    assert names_defined("func (c *Cart) Total() int {", "a.go") == ["Total"]
    assert has_name("a.go", "var x = Total()", "Cart.Total()")
    assert not has_name("a.css", ".cart-total {}", "cart")


def test_parsers_are_loaded_only_on_use():
    code = "import sys, lld_guard.source.lookup; sys.exit('tree_sitter' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
