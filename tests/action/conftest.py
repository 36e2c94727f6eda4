import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from tests.support.bot import Bot
from tests.support.designs import SHOP


@pytest.fixture
def bot(github, cli, tmp_path):
    github.commit({path: f"# {path}\n" for path in SHOP})
    return Bot(github, cli, tmp_path)


class MarkdownFile(SingleFileSnapshotExtension):
    file_extension = "md"
    _write_mode = WriteMode.TEXT


@pytest.fixture
def golden(snapshot):
    return snapshot.use_extension(MarkdownFile)
