"""The flags of update_cc_test_checks.py."""

from litcheck_update.kinds.ir.flags import ATTRIBUTES, GLOBALS, SIGNATURE
from litcheck_update.kinds.llvm.flags import COMMON_FLAGS
from litcheck_update.testfile.flags import Flag, Regexes, Switch

FUNCTIONS = Regexes("--functions", "functions", "check the functions whose source names match", works_further_down=True)
_EXTRA_SCRUB = Switch("--x86_extra_scrub", "x86_extra_scrub", "recorded, with no effect on IR")
FLAGS = (FUNCTIONS, _EXTRA_SCRUB, SIGNATURE, ATTRIBUTES, GLOBALS, *COMMON_FLAGS)
SHIM_FLAGS = (
    Flag("--llvm-bin", "llvm_bin", "the folder of clang and opt"),
    Flag("--opt", "opt", "the program to run for opt"),
    Flag("--clang-args", "clang_args", "more arguments for each clang command"),
)
