"""The GraphQL queries that we send."""

import re

from tests.support.fake_github.wire import Routes

MAX_GRAPHQL_TEXT = 512_000
route = Routes()


@route("POST", "graphql")
def graphql(github, request):
    query, variables = request.body["query"], request.body.get("variables", {})
    if re.fullmatch(r"query \{ viewer \{ login \} \}", query):
        return {"data": {"viewer": {"login": github.login.removesuffix("[bot]")}}}
    if github.permissions.get("contents", "none") == "none":
        refusal = {"type": "FORBIDDEN", "message": "Resource not accessible by integration"}
        return {"data": {"repository": None}, "errors": [refusal]}
    assert f"{variables['owner']}/{variables['name']}" == github.repository
    if asked := re.findall(r"(\w+): history\(first: 1, path: \$(\w+)\)", query):
        found = {alias: _last_commit(github, variables["tip"], variables[name]) for alias, name in asked}
        return {"data": {"repository": {"object": found}}}
    asked = re.findall(r"(\w+): object\(oid: \$(\w+)\) \{ \.\.\. on Blob \{ text \} \}", query)
    return {"data": {"repository": {alias: _blob_text(github, variables[name]) for alias, name in asked}}}


def _blob_text(github, sha):
    kind, content = github.store.read(sha)
    if kind is None:
        return None
    return {"text": None if b"\0" in content else content[:MAX_GRAPHQL_TEXT].decode(errors="replace")}


def _last_commit(github, tip, path):
    shas = github.repo.git("--literal-pathspecs", "rev-list", "--max-count=1", tip, "--", path).split()
    return {"nodes": [{"oid": sha} for sha in shas]}
