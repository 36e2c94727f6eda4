"""The code in a plan against the code in the repository: each fault, and what only looks like it."""

import pytest

from tests.support.designs import PLAN, SHOP, check_plan

AUTH = """\
from dataclasses import dataclass

from shop.cart import total


def get_password_hash(password):
    salted = password + SALT
    digest = hashlib.sha256(salted)
    return digest.hexdigest()


def fetch(url, dest, *, retries=3): ...


class Session:
    def __init__(self, user): ...
    def refresh(self, force=False): ...


@dataclass
class Token:
    value: str
    days: int = 1
"""
REPOSITORY = dict.fromkeys(SHOP, "") | {
    "shop/__init__.py": "from shop.auth import fetch\n",
    "shop/auth.py": AUTH,
    "shop/cart.py": "def total(items): ...\n" + "\n" * 60 + "def discount(code):\n" + "    pass\n" * 30,
    "shop/plugins.py": "def __getattr__(name): ...\n",
    "services/mail/src/mailer/__init__.py": "",
    "services/mail/src/mailer/send.py": "def send(): ...\n",
    "alembic/env.py": "",
    "web/tsconfig.json": '{\n  // Aliases\n  "compilerOptions": {"paths": {"@/*": ["./src/*"],}}\n}',
    "web/src/lib/auth.ts": "export const getSession = () => 1;\nexport type User = {};\n",
    "web/src/lib/index.ts": 'export * from "./auth";\n',
    "web/src/lib/all.ts": 'export * from "lodash";\n',
    "web/src/lib/old.js": "module.exports = { run };\n",
    "web/src/contexts/Toast.tsx": "export function useToast() {}\n",
    "packages/money/package.json": '{"name": "@shop/money", "main": "dist/index.js"}',
    "packages/money/src/index.ts": "export function toCents() {}\n",
    ".gitignore": "shop/version.py\n",
}


def told(body, files=None, **options):
    findings = check_plan(
        f"- Modify: `README.md`\n\n{body}", tree=REPOSITORY | (files or {}), **options
    ).findings
    return [(f.code, f"{f.message} {f.guidance}") for f in findings if f.severity != "notice"]


def python(code, lead="Write:"):
    return f"{lead}\n\n```python\n{code}\n```\n"


def typescript(code):
    return f"Create `web/src/app/page.ts`:\n\n```ts\n{code}\n```\n"


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (python("from shop.auth import hash_password"), "`shop/auth.py` has no `hash_password` to import."),
        (python("from shop.auth import get_pasword_hash"), "Did you mean `get_password_hash`?"),
        (python('with patch("shop.auth.hash_password"):\n    ...'), "has no `hash_password` to mock"),
        (
            python("from shop.auth import discount\nfrom shop.cart import total"),
            "is defined in `shop/cart.py`",
        ),
        (python("from shop.auht import fetch"), "Did you mean `shop/auth.py`?"),
        (python("from mailer.send import send_all"), "`services/mail/src/mailer/send.py` has no `send_all`"),
        (python("from .auth import log_in", "Create `shop/api.py`:"), "has no `log_in`"),
        (python("from shop.auth import log_in\nFOR EACH user DO it"), "has no `log_in`"),
        (typescript('import { getUser } from "@/lib/auth";'), "`web/src/lib/auth.ts` has no `getUser`"),
        (typescript('import { getUser } from "../lib";'), "`web/src/lib/index.ts` has no `getUser`"),
        (typescript('import { useToast } from "@/components/Toast";'), "`web/src/contexts/Toast.tsx`"),
        (typescript('vi.mock("../lib/session");'), "The module `../lib/session` does not exist"),
        (typescript('import { toCent } from "@shop/money";'), "Did you mean `toCents`?"),
    ],
)
def test_an_import_of_what_is_not_there(body, said):
    ((code, text),) = told(body)
    assert code == "import-missing"
    assert said in text


@pytest.mark.parametrize(
    "body",
    [
        python(
            "from shop.auth import Session, total\nfrom shop import cart, fetch\nimport shop.billing.invoice"
        ),
        python("import requests\nfrom json import nothing\nfrom alembic import op"),
        python("from shop.plugins import anything"),
        python("from shop.version import NUMBER\nfrom shop.orders_pb2 import Order"),
        python("from shop.coupons import CODES", "- Create: `shop/coupons.py`"),
        python("from shop.auth import log_in") + python("def log_in(): ...", "Add to `shop/auth.py`:"),
        python("from shop.auth import log_in", "Add `log_in()` to `shop/auth.py`. Test it:"),
        python('patch("shop.auth.Session.refresh")\npatch("shop.auth.clock", create=True)'),
        python("from shop.auth import log_in", "For example:"),
        typescript('import { getSession, type User } from "@/lib";\nimport { User } from "../lib/auth.js";'),
        typescript('import type { Load } from "./$types";\nimport rates from "../rates.json";'),
        typescript('import { chunk } from "@/lib/all";\nimport { other } from "@/lib/old";'),
        typescript('import { money } from "money";\nimport React from "react";'),
    ],
)
def test_imports_that_are_sound_or_cannot_be_known(body):
    assert told(body) == []


def test_what_a_sibling_adds_or_this_change_has_edited_is_left_alone():
    body = python("from shop.auth import log_in")
    sibling = {PLAN.replace(".md", "-api.md"): "Add `log_in()` to `shop/auth.py`."}
    assert told(body, sibling) == told(body, also={"shop/auth.py": "# moved on"}) == []


@pytest.mark.parametrize(
    ("code", "said"),
    [
        (
            "fetch(url, dest_path=p)",
            "unknown keyword `dest_path`. `shop/auth.py` has `def fetch(url, dest, *, retries=3)`",
        ),
        ("fetch(url)", "leaves out the required `dest`"),
        ("fetch(url, dest, 5)", "too many positional arguments"),
        ("Session()", "leaves out the required `user`"),
        ("s = Session(user)\ns.refresh(hard=True)", "`Session.refresh` passes the unknown keyword `hard`"),
        ("Session(user).refesh()", "has no method `refesh`. Did you mean `refresh`?"),
    ],
)
def test_a_call_that_the_function_would_refuse(code, said):
    ((rule, text),) = told(python(f"from shop.auth import Session, Token\nfrom shop import fetch\n{code}"))
    assert rule == "call-mismatch"
    assert said in text


@pytest.mark.parametrize(
    "code",
    [
        "fetch(url, dest, retries=1)\nToken('a')\nSession(user).refresh(True)",
        "fetch(...)\nfetch(*arguments)\nfetch(url, **options)",
        "def fetch(url, dest_path): ...\nfetch(url, dest_path=p)",
        "def run(fetch):\n    fetch()",
        "client.fetch(path=p)",
        "s = Session(user)\ns = Mock()\ns.close()",
    ],
)
def test_calls_that_are_sound_sketched_or_of_a_namesake(code):
    assert told(python(f"from shop.auth import Session, Token, fetch\n{code}")) == []


def test_a_signature_that_is_quoted_wrongly():
    ((code, text),) = told(
        python("def fetch(address, timeout, verify): ...", "Current signature in `shop/auth.py`:")
    )
    assert (code, "is quoted with `address`" in text) == ("call-mismatch", True)
    assert (
        told(python("def fetch(link, dest, *, retries=3): ...", "Current signature in `shop/auth.py`:")) == []
    )


INVENTED = (
    "def hash_password(password):\n    salt = bcrypt.gensalt()\n    return bcrypt.hashpw(password, salt)"
)
REAL = """\
def get_password_hash( password ):  # as it is
  ...
  digest = hashlib.sha256(salted)
  return digest.hexdigest()"""
DIFF = "```diff\n--- a/shop/auth.py\n+++ b/shop/auth.py\n{}\n+    log_the_attempt(password)\n```"


@pytest.mark.parametrize(
    "body",
    [
        python(INVENTED, "Current code in `shop/auth.py`:"),
        python(INVENTED, "### `shop/auth.py`\n\n**Before:**"),
        DIFF.format("\n".join(f" {line}" for line in INVENTED.split("\n"))),
    ],
)
def test_a_quotation_that_is_not_in_the_file(body):
    ((code, text),) = told(body)
    assert code == "quote-missing"
    assert "3 of its 3 lines are not there. The nearest is line 6: `def get_password_hash(password):`" in text


@pytest.mark.parametrize(
    "body",
    [
        python(REAL, "Current code in `shop/auth.py`:"),
        python(INVENTED, "Replace the current code in `shop/auth.py`:"),
        python(INVENTED, "Add to `shop/auth.py`:") + python(INVENTED, "Current code in `shop/auth.py`:"),
        python(INVENTED, "### `shop/auth.py`\n\nBefore:") + python(REAL, "After:"),
    ],
)
def test_quotations_that_are_true_new_or_overtaken(body):
    assert told(body) == []


def test_a_number_that_is_taken():
    migrations = {"db/V1__init.sql": "", "db/V2__seed.sql": ""}
    ((code, text),) = told("- Create: `db/V2__users.sql`", migrations)
    assert (code, "The next free one is `db/V3__users.sql`." in text) == ("number-taken", True)
    assert told("- Create: `db/V2__users.sql`\n- Delete: `db/V2__seed.sql`", migrations) == []


def test_an_attachment_may_share_its_records_number():
    records = {f"docs/standards/000{number}-rule.md": "" for number in (1, 2, 3)}
    assert told("- Create: `docs/standards/0002-schema.json`", records) == []
    assert told("- Create: `docs/standards/0002-schema.md`", records)[0][0] == "number-taken"


def test_a_cited_line_in_another_function():
    ((code, text),) = told("Change `total()` at `shop/cart.py:83`.")
    assert (code, "It starts at line 1." in text) == ("line-missing", True)
    assert told("Change `total()` at `shop/cart.py:5`. Change `discount()` at `shop/cart.py:83`.") == []


def test_a_new_folder_that_is_a_slip_for_a_real_one():
    real = {"shop/payments/card.py": ""}
    ((code, text),) = told("- Create: `shop/paymnets/bank.py`", real)
    assert (code, "Did you mean `shop/payments/bank.py`?" in text) == ("placeholder-prefix", True)
    assert told("- Create: `shop/payouts/bank.py`", real) == []
    assert told("- Create: `agent/main.py`", {".agent/rules.md": ""}) == []


@pytest.mark.parametrize(("count", "notes"), [(20, 0), (21, 1)])
def test_a_note_tells_of_findings_past_the_limit(count, notes):
    imports = "".join(f"from shop.auth import ghost_{number}\n" for number in range(count))
    result = check_plan(f"- Modify: `shop/cart.py`\n\n```python\n{imports}```", tree=REPOSITORY)
    assert len(result.findings) == 20
    assert sum("only the first 20 findings of `import-missing`" in note for note in result.notes) == notes
