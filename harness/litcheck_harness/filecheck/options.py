"""The options that decide a verdict."""

from typing import NamedTuple

from litcheck_harness.filecheck.source import Complaint, Refusal

DEFAULT_CHECK_PREFIXES = ("CHECK",)
DEFAULT_COMMENT_PREFIXES = ("COM", "RUN")


class Options(NamedTuple):
    """Each field is the FileCheck flag of that name. No prefixes means the default ones."""

    check_prefixes: tuple[str, ...] = ()
    comment_prefixes: tuple[str, ...] = ()
    implicit_check_not: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    """What follows each `-D`: `NAME=text` or `#NAME=expression`."""
    allow_unused_prefixes: bool = False
    allow_empty: bool = False
    allow_deprecated_dag_overlap: bool = False
    enable_var_scope: bool = False
    ignore_case: bool = False
    match_full_lines: bool = False
    strict_whitespace: bool = False

    @property
    def prefixes(self) -> tuple[str, ...]:
        """The check prefixes in force."""
        return self.check_prefixes or DEFAULT_CHECK_PREFIXES

    @property
    def comments(self) -> tuple[str, ...]:
        """The comment prefixes in force."""
        return self.comment_prefixes or DEFAULT_COMMENT_PREFIXES


def validate(options: Options) -> Refusal | None:
    messages = [
        f"Missing {'variable name' if '=' in define else 'equal sign'} in command-line definition '-D{define}'"
        for define in options.defines
        if define.find("=") < 1
    ] or _prefix_faults(options)[:1]
    return Refusal(tuple(map(Complaint, messages))) if messages else None


def _prefix_faults(options: Options) -> list[str]:
    taken = {
        *(() if options.check_prefixes else DEFAULT_CHECK_PREFIXES),
        *(() if options.comment_prefixes else DEFAULT_COMMENT_PREFIXES),
    }
    faults = []
    for kind, prefixes in (("check", options.check_prefixes), ("comment", options.comment_prefixes)):
        for prefix in prefixes:
            must = f"error: supplied {kind} prefix must"
            if not prefix:
                faults.append(f"{must} not be the empty string")
            elif not (prefix.isascii() and prefix.replace("-", "0").replace("_", "0").isalnum()):
                allowed = "alphanumeric characters, hyphens, and underscores"
                faults.append(f"{must} start with a letter and contain only {allowed}: '{prefix}'")
            elif prefix in taken:
                faults.append(f"{must} be unique among check and comment prefixes: '{prefix}'")
            taken.add(prefix)
    return faults
