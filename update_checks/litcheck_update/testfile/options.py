"""The settings that shape generated checks."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

NEW_FILE_VERSION = 5
NEWEST_VERSION = 7

Changes = Mapping[str, Any]
"""The fields of Options that a list of flags sets."""


class Filter(NamedTuple):
    flag: str
    """`--filter`, `--filter-out` or `--filter-out-after`."""
    pattern: str


@dataclass(frozen=True)
class Options:
    version: int = 1
    enabled: bool = True
    function: str | None = None
    tool: str | None = None
    filters: tuple[Filter, ...] = ()
    include_generated_funcs: bool = False
    list_unused_prefixes: bool = True
    reset_variable_names: bool = False

    preserve_names: bool = False
    function_signature: bool = False
    scrub_attributes: bool = False
    check_attributes: bool = False
    check_globals: str | None = None
    check_inst_comments: bool = False
    replace_value_regex: tuple[str, ...] = ()
    prefix_filecheck_ir_name: str = ""
    global_value_regex: tuple[str, ...] = ()
    global_hex_value_regex: tuple[str, ...] = ()

    extra_scrub: bool = False
    x86_scrub_sp: bool = True
    x86_scrub_rip: bool = False
    x86_scrub_mem_shuffle: bool = True
    default_march: str | None = None

    print_fixed_stack: bool = False

    def changed(self, changes: Changes) -> "Options":
        """Filters add up; for all else the newer value wins."""
        filters = tuple(dict.fromkeys([*self.filters, *changes.get("filters", ())]))
        return replace(self, **{**changes, "filters": filters})

    @property
    def checks_signature(self) -> bool:
        return self.function_signature or self.version >= 2

    @property
    def default_globals(self) -> str:
        return "smart" if self.version >= 4 else "none"

    @property
    def checked_globals(self) -> str:
        return self.check_globals or self.default_globals

    @property
    def filtered(self) -> bool:
        """Whether lines may be missing between two checks."""
        return any(flag != "--filter-out-after" for flag, _ in self.filters)
