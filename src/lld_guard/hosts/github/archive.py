"""Searching a whole commit for names. Its archive is read as it arrives, and only the words are kept."""

import tarfile
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import lru_cache, partial

import urllib3

from lld_guard.hosts.github.client import CHUNK_BYTES, Client
from lld_guard.hosts.protocol import HostError
from lld_guard.repo.proposal import Entry, is_searched, verdicts, words_in

MAX_BYTES = 1 << 29
MAX_WORDS = 2_000_000


def find_names(
    client: Client, commit: str, tree: Mapping[str, Entry], names: Collection[str]
) -> dict[str, bool]:
    words, paths = _read_archive(client, commit)
    # An archive lacks what `.gitattributes` marks `export-ignore`, and a download may end early.
    is_whole = not any(
        entry.kind == "folder" or (entry.kind == "file" and is_searched(path) and path not in paths)
        for path, entry in tree.items()
    )
    return verdicts(names, words, is_whole=is_whole)


@lru_cache(maxsize=1)
def _read_archive(client: Client, commit: str) -> tuple[set[bytes], set[str]]:
    """The words that were seen before the end, a limit or a failure, and the files that were read whole."""
    words: set[bytes] = set()
    paths: set[str] = set()
    locate = partial(client.repo_for_downloads.get_archive_link, "tarball", commit)
    with (
        suppress(HostError, OSError, tarfile.TarError, urllib3.exceptions.HTTPError),
        client.download(f"the archive of {commit}", "contents", locate) as response,
        tarfile.open(fileobj=response.raw, mode="r|gz", encoding="utf-8") as archive,
    ):
        for member in archive:
            if member.offset_data + member.size > MAX_BYTES:
                break
            if member.isfile() and is_searched(member.name) and (file := archive.extractfile(member)):
                for found in words_in(iter(partial(file.read, CHUNK_BYTES), b"")):
                    words.update(found)
                    if len(words) > MAX_WORDS:
                        return words, paths
                # Everything lies in one folder that is named after the commit.
                paths.add(member.name.partition("/")[2])
    return words, paths
