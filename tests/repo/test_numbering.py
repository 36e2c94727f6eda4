import pytest

from lld_guard.repo.numbering import take_same_number


@pytest.mark.parametrize(
    ("path", "other", "collide"),
    [
        ("db/V2__users.sql", "db/V2__seed.sql", True),
        ("db/V2_1__users.sql", "db/V2__seed.sql", False),
        ("db/U2__users.sql", "db/V2__seed.sql", False),
        ("app/migrations/0007_users.py", "app/migrations/007_seed.py", True),
        ("app/migrations/0007_users.py", "shop/migrations/0007_seed.py", False),
        ("db/3_users.up.sql", "db/3_users.down.sql", False),
        ("docs/ADR-012-queues.md", "docs/adr-012-caches.md", True),
        ("docs/adr/2026-01-05-queues.md", "docs/adr/2026-01-05-caches.md", False),
        ("db/migrate/20260105_users.rb", "db/migrate/20260105_seed.rb", False),
        ("tests/fixtures/migrations/1_a.sql", "tests/fixtures/migrations/1_b.sql", False),
        ("phases/01-PLAN.md", "phases/01-SUMMARY.md", False),
    ],
)
def test_which_paths_take_the_same_number(path, other, collide):
    assert take_same_number(path, other) is collide
