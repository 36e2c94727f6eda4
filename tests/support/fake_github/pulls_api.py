"""Pull requests, with their comments, labels and reviews."""

import re

from tests.support.fake_github import payloads
from tests.support.fake_github.records import Comment
from tests.support.fake_github.wire import ApiError, Response, Routes, found, paged, require

MAX_COMMENT_CHARACTERS = 65_536
MAX_LABEL_CHARACTERS = 50
REACTIONS = ("+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes")
PULLS = "pull-requests"
ISSUES = (PULLS, "issues")
route = Routes()


def _pull(github, number):
    return found(github.pulls.get(int(number)))


def _comment(github, comment_id):
    pairs = ((pull, comment) for pull in github.pulls.values() for comment in pull.comments)
    return found(next((pair for pair in pairs if pair[1].id == int(comment_id)), None))


def _body(text):
    require(text.strip(), "Body cannot be blank")
    require(len(text) <= MAX_COMMENT_CHARACTERS, "Body is too long (maximum is 65536 characters)")
    return text


def _unlocked(pull):
    if pull.locked:
        raise ApiError(403, "Unable to create comment because issue is locked.")
    return pull


@route("GET", "pulls", PULLS)
def list_pulls(github, request):
    state, head = request.query.get("state", "open"), request.query.get("head")
    owner = github.repository.split("/")[0]
    pulls = [
        pull
        for pull in reversed(github.pulls.values())
        if state in ("all", pull.state) and head in (None, f"{pull.fork or owner}:{pull.branch}")
    ]
    return paged(request, pulls, payloads.listed_pull)


@route("GET", r"pulls/(\d+)", PULLS, "contents")
def get_pull(github, request, number):
    return payloads.pull_request(_pull(github, number))


@route("GET", r"pulls/(\d+)/files", PULLS)
def list_files(github, request, number):
    require(not github.is_diff_too_large, "Sorry, this diff is taking too long to generate.")
    return paged(request, _pull(github, number).diff()[: github.max_pull_files])


@route("GET", "collaborators/([^/]+)/permission")
def get_permission(github, request, login):
    role = found(github.roles.get(login, "read"))
    return {"permission": {"maintain": "write", "triage": "read"}.get(role, role), "role_name": role}


@route("GET", r"issues/(\d+)/comments", *ISSUES)
def list_comments(github, request, number):
    pull = _pull(github, number)
    return paged(request, pull.comments, lambda comment: payloads.comment(pull, comment))


@route("POST", r"issues/(\d+)/comments", PULLS)
def create_comment(github, request, number):
    pull = _unlocked(_pull(github, number))
    return Response(201, payloads.comment(pull, pull.comment(_body(request.body["body"]), by=github.login)))


@route("PATCH", r"issues/comments/(\d+)", PULLS)
def update_comment(github, request, comment_id):
    pull, comment = _comment(github, comment_id)
    comment.edit(_body(request.body["body"]))
    return payloads.comment(pull, comment)


@route("DELETE", r"issues/comments/(\d+)", PULLS)
def delete_comment(github, request, comment_id):
    pull, comment = _comment(github, comment_id)
    pull.comments.remove(comment)
    return Response(204)


@route("POST", r"issues/comments/(\d+)/reactions", *ISSUES)
def create_reaction(github, request, comment_id):
    pull, comment = _comment(github, comment_id)
    _unlocked(pull)
    content = request.body["content"]
    require(content in REACTIONS, "content is not a reaction")
    if content in comment.reactions:
        return {"content": content}
    comment.reactions.append(content)
    return Response(201, {"content": content})


@route("GET", "labels/([^/]+)", *ISSUES)
def get_label(github, request, name):
    return {"name": found(name if name in github.labels else None)}


@route("POST", "labels", "issues")
def create_label(github, request):
    name = request.body["name"]
    require(0 < len(name) <= MAX_LABEL_CHARACTERS and name not in github.labels, "name is invalid or taken")
    github.labels.add(name)
    return Response(201, {"name": name})


@route("POST", r"issues/(\d+)/labels", PULLS)
def add_labels(github, request, number):
    pull = _pull(github, number)
    for name in request.body:
        require(0 < len(name) <= MAX_LABEL_CHARACTERS, "name is invalid")
        if name not in github.labels and github.permissions.get("issues") != "write":
            raise ApiError(403, "You do not have permission to create labels on this repository.")
        require(github.creates_labels or name in github.labels, "Label does not exist")
        pull.label(name, by=github.login)
    return [{"name": name} for name in pull.labels]


@route("DELETE", r"issues/(\d+)/labels/([^/]+)", PULLS)
def remove_label(github, request, number, name):
    pull = _pull(github, number)
    if name not in pull.labels:
        raise ApiError(404, "Label does not exist")
    pull.unlabel(name, by=github.login)
    return [{"name": name} for name in pull.labels]


@route("GET", r"issues/(\d+)/events", *ISSUES)
def list_events(github, request, number):
    events = [
        {"event": event, "actor": payloads.user(actor or payloads.GHOST), "label": {"name": name}}
        for event, name, actor in _pull(github, number).issue_events
    ]
    return paged(request, events)


@route("GET", r"pulls/(\d+)/comments", PULLS)
def list_review_comments(github, request, number):
    pull = _pull(github, number)
    return paged(request, pull.review_comments, lambda comment: payloads.comment(pull, comment))


@route("DELETE", r"pulls/comments/(\d+)", PULLS)
def delete_review_comment(github, request, comment_id):
    for pull in github.pulls.values():
        for comment in pull.review_comments:
            if comment.id == int(comment_id):
                pull.review_comments.remove(comment)
                return Response(204)
    return Response(404, {"message": "Not Found"})


@route("POST", r"pulls/(\d+)/reviews", PULLS)
def create_review(github, request, number):
    pull, review = _pull(github, number), request.body
    require(not pull.locked, "Pull request is locked")
    assert review.get("event") == "COMMENT", "any other review would stay a draft, or approve"
    _body(review.get("body", ""))
    commit = review.get("commit_id", pull.head)
    require(github.store.read(commit)[0] == "commit", "The commit is not part of the pull request")
    patches = {file["filename"]: file.get("patch", "") for file in github.store.diff(pull.fork_point, commit)}
    for comment in review.get("comments", []):
        _body(comment["body"])
        require(comment["path"] in patches, "Path could not be resolved")
        _require_in_one_hunk(comment, patches[comment["path"]])
    for comment in review.get("comments", []):
        place = {key: comment[key] for key in ("path", "line", "start_line") if key in comment}
        record = Comment(github.next_id(), github.login, comment["body"], github.tick())
        record.place = place | {"commit_id": commit}
        pull.review_comments.append(record)
    pull.reviews.append(review)
    return {"id": github.next_id(), "state": "COMMENTED", "body": review["body"]}


def _require_in_one_hunk(comment, patch):
    end = comment["line"]
    start = comment.get("start_line", end)
    require("start_line" not in comment or start < end, "The start line must precede the end line")
    headers = re.findall(r"^@@ -\S+ \+(\d+)(?:,(\d+))? @@", patch, re.MULTILINE)
    hunks = [range(int(first), int(first) + int(count or 1)) for first, count in headers]
    require(any(start in hunk and end in hunk for hunk in hunks), "Line could not be resolved")
