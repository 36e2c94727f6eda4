"""The limit on the length of a line."""

MAX_LINE = 4000


def cut_line(line: str) -> str:
    """Cut between words, since half a secret would no longer be recognised as one."""
    if len(line) <= MAX_LINE:
        return line.rstrip()
    return line[: line.rfind(" ", 0, MAX_LINE) + 1] + "…"
