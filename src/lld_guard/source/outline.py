"""What a piece of source code defines, exports and imports, in the same terms for every language."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Kind = Literal["function", "class", "value"]
ANY_VALUE = "..."
RECEIVERS = ("self", "cls")


class Parameter(NamedTuple):
    name: str
    """Or `*args` or `**kwargs`, whatever those are called."""
    default: str = ""
    """A literal, `...` for any other value, and empty if it must be given."""
    is_keyword_only: bool = False


class Signature(NamedTuple):
    text: str
    parameters: tuple[Parameter, ...]
    is_async: bool = False


class Definition(NamedTuple):
    name: str
    kind: Kind
    line: int
    last_line: int
    owner: str = ""
    """The class or type that it is a member of."""
    is_local: bool = False
    """Whether it lies inside a function."""
    signature: Signature = Signature("", ())
    """Of a Python function."""
    bases: tuple[str, ...] = ()
    decorators: tuple[str, ...] = ()

    @property
    def full_name(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name


class Import(NamedTuple):
    module: str
    """As written."""
    name: str
    """Empty for the module itself, and `*` for all of its names."""
    line: int
    alias: str = ""
    """The name that the importing code knows it by."""
    is_mock: bool = False
    is_optional: bool = False
    """The code catches its failure."""


@dataclass(slots=True)
class Outline:
    definitions: list[Definition] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    exports: set[str] = field(default_factory=set)
    """The names that other modules can import from it."""
    exports_all_of: list[str] = field(default_factory=list)
    """The modules whose names it passes on."""
    is_dynamic: bool = False
    """Whether it may export names that only running it would show."""
    is_whole: bool = True
    """False if a part did not parse, and was passed over."""

    def named(self, name: str, owner: str | None = None) -> list[Definition]:
        return [each for each in self.definitions if each.name == name and owner in (None, each.owner)]
