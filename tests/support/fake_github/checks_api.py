"""Check runs, statuses, workflow jobs and their logs."""

from tests.support.fake_github.records import CheckRun, Status
from tests.support.fake_github.store import iso
from tests.support.fake_github.wire import ApiError, Response, Routes, found, paged, require

route = Routes()


def _check_run(github, run):
    return {
        "id": run.id,
        "url": f"{github.api_url}/repos/{github.repository}/check-runs/{run.id}",
        "name": run.name,
        "head_sha": run.sha,
        "external_id": run.external_id,
        "status": run.status,
        "conclusion": run.conclusion,
        "output": {
            "title": run.title or None,
            "summary": run.summary or None,
            "annotations_count": len(run.annotations),
        },
        "html_url": f"{github.web_url}/runs/{run.id}",
    }


def _validate(github, body):
    if not github.login.endswith("[bot]"):
        raise ApiError(403, "You must authenticate via a GitHub App.")
    require(body.get("status") != "completed" or "conclusion" in body, "conclusion is missing")
    if (output := body.get("output")) is None:
        return
    require("title" in output and "summary" in output, "title and summary are required")
    for key in ("summary", "text"):
        require(len(output.get(key, "").encode()) <= 65_535, f"{key} exceeds a maximum bytesize of 65535")
    annotations = output.get("annotations", [])
    require(len(annotations) <= 50, "No more than 50 items are allowed")
    for note in annotations:
        require(note["path"] and note["message"], "path and message cannot be blank")
        require(_is_basic(note["path"] + note.get("title", "") + note["message"]), "Invalid characters")
        require(1 <= note["start_line"] <= note["end_line"], "the lines are invalid")
        require(note["annotation_level"] in ("notice", "warning", "failure"), "annotation_level is invalid")
        require("start_column" not in note or note["start_line"] == note["end_line"], "columns need one line")
        require(len(note.get("title", "")) <= 255, "title is too long")
        require(len(note["message"].encode()) <= 65_536, "message is too long")


def _is_basic(text):
    return max(text, default="") <= "\uffff"


def _apply(run, body):
    run.conclusion = body.get("conclusion", run.conclusion)
    run.status = "completed" if run.conclusion else body.get("status", run.status)
    if output := body.get("output"):
        run.title, run.summary = output["title"], output["summary"]
        run.annotations += output.get("annotations", [])


@route("POST", "check-runs", "checks")
def create_check_run(github, request):
    body = request.body
    _validate(github, body)
    require(
        github.store.read(body["head_sha"])[0] == "commit", f"No commit found for SHA: {body['head_sha']}"
    )
    run = CheckRun(
        github.next_id(), body["name"], body["head_sha"], body.get("external_id", ""), github.login
    )
    _apply(run, body)
    github.check_runs.append(run)
    return Response(201, _check_run(github, run))


@route("GET", r"check-runs/(\d+)", "checks")
def get_check_run(github, request, run_id):
    return _check_run(github, found(next((run for run in github.check_runs if run.id == int(run_id)), None)))


@route("PATCH", r"check-runs/(\d+)", "checks")
def update_check_run(github, request, run_id):
    run = found(next((run for run in github.check_runs if run.id == int(run_id)), None))
    _validate(github, request.body)
    _apply(run, request.body)
    return _check_run(github, run)


@route("GET", "commits/([^/]+)/check-runs", "checks")
def list_check_runs(github, request, sha):
    name = request.query.get("check_name")
    runs = [run for run in reversed(github.check_runs) if run.sha == sha and name in (None, run.name)]
    return paged(request, runs, lambda run: _check_run(github, run), key="check_runs")


@route("POST", "statuses/([^/]+)", "statuses")
def create_status(github, request, sha):
    body = request.body
    status = Status(sha, body["context"], body["state"], body.get("description", ""), body.get("target_url"))
    require(github.store.read(sha)[0] == "commit", f"No commit found for SHA: {sha}")
    require(status.state in ("error", "failure", "pending", "success"), "state is not included in the list")
    require(len(status.description) <= 140, "description is too long (maximum is 140 characters)")
    require(_is_basic(status.description), "description doesn't accept 4-byte Unicode")
    require(body.get("target_url", "http").startswith("http"), "target_url must use http(s) scheme")
    github.statuses.append(status)
    return Response(201, {"state": status.state, "context": status.context})


@route("GET", r"actions/runs/(\d+)", "actions")
def get_run(github, request, run_id):
    return {"id": int(run_id), "status": found(github.runs.get(int(run_id))).fields["status"]}


@route("GET", "actions/workflows/([^/]+)/runs", "actions")
def list_runs(github, request, workflow):
    def render(run):
        shown = ("run_attempt", "conclusion", "event", "created_at", "head_branch", "head_sha", "status")
        return {"id": run.id, "html_url": f"{github.web_url}/actions/runs/{run.id}"} | {
            key: run.fields[key] for key in shown
        }

    runs = found(
        [run for run in reversed(github.runs.values()) if run.fields["path"].endswith(f"/{workflow}")] or None
    )
    wanted = request.query["branch"], request.query["status"]
    listed = [run for run in runs if (run.fields["head_branch"], run.fields["status"]) == wanted]
    return paged(request, listed, render, key="workflow_runs")


@route("GET", r"actions/runs/(\d+)/attempts/(\d+)/jobs", "actions")
def list_jobs(github, request, run_id, attempt):
    def render(job):
        steps = [("Set up job", "success"), (job.step, job.conclusion.replace("timed_out", "cancelled"))]
        return {
            "id": job.id,
            "name": job.name,
            "conclusion": job.conclusion,
            "html_url": f"{github.web_url}/actions/runs/{run_id}/job/{job.id}",
            "started_at": iso(0),
            "completed_at": iso(60 * job.minutes),
            "steps": [
                {"name": name, "conclusion": conclusion}
                for name, conclusion in steps
                if name and job.step is not None
            ],
        }

    jobs = [job for job in found(github.runs.get(int(run_id))).jobs if job.attempt == int(attempt)]
    return paged(request, jobs, render, key="jobs")


def _job(github, job_id):
    jobs = (job for run in github.runs.values() for job in run.jobs)
    return found(next((job for job in jobs if job.id == int(job_id)), None))


@route("GET", r"check-runs/(\d+)/annotations", "checks")
def list_annotations(github, request, job_id):
    return paged(request, _job(github, job_id).annotations, lambda text: {"message": text})


@route("GET", r"actions/jobs/(\d+)/logs", "actions")
def redirect_to_log(github, request, job_id):
    if _job(github, job_id).log is None:
        raise ApiError(410, "Gone")
    return Response(302, None, {"Location": f"{github.log_url}/log-host/{job_id}?sig=signed"})


@route("GET", r"log-host/(\d+)")
def download_log(github, request, job_id):
    assert "authorization" not in request.headers, "the token was sent to the host of a log"
    return Response(200, _job(github, job_id).log, {"Content-Type": "text/plain"})


@route("POST", r"actions/runs/(\d+)/rerun-failed-jobs", "actions")
def rerun_failed_jobs(github, request, run_id):
    run = found(github.runs.get(int(run_id)))
    if run.fields["status"] != "completed":
        raise ApiError(403, "This workflow is already running")
    run.reruns += 1
    run.fields["status"] = "queued"
    return Response(201, {})
