from lld_guard.checker.check import check_design
from lld_guard.config.settings import Settings
from lld_guard.lld.resolve.contents import MAX_FILE_BYTES, MAX_FILES_FOR_A_DESIGN, MAX_FILES_IN_A_RUN
from tests.support.designs import MemoryProposal, codes, lld, row


def citing(files_in_each, designs=1, content="x = 1\n"):
    """Designs that each cite a line past the end of files of their own."""
    files = [[f"shop/part{d}x{n}.py" for n in range(files_in_each)] for d in range(designs)]
    texts = {
        f"docs/lld/design-{chr(97 + d)}.md": lld(row(own[0]))
        + "\n## Notes\n"
        + "".join(f"\n- `{path}:9`" for path in own)
        for d, own in enumerate(files)
    }
    proposal = MemoryProposal({path: content for own in files for path in own}, texts)
    return proposal, check_design(proposal, Settings())


def test_the_files_of_all_designs_are_read_in_one_batch():
    proposal, result = citing(3, designs=4)
    assert codes(result).count("line-missing") == 12
    assert len([paths for _, paths in proposal.reads if paths[0].startswith("shop/")]) == 1
    assert result.notes == ()


def test_what_a_design_has_past_its_limit_is_said():
    _, result = citing(MAX_FILES_FOR_A_DESIGN + 1)
    assert codes(result).count("line-missing") == MAX_FILES_FOR_A_DESIGN
    assert f"nothing was looked up in `shop/part0x{MAX_FILES_FOR_A_DESIGN}.py`" in result.notes[0]


def test_a_run_has_a_limit_too():
    _, result = citing(MAX_FILES_FOR_A_DESIGN, designs=5)
    assert codes(result).count("line-missing") == MAX_FILES_IN_A_RUN
    assert [note.split(",")[0] for note in result.notes] == ["For `docs/lld/design-e.md`"]


def test_a_file_that_is_too_large_is_named():
    _, result = citing(1, content="x" * (MAX_FILE_BYTES + 1))
    assert "line-missing" not in codes(result)
    assert "nothing was looked up in `shop/part0x0.py`" in result.notes[0]
