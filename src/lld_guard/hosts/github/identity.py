"""The login under which a token's comments appear."""

import re

from lld_guard.hosts.github.client import Client
from lld_guard.hosts.github.retries import StatusError
from lld_guard.hosts.protocol import WORKFLOW_LOGIN

INSTALLATION_TOKEN_PREFIX = "ghs_"
REFUSED_OR_UNSUPPORTED = (403, 404, 405, 410, 422)
# PyGithub reports every GraphQL error as a 400, an outage too.
GRAPHQL_REFUSAL = re.compile(r"not accessible|required scopes|doesn't exist on type")


def own_login(client: Client, *, is_installation: bool) -> str:
    """A wrong guess would post a second comment, so an outage is an error and never the default."""
    try:
        # REST's `/user` is closed to installation tokens.
        login: str = client.read(
            "name the token's owner",
            "metadata",
            lambda: client.graphql("query { viewer { login } }")["viewer"]["login"].removesuffix("[bot]"),
        )
    except StatusError as error:
        if error.status in REFUSED_OR_UNSUPPORTED or GRAPHQL_REFUSAL.search(str(error)):
            return WORKFLOW_LOGIN
        raise
    # REST puts the suffix on every App's login; GraphQL does not always.
    return f"{login}[bot]" if is_installation or f"{login}[bot]" == WORKFLOW_LOGIN else login
