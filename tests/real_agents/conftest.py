"""The hooks inside the real agents, against a scripted model. Only `make test-agents` runs these."""

import os
import re
import socket
from contextlib import closing
from pathlib import Path

import pytest

from tests.real_agents.agents import AGENTS
from tests.real_agents.box import WORK, Box

collect_ignore_glob = [] if "REAL_AGENTS" in os.environ else ["test_*.py"]


@pytest.fixture(params=AGENTS)
def agent(request):
    """A test for only some agents overrides this with `only`."""
    return request.param


@pytest.fixture
def box(request, agent):
    if [name for _, name in socket.if_nameindex() if name != "lo"]:
        pytest.exit("An agent is started only where there is no network: run make test-agents.")
    name = re.sub(r"[^\w.]+", "-", request.node.name.removeprefix("test_")).strip("-")
    with closing(Box(AGENTS[agent], WORK / name, Path(os.environ["REAL_AGENTS"]))) as box:
        yield box
