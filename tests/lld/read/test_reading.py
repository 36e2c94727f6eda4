import pkgutil

from lld_guard.lld.read import forms, reading
from lld_guard.lld.read.entries import mentions_of
from lld_guard.lld.read.mention import Mention
from lld_guard.lld.read.path_cell import read_path_cell
from lld_guard.lld.read.vocabulary import ChangeType, TypeReading
from tests.support.designs import check_plan, claims, errors


def test_every_form_is_registered():
    registered = {read.__module__.rpartition(".")[2] for read in reading.FORMS}
    assert registered | {"references"} == {module.name for module in pkgutil.iter_modules(forms.__path__)}


def test_all_forms_of_a_document_are_read_together():
    text = "- Test: `t/test_a.py`\n\n### [MODIFY] a/b.py\n\n```\nCREATE a/c.py\n```\n\nExtend `a/d.py` too."
    assert claims(text) == ["add-or-modify t/test_a.py", "modify a/b.py", "add a/c.py", "~modify a/d.py?"]


def test_tasks_do_not_count_towards_the_rows_of_a_list_but_have_a_limit_too(monkeypatch):
    monkeypatch.setattr(reading, "MAX_ROWS", 2)
    monkeypatch.setattr(reading, "MAX_CLAIMS", 4)
    task = "- Modify: `shop/cart.py`\n\nExtend `shop/cart.py` now.\n\n"
    assert errors(check_plan(task * 2)) == []
    (finding,) = errors(check_plan(task * 2 + "Extend `shop/cart.py` again."))
    assert "more than 4 claims" in finding.message


def test_a_new_form_needs_only_a_reader_to_be_judged_and_fixed(monkeypatch):
    def read(passage):
        before, _, rest = passage.text.partition("@touch ")
        if before or not rest:
            return []
        return mentions_of(
            Mention(passage, passage.line, rest, passage.scope),
            read_path_cell(rest),
            TypeReading(ChangeType.MODIFY),
        )

    monkeypatch.setattr(reading, "FORMS", (read, *reading.FORMS))
    (finding,) = errors(check_plan("@touch shop/price-list.py"))
    assert (finding.code, finding.fix.lines) == ("path-missing", ("@touch shop/price_list.py",))
