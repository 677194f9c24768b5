"""The settings that shape generated checks."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol

NEW_FILE_VERSION = 5
"""Up to LLVM 21."""
NEWER_SCRIPTS = 6
"""The first version that LLVM 21's scripts did not know."""
NEWEST_VERSION = 7

Settings = Mapping[str, Any]
"""What a list of flags sets, by each flag's `setting`."""


class Filter(NamedTuple):
    flag: str
    """`--filter`, `--filter-out` or `--filter-out-after`."""
    pattern: str


class _Key(Protocol):
    @property
    def setting(self) -> str: ...
    @property
    def default(self) -> Any: ...


@dataclass(frozen=True)
class UpdateOptions:
    """Those that shared code heeds are fields. A kind reads its own as `options[FLAG]`."""

    version: int = 1
    enabled: bool = True
    function: str | None = None
    tool: str | None = None
    filters: tuple[Filter, ...] = ()
    include_generated_funcs: bool = False
    list_unused_prefixes: bool = True
    own: Settings = field(default_factory=dict)

    def __getitem__(self, flag: _Key) -> Any:
        return getattr(self, flag.setting, self.own.get(flag.setting, flag.default))

    def changed(self, settings: Settings) -> "UpdateOptions":
        """Filters add up; for all else the newer value wins."""
        shared = {name: value for name, value in settings.items() if hasattr(self, name)}
        shared["filters"] = tuple(dict.fromkeys([*self.filters, *settings.get("filters", ())]))
        return replace(self, **shared, own={**self.own, **settings})

    @property
    def filtered(self) -> bool:
        """Whether lines may be missing between two checks."""
        return any(flag != "--filter-out-after" for flag, _ in self.filters)
