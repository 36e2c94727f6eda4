"""What a test, a skip and an assertion look like. Each pattern is for a line without its indentation."""

import re
from typing import NamedTuple

from lld_guard.patterns import regex
from lld_guard.source.comments import without_comments


class Forms(NamedTuple):
    test: re.Pattern[str]
    """Starts a test, or the annotation that makes the next function one."""
    skip: re.Pattern[str] = regex("(?!)")
    """Starts a line that keeps a test from running, or lets it fail."""
    skip_if: re.Pattern[str] = regex("(?!)")
    """The same under a condition of its own. It is tried first."""


_PY = r"(?:@|pytestmark\b.*?)(?:\w+\.)*"
_JS = r"(?:it|test|describe|context|suite)(?:\.\w+)*?"
_LANGUAGES = {
    "py": (
        r"(?:async )?def test",
        rf"{_PY}(?:skip|xfail|expectedFailure|skip[iI]f(?=\( ?True))\b"
        r"|(?:pytest\.(?:skip|xfail)|self\.skipTest|raise (?:\w+\.)*SkipTest)\b|__test__ = False",
        rf"{_PY}(?:skip[iI]f|skipUnless|xfail)\( ?+(?!True|reason|strict|raises|[\"')])"
        r"|.*\b(?:importorskip\(|marks ?= ?\[?[\w.]*(?:skip|xfail))",
    ),
    "js jsx ts tsx mjs cjs mts cts dart": (
        r"(?:Deno\.|[xf])?(?:it|test|testWidgets)(?:\.(?!describe|step|use|before|after|set|extend)\w+)*[(`]",
        rf"{_JS}\.(?:skip|todo|fixme|fail|fails|failing)\b|x(?:it|test|describe)\b|(?:this|t|ctx)\.skip\("
        rf"|{_JS}\(.*\b(?:skip|todo): (?:true|[\"'])",
        rf"{_JS}\.(?:skipIf|runIf)\b|test\.(?:skip|fixme|fail)\( ?+(?!true|[\"'`)])|.*[?:] {_JS}\.skip\b",
    ),
    "go": (r"func (?:\(.*?\) )?(?:Test(?!Main\b)|Fuzz)|It\(", r"\w+(?:\.T\(\))?\.Skip(?:f|Now)?\(|[XP]It\("),
    "rs": (r"#\[(?:\w+::)*\w*test(?:_case)?\b", r"#\[ignore\b", r"#\[cfg_attr\(.*\bignore\b"),
    "java kt kts scala groovy": (
        r"@(?:\w+\.)*\w*Test(?:Factory)?\b(?<!BootTest)|(?:public void|fun) test|(?:it|test|should)\(\"",
        r"(?:@Test )?@(?:\w+\.)*(?:Disabled|Ignore)\b|@Test\(.*enabled ?= ?false|x(?:it|test|should)\("
        r"|(?:\w+\.)?assume(?:True\(false|False\(true)",
        r"@(?:Disabled|Enabled)\w|(?:\w+\.)?assume(?!True\(false|False\(true)[A-Z]",
    ),
    "cs fs": (
        r"\[<?(?:\w*Fact|\w*Theory|Test|TestCase|(?:Data)?TestMethod)\b",
        r"\[(?:.*, ?)?(?:Ignore|Explicit)\b|\[.*\bSkip ?=|Assert\.(?:Ignore|Inconclusive|Skip)\(",
        r"Skip\.If|Assert\.Skip(?:When|Unless)|Assume\.That|\[.*\bSkip(?:When|Unless) ?=",
    ),
    "rb": (
        r"def test_|x?(?:it|specify|scenario|test)[ (]+[\"'{d]",
        r"(?:skip|pending)(?:$|[ (]+[\"':d])|x(?:it|specify|scenario|describe|context)\b"
        r"|.*, (?::(?:skip|pending)\b|(?:skip|pending): (?:true|[\"'])).* do$",
        r"(?:skip|pending)\b(?:[ (]*([\"']).*\1\)?)? (?:if|unless) ",
    ),
    # Of any other language we know only how a test starts.
    "": (
        r"(?:\w+ )*(?:func|function|def|sub) test|@[tT]est\b|#\[Test\]|(?:it|test|test_that)[ (]+[\"']"
        r"|(?:TYPED_)?TEST(?:_[FP]|_CASE\w*)?\(|SCENARIO\(|BOOST_\w+_TEST_CASE\(|test\w+ ?\(\)(?: ?\{|$)",
    ),
}
_NAME = regex(
    rf"(?:(?:RSpec\.|[xfXP])?(?:{_JS}|It|specify|scenario|should|t\.Run)(?:\(.*?\))?|[\]`]\)?)[( ]+"
    r"(?P<quote>[\"'`])(?P<title>.+?)(?P=quote)"
    r"|(?:[@\w]+ |\[\w+\] )*?(?:def|func|fn|fun|function|class|mod|void|Task) (?:\(.*?\) )?"
    r"(?P<name>`.+?`|\w+)"
)
FOCUS = regex(r"(?:(?:it|test|describe|context)(?:\.\w+)?\.only|fit|fdescribe)[( ]+[\"'`]")
ASSERTION = regex(
    r"(?:await |return |(?:async )?with )?(?:\w+\.)?(?:assert|Assert|expect\b|refute|require\.|verify\b)"
    r"|(?:with )?pytest\.raises|t\.(?:Error|Fatal|Fail)|.*\.(?:[sS]hould|must_|assert_)|.* should[A-Z]"
)
EXACT = regex(r"==|\bis (?:None|True|False)|(?<![nN]ot)(?<!not_)(?:[eE]qual|[\W_]eq\b|\.toBe\(|[.d]Be\b)")
"""Is found in an assertion that only one value meets."""
_TRUE = r"(?:[tT]rue|1)"
CANNOT_FAIL = regex(
    rf"(?:\w+\.)?(?:assert(?:_?[tT]rue|\.ok)?!?|(?:Is)?True)[ (]+(?:t, )?{_TRUE}\)?;?(?:$|,)"
    r"|(?:expect|assertThat)\((true|\d+)\)\.(?:to\w*|is\w*)[ (.a-z]*?(?:\1\b|Truthy|(?<=True)\(|\(\))"
    r"|assert ([\w.]+) == \2(?:$|,)|[\w.]*(?:[eE]quals?|_eq!)[ (](?:t, )?([\w.]+), \3(?:$|[,)])"
    r"|(?:assert|expect).*(?: or True| \|\| true)\)?;?(?:$|,|\.toBe(?:\(true|Truthy))"
)
_FORMS = {name: Forms(*map(regex, row)) for names, row in _LANGUAGES.items() for name in names.split(" ")}


def forms_of(path: str) -> Forms:
    return _FORMS.get(path.rpartition(".")[2].lower(), _FORMS[""])


def name_on(line: str) -> str:
    """Of the test, group of tests, function or class that the line starts."""
    match = _NAME.match(line)
    return (match["title"] or match["name"].strip("`")) if match else ""


def declares_a_test(path: str, code: str) -> bool:
    """One that is commented out, or that its own first line skips or leaves to do, does not count."""
    forms, lines = forms_of(path), map(str.strip, without_comments(path, code).splitlines())
    return any(forms.test.match(line) and not forms.skip.match(line) for line in lines)
