"""The format of the `apply_patch` tool, which Codex and Copilot share."""

from lld_guard.agents.agent import PayloadError

_HEADERS = ("*** Add File: ", "*** Update File: ", "*** Move to: ")


def patched_files(patch: str) -> list[str]:
    if "*** Begin Patch" not in patch:
        raise PayloadError("its patch has no `*** Begin Patch`")
    return [line.partition(": ")[2].strip() for line in patch.split("\n") if line.startswith(_HEADERS)]
