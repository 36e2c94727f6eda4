"""In a code block: a task led by its type in capitals, a diff's header, a shell command that makes a file, or
a first line that names the block's file.

MODIFY shop/cart.py:
--- a/shop/cart.py
+++ b/shop/cart.py
git mv shop/cart.py shop/basket.py
# shop/coupons.py
"""

from collections.abc import Iterator

from lld_guard.lld.read.entries import as_stated, mentions_of
from lld_guard.lld.read.mention import Mention
from lld_guard.lld.read.passages import Passage
from lld_guard.lld.read.path_cell import PathCell, read_path_cell
from lld_guard.lld.read.paths import has_extension, looks_like_path, read_path
from lld_guard.lld.read.vocabulary import ChangeType, TypeReading, read_type
from lld_guard.patterns import regex
from lld_guard.repo.tree import name_in

_TASK = regex(
    r"(?m)^[ \t#*-]*+(?:(?i:task|step) ?[\w.]{1,6} ?[:-] *|\d+[.)] )?"
    r"(?P<type>(?:CREATE|ADD|NEW|MODIFY|UPDATE|EDIT|EXTEND|DELETE|REMOVE|RENAME|MOVE)(?: FILE)?"
    r"|(?:Add|Update|Delete) File(?=:)):? +(?P<rest>\S.*)"
)
# In these, `UPDATE shop.sql` or `ADD app.py /srv` is code.
_CODE = ("sql", "dockerfile", "docker", "http")
_DIFF = regex(r"(?m)^--- (?:a/(?P<old>\S+)|/dev/null).*\n\+\+\+ (?:b/(?P<new>\S+)|/dev/null)")
_COMMAND = regex(r"(?:^|&&)\s*+(?:\$ )?(touch|git mv|mv|cp|rsync|cat ?>|git clone)\s+([^&|;#<]+)")
# These fill a new directory with files that no design lists.
_GENERATOR = regex(
    r"\b(?:(?:cargo|ng|rails|nest|mix|laravel) new|flutter create|uv init|start(?:project|app)"
    r"|(?:npx|bunx) create-\S+|(?:npm|pnpm|yarn|bun) create \S+|dotnet new .{0,80}? (?:-o|--output))"
    r"(?: +-\S+)* +(\w[\w./-]*)"
)
_PLAIN = regex(r"[\w.][\w./-]*")
_CAPTION = regex(r" *(?:#|//|--|/\*|<!--) (?i:file: )?([\w.-]+/\S+(?: \(\w+\))?)(?: \*/| -->)? *\n")
_MAX_LINE = 1000


def read(passage: Passage) -> list[Mention]:
    if passage.kind != "fence":
        return []
    found = list(_tasks(passage)) or list(_diffs(passage))
    return found if found or passage.scope.is_reference else list(_made(passage)) or _captioned(passage)


def _tasks(passage: Passage) -> Iterator[Mention]:
    for task in _TASK.finditer(passage.text) if passage.language.lower() not in _CODE else ():
        cell, kind = read_path_cell(task["rest"]), read_type(task["type"])
        # "ADD a.py to the build" makes no file.
        is_whole = kind.change is ChangeType.MODIFY or not (cell.runs_on or cell.paths[1:])
        if cell.is_entry and is_whole and not cell.paths[0].is_outside:
            like = Mention(passage, passage.line_at(task.start()), task["rest"], passage.scope)
            yield from mentions_of(like, cell, kind)


def _diffs(passage: Passage) -> Iterator[Mention]:
    for header in _DIFF.finditer(passage.text):
        old, new = header["old"], header["new"]
        change = ChangeType.MODIFY if old and new else ChangeType.DELETE if old else ChangeType.ADD
        if path := old or new:
            like = Mention(passage, passage.line_at(header.start()) + (not old), path, passage.scope)
            yield from as_stated(mentions_of(like, PathCell(read_path(path)), TypeReading(change)))


def _made(passage: Passage) -> Iterator[Mention]:
    for line, text in passage.numbered() if passage.is_shell else ():
        made = [(folder, f"{folder}/") for folder in _GENERATOR.findall(text[:_MAX_LINE])]
        for command, arguments in _COMMAND.findall(text[:_MAX_LINE]):
            made += _targets(command, [word.strip("\"'") for word in arguments.split() if word[0] != "-"])
        for written, path in made:
            paths = [named for named in read_path(path) if not named.is_outside and named.path != "."]
            # A copy of `.env.example` is never committed.
            if paths and _PLAIN.fullmatch(written) and not written.endswith(".env"):
                like = Mention(passage, line, written, passage.scope)
                yield from as_stated(mentions_of(like, PathCell(paths), TypeReading(ChangeType.ADD)))


def _targets(command: str, words: list[str]) -> list[tuple[str, str]]:
    """Each word that names something new, with its path."""
    if command.startswith(("touch", "cat")):
        return [(word, word) for word in words if word]
    if len(words) < 2 or not (looks_like_path(words[-1]) or command == "git clone"):
        return []
    *sources, target = words
    if has_extension(target):
        return [(target, target)]
    names = (name_in(each) if has_extension(each) and command != "git clone" else "" for each in sources)
    return [(target, f"{target.rstrip('/')}/{name}") for name in names]


def _captioned(passage: Passage) -> list[Mention]:
    """Such a file may be old or new."""
    if not (caption := _CAPTION.match(passage.text)):
        return []
    like = Mention(passage, passage.line, caption[1], passage.scope.as_notes())
    found = mentions_of(like, read_path_cell(caption[1]), TypeReading())
    return as_stated([each for each in found if each.named])
