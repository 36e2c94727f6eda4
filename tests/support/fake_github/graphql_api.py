"""The GraphQL queries that we send."""

import base64
import re

from tests.support.fake_github.git_api import RULE_VIOLATION, is_protected
from tests.support.fake_github.store import FOLDER, SUBMODULE, Node
from tests.support.fake_github.wire import ApiError, Routes

MAX_GRAPHQL_TEXT = 512_000
route = Routes()


@route("POST", "graphql")
def graphql(github, request):
    query, variables = request.body["query"], request.body.get("variables", {})
    if request.is_mutation:
        return _create_commit_on_branch(github, variables["input"])
    if re.fullmatch(r"query \{ viewer \{ login \} \}", query):
        return {"data": {"viewer": {"login": github.login.removesuffix("[bot]")}}}
    if github.permissions.get("contents", "none") == "none":
        refusal = {"type": "FORBIDDEN", "message": "Resource not accessible by integration"}
        return {"data": {"repository": None}, "errors": [refusal]}
    assert f"{variables['owner']}/{variables['name']}" == github.repository
    if asked := re.search(r"pullRequests\(states: OPEN, first: (\d+)", query):
        return {"data": {"repository": {"pullRequests": _open_pulls(github, int(asked[1]), variables)}}}
    if asked := re.findall(r"(\w+): object\(expression: \$(\w+)\) \{ \.\.\. on Blob", query):
        nodes = {alias: github.store.find(*variables[name].split(":", 1)) for alias, name in asked}
        return {
            "data": {
                "repository": {alias: node and _blob_text(github, node.sha) for alias, node in nodes.items()}
            }
        }
    if asked := re.findall(r"(\w+): object\(expression: \$(\w+)\) \{ oid \}", query):
        nodes = {alias: github.store.find(*variables[name].split(":", 1)) for alias, name in asked}
        return {"data": {"repository": {alias: node and {"oid": node.sha} for alias, node in nodes.items()}}}
    if asked := re.findall(r"(\w+): history\(first: (\d+), path: \$(\w+)\)", query):
        found = {
            alias: {
                each: _history(github, variables[tip], variables[path], int(size))
                for each, size, path in set(asked)
            }
            for alias, tip in re.findall(r"(\w+): object\(oid: \$(\w+)\)", query)
        }
        return {"data": {"repository": found}}
    if asked := re.findall(r"(\w+): object\(expression: \$(\w+)\) \{ \.\.\. on Tree", query):
        return {
            "data": {"repository": {alias: _folder(github.store, variables[name]) for alias, name in asked}}
        }
    asked = re.findall(r"(\w+): object\(oid: \$(\w+)\) \{ \.\.\. on Blob \{ oid text \} \}", query)
    return {"data": {"repository": {alias: _blob_text(github, variables[name]) for alias, name in asked}}}


def _create_commit_on_branch(github, commit):
    def refusal(kind, message):
        return {"data": {"createCommitOnBranch": None}, "errors": [{"type": kind, "message": message}]}

    assert commit["branch"]["repositoryNameWithOwner"] == github.repository
    branch, expected = commit["branch"]["branchName"], commit["expectedHeadOid"]
    if github.permissions.get("contents") != "write":
        return refusal("FORBIDDEN", "Resource not accessible by integration")
    if not github.tip(branch):
        return refusal("NOT_FOUND", "Branch not found")
    if github.tip(branch) != expected:
        return refusal(
            "STALE_DATA", f'Expected branch to point to "{expected}" but it did not. Pull and try again.'
        )
    if is_protected(github, branch):
        return refusal("FORBIDDEN", RULE_VIOLATION)
    files = {each["path"]: base64.b64decode(each["contents"]) for each in commit["fileChanges"]["additions"]}
    message = "{headline}\n\n{body}".format_map(commit["message"]).strip()
    return {"data": {"createCommitOnBranch": {"commit": {"oid": github.commit(files, branch, message)}}}}


def _open_pulls(github, size, variables):
    def render(pull):
        kinds = {"removed": "DELETED"}
        files = [
            {"path": f["filename"], "changeType": kinds.get(f["status"], f["status"].upper())}
            for f in pull.diff()
        ]
        facts = {"isCrossRepository": bool(pull.fork), "headRefOid": pull.head, "changedFiles": len(files)}
        return {"number": pull.number, "files": {"nodes": files[:100]}} | facts

    pulls = [
        pull
        for pull in reversed(github.pulls.values())
        if (pull.state, pull.base) == ("open", variables["base"])
    ]
    start = int(variables.get("cursor", 0))
    if any(pull.is_too_heavy for pull in pulls[start : start + size]):
        raise ApiError(504, "We couldn't respond to your request in time.")
    page = [render(pull) for pull in pulls[start : start + size]]
    return {"totalCount": len(pulls), "pageInfo": {"endCursor": str(start + size)}, "nodes": page}


def _blob_text(github, sha):
    kind, content = github.store.read(sha)
    if kind is None:
        return None
    text = None if b"\0" in content else content[:MAX_GRAPHQL_TEXT].decode(errors="replace")
    return {"text": text, "oid": sha}


def _folder(store, expression):
    commit, _, path = expression.partition(":")
    if not store.resolve(commit):
        return None
    node = store.find(commit, path) if path else Node(FOLDER, store.commit(commit).tree)
    if node is None or node.mode != FOLDER:
        return node and {}
    return {"entries": [_entry(store, name, child) for name, child in store.children(node.sha).items()]}


def _entry(store, name, node):
    kind = {FOLDER: "tree", SUBMODULE: "commit"}.get(node.mode, "blob")
    inner = {"byteSize": len(store.read(node.sha)[1])} if kind == "blob" else {} if kind == "tree" else None
    return {"name": name, "type": kind, "mode": int(node.mode, 8), "oid": node.sha, "object": inner}


def _history(github, tip, path, size):
    found = github.repo.git("--literal-pathspecs", "log", "--format=%H %cI %P", tip, "--", path)
    nodes = [
        {"oid": sha, "committedDate": time, "parents": {"nodes": [{"oid": each} for each in parents[:1]]}}
        for sha, time, *parents in map(str.split, found.splitlines())
    ]
    return {"nodes": nodes[:size]}
