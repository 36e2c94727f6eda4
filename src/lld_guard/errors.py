"""Exit codes, and the errors that end a command with a message instead of a traceback."""

from enum import IntEnum

from lld_guard.redact import redact


class ExitCode(IntEnum):
    PASS = 0
    FINDINGS = 1
    USAGE = 2
    BREAKER_OPEN = 3
    COULD_NOT_CHECK = 4


class GuardError(Exception):
    """An expected failure. Its message names the cause and is shown to the user."""

    exit_code = ExitCode.COULD_NOT_CHECK

    def __str__(self) -> str:
        return redact(super().__str__())


class UsageError(GuardError):
    """Bad arguments, inputs or settings."""

    exit_code = ExitCode.USAGE


class CouldNotCheckError(GuardError):
    """Something that had to be checked could not be read. Never a pass, and never an attempt."""
