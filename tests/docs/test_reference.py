"""The parts of the manual that come from the code."""

from scripts import reference


def test_nothing_generated_is_stale():
    stale = [path.name for path, text in reference.current_files().items() if path.read_text("utf-8") != text]
    assert stale == [], "run: make docs"
