"""Links whose target, and not whose text, is the path."""

import posixpath
import re
from urllib.parse import unquote

from lld_guard.findings import quote
from lld_guard.lld.claims.paths import Exists, likely_relative, looks_like_path
from lld_guard.lld.markdown.text import plain
from lld_guard.repo.tree import name_in

_RELATIVE_LINK = re.compile(r"\[([^\[\]|]{1,200})\]\(([^()\s:#`|]{1,500})(?:#[\w-]*)?\)")
_ADDRESS_LINK = re.compile(r"\[([^\[\]|]{1,200})\]\((?:file|https?)://([^()\s#`|]{1,500})(?:#[\w-]*)?\)")


def with_link_targets(line: str, folder: str, exists: Exists) -> str:
    """Put the path in place of `[the cart](../shop/cart.py)`. `folder` is the document's own."""

    def path_of(link: re.Match[str]) -> str:
        text, target = plain(link[1]), unquote(link[2])
        path = posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
        if not target.startswith(".") and not exists(path):
            path = target.lstrip("/")  # Written from the root, as if it were no link.
        is_label = not looks_like_path(text) or path.endswith(f"/{text}")
        is_whole = "/" in text and (exists(text) or not exists(path))
        return f"`{path}`" if is_label and not is_whole and not path.startswith("..") else link[0]

    def path_at_address(link: re.Match[str]) -> str:
        # An address may lead anywhere, so it only gives its directory to the file that the text names.
        path = likely_relative(unquote(link[2]), exists)
        return quote(path) if name_in(path) == plain(link[1]) else link[0]

    return _ADDRESS_LINK.sub(path_at_address, _RELATIVE_LINK.sub(path_of, line)) if "](" in line else line
