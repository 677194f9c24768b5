"""The flags that all of LLVM's scripts accept and record, whether or not they heed them."""

from litcheck_update.testfile.flags import FILTERS, SWITCHES, Flag, Number, Regexes, Switch

TOOL = Flag("--tool", "tool", "the tool whose RUN lines get checks, if it is not opt or llc")
VALUE_REGEX = Regexes("--replace-value-regex", "replace_value_regex", "check matching IR text by this pattern")
NAME_PREFIX = Flag("--prefix-filecheck-ir-name", "name_prefix", "put this before names such as %%tmp1", default="")
GLOBAL_REGEX = Regexes("--global-value-regex", "globals", "check only the globals that match", works_further_down=True)
HEX_REGEX = Regexes(
    "--global-hex-value-regex", "hex_globals", "write these globals' integers in hex", works_further_down=True
)
COMMON_FLAGS = (
    *FILTERS,
    Switch("--include-generated-funcs", "include_generated_funcs", "check every function printed, at the file's end"),
    *SWITCHES,
    VALUE_REGEX,
    NAME_PREFIX,
    GLOBAL_REGEX,
    HEX_REGEX,
    Switch(
        "--no-generate-body-for-unused-prefixes",
        "list_unused_prefixes",
        "do not list unused prefixes",
        default=True,
        sets=False,
        works_further_down=True,
    ),
    # For IR, 2 adds the signature, 3 the `(` of a split label, 4 the metadata that functions use, and 5 variables for
    # blocks. 6 names TBAA variables after their types. 7 checks empty lines, and indents the cases of a `switch`.
    Number(
        "--version",
        "version",
        "the format of the checks, 1 to 7 (for a new test, 6; up to LLVM 21, 5)",
        default=1,
        works_further_down=True,
    ),
)
