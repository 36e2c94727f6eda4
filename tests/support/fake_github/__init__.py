"""One stateful fake GitHub over a real git repository, with the real limits, permissions and refusals.

The `github` fixture serves it in process; `main` starts with one commit that holds README.md.
`files` is always {path: text or bytes, None to delete, Symlink(target) or Submodule(sha) from `.store`}.

Repository
    github.commit(files, branch="main", message=...) -> sha     an unknown branch starts as an orphan
    github.files(ref) -> {path: text}    github.tip(branch) -> sha or None
    github.messages(ref), newest first
    github.delete_branch(branch)         github.repo.git(...) for real git (there is no working tree)

Pull requests, numbered from 1
    pull = github.open_pull(files, branch=, base=, body=, author=, fork="owner", number=)
    lower, upper = github.open_stack(files, files, body=)
    pull.push(files, message) -> sha     .merge_base()  .rebase()  .force_push(sha)  .delete_fork()
    pull.head  .number  .branch  .labels  .comments  .review_comments  .reviews;  set .body  .locked  .state
    pull.comment(body, by="maintainer", lag=0) -> Comment (.id .author .body .reactions .edit(body));
        lag makes `updated_at` that many seconds late; by=None is a deleted user;
        delete with pull.comments.remove(comment)
    pull.label(name, by=)  .unlabel(name, by=)      both leave issue events
    pull.bot_comments                               those written under github.login

Checks and workflow runs
    github.check_runs: .name .sha .status .conclusion .title .summary .annotations
    github.statuses: .sha .context .state .description .target_url, oldest first
    github.merge_box(sha) -> {name or context: conclusion or state}; GITHUB_TOKEN's check runs drop out of it
        once `environment` has started a second pull_request run on that commit
    run = github.add_run(pull, name="CI", conclusion="failure", **fields);  run.reruns counts re-runs
    run.add_job(name, log, conclusion="failure", step="Run tests", annotations=(), minutes=5)
        log=None has expired; step=None never started; a job past its time limit is "cancelled", and only
        an annotation says why

Events: each gives an Event(name, payload), as things stand when it is built
    github.events.pull_request(pull, action="synchronize", sender=, label=, name="pull_request")
    github.events.issue_comment(pull, comment, action="created", is_pull_request=True)
    github.events.workflow_run(run)      github.events.merge_group(pull)
    github.environment(event, folder) -> the runner's GITHUB_* variables and INPUT_TOKEN, its files made empty
    github.host() -> a GitHubHost

The token, and settings to assign
    github.permissions["checks"] = "read" | "write" | "none";   github.read_only();   .token   .login
    github.use_first_release_permissions()      neither `statuses` nor `issues`, which creating a label needs
    github.use_app("slug")   github.use_personal_token("login")   github.use_enterprise_server()
    github.roles[login] = "admin" | "maintain" | "write" | "triage" | "read" | None (no such user);
        by default "maintainer" writes and everyone else reads
    github.protected (branch globs that a ruleset guards)  .max_tree_entries  .max_pull_files  .creates_labels
    github.is_diff_too_large = True: compare and the file list answer 422, and `changed_files` is 0

Requests. `match` is a regular expression searched in "POST issues/1/comments" (paths are relative to the
repository; also "POST graphql", "POST createCommitOnBranch", "GET log-host/7" and "GET archive-host/SHA"),
or N for the Nth request from now, counted from 1
    github.requests: Request(.method .path .query .headers .body .is_write .status), and str(request)
    github.writes     github.sent(match) -> those matching     github.requests.clear()
    github.before(match, hook, times=1)          hook() may change anything, or do a whole other run
    github.fail(match, status=502, after=False, times=1, message=, headers=, body=)
        after=True lets it take effect first; status=None drops the connection; times=None is for ever
    github.clear_faults()     github.sleeps: the waits that the host would have slept
    saved = github.snapshot(); github.restore(saved)     branches and all records; handles stay valid

With a socket: `with serving.on_loopback(github): ...` moves every URL to 127.0.0.1.
"""
