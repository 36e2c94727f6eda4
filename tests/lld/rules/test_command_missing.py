from functools import partial

import pytest

from lld_guard.repo.proposal import Unread
from tests.support.designs import found

FILES = {
    "Makefile": "VERSION := 1\n.PHONY: docs\ntest lint: setup\n\tpytest\n%.o: %.c\n\tcc $<\n",
    "package.json": '\ufeff{"scripts": {"build": "tsc"}}',
    "web/package.json": '{"scripts": {"test:e2e": "playwright test"}}',
    "justfile": "name := 'shop'\nalias s := serve\n@serve port='80':\n    run\n",
    "Taskfile.yml": "tasks:\n  db:seed:\n    aliases: [seed]\n    cmds: [run]\n",
    "deno.json": '{"tasks": {"start": "deno run a.ts"}}',
    "composer.json": '{"scripts": {"stan": "phpstan"}}',
}
commands = partial(found, "command-missing", files=FILES)
ABSENT = (
    "npm run lint, npm test, pnpm run verify, pnpm lint, yarn db:reset, bun run dev, make deploy, "
    "make VERSION, just name, task db:reset, deno task serve, composer run-script fix"
)
PRESENT = (
    "npm run build, pnpm test:e2e, npm install, yarn tsc, bun test, npm run lint --if-present, make lint, "
    "make docs, make cart.o, make -C lib all, make sure it works, just serve, just s, task db:seed, "
    "task seed, deno task start, composer run stan, npm run <script>"
)


@pytest.mark.parametrize("command", ABSENT.split(", "))
def test_it_names_nothing(command):
    [finding] = commands(f"Run `{command}` after adding the field. Then `{command}` again.")
    assert finding.message.startswith(f"`{command}` names no ")


@pytest.mark.parametrize("command", PRESENT.split(", "))
def test_it_is_there_or_no_script(command):
    assert commands(f"Run `{command}`.") == []


def test_a_shell_block_is_read_and_other_code_is_not():
    text = "```bash\n$ cd web && CI=1 make tests -j2  # all\n# cd a && make it\n```\n```go\nmake xs\n```"
    [finding] = commands(text)
    assert finding.message == "`make tests` names no target in `Makefile`."
    assert finding.guidance.startswith("Did you mean `test`?")


def test_the_definition_of_done_is_read():
    assert len(commands("## Definition of Done\n\n- [ ] `make ship` passes\n\n```sh\nmake pack\n```")) == 2


def test_with_no_near_name_the_real_ones_are_listed():
    [finding] = commands("Run `make ship`.")
    assert finding.guidance.startswith("The targets are `docs`, `lint` and `test`.")


@pytest.mark.parametrize(
    "text",
    [
        "Add a `ship` target.",
        "A new `make ship` uploads it.",
        "The Makefile gains `ship`.",
        "The target `make ship` uploads it.",
        "```make\nship: test\n\tupload\n```",
        "- Modify: `Makefile` (release targets)",
        "- Create: `deploy/Makefile`",
    ],
)
def test_the_design_adds_it(text):
    assert commands(f"{text}\n\nRun `make ship`.") == []


def test_the_pull_request_adds_it():
    assert commands("Run `make ship`.", also={"Makefile": "ship:\n"}) == []


@pytest.mark.parametrize(
    ("command", "path", "content"),
    [
        ("make ship", "Makefile", "include rules.mk\n"),
        ("make ship", "Makefile", "sh%:\n\techo\n"),
        ("make ship", "Makefile", ".PHONY: $(JOBS)\n"),
        ("make ship", "Makefile", "$(JOBS):\n\techo\n"),
        ("just ship", "justfile", "import 'more.just'\n"),
        ("task ship", "Taskfile.yml", "includes:\n  a: ./a\n"),
        ("npm run ship", "package.json", "{ broken"),
        ("npm run ship", "package.json", "[]"),
    ],
)
def test_a_file_that_does_not_show_all_its_names(command, path, content):
    assert commands(f"Run `{command}`.", files={path: content}) == []


def test_a_runner_whose_file_is_absent_may_get_it_from_a_generator():
    assert commands("Run `npm run lint` and `just all`.", files={}) == []


def test_a_package_that_is_not_listed_may_define_it():
    assert commands("Run `make ship`.", files=FILES | {"deploy": Unread("folder")}) == []
