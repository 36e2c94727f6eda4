from lld_guard.repo.proposal import Unread
from lld_guard.report.brief import brief_lines
from tests.support.designs import SHOP, check, lld, row

BASE = dict.fromkeys(SHOP, "")


def lines(document, files=None):
    brief = check(document, tree=BASE | (files or {})).brief
    return {line.label: line.text for line in brief_lines(brief)}


def test_what_a_design_touches():
    design = lld(
        row("shop/cart.py"),
        row("shop/migrations/", "Add (Directory)"),
        row("shop/migrations/0001_coupons.py", "Add"),
        row("shop/price_list.py", "Delete"),
        row("shop/billing/invoice.py → shop/invoice.py", "Rename"),
        row(".github/workflows/ci.yml"),
        row("README.md", "Exists"),
        row("Makefile"),
    )
    files = {
        ".github/workflows/ci.yml": "",
        "CODEOWNERS": "\ufeff/shop/ @org/shop\n/shop/billing/ @org/money",
    }
    assert lines(design, files) == {
        "Touches": "6 files: 1 to add, 3 to modify, 1 to delete, 1 to rename",
        "Deletes": "`shop/price_list.py`",
        "Workflows": "`.github/workflows/ci.yml`",
        "Migrations": "`shop/migrations/0001_coupons.py`",
        "Owners": "`@org/shop` (4), `@org/money` (1); none for 2 paths",
        "Checked": "8 of 8 file claims against the repository",
    }


def test_what_could_not_be_checked():
    plan = "# Coupons\n\n" + "".join(
        f"- Modify: `{path}`\n" for path in ("shop/*.py", ".env", "a.ts", "~/.bashrc")
    )
    said = lines(plan, {".gitignore": ".env\n", "web/a.ts": "", "api/a.ts": ""})
    assert said["Touches"] == "3 paths: 3 to modify"
    assert said["Checked"] == "1 of 4 file claims against the repository"
    assert said["Not checked"] == (
        "`.env` (git ignores it); `a.ts` (several files fit); 1 claim (it is outside the repository)"
    )
    assert "its row could not be read" in lines(lld(row("{path}")))["Not checked"]
    assert lines("# Coupons\n\nWe should have some.") == {"Not checked": "1 design with no file claims"}


def test_a_large_design_still_takes_few_lines():
    paths = [f"area{n % 9}/part{n}/a.py" for n in range(90)]
    said = lines(lld(*(row(path, "Delete") for path in paths)), dict.fromkeys(paths, ""))
    assert said["Deletes"].endswith("`area5/part5/a.py` and 84 more")


def test_the_search_for_owners_is_bounded(monkeypatch):
    monkeypatch.setattr("lld_guard.repo.owners.MAX_COMPARISONS", 2)
    said = lines(lld(row("shop/cart.py"), row("Makefile")), {"CODEOWNERS": "* @all\n*.py @python"})
    assert said["Owners"] == "`@python` (1); not looked up for 1 more path"


def test_owners_that_cannot_be_read_are_noted():
    result = check(lld(row("shop/cart.py")), tree=BASE | {"CODEOWNERS": Unread("too-large")})
    assert (result.brief.owners, result.brief.unowned) == ((), 0)
    assert "3 MB" in result.notes[0]
