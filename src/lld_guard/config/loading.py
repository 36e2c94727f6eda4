"""Reads the settings file, and says exactly what is wrong with a bad one. Its content may be hostile."""

from collections.abc import Callable
from pathlib import Path

from lld_guard.config.settings import DEFAULT_SETTINGS_PATH, Settings
from lld_guard.errors import UsageError
from lld_guard.findings import quote

MAX_SETTINGS_BYTES = 256 * 1024
NameCheck = Callable[[Settings], None] | None
"""Raises UsageError for a rule or profile that does not exist. None for a caller that uses neither."""


def load_settings(path: Path | None, root: Path, check_names: NameCheck) -> Settings:
    """From `path`, which must exist, or else from the repository's usual file, which need not."""
    source = DEFAULT_SETTINGS_PATH if path is None else str(path)
    file = root / DEFAULT_SETTINGS_PATH if path is None else path
    if path is None and not (file.exists() or file.is_symlink()):
        if file.with_suffix(".yaml").exists():
            raise UsageError(f"settings are read from {quote(source)}; rename the `.yaml` file beside it")
        return Settings()
    try:
        with file.open("rb") as stream:
            content = stream.read(MAX_SETTINGS_BYTES + 1)
    except OSError as error:
        raise UsageError(f"cannot read the settings file {quote(source)}: {error.strerror}") from error
    return parse_settings(content, source, check_names)


def parse_settings(content: bytes, source: str, check_names: NameCheck) -> Settings:
    """`source` names the file in messages."""
    if len(content) > MAX_SETTINGS_BYTES:
        raise UsageError(f"{source}: a settings file may hold {MAX_SETTINGS_BYTES // 1024} KB at most.")
    # `init` writes such a file, and the libraries below are slow to load.
    if content.isascii() and all(line.lstrip()[:1] in b"#" for line in content.splitlines()):
        return Settings()
    from lld_guard.config import validation
    from lld_guard.config.document import YamlError, read_document

    try:
        document = read_document(content)
    except YamlError as error:
        raise UsageError(f"{source}:{error.line}: {error}") from error
    settings = validation.validate(document, source)
    if check_names:
        try:
            check_names(settings)
        except UsageError as error:
            # Its messages start with the key.
            raise UsageError(f"{source}:{document.line_of(str(error))}: {error}") from error
    return settings
