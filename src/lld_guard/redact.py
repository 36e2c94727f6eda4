"""Removes secrets from text that is about to be shown or published."""

import re
from dataclasses import fields, is_dataclass
from functools import lru_cache
from typing import Any, TypeVar, cast

from lld_guard.named_secrets import named_secrets

MASK = "[redacted]"
Value = TypeVar("Value")

_TOKEN = (
    r"(?<![A-Za-z0-9])(?P<secret>"
    r"gh[pousr]_[A-Za-z0-9]{30,}"
    r"|ghs_\d+_[\w-]{8,}(?:\.[\w-]+)*"  # An installation token in its long form: an id, then a JWT.
    r"|github_pat_\w{30,}"
    r"|gl(?:pat|rt|dt|cbt|ptt)-[\w-]{20,}(?:\.\w+)*"
    r"|npm_[A-Za-z0-9]{30,}"
    r"|pypi-Ag[\w-]{30,}"
    r"|dckr_(?:pat|oat)_[\w-]{20,}"
    r"|rubygems_[0-9a-f]{40,}"
    r"|hf_[A-Za-z0-9]{30,}"
    r"|do[por]_v1_[0-9a-f]{40,}"
    r"|(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])"
    r"|AIza[\w-]{35}"
    r"|ya29\.[\w.-]{20,}"
    r"|GOCSPX-[\w-]{20,}"
    r"|xox[abeprs]-\d[\w-]{9,}"
    r"|[sr]k_(?:live|test)_[A-Za-z0-9]{16,}"
    r"|sk-(?:(?:ant|proj|svcacct)-[\w-]{30,}|[A-Za-z0-9]{32,})"
    r"|SG\.[\w-]{20,}\.[\w-]{20,}"
    r"|(?<![_-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"
    r")"
)
_TOKEN_CLUES = (
    "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- glcbt- glptt- npm_ pypi-ag dckr_ rubygems_ hf_ "
    "_v1_ akia asia aiza ya29. gocspx- xox k_live_ k_test_ sk- sg. eyj"
)
# The body ends at the footer or, where the log was cut, with the last line that looks like base64.
_PRIVATE_KEY = (
    r"(?P<secret>-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:(?!-----BEGIN)[\s\S]){0,16000}?-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"|(?:(?:[\s\"'>|+-]|\\[rn]){0,40}[A-Za-z0-9+/=]{16,})*))"
)
# A password may hold `@` and `/`. It ends at a plain host name if there is one: a path may hold `@` too.
# What follows a drive letter, or starts with a port or a variable and then a `/`, is a path.
_URL = (
    r"://(?![A-Za-z]:/)[^\s/:@\"'<>]{0,200}:(?P<secret>[^\s/\"'<>]{1,2000}(?=@[\w-]+[.:]\w)"
    r"|(?!(?:\d{2,5}|\$\w+|\$?\{[^/]*\}|port)/)[^\s\"'<>]{1,2000})@(?=[\w\[])"
)
_URL_USER = r"://(?P<secret>[\w-]{32,2000})@"
_QUERY = r"(?i)[?&](?:sig|(?:x-amz-|x-goog-)?signature)=(?P<secret>(?![$<{*[])[^\s&\"'<>`)\]]{6,})"
_WEBHOOK = r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<secret>[\w/-]{20,})"
_TELEGRAM_BOT = r"(?:/bot|\b(?=\d+:AA))(?P<secret>\d{5,12}(?::|%3A)[\w-]{20,})"
# After a scheme that is not a usual one, or none, only a value with a digit or in mixed case counts.
_HEADER = (
    r"(?i:authorization)\\?[\"']?[ \t]{0,9}[:=,][ \t]{0,9}\\?[\"']?"
    r"(?:(?i:bearer|basic|token|digest|negotiate|api-?key) {1,9}"
    r"|(?:[A-Z][\w-]{1,20} {1,9}|key )?(?=[\w+/=.~-]{0,40}(?:\d|[a-z][A-Z]{2})))"
    r"(?P<secret>(?![a-z]{1,15}\b(?![+/=.~-]\w))[\w+/=.~-]{8,}(?::[\w+/=.~-]+)?)"
)
_BEARER = r"\bBearer (?P<secret>(?=[\w+/=.~-]{0,60}\d)[\w+/=.~-]{16,})"
_COOKIE = r"(?i)\bcookie[\"']?: {0,9}[\"']?(?P<secret>[\w.-]{1,80}=[^\n\"'`]{8,})"

# A pattern is compiled and run only for text that holds one of its clues, in lower case.
_RULES = tuple(
    (tuple(clues.split()), pattern)
    for clues, pattern in (
        ("-----begin", _PRIVATE_KEY),
        (_TOKEN_CLUES, _TOKEN),
        ("://", _URL),
        ("://", _URL_USER),
        ("sig", _QUERY),
        ("hooks", _WEBHOOK),
        ("/bot :aa", _TELEGRAM_BOT),
        ("authorization", _HEADER),
        ("bearer", _BEARER),
        ("cookie", _COOKIE),
    )
)


def redact(text: str) -> str:
    """Mask tokens, private keys and credentials. Line breaks stay, so line numbers keep their meaning."""
    if len(text) < 8:
        return text
    lowered, spans = text.lower(), list(named_secrets(text))
    for clues, pattern in _RULES:
        if any(map(lowered.__contains__, clues)):
            spans += (match.span("secret") for match in re.finditer(pattern, text))
    pieces, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], MASK]
        pieces.append("\n" * text.count("\n", max(start, done), end))
        done = max(done, end)
    return "".join(pieces) + text[done:]


# Thousands of findings share their code, their tool and their advice.
_redact_field = lru_cache(maxsize=256)(redact)


def redacted(value: Value) -> Value:
    """A copy in which every text is redacted, at any depth, so that no field can be forgotten."""
    if not value:
        return value
    copy: Any = value
    if type(value) is str:
        copy = _redact_field(copy)
    elif isinstance(value, tuple | list):
        copy = getattr(value, "_make", type(value))(map(redacted, value))
    elif isinstance(value, dict):
        copy = dict(map(redacted, value.items()))
    elif is_dataclass(value) and not isinstance(value, type):
        copy = type(value)(**{each.name: redacted(getattr(value, each.name)) for each in fields(value)})
    return cast(Value, copy)
