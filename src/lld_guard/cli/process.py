"""Runs a command as if nothing stood between it and its caller, except that its output is kept."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from typing import IO, NamedTuple

from lld_guard.logs.input.reading import BLOCK

NOT_EXECUTABLE = 126
NOT_FOUND = 127
_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2")
_SECONDS_TO_DRAIN = 2


class ProcessExit(NamedTuple):
    code: int
    """As a shell gives it: 128 plus the number of a signal that ended the command."""
    killed_by: str = ""
    interrupted: bool = False
    """Whether we were asked to stop it."""


def run(command: Sequence[str], sinks: Sequence[IO[bytes]]) -> ProcessExit:
    """Both of its streams go to every sink, in the order in which it wrote them."""
    # On Windows, `npm` is `npm.cmd`, which only this look-up finds.
    words = [shutil.which(command[0]) or command[0], *command[1:]]
    try:
        child = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, bufsize=0)
    except OSError as error:
        missing = isinstance(error, FileNotFoundError)
        reason = "command not found" if missing else error.strerror
        sinks[0].write(f"{command[0]}: {reason}\n".encode(errors="replace"))
        return ProcessExit(NOT_FOUND if missing else NOT_EXECUTABLE)

    open_sinks, writing = list(sinks), threading.Lock()
    with _forwarding(child) as received:
        copier = threading.Thread(target=_copy, args=(child.stdout, open_sinks, writing), daemon=True)
        copier.start()
        code = child.wait()
        # A server that the command left running holds the pipe open for ever.
        copier.join(_SECONDS_TO_DRAIN)
        with writing:
            open_sinks.clear()
    if code < 0:
        return ProcessExit(128 - code, signal.strsignal(-code) or f"signal {-code}", bool(received))
    return ProcessExit(code, interrupted=bool(received))


def _copy(pipe: IO[bytes], sinks: Sequence[IO[bytes]], writing: threading.Lock) -> None:
    with pipe:
        while chunk := pipe.read(BLOCK):
            with writing:
                for sink in sinks:
                    # Whatever becomes of a sink, the pipe must be emptied, or the command would block.
                    with contextlib.suppress(OSError):
                        sink.write(chunk)
                        sink.flush()


@contextlib.contextmanager
def _forwarding(child: "subprocess.Popen[bytes]") -> Iterator[list[int]]:
    received: list[int] = []

    def forward(number: int, _: object) -> None:
        received.append(number)
        if number != signal.SIGINT or not _shares_keyboard():
            child.send_signal(number)

    numbers = [getattr(signal, name) for name in _SIGNALS if hasattr(signal, name)]
    previous = {n: signal.signal(n, forward) for n in numbers if signal.getsignal(n) != signal.SIG_IGN}
    try:
        yield received
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def _shares_keyboard() -> bool:
    """Then Ctrl-C has reached the command already, and many tools take a second one as "stop at once"."""
    if sys.platform == "win32":
        return True
    for descriptor in range(3):
        with contextlib.suppress(OSError):
            return os.tcgetpgrp(descriptor) == os.getpgrp()
    return False
