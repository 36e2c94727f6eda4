"""How a kind of design writes its paths. A profile chooses one of these, once for each design."""

from typing import NamedTuple

from lld_guard.findings import Severity
from lld_guard.lld.read.mention import Mention


class PathPolicy(NamedTuple):
    allows_shorthand: bool
    """A path may be absolute, leave out its middle, or lie in a folder that a generator is to fill."""
    has_formal_table: bool
    """Its table's paths start at the root, and the text only goes over them again."""
    in_doubt: Severity
    """What a missing path gets that is declared, but with some room for doubt."""

    def starts_at_root(self, mention: Mention) -> bool:
        return self.has_formal_table and mention.is_in_table


IN_A_PLAN = PathPolicy(allows_shorthand=True, has_formal_table=False, in_doubt=Severity.WARNING)
IN_A_FORMAL_LLD = PathPolicy(allows_shorthand=False, has_formal_table=True, in_doubt=Severity.ERROR)
UNDER_A_FORMAL_PROFILE = IN_A_FORMAL_LLD._replace(has_formal_table=False)
