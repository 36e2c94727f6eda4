"""The labels of a pull request."""

from functools import partial

from github.IssueEvent import IssueEvent

from lld_guard.hosts.github.client import PULLS, Client, encoded, ignoring
from lld_guard.hosts.github.conversions import is_bot
from lld_guard.hosts.github.retries import StatusError
from lld_guard.hosts.protocol import RefusedError

COLOUR = "d93f0b"
TO_CREATE = "issues: write"


def add_label(client: Client, number: int, label: str) -> None:
    add = partial(
        client.write, "add a label", PULLS, partial(client.repo.get_issue(number).add_to_labels, label)
    )
    try:
        # GitHub creates a missing label by itself, but does not promise to.
        with ignoring(404, 422):
            add()
            return
    except StatusError as error:
        if error.permission and not _exists(client, label):
            raise RefusedError(
                f"the label {label} does not exist, and to create it the token needs `{TO_CREATE}`", TO_CREATE
            ) from None
        raise
    with ignoring(422):
        client.write("create a label", "issues", partial(client.repo.create_label, label, COLOUR))
    add()


def remove_label(client: Client, number: int, label: str) -> None:
    with ignoring(404):
        client.write("remove a label", PULLS, client.raw("DELETE", f"issues/{number}/{_path(label)}"))


def label_remover(client: Client, number: int, label: str) -> str | None:
    def remover(event: IssueEvent) -> str | None:
        """None for an event about something else; empty unless a person removed the label."""
        if event.event not in ("labeled", "unlabeled") or not event.label:
            return None
        if event.label.name.casefold() != label.casefold():
            return None
        actor = event.actor if event.event == "unlabeled" else None
        return actor.login if actor and not is_bot(actor.login, actor.type) else ""

    logins = client.items("list events", PULLS, client.repo.get_issue(number).get_events(), remover)
    return next((login for login in reversed(logins) if login is not None), None) or None


def _exists(client: Client, label: str) -> bool:
    with ignoring(404):
        client.read("read a label", PULLS, client.raw("GET", _path(label)))
        return True
    return False


def _path(label: str) -> str:
    """For raw calls: PyGithub's methods do not escape a slash in a label's name."""
    return f"labels/{encoded(label, safe='')}"
