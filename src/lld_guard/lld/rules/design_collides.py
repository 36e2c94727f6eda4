"""Another open pull request does something that cannot be merged together with this design."""

from collections.abc import Iterator

from lld_guard.findings import Severity
from lld_guard.lld.advice.wording import show
from lld_guard.lld.conformance.collisions import Collision
from lld_guard.lld.context import Design, Page, Problem, Rule


def check(design: Design) -> Iterator[Problem]:
    by_place: dict[tuple[str, str], list[Collision]] = {}
    for collision in design.find_collisions():
        by_place.setdefault((collision.kind, collision.path), []).append(collision)
    for found in by_place.values():
        first, *others = sorted(found, key=lambda each: each.other.pull.is_fork)
        message, guidance = _message_and_guidance(first)
        more = f" So {'do' if others[1:] else 'does'} {len(others):,} more." if others else ""
        # Anybody can open a pull request from a fork, so none may block another under `strict`.
        is_notice = first.other.pull.is_fork
        yield Problem(
            message + more,
            guidance,
            first.line,
            key=f"{first.kind} {first.path}",
            subject=first.path,
            is_notice=is_notice,
        )


def _message_and_guidance(collision: Collision) -> tuple[str, str]:
    work, path = collision.other, show(collision.path)
    name = f"The open pull request #{work.pull.number}"

    def does(verb: str) -> str:
        return f"{name} {f'plans to {verb}' if work.is_planned else f'{verb}s'}"

    match collision.kind:
        case "both-create":
            return f"{does('create')} {path} too.", "Agree which of the two makes it, or choose another name."
        case "same-number":
            return (
                f"{does('add')} {show(work.change.path)}, with the number of {path}.",
                "Take a later number.",
            )
        case "they-remove":
            verb, to = ("rename", f" to {show(work.change.path)}") if work.change.old_path else ("delete", "")
            return f"{does(verb)} {path}{to}.", "Agree which goes first. The second must be planned again."
        case "we-remove":
            return f"{does('change')} {path}, which this one deletes or renames.", "Agree which goes first."


RULE = Rule(
    "design-collides",
    Severity.WARNING,
    Page(
        summary="Another open pull request creates the same file, takes the same number, or removes what "
        "this changes.",
        why="Each is green alone, and the second to merge breaks. Both the designs and the code of the "
        "open pull requests to the same branch are compared. Two that only modify one file do not "
        'collide, and nor does one that this one names after "Depends on". A collision with a fork is '
        "only a notice. It needs GitHub, so `lld-guard check` cannot find it.",
    ),
    check,
    is_capped=True,
)
