"""Both directions, with generated cases: a secret goes, and talk of secrets stays."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lld_guard.redact import MASK, redact

# Any value is a secret in these, even a short plain word.
CERTAIN = [
    '{"user": "app", "NAME": "VALUE", "port": 5432}',
    "{'NAME': 'VALUE'}",
    '"{\\"NAME\\":\\"VALUE\\"}"',
    '{:NAME=>"VALUE"}',
    "{ NAME: 'VALUE', retries: 3 }",
    "config['NAME'] = 'VALUE'",
    "NAME = 'VALUE'",
    'NAME: str = "VALUE"',
    'NAME := "VALUE"',
    "connect(host='db', NAME='VALUE')",
    "Host=db;NAME=VALUE;Pooling=true",
    "host=db NAME=VALUE dbname=shop",
    "export NAME=VALUE",
    "java -Dapp.NAME=VALUE -jar a.jar",
    "jdbc:mysql://db/shop?user=app&NAME=VALUE&ssl=true",
    "env:\n  NAME: VALUE\n  HOST: db",
    "deploy --NAME VALUE --force",
    "deploy --NAME=VALUE",
    "deploy --NAME 'VALUE'",
    "Command '['deploy', '--NAME', 'VALUE']' returned 1",
    "<NAME>VALUE</NAME>",
    '<login user="app" NAME="VALUE"/>',
    '<add key="NAME" value="VALUE"/>',
    '{"name": "NAME", "value": "VALUE"}',
    "- name: NAME\n  value: VALUE",
    "ENV NAME VALUE",
    "Server=db;Uid=sa;Pwd=VALUE;",
    "curl -sS -u admin:VALUE https://example.com",
    "curl --user 'admin:VALUE' https://example.com",
    "mysql -h db -u root -pVALUE shop",
    "docker login -u ci -p VALUE example.com",
    "sshpass -p VALUE ssh example.com",
    "redis-cli -h cache -a VALUE ping",
    "keytool -list -storepass VALUE",
    "CREATE USER app WITH PASSWORD 'VALUE';",
    "CREATE USER app IDENTIFIED BY 'VALUE';",
    "machine example.com login ci password VALUE",
    "dial root:VALUE@tcp(db:3306)/shop",
    'os.getenv("NAME", "VALUE")',
    "os.environ.get('NAME', default='VALUE')",
    'System.setProperty(\n    "NAME",\n    "VALUE")',
    "ENV.fetch('NAME', 'VALUE')",
    'process.env.NAME || "VALUE"',
    "process.env['NAME'] ?? 'VALUE'",
    'os.getenv("NAME") or "VALUE"',
    'System.getenv("NAME") ?: "VALUE"',
]
# These could be code or a sentence, so the value must look made up.
LIKELY = ["NAME = VALUE", "connect(NAME=VALUE, port=1)", "Config{user: app, NAME: VALUE, port: 1}"]
NAMES = st.sampled_from(
    [
        "password",
        "Password",
        "DB_PASSWORD",
        "dbPassword",
        "passwd",
        "db_pass",
        "API_SECRET",
        "apiKey",
        "auth_token",
    ]
)
MADE_UP = st.tuples(
    st.text("abxy", min_size=1, max_size=8), st.sampled_from("27!#"), st.text("aB3z", min_size=1)
).map("".join)
WORDS = st.sampled_from(["abc", "postgres", "letmein", "Swordfish"])


def assert_only_the_value_goes(form, name, value):
    text, safe = (form.replace("NAME", name).replace("VALUE", each) for each in (value, MASK))
    assert redact(text) == safe
    assert redact(safe) == safe


@settings(max_examples=40)
@given(st.data())
def test_a_value_under_the_name_of_a_secret_goes(data):
    name, value, made_up = data.draw(NAMES), data.draw(MADE_UP | WORDS), data.draw(MADE_UP)
    for form in CERTAIN:
        assert_only_the_value_goes(form, name, value)
    for form in LIKELY:
        assert_only_the_value_goes(form, name, made_up)


def spelled(words, style):
    return {
        "upper": "_".join(words).upper(),
        "snake": "_".join(words),
        "kebab": "-".join(words),
        "camel": words[0] + "".join(map(str.title, words[1:])),
    }[style]


def names_with(secret_words, after):
    before = st.lists(st.sampled_from(["db", "stripe", "app", "mail"]), max_size=2)
    words = st.builds(lambda a, word, b: [*a, word, *b], before, st.sampled_from(secret_words), after)
    return st.builds(spelled, words, st.sampled_from(["upper", "snake", "kebab", "camel"]))


ENDINGS = st.lists(st.sampled_from(["eu", "backup", "2", "blue", "reader"]), max_size=2)
GENERATED = st.sampled_from(
    ["x7Kq2mZp9", "4f9a0c17be52d8e3", "qWzRtYpLkJhGfDsAxC", "3f2b8c1e-9d4a-4c7b-a1e5-6b0d2f8e7c93"]
)
NAMED = [form for form in CERTAIN if "NAME" in form and not form.startswith("ENV")]


@settings(max_examples=40)
@given(names_with(["password", "secret", "token", "key"], ENDINGS), GENERATED)
def test_a_credential_goes_wherever_the_secret_word_stands_in_its_name(name, value):
    for form in NAMED:
        assert_only_the_value_goes(form, name, value)


@given(names_with(["password", "secret", "token"], ENDINGS), st.sampled_from(["hunter2", "Tr0ub4dor!"]))
def test_a_chosen_password_goes_wherever_the_secret_word_stands_in_its_name(name, value):
    assert_only_the_value_goes("export NAME=VALUE", name, value)


@settings(max_examples=40)
@given(
    names_with(["password", "secret", "token", "key"], st.tuples(st.sampled_from(["expiry", "policy"]))),
    st.sampled_from(
        ["3600", "30m", "strict", "AssertionError", "E1101", "2026-03-01", "/run/app/v2", "conf/a1.yml"]
    ),
)
def test_an_ordinary_value_stays_under_a_name_that_only_holds_a_secret_word(name, value):
    for form in [*NAMED, "NAME.py:12: VALUE", "NAME: VALUE"]:
        text = form.replace("NAME", name).replace("VALUE", value)
        assert redact(text) == text


@pytest.mark.parametrize("value", ["correct horse battery staple", "a;b,c)", "$ecret!", "1234", 'a\\"b'])
def test_a_quoted_value_goes_whole(value):
    assert_only_the_value_goes('{"NAME": "VALUE"}', "password", value)


@given(
    st.sampled_from(["", "Error: ", "ValueError: bad ", "E   invalid ", "src/a.py:3: the "]),
    st.sampled_from(["password", "Password", "token", "secret", "API key", "access_token", "DB_PASSWORD"]),
    st.sampled_from([" ", ": "]),
    st.sampled_from(
        ["is required", "must have 8 characters", "too short", "not found in 3 places", "expired 2 days ago"]
    ),
)
def test_a_message_about_a_secret_stays(lead, name, gap, words):
    assert redact(lead + name + gap + words) == lead + name + gap + words


@pytest.mark.parametrize(
    "text",
    [
        'FATAL: password authentication failed for user "app"',
        "Access denied for user 'root'@'db' (using password: YES)",
        "SyntaxError: Unexpected token: '}'",
        "Unexpected token: u0041",
        "if token == 'EOF':",
        "error reading secret: app-tls-v2",
        '{"password": "This field is required."}',
        '{"password": null, "token": ""}',
        '{"password": ["too short"]}',
        "def login(user: str, password: str = None):",
        "    password: SecretStr",
        "  password: string;",
        "login(user=name, password=password)",
        "login(password=settings.DB_PASSWORD)",
        "password = os.environ['DB_PASSWORD']",
        "password = new_password",
        'ask("Password: ", "again")',
        "max_tokens=4096 password_length=12 PASSWORD_FILE=/run/secrets/db",
        "PWD=/work/shop OLDPWD=/work",
        "DB_PASSWORD=$DB_PASSWORD API_TOKEN=*** token: ${{ github.token }}",
        "permissions:\n  id-token: write",
        "usage: deploy [--password PASSWORD] [--token TOKEN]",
        "Using --password via the CLI is insecure. Use --password-stdin.",
        "the --token option is required",
        "deploy --password --verbose",
        "docker run -u 1000:1000 -p 8080:80 shop; docker exec --user node:node shop",
        "mkdir -p build && mysql -P 3306 -p",
        "FAILED tests/test_auth.py::test_reset_password: E1101",
        "cmd/token:12:3: undefined: x",
        "test_password_reset: AssertionError",
        "token_store.py:12",
        "TOKEN_EXPIRY=3600",
        'duplicate key value violates unique constraint "users_pkey"',
        "E11000 duplicate key: 4f9a0c17be52d8e3",
        "KeyError: 'x7Kq2mZp9'",
        "sorted(rows, key=itemgetter2) primary_key=True sonar.projectKey=shop_v2",
        "CACHE_KEY=linux-4f9a0c17be52d8e3 SECRET_NAME=tls2026 ?key=userProfile2",
        "tokenizer=t5small keyboard=x7Kq2mZp9 author=x7Kq2mZp9",
        "tests: 3 pass=2 fail=1",
        "def ask(prompt: str, max_tokens: int=4096, stop_tokens: list[int] | None=None)",
        "ask(max_tokens=4096,temperature=0.7)",
        "max_tokens: int = 4096",
        "  password: string | null",
        "fn set(token: &str) { push(shop/auth:4f9a0c17be52d8e3) }",
        "  password: z.string().min(8),",
        "  DB_PASSWORD: process.env.DB_PASSWORD,",
        "`DB_PASSWORD=` is empty, and `x` is too",
        'fields = ("password1", "password2"); require("DB_PASSWORD", "DB_HOST")',
        'os.getenv("DB_PASSWORD", "") or os.getenv("MAX_TOKENS", "4096")',
        'Send a password or "none". ${API_TOKEN:-$OTHER} ${API_TOKEN:-}',
        "| DB_PASSWORD | Postgres16 password |\n| DB_PASSWORD | varchar(255) |\n| token | base64 |",
        "| `API_TOKEN` | `src/auth2.py` |\n| `src/token.py` | Modify |",
        "echo $API_TOKEN | base64",
        "TOKEN=$(cat token.txt) PASSWORD=<your password> SECRET=%SECRET% API_KEY={key}",
    ],
)
def test_code_and_usage_stay(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    ("form", "value"),
    [
        ("DB_PASSWORD=VALUE", "Pass(w0rd)!"),
        ("DB_PASSWORD=VALUE", "Pass(word)"),
        ('DB_PASSWORD="VALUE"', "the blue dog 42"),
        ("DB_PASSWORD=VALUE", "ab;cd9Xq2zz"),
        ("DB_PASSWORD='VALUE'", "$uperSecret1"),
        ("DB_PASSWORD='VALUE'", "$ecret"),
        ("DB_PASSWORD=VALUE make", "abcdefgh12345!@#"),
        ("DB_PASSWORD=VALUE", "${DB_PASSWORD:-hunter2}"),
        ("DB_PASSWORD=VALUE", "/it's`a\"b"),
        ("DB_PASSWORD: VALUE", "x7Kq[2mZp9"),
        ("DB_PASSWORD: VALUE", "c2VjcmV0cw=="),
        ("  password: VALUE # rotate it\r\n  user: app", "the blue dog"),
        ('DB_PASSWORD: Final[str] = "VALUE"', "sunshine9"),
        ("def connect(password: str | None='VALUE', retries: int=3)", "sunshine"),
        ('PASSWORD = """VALUE"""', 'a "b" c'),
        ("const password = `VALUE`", "x7Kq2mZp9"),
        ("(Password: `VALUE`)", "x7Kq2mZp9"),
        ("**Password:** `VALUE`", "a b"),
        ("Set `DB_PASSWORD=VALUE` first", "Pass(w0rd)"),
        ("Host=db;Password=VALUE;Pooling=true", "ab;cd9"),
        ("{User:app Password:VALUE}", "hunter2"),
        ('password="VALUE', "cut off here"),
        ("API key: VALUE", "x7Kq2mZp9"),
        pytest.param("password=VALUE\nnext", "x!" * 5000, id="long"),
        pytest.param("password='VALUE' next", "x " * 5000, id="long in quotes"),
        ("deploy --password VALUE --force", "(abc9x"),
        ("DB_PASSWORD=VALUE make", "blue\\ dog"),
        ("psql ${DB_PASSWORD:-VALUE} shop", "sunshine"),
        ("| DB_PASSWORD | VALUE |", "hunter2abc"),
        ("| **password** | `VALUE` | Of the database |", "x7Kq2mZp9"),
        pytest.param("| API_TOKEN | VALUE |", "x7Kq" * 500, id="long in a cell"),
    ],
)
def test_a_value_goes_whole(form, value):
    assert_only_the_value_goes(form, "", value)


def test_a_block_of_yaml_goes_and_lines_keep_their_numbers():
    assert (
        redact("db:\n  password: |\n    blue\n    dog\n  user: a")
        == f"db:\n  password: {MASK}\n\n\n  user: a"
    )


ANY_CHARACTERS = st.text(st.characters(min_codepoint=33, max_codepoint=126), max_size=6)


@settings(max_examples=300)
@given(ANY_CHARACTERS, ANY_CHARACTERS, st.sampled_from(["", '"', "'", "`"]))
def test_a_value_may_hold_any_character(first, second, quote):
    # Without quotes of its own, a value cannot be told from the end of the string that it stands in.
    value = "".join(each for each in f"{first}x7{second}q" if each not in (quote or "`'\"") + "\\")
    for form in ("DB_PASSWORD=VALUE", "  password: VALUE"):
        assert_only_the_value_goes(form.replace("VALUE", f"{quote}VALUE{quote}"), "", value)


BODY = "Ab3" * 14
KEY = "-----BEGIN RSA PRIVATE KEY-----"


@pytest.mark.parametrize(
    ("before", "secret", "after"),
    [
        *(
            ("saw ", start + BODY, ".")
            for start in ("ghp_", "ghs_", "github_pat_", "glpat-", "npm_", "pypi-Ag")
        ),
        ("saw ", f"ghs_12345_eyJ{BODY}.{BODY}.{BODY}-_x", " here"),
        ("saw ", f"eyJ{BODY}.{BODY}.{BODY}", " here"),
        ("id ", "AKIA" + "A1" * 8, ","),
        ("id ", "AIza" + BODY[:35], ","),
        ("postgres://app:", "p@ss", "@db:5432/shop"),
        ("https://", BODY, "@example.com/r.git"),
        ("https://example.com/a?x=1&sig=", "abc%2Fdef", "&y=2"),
        ("Authorization: Basic ", "dXNlcjpwYXNz", ""),
        ('{"authorization": "token ', BODY, '"}'),
        ("X-Api-Key: ", BODY, ""),
        ("Cookie: ", "session=abcdefgh1; a=b", ""),
        ("aws_secret_access_key = ", BODY + "/+x", ""),
        ("//registry.example.com/:_authToken=", BODY, ""),
        ("DB_PASSWORD=", "hunter!two", " ./run"),
        ("DB_PASSWORD_PROD=", "swordfish", ""),
        ("API_KEY_2=", "abc", ""),
        ("STRIPE_KEY=", "x7Kq2mZp9", ""),
        ("APP_KEY=", f"base64:{BODY}/+=", ""),
        ("Authorization: Api-Key ", f"abcdEFGH.{BODY}", ""),
        ("Authorization: SSWS ", BODY, ""),
        ("Authorization: AWS ", f"id123456:{BODY}", ""),
        ("https://example.com/maps?key=", "a1b2c3d4e5", "&q=1"),
        ("postgres://app:", "ab/cd+9", "@db:5432/shop"),
        ("postgres://app:", "/a@b/c/", "@db/shop"),
        ("git+https://ci:", "abc", "@example.com/o/r.git@main"),
        ("https://api.telegram.org/bot", f"123456789:{BODY[:35]}", "/sendMessage"),
    ],
)
def test_only_the_secret_goes(before, secret, after):
    assert redact(before + secret + after) == before + MASK + after
    assert redact(before + MASK + after) == before + MASK + after


@pytest.mark.parametrize("footer", ["\n-----END RSA PRIVATE KEY-----", ""])
def test_a_private_key_goes_even_if_cut_off_and_lines_keep_their_numbers(footer):
    text = f"{KEY}\n{BODY}\n{BODY}{footer}\nnext"
    assert redact(text) == MASK + "\n" * text.count("\n") + "next"


@pytest.mark.parametrize(
    "text",
    [
        "src/auth/token.py and docs/api-key-rotation-2026.md",
        "tests/test_token.py::test_secret_v2_rotates",
        "tests/token::test_refresh_v2_expires",
        "token = read_token_from_v2_store()",
        "Unexpected token: identifier",
        "Authorization: required for every endpoint",
        "Send a Bearer token with the request",
        "GITHUB_TOKEN=${{ secrets.GITHUB_TOKEN }}",
        "http://localhost:3000/@vite/client and git@example.com:o/r.git",
        "task-runner/disk-usage-0123456789abcdef0123456789abcdef.ts",
        "GET http://registry:4873/left-pad@1.3.0 and file://C:/app/node_modules/@scope/a",
        "Authorization: Missing required-header",
        "commit 0123456789abcdef0123456789abcdef01234567",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text
