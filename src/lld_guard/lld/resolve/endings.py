"""Finds paths by how they end."""

from bisect import bisect_left
from collections.abc import Iterable

MAX_FITS = 200


class Endings:
    """Paths are kept backwards and sorted, so those with one ending stand together."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._backwards = sorted(path[::-1] for path in paths)

    def ending_in(self, ending: str) -> list[str]:
        """The longer paths that end in these whole names; at most MAX_FITS."""
        start = bisect_left(self._backwards, f"{ending[::-1]}/")
        stop = bisect_left(self._backwards, f"{ending[::-1]}0", start)  # `0` sorts right after `/`.
        return sorted(path[::-1] for path in self._backwards[start : min(stop, start + MAX_FITS)])
