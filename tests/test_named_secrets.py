"""Both directions, with generated cases: what is a password goes, and talk of passwords stays."""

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
        "tests: 3 pass=2 fail=1",
    ],
)
def test_code_and_usage_stay(text):
    assert redact(text) == text
