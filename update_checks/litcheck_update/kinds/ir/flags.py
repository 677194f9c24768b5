"""The flags of update_test_checks.py, some of whose defaults depend on the version."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from litcheck_update.kinds.llvm.flags import COMMON_FLAGS, TOOL
from litcheck_update.testfile.flags import FUNCTION, RESET_NAMES, Flag, Switch
from litcheck_update.testfile.options import UpdateOptions


class _Tool(Flag):
    def words(self, options: UpdateOptions) -> Iterable[str]:
        return () if options.tool == "opt" else super().words(options)


class _Signature(Switch):
    def words(self, options: UpdateOptions) -> Iterable[str]:
        return () if options.version >= 2 else super().words(options)


class _Globals(Flag):
    def parsing(self) -> dict[str, Any]:
        return {"nargs": "?", "const": "all", "choices": ["none", "smart", "all"]}

    def words(self, options: UpdateOptions) -> Iterable[str]:
        if options[self] == checked_globals(replace(options, own={})):
            return ()
        return [self.name] if options[self] == "all" and options.version < 4 else [self.name, options[self]]


PRESERVE_NAMES = Switch(
    "-p", "preserve_names", "check IR names literally", alias="--preserve-names", works_further_down=True
)
SIGNATURE = _Signature(
    "--function-signature", "signature", "check signatures (always, from version 2)", works_further_down=True
)
SCRUB_ATTRIBUTES = Switch("--scrub-attributes", "scrub_attributes", "do not check a #N that ends an instruction")
ATTRIBUTES = Switch("--check-attributes", "check_attributes", "check the `Function Attrs:` comment")
GLOBALS = _Globals(
    "--check-globals", "check_globals", "check globals, attribute groups and metadata", works_further_down=True
)
COMMENTS = Switch(
    "--check-inst-comments", "check_inst_comments", "check the comments on instructions", works_further_down=True
)
FLAGS = (
    *(_Tool(TOOL.name, TOOL.setting, TOOL.help), FUNCTION, PRESERVE_NAMES, SIGNATURE, SCRUB_ATTRIBUTES),
    *(ATTRIBUTES, GLOBALS, COMMENTS, RESET_NAMES, *COMMON_FLAGS),
)


def checks_signature(options: UpdateOptions) -> bool:
    return options[SIGNATURE] or options.version >= 2


def checked_globals(options: UpdateOptions) -> str:
    return options[GLOBALS] or ("smart" if options.version >= 4 else "none")
