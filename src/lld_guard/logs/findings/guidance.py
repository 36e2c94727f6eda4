"""One line of advice for each common code, and for each tool."""

from collections.abc import Mapping

from lld_guard.findings import Finding
from lld_guard.logs.results import UNEXPLAINED

_IMPORT = "Correct the import path, or install the package."
_UNDEFINED = "Import or define the name, or correct its spelling."
_UNUSED = "Remove it, or use it."
_MISMATCH = "Make the value and its declared type agree."
_ARGUMENTS = "Match the call to the signature."
_MAYBE_ABSENT = "Handle the missing value first."
_NO_MEMBER = "Correct the member's name, or add it to the type."

_CODES = {
    _IMPORT: "TS2307 ModuleNotFoundError ImportError import-not-found reportMissingImports E0432 E0433",
    _UNDEFINED: "TS2304 no-undef F821 NameError ReferenceError name-defined reportUndefinedVariable E0425",
    _UNUSED: "TS6133 F401 F841 unused_imports unused_variables -Wunused-variable -Werror=unused-variable",
    _MISMATCH: "TS2322 TS2741 assignment return-value reportAssignmentType reportReturnType E0308",
    _ARGUMENTS: "TS2345 TS2554 TS2769 arg-type call-arg reportArgumentType reportCallIssue E0061",
    _MAYBE_ABSENT: "TS2531 TS2532 TS18047 TS18048 union-attr reportOptionalMemberAccess",
    _NO_MEMBER: "TS2339 TS2551 attr-defined reportAttributeAccessIssue E0599 E0609",
    "Add a type annotation.": "TS7006 TS7031 no-untyped-def var-annotated",
    "Remove it, or prefix it with `_`.": "no-unused-vars",
    "Use the project's logger.": "no-console",
    "Use a specific type, or `unknown`.": "no-explicit-any",
    "Borrow or clone the value instead of moving it.": "E0382",
    "Point the `$ref` at a component that exists.": "no-unresolved-refs invalid-ref",
    "Correct the syntax; it may hide more errors.": "SyntaxError IndentationError invalid-syntax E999 syntax",
    "Define the symbol, or link the file or library that does.": "link-error",
    "Run `clang-format -i` on the file and commit the result.": "-Wclang-format-violations",
    "Run `ruff format` and commit the result.": "unformatted",
}
_TOOLS = {
    "Correct the code, or the test if it is wrong. Do not skip or delete the test.": (
        "vitest jest mocha jasmine ava tap node-test playwright pytest unittest "
        "cargo-test go-test surefire junit "
        "trx nunit xunit dotnet-test gradle-test ant-junit rspec phpunit ginkgo dart"
    ),
    "Correct the types; do not silence the check.": "tsc mypy pyright",
    "`eslint --fix` repairs some of these.": "eslint",
    "`ruff check --fix` repairs some of these.": "ruff",
    "Start with the first error: others may follow from it.": (
        "gcc clang compiler javac kotlin maven dotnet cargo go"
    ),
}
_BY_CODE = {code: advice for advice, codes in _CODES.items() for code in codes.split()}
_BY_TOOL = {tool: advice for advice, tools in _TOOLS.items() for tool in tools.split()}


def guidance(finding: Finding, custom: Mapping[str, str]) -> str:
    """The user's advice comes first. A plugin's rule, such as `@typescript-eslint/x`, also goes by `x`.

    Empty where we know nothing that the message does not say.
    """
    keys = (finding.code, finding.code.rpartition("/")[2])
    choices = [
        *(custom[key] for key in (*keys, finding.tool) if key and key in custom),
        *filter(None, [finding.guidance, *map(_BY_CODE.get, keys)]),
        "" if finding.code == UNEXPLAINED else _BY_TOOL.get(finding.tool or "", ""),
    ]
    return " ".join(choices[0].split())
