"""Every rule, in the order in which they run."""

from lld_guard.lld.context import Rule
from lld_guard.lld.rules import (
    change_type_absent,
    change_type_unknown,
    change_unmade,
    change_unplanned,
    criteria_vague,
    directory_order,
    document_unreadable,
    done_untraced,
    file_list_missing,
    function_untraced,
    glob_broad,
    parent_missing,
    path_duplicate,
    path_exists,
    path_missing,
    path_outside,
    placeholder_prefix,
    question_open,
    reference_dangling,
    reference_missing,
    requirement_untested,
    row_unreadable,
    section_elided,
    section_missing,
    signature_drift,
    title_issue,
)

RULES: dict[str, Rule] = {
    rule.code: rule
    for rule in (
        document_unreadable.RULE,
        file_list_missing.RULE,
        row_unreadable.RULE,
        change_type_unknown.RULE,
        change_type_absent.RULE,
        path_missing.RULE,
        placeholder_prefix.RULE,
        parent_missing.RULE,
        directory_order.RULE,
        reference_missing.RULE,
        path_outside.RULE,
        path_exists.RULE,
        path_duplicate.RULE,
        glob_broad.RULE,
        title_issue.RULE,
        section_elided.RULE,
        section_missing.RULE,
        done_untraced.RULE,
        function_untraced.RULE,
        requirement_untested.RULE,
        reference_dangling.RULE,
        criteria_vague.RULE,
        question_open.RULE,
        change_unplanned.RULE,
        change_unmade.RULE,
        signature_drift.RULE,
    )
}
ALWAYS_AN_ERROR = document_unreadable.RULE.code
