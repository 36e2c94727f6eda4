"""Workflow commands, which a runner shows as annotations and which need no permission."""

from lld_guard.findings import Finding
from lld_guard.report.escape import workflow_command
from lld_guard.report.formats import Style
from lld_guard.report.model import Report


def render(report: Report, style: Style) -> str:
    """Every finding, errors first: a runner annotates the first ten of each level, and logs the rest."""
    commands = []
    # First, so that it is among those ten.
    if headline := report.error or report.advice:
        commands.append(
            workflow_command("error" if report.exit_code else "notice", headline, title="lld-guard")
        )
    commands += map(_annotation, report.findings)
    commands += [workflow_command("notice", note, title="lld-guard") for note in report.notes]
    return "".join(f"{command}\n" for command in commands)


def _annotation(finding: Finding) -> str:
    line = finding.line if finding.file else None
    # The log shows only the message, so it has to say where the problem is.
    place = ":".join(str(part) for part in (finding.file, line) if part)
    parts = (f"{place}: {finding.message}" if place else finding.message, finding.detail, finding.guidance)
    return workflow_command(
        finding.severity,
        "\n".join(filter(None, (*parts, finding.replacement))),
        file=finding.file,
        line=line,
        col=finding.column if line else None,
        title=f"{finding.code}: {finding.test}" if finding.test else finding.code,
    )
