"""The fake itself: its state, what tests do to it, and the way of a request through it."""

import copy
import json
import re
import threading
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from lld_guard.hosts.github.host import GitHubHost
from tests.support.fake_github import checks_api, git_api, graphql_api, payloads, pulls_api
from tests.support.fake_github.records import MAINTAINER, Pull, Run
from tests.support.fake_github.store import SUBMODULE, Store, iso
from tests.support.fake_github.wire import ApiError, Request, Response
from tests.support.repo import Repo

ROUTES = [*git_api.route, *graphql_api.route, *pulls_api.route, *checks_api.route]
SCOPES = ("actions", "checks", "contents", "issues", "pull-requests", "statuses")
DOWNLOADS = ("log-host/", "archive-host/")
ACTIONS_LOGIN = "github-actions[bot]"
START_TIME = 1_767_312_000  # 2026-01-02, the date that real git gives commits in tests


@dataclass
class Trigger:
    match: int | str
    times: int | None
    effect: Any
    seen: int = 0

    def fires(self, request):
        self.seen += 1
        is_match = (
            self.seen >= self.match if isinstance(self.match, int) else re.search(self.match, str(request))
        )
        if not is_match or self.times == 0:
            return False
        self.times = self.times and self.times - 1
        return True


class FakeGitHub:
    def __init__(self, path):
        self.repo = Repo(path)
        self.store = Store(self.repo)
        self.events = payloads.Events(self)
        self.repository = "o/r"
        self.server_url = "https://github.test"
        self.api_url = "https://api.github.test"
        self.graphql_url = "https://api.github.test/graphql"
        self.log_url = "https://logs.test"
        self.token = "ghs_fake.installation-token"
        self.login = ACTIONS_LOGIN
        self.permissions = dict.fromkeys(SCOPES, "write")
        self.roles = {MAINTAINER: "write"}
        self.protected = []
        self.max_tree_entries = 100_000
        self.max_pull_files = 3_000
        self.creates_labels = True
        self.is_diff_too_large = False
        self.statuses, self.pull_request_runs = [], []
        self.labels, self.pulls, self.runs, self.check_runs = set(), {}, {}, []
        self.requests, self.sleeps, self._hooks, self._faults = [], [], [], []
        self._lock = threading.Lock()
        self._time, self._last_id = START_TIME, 100
        self.commit({"README.md": "# Example\n"}, message="Start")

    @property
    def web_url(self):
        return f"{self.server_url}/{self.repository}"

    def tick(self, days=0):
        self._time += 1 + days * 86_400
        return self._time

    def next_id(self):
        self._last_id += 1
        return self._last_id

    # The repository

    def tip(self, branch):
        return self.store.ref(f"heads/{branch}")

    def make_commit(self, parents, files, message):
        tree = self.store.write_tree(self.store.commit(parents[0]).tree if parents else None, files)
        return self.store.write_commit(tree, parents, message, self.tick())

    def commit(self, files=None, branch="main", message="Change"):
        tip = self.tip(branch)
        sha = self.make_commit([tip] if tip else [], files or {}, message)
        self.store.set_ref(f"heads/{branch}", sha)
        return sha

    def delete_branch(self, branch):
        self.store.set_ref(f"heads/{branch}", None)

    def files(self, ref):
        """Empty for an unknown branch."""
        sha = self.store.resolve(ref)
        return {
            path: self.store.read(node.sha)[1].decode(errors="replace")
            for path, node in (self.store.leaves(sha) if sha else {}).items()
            if node.mode != SUBMODULE
        }

    def messages(self, ref):
        sha = self.store.resolve(ref)
        return [commit.message for commit in self.store.history(sha)] if sha else []

    def open_pull(
        self, files=None, *, branch=None, base="main", body="", author="agent", fork=None, number=None
    ):
        number = number or max(self.pulls, default=0) + 1
        pull = Pull(self, number, branch or f"feature-{number}", base, body, author, fork, created=0)
        if pull.head is None:
            pull.force_push(self.tip(base))
            pull.push(files)
        elif files:
            pull.push(files)
        pull.created = self.tick()
        self.pulls[number] = pull
        return pull

    def open_stack(self, *layers, body=""):
        """A pull request for each layer's files, the lowest first."""
        pulls = []
        for files in layers:
            pulls.append(self.open_pull(files, base=pulls[-1].branch if pulls else "main", body=body))
            pulls[-1].trunk = "main"
        return pulls

    def add_run(self, pull, name="CI", conclusion="failure", **fields):
        defaults = {
            "name": name,
            "path": f".github/workflows/{name.lower()}.yml",
            "run_attempt": 1,
            "run_started_at": iso(self.tick()),
            "created_at": iso(self._time),
            "event": "pull_request",
            "status": "completed",
            "conclusion": conclusion,
            "head_sha": pull.head,
            "head_branch": pull.branch,
            "head_repository": payloads.repository(pull.head_repository),
            "pull_requests": [] if pull.fork else [{"number": pull.number}],
        }
        run = Run(self, fields.pop("id", None) or self.next_id(), defaults | fields)
        self.runs[run.id] = run
        return run

    def add_base_run(self, conclusion="failure", branch="main", **fields):
        on_branch = Pull(self, 0, branch, branch, "", MAINTAINER, None, created=0)
        return self.add_run(
            on_branch, conclusion=conclusion, **{"event": "push", "pull_requests": []} | fields
        )

    def merge_box(self, sha):
        """What a required check of each name would find on this commit."""
        # GITHUB_TOKEN's check runs join the commit's oldest suite, which a later run of the workflow hides.
        hidden = ACTIONS_LOGIN if self.pull_request_runs.count(sha) > 1 else None
        runs = {
            run.name: run.conclusion for run in self.check_runs if run.sha == sha and run.author != hidden
        }
        return runs | {status.context: status.state for status in self.statuses if status.sha == sha}

    def snapshot(self):
        records = [self, *self.pulls.values(), *self.runs.values(), *self.check_runs]
        records += [
            comment for pull in self.pulls.values() for comment in pull.comments + pull.review_comments
        ]
        return self.store.refs(), [(record, _copied(vars(record))) for record in records]

    def restore(self, snapshot):
        refs, records = snapshot
        for name, sha in (dict.fromkeys(self.store.refs()) | refs).items():
            self.store.set_ref(name, sha)
        for record, fields in records:
            vars(record).update(_copied(fields))

    # The token and the runner

    def read_only(self):
        self.permissions = {
            scope: level.replace("write", "read") for scope, level in self.permissions.items()
        }

    def use_first_release_permissions(self):
        self.permissions |= {"issues": "none", "statuses": "none"}

    def use_app(self, slug):
        self.login = f"{slug}[bot]"

    def use_personal_token(self, login):
        self.token, self.login = "ghp_fake-personal-token", login
        self.roles.setdefault(login, "write")

    def use_enterprise_server(self, url="https://git.example.test"):
        self.server_url, self.api_url, self.graphql_url = url, f"{url}/api/v3", f"{url}/api/graphql"

    def host(self):
        return GitHubHost(
            api_url=self.api_url,
            graphql_url=self.graphql_url,
            server_url=self.server_url,
            repository=self.repository,
            token=self.token,
        )

    def environment(self, event, folder):
        if event.name == "pull_request":
            self.pull_request_runs.append(event.payload.get("pull_request", {}).get("head", {}).get("sha"))
        for name in ("workspace", "temp"):
            (folder / name).mkdir(parents=True, exist_ok=True)
        for name, content in (("event.json", event.encode()), ("output", b""), ("summary.md", b"")):
            (folder / name).write_bytes(content)
        return {
            "GITHUB_ACTIONS": "true",
            "GITHUB_API_URL": self.api_url,
            "GITHUB_GRAPHQL_URL": self.graphql_url,
            "GITHUB_SERVER_URL": self.server_url,
            "GITHUB_REPOSITORY": self.repository,
            "GITHUB_EVENT_NAME": event.name,
            "GITHUB_EVENT_PATH": str(folder / "event.json"),
            "GITHUB_OUTPUT": str(folder / "output"),
            "GITHUB_STEP_SUMMARY": str(folder / "summary.md"),
            "GITHUB_WORKSPACE": str(folder / "workspace"),
            "GITHUB_RUN_ID": "1",
            "GITHUB_RUN_ATTEMPT": "1",
            "RUNNER_TEMP": str(folder / "temp"),
            "LLD_GUARD_REPOSITORY": "tools/lld-guard",
            "LLD_GUARD_REF": "v1",
            "INPUT_TOKEN": self.token,
            "LLD_GUARD_IS_WORKFLOW_TOKEN": str(self.login == ACTIONS_LOGIN).lower(),
        }

    # Requests

    @property
    def writes(self):
        return [request for request in self.requests if request.is_write]

    def sent(self, match):
        return [request for request in self.requests if re.search(match, str(request))]

    def before(self, match, hook, times=1):
        self._hooks.append(Trigger(match, times, hook))

    def fail(self, match, status=502, *, after=False, times=1, message=None, headers=None, body=None):
        if status and body is None:
            body = {"message": message or HTTPStatus(status).phrase}
        self._faults.append(Trigger(match, times, (status and Response(status, body, headers), after)))

    def clear_faults(self):
        self._hooks.clear()
        self._faults.clear()

    def handle(self, method, url, headers, body):
        """The response, or None to drop the connection."""
        parts = urlsplit(url)
        address = f"{parts.scheme}://{parts.netloc.removesuffix(':443')}{parts.path}"
        path = address.removeprefix(f"{self.api_url}/repos/{self.repository}/")
        if address == self.graphql_url:
            path = "graphql"
        elif address.removeprefix(f"{self.log_url}/").startswith(DOWNLOADS):
            path = parts.path[1:]
        headers = {name.lower(): value for name, value in headers.items()}
        request = Request(
            method, address, path, dict(parse_qsl(parts.query)), headers, json.loads(body or "null")
        )
        self.requests.append(request)
        # Both are chosen before a hook runs, since its own requests pass through here too.
        hooks = [hook.effect for hook in self._hooks if hook.fires(request)]
        fault = next((fault.effect for fault in self._faults if fault.fires(request)), None)
        for hook in hooks:
            hook()
        response, takes_effect = fault or (None, True)
        if takes_effect:
            with self._lock:
                answer = self.answer(request)
            response = response if fault else answer
        if response:
            request.status, request.reply = response.status, response.body
        return response

    def answer(self, request):
        try:
            for method, pattern, scopes, handler in ROUTES:
                if method == request.method and (match := pattern.fullmatch(request.path)):
                    self._authorize(request, scopes)
                    answer = handler(self, request, *map(unquote, match.groups()))
                    return answer if isinstance(answer, Response) else Response(200, answer)
            raise ApiError(404)
        except ApiError as error:
            return error.response

    def _authorize(self, request, scopes):
        if request.path.startswith(DOWNLOADS):
            return
        if request.headers.get("authorization") not in (f"token {self.token}", f"Bearer {self.token}"):
            raise ApiError(401, "Bad credentials")
        enough = ("write",) if request.is_write else ("read", "write")
        if scopes and not any(self.permissions.get(scope) in enough for scope in scopes):
            holder = "integration" if self.login.endswith("[bot]") else "personal access token"
            raise ApiError(403, f"Resource not accessible by {holder}")


def _copied(fields):
    return {name: copy.copy(v) if isinstance(v, list | dict | set) else v for name, v in fields.items()}
