"""Trees, blobs, commits and refs."""

import base64
import subprocess
from fnmatch import fnmatchcase

from tests.support.fake_github.store import FOLDER, SUBMODULE, SYMLINK, iso
from tests.support.fake_github.wire import ApiError, Response, Routes, found, paged, require

MAX_INLINE_BYTES = 1 << 20
MAX_COMMIT_FILES = 300
RULE_VIOLATION = "Repository rule violations found\n\nCannot update this protected ref.\n\n"
route = Routes()


def _store(github):
    if not (github.tip("main") or github.store.refs()):
        raise ApiError(409, "Git Repository is empty.")
    return github.store


def _commit(commit):
    inner = {"message": commit.message, "tree": {"sha": commit.tree}, "committer": {"date": iso(commit.time)}}
    return {"sha": commit.sha, "commit": inner, "parents": [{"sha": sha} for sha in commit.parents]}


@route("GET", r"compare/(.+)\.\.\.(.+)", "contents")
def compare(github, request, base, head):
    store = github.store
    require(not github.is_diff_too_large, "Sorry, this diff is taking too long to generate.")
    base, head = found(store.resolve(base)), found(store.resolve(head))
    if not (merge_base := store.merge_base(base, head)):
        raise ApiError(404, f"No common ancestor between {base} and {head}.")
    return {
        "base_commit": _commit(store.commit(base)),
        "merge_base_commit": _commit(store.commit(merge_base)),
    }


@route("GET", "commits", "contents")
def list_commits(github, request):
    store = _store(github)
    return paged(request, store.history(found(store.resolve(request.query.get("sha", "main")))), _commit)


@route("GET", "commits/([^/]+)", "contents")
def get_commit(github, request, ref):
    if not (sha := _store(github).resolve(ref)):
        raise ApiError(422, f"No commit found for SHA: {ref}")
    commit = github.store.commit(sha)
    files = github.store.diff(commit.parents[0] if commit.parents else None, sha)
    link = {"Link": f'<{request.url}?page=2>; rel="next"'} if len(files) > MAX_COMMIT_FILES else {}
    return Response(200, _commit(commit) | {"files": files[:MAX_COMMIT_FILES]}, link)


@route("GET", "git/trees/(.+)", "contents")
def get_tree(github, request, ref):
    store = _store(github)
    sha = ref if store.read(ref)[0] == "tree" else store.commit(found(store.resolve(ref))).tree
    nodes = list(store.walk(sha) if "recursive" in request.query else store.children(sha).items())
    entries = []
    for path, node in nodes[: github.max_tree_entries]:
        kind = {FOLDER: "tree", SUBMODULE: "commit"}.get(node.mode, "blob")
        size = {"size": len(store.read(node.sha)[1])} if kind == "blob" else {}
        entries.append({"path": path, "mode": node.mode.zfill(6), "type": kind, "sha": node.sha, **size})
    return {"sha": sha, "tree": entries, "truncated": len(entries) < len(nodes)}


@route("GET", "git/blobs/(.+)", "contents")
def get_blob(github, request, sha):
    kind, content = github.store.read(sha)
    if kind != "blob":
        raise ApiError(404)
    return {
        "sha": sha,
        "size": len(content),
        "encoding": "base64",
        "content": base64.encodebytes(content).decode(),
    }


@route("GET", "contents/(.+)", "contents")
def get_content(github, request, path):
    ref = request.query.get("ref", "main")
    if not (commit := github.store.resolve(ref)):
        raise ApiError(404, f"No commit found for the ref {ref}")
    node = found(github.store.find(commit, path))
    if node.mode == FOLDER:
        return [
            {"name": name, "sha": child.sha, "type": "dir" if child.mode == FOLDER else "file"}
            for name, child in github.store.children(node.sha).items()
        ]
    entry = {"path": path, "sha": node.sha}
    if node.mode in (SYMLINK, SUBMODULE):
        return entry | {"type": "symlink" if node.mode == SYMLINK else "submodule"}
    blob = get_blob(github, request, node.sha)
    too_large = {"encoding": "none", "content": ""} if blob["size"] > MAX_INLINE_BYTES else {}
    return entry | blob | {"type": "file"} | too_large


@route("GET", "tarball/(.+)", "contents")
def redirect_to_archive(github, request, ref):
    sha = found(github.store.resolve(ref))
    return Response(302, None, {"Location": f"{github.log_url}/archive-host/{sha}?token=signed"})


@route("GET", "archive-host/(.+)")
def download_archive(github, request, sha):
    assert "authorization" not in request.headers, "the token was sent to the host of an archive"
    command = ["git", "archive", "--format=tar.gz", f"--prefix=o-r-{sha[:7]}/", sha]
    content = subprocess.run(command, cwd=github.repo.path, capture_output=True, check=True).stdout
    return Response(200, content, {"Content-Type": "application/x-gzip"})


@route("POST", "git/trees", "contents")
def create_tree(github, request):
    store, base = _store(github), request.body.get("base_tree")
    require(base is None or store.read(base)[0] == "tree", "base_tree is not a valid tree oid")
    files = {entry["path"]: entry["content"] for entry in request.body["tree"]}
    require(files, "Invalid tree info")
    for path in files:
        require(
            not {"", ".", "..", ".git"} & set(path.split("/")),
            "tree.path contains a malformed path component",
        )
    return Response(201, {"sha": store.write_tree(base, files)})


@route("POST", "git/commits", "contents")
def create_commit(github, request):
    store, body = _store(github), request.body
    require(store.read(body["tree"])[0] == "tree", "Tree SHA does not exist")
    require(all(store.read(sha)[0] == "commit" for sha in body["parents"]), "Parent SHA does not exist")
    return Response(
        201, {"sha": store.write_commit(body["tree"], body["parents"], body["message"], github.tick())}
    )


@route("GET", "git/ref/heads/(.+)", "contents")
def get_ref(github, request, branch):
    sha = found(_store(github).ref(f"heads/{branch}"))
    return {"ref": f"refs/heads/{branch}", "object": {"type": "commit", "sha": sha}}


@route("POST", "git/refs", "contents")
def create_ref(github, request):
    require(request.body["ref"].startswith("refs/heads/"), "Reference name must start with 'refs/'")
    branch = request.body["ref"].removeprefix("refs/heads/")
    if github.tip(branch):
        raise ApiError(422, "Reference already exists")
    if any(f"heads/{branch}".startswith(f"{name}/") for name in github.store.refs()):
        raise ApiError(422, "Reference update failed")
    return Response(201, _move(github, request, branch))


@route("DELETE", "git/refs/heads/(.+)", "contents")
def delete_ref(github, request, branch):
    require(github.tip(branch), "Reference does not exist")
    github.delete_branch(branch)
    return Response(204)


def is_protected(github, branch):
    return any(fnmatchcase(branch, pattern) for pattern in github.protected)


def _move(github, request, branch):
    if is_protected(github, branch):
        raise ApiError(422, RULE_VIOLATION)
    github.store.set_ref(f"heads/{branch}", request.body["sha"])
    return get_ref(github, request, branch)
