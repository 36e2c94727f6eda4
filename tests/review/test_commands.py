import pytest

from lld_guard.review.commands import Command, find_commands, first_word


@pytest.mark.parametrize(
    ("body", "commands"),
    [
        ("/lld-guard reset", [Command("reset")]),
        ("Thanks.\r\n  /LLD-Guard Reset.  \r\n\r\n/lld-guard help", [Command("reset"), Command("help")]),
        ("/lld-guard\u00a0reset  now", [Command("reset", "now")]),
        ("/lld-guard waive x a/__init__.py *why*", [Command("waive", "x a/__init__.py *why*")]),
        ("/lld-guard waive x `a b.py` why", [Command("waive", "x `a b.py` why")]),
        ("<!-- <code> -->\n\nsee <code>x</code>\n/lld-guard reset", [Command("reset")]),
        ("> asked\n\n/lld-guard reset", [Command("reset")]),
        ("<blockquote>\n\nasked\n\n</blockquote>\n\n/lld-guard reset", [Command("reset")]),
    ],
)
def test_commands_are_found(body, commands):
    assert find_commands(body) == commands


@pytest.mark.parametrize(
    "body",
    [
        "Please /lld-guard reset",
        "/lld-guardian reset",
        "> /lld-guard reset",
        "> quoted\n/lld-guard reset",
        "    /lld-guard reset",
        "~~~\n/lld-guard reset",
        "`/lld-guard reset`",
        "see `this\n/lld-guard reset\n`",
        "<!--\n/lld-guard reset\n-->",
        "text <!--\n/lld-guard reset\n-->",
        "try <code>\n/lld-guard reset\n</code>",
        "He wrote: <blockquote>\n\n/lld-guard reset\n\n</blockquote>",
        "<pre>\n\n/lld-guard reset\n\n</pre>",
        "<blockquote>\n\n/lld-guard reset\n\n</blockquote>",
    ],
)
def test_mentions_of_a_command_are_not(body):
    assert find_commands(body) == []


@pytest.mark.parametrize(
    ("words", "parts"),
    [
        ("", ("", "")),
        ("a b c", ("a", "b c")),
        ("``a ` b`` c", ("a ` b", "c")),
        ("“a b” c", ("a b", "c")),
        ("`a b", ("`a", "b")),
    ],
)
def test_the_first_word_may_be_quoted(words, parts):
    assert first_word(words) == parts


def test_a_long_run_of_backticks_is_one_bare_word():
    word = "`" * 30_000 + "a" * 30_000
    assert first_word(f"{word} b") == (word, "b")
