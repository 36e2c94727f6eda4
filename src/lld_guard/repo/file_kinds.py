"""What kind of file a path names."""

import re
from functools import lru_cache

from lld_guard.patterns import regex

_SOURCE = regex(
    r"\.(?:pyi?|[cm]?[jt]sx?|go|rs|java|kts?|scala|rb|php|cs|fs|swift|mm?|c|h|cc|[ch]pp|cxx|sh|bash|ps1|bat|lua"
    r"|pl|r|jl|exs?|erl|hs|ml|clj|dart|vue|svelte|astro|sql|tf|zig|nim|groovy|proto|s?css|html|ipynb|sol)$",
    re.IGNORECASE,
)
_TEST = regex(
    r"(?:^|/)(?:tests?|__tests__|e2e|testdata|fixtures|__snapshots__|__mocks__)(?:/|$)"
    r"|(?:^|/)(?:test_[^/]*|conftest\.py)$|[._-]tests?\.\w+$|[a-z]Tests?\.\w+$"
    r"|[._-]specs?\.(?:[cm]?[jt]sx?|rb|lua|cr|exs|sh|coffee)$|\.specs?\.(?!ya?ml$|json$|md$)\w+$"
)
# A folder of that name may as well hold a specification, or the code that reads one.
_SPEC_FOLDER = regex(r"(?:(?!src/|lib/)[^/]+/)*?specs?(?:/|$)")
_LOCK_FILE = regex(r"\.lockb?$|[.-]lock\.(?:json|ya?ml|hcl|toml)$|(?:^|/)(?:go\.sum|npm-shrinkwrap\.json)$")
_DOCUMENTATION = regex(
    r"\.(?:md|mdx|markdown|rst|adoc|mmd|puml|drawio|png|jpe?g|gif|svg|pdf)$"
    r"|(?:^|/)(?:README|CHANGELOG|LICEN[CS]E|NOTICE|AUTHORS)(?:\.txt)?$",
    re.IGNORECASE,
)
_DOCUMENTATION_FOLDER = regex(r"(?:docs?|documentation|wiki)(?:/|$)", re.IGNORECASE)
_GENERATED = regex(
    r"(?:^|/)(?:[._]*generated_*|gen|dist|vendor|node_modules|__pycache__|\.sqlx)/"
    r"|[._](?:gen|generated|g|min|pb|pb2|freezed)\.\w+$|\.(?:map|snap|pyc|tsbuildinfo)$"
)
_WORKFLOW = regex(
    r"\.github/(?:workflows|actions)/|\.(?:circleci|buildkite)/"
    r"|(?:\.gitlab-ci|azure-pipelines)\.ya?ml$|Jenkinsfile$"
)
_MIGRATION = regex(
    r"(?:^|/)(?:migrations?|db/(?:migrate|changelog)|alembic/versions)/|(?:^|/)V\d[\d._]*__[^/]+\.sql$"
    r"|\.(?:up|down)\.sql$",
    re.IGNORECASE,
)


def is_source(path: str) -> bool:
    return bool(_SOURCE.match(path, max(path.rfind("."), 0)))


@lru_cache(maxsize=8192)
def is_test(path: str) -> bool:
    if _TEST.search(path):
        return True
    is_code_or_folder = "spec" in path and (is_source(path) or "." not in path.rpartition("/")[2])
    return is_code_or_folder and bool(_SPEC_FOLDER.match(path))


def is_workflow(path: str) -> bool:
    """What a CI service runs."""
    return bool(_WORKFLOW.match(path))


def is_migration(path: str) -> bool:
    return bool(_MIGRATION.search(path)) and not is_test(path) and not is_documentation(path)


def is_lock_file(path: str) -> bool:
    return bool(_LOCK_FILE.search(path))


@lru_cache(maxsize=8192)
def is_documentation(path: str) -> bool:
    return bool(_DOCUMENTATION.search(path) or _DOCUMENTATION_FOLDER.match(path))


def is_generated(path: str) -> bool:
    return bool(_GENERATED.search(path))
