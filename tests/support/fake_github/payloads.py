"""Records as GitHub's JSON, and the events that carry them."""

import json
from typing import NamedTuple

from tests.support.fake_github.store import iso

GHOST = "ghost"  # stands for a deleted user where GitHub promises one


def user(login):
    return {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"} if login else None


def repository(full_name):
    if full_name is None:
        return None
    owner, name = full_name.split("/")
    return {"full_name": full_name, "name": name, "owner": user(owner)}


def listed_pull(pull):
    github = pull.github
    return {
        "number": pull.number,
        "state": pull.state,
        "locked": pull.locked,
        "body": pull.body or None,
        "user": user(pull.author or GHOST),
        "labels": [{"name": name} for name in pull.labels],
        "created_at": iso(pull.created),
        "html_url": f"{github.web_url}/pull/{pull.number}",
        "head": {"ref": pull.branch, "sha": pull.head, "repo": repository(pull.head_repository)},
        "base": {"ref": pull.base, "sha": pull.fork_point, "repo": repository(github.repository)},
        "stack": pull.trunk and {"base": {"ref": pull.trunk, "sha": github.tip(pull.trunk)}},
    }


def pull_request(pull):
    return listed_pull(pull) | {
        "changed_files": 0 if pull.github.is_diff_too_large else len(pull.diff()),
        "review_comments": len(pull.review_comments),
    }


def comment(pull, record):
    anchor = "discussion_r" if record.place else "issuecomment-"
    return {
        "id": record.id,
        "user": user(record.author),
        "body": record.body,
        "html_url": f"{pull.github.web_url}/pull/{pull.number}#{anchor}{record.id}",
        "created_at": iso(record.created),
        "updated_at": iso(record.created + record.lag + 60 * record.edits),
        **record.place,
    }


class Event(NamedTuple):
    name: str
    payload: dict

    def encode(self):
        return json.dumps(self.payload).encode()


class Events:
    def __init__(self, github):
        self.github = github

    def _event(self, name, action, sender, **parts):
        home = repository(self.github.repository) | {"default_branch": "main"}
        return Event(name, {"action": action, "sender": user(sender), "repository": home, **parts})

    def pull_request(self, pull, action="synchronize", sender=None, label=None, name="pull_request"):
        parts = {"number": pull.number, "pull_request": pull_request(pull)}
        return self._event(
            name, action, sender or pull.author, **parts, **({"label": {"name": label}} if label else {})
        )

    def issue_comment(self, pull, record, action="created", is_pull_request=True):
        issue = {"number": pull.number, "state": pull.state, "locked": pull.locked}
        if is_pull_request:
            issue["pull_request"] = {"html_url": f"{self.github.web_url}/pull/{pull.number}"}
        return self._event("issue_comment", action, record.author, issue=issue, comment=comment(pull, record))

    def workflow_run(self, run, action="completed"):
        return self._event("workflow_run", action, "agent", workflow_run={"id": run.id, **run.fields})

    def merge_group(self, pull):
        """Also makes the queue's commit. A stack's lower layers are ahead of it in the queue."""
        base, head = self.github.tip(pull.base), pull.on_base(f"Merge pull request {pull.number}")
        branch = f"gh-readonly-queue/{pull.trunk or pull.base}/pr-{pull.number}-{base}"
        self.github.store.set_ref(f"heads/{branch}", head)
        group = {
            "head_sha": head,
            "head_ref": f"refs/heads/{branch}",
            "base_sha": base,
            "base_ref": f"refs/heads/{pull.trunk or pull.base}",
        }
        return self._event("merge_group", "checks_requested", pull.author, merge_group=group)
