"""Compares the host, the fake and the event models with GitHub's own descriptions of its API.

Usage: python -m scripts.check_api NODE_MODULES/@octokit

It records what the host's tests send and what the fake answers. The fake may leave out fields, but may not
invent any. GitHub's example events must also parse, and each GraphQL query must fit its schema.
"""

import json
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from jsonschema import Draft7Validator
from jsonschema.exceptions import best_match

from lld_guard.errors import GuardError
from lld_guard.hosts.github import events
from tests.support.fake_github.github import DOWNLOADS, ROUTES, FakeGitHub

PREFIX = "/repos/{owner}/{repo}/"
MAY_HOLD_SLASHES = ("basehead", "path", "ref")
ON_PURPOSE = re.compile(
    # The description of the webhook allows a deleted fork this null, so the host is tested with it.
    r"pulls/get reply: \$\.head\.repo: None is not of type 'object'"
    # PyGithub sends labels as a bare list, which the description allows in words but not in its schema.
    r"|issues/add-labels request: \$: \[.*\] is not of type 'object'"
)


def record_traffic():
    exchanges, queries, answer = [], set(), FakeGitHub.answer

    def recording(github, request):
        response = answer(github, request)
        if request.path.startswith("graphql"):
            queries.add(request.body["query"])
        elif response.status < 400 and not request.path.startswith(DOWNLOADS):
            exchanges.append((request, response))
        return response

    FakeGitHub.answer = recording
    if pytest.main(["-q", "tests/hosts", "tests/scripts/test_probe_github.py"]):
        sys.exit("The host's tests must pass first.")
    return exchanges, queries


def query_problems(folder, queries):
    program = """
        import { readFileSync } from "node:fs";
        import { validate } from "@octokit/graphql-schema";
        for (const error of JSON.parse(readFileSync(0)).flatMap((query) => validate(query)))
            console.log(error.message);
    """
    command = ["node", "--input-type=module", "--eval", program]
    sent = json.dumps(sorted(queries))
    result = subprocess.run(command, cwd=folder, input=sent, stdout=subprocess.PIPE, text=True, check=True)
    return {f"GraphQL: {line}" for line in result.stdout.splitlines()}


def find_operation(description, request):
    def pattern(template):
        return re.sub(r"\{(\w+)\}", lambda name: ".+" if name[1] in MAY_HOLD_SLASHES else "[^/]+", template)

    matches = [
        (len(re.sub(r"\{\w+\}", "", template)), item[request.method.lower()])
        for template, item in description["paths"].items()
        if template.startswith(PREFIX)
        and request.method.lower() in item
        and re.fullmatch(pattern(template.removeprefix(PREFIX)), request.path)
    ]
    return max(matches, key=lambda match: match[0])[1] if matches else None


def converted(schema, *, may_omit):
    """From OpenAPI's dialect to JSON Schema."""

    def convert(inner):
        return converted(inner, may_omit=may_omit)

    result = {key: value for key, value in schema.items() if not (may_omit and key == "required")}
    if "properties" in result:
        result["properties"] = {name: convert(inner) for name, inner in result["properties"].items()}
    if "items" in result:
        result["items"] = convert(result["items"])
    for key, new_key in (("allOf", "allOf"), ("anyOf", "anyOf"), ("oneOf", "anyOf")):
        if key in result:
            result[new_key] = [convert(inner) for inner in result.pop(key)]
    return {"anyOf": [result, {"type": "null"}]} if schema.get("nullable") else result


def invented(value, schemas, at=""):
    """The fields of a value that none of the schemas, or their alternatives, describes."""
    schemas = list(schemas)
    for schema in schemas:
        schemas += [inner for key in ("allOf", "anyOf", "oneOf") for inner in schema.get(key, [])]
    if isinstance(value, list):
        for item in value:
            yield from invented(item, [schema["items"] for schema in schemas if "items" in schema], at)
    elif isinstance(value, dict):
        for name, item in value.items():
            known = [schema["properties"][name] for schema in schemas if name in schema.get("properties", {})]
            yield from invented(item, known, f"{at}{name}.") if known else [at + name]


def mismatches(value, part, *, may_omit):
    schema = part["content"]["application/json"]["schema"]
    yield from (f"unknown field {name}" for name in invented(value, [schema]))
    if error := best_match(Draft7Validator(converted(schema, may_omit=may_omit)).iter_errors(value)):
        yield f"{error.json_path}: {error.message[:200]}"


def exchange_problems(operation, request, response):
    known = {parameter["name"] for parameter in operation.get("parameters", [])}
    yield from (f"request: unknown parameter {name}" for name in request.query.keys() - known)
    if request.body:
        yield from (
            f"request: {p}" for p in mismatches(request.body, operation["requestBody"], may_omit=False)
        )
    if (described := operation["responses"].get(str(response.status))) is None:
        yield f"reply: unknown status {response.status}"
    elif response.body is not None:
        yield from (f"reply: {p}" for p in mismatches(response.body, described, may_omit=True))


def example_parsings(hooks):
    for hook in hooks:
        for example in hook["examples"] if hook["name"] in events.EVENTS else ():
            yield hook["name"], partial(events.parse_event, hook["name"], json.dumps(example).encode())


def main(folder):
    description = json.loads((folder / "openapi/generated/api.github.com.deref.json").read_bytes())
    exchanges, queries = record_traffic()
    operations, problems = {}, query_problems(folder, queries)
    for request, response in exchanges:
        if not (operation := find_operation(description, request)):
            problems.add(f"{request}: no such operation")
            continue
        operations[operation["operationId"]] = operation
        problems |= {
            f"{operation['operationId']} {p}" for p in exchange_problems(operation, request, response)
        }
    for method, pattern, _, handler in ROUTES:
        is_used = any(
            method == request.method and pattern.fullmatch(request.path) for request, _ in exchanges
        )
        if not is_used and handler.__name__ not in ("graphql", "download_log", "download_archive"):
            problems.add(f"{method} {pattern.pattern}: no test reaches this route")

    problems = {problem for problem in problems if not ON_PURPOSE.fullmatch(problem)}
    hooks = json.loads((folder / "webhooks-examples/api.github.com/index.json").read_bytes())
    parsings = list(example_parsings(hooks))
    for name, parse in parsings:
        try:
            parse()
        except GuardError as error:
            problems.add(f"{name} example: {error}")
    print(f"{len(exchanges)} exchanges with {len(operations)} operations;", end=" ")
    print(f"{len(queries)} GraphQL queries; {len(parsings)} example events; {len(problems)} problems")
    print(*sorted(problems), sep="\n")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
