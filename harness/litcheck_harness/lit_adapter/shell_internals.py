"""The parts of lit that read a test's directives and carry out the steps of its shell."""

from lit.InprocBuiltins import (
    executeBuiltinCd,
    executeBuiltinColon,
    executeBuiltinEcho,
    executeBuiltinExport,
    executeBuiltinMkdir,
    executeBuiltinPopd,
    executeBuiltinPushd,
    executeBuiltinRm,
    executeBuiltinUlimit,
    executeBuiltinUmask,
)
from lit.ShCommands import Command, GlobItem, Pipeline, Seq
from lit.ShellEnvironment import (
    InternalShellError,
    ShellCommandResult,
    ShellEnvironment,
    expand_glob,
    expand_glob_expressions,
    kAvoidDevNull,
    kDevNull,
    kIsWindows,
    processRedirects,
    quote_windows_command,
    updateEnv,
)
from lit.ShUtil import ShParser
from lit.Test import EXCLUDED, FAIL, FIXED, FLAKYPASS, PASS, UNSUPPORTED, ResultCode
from lit.TestingConfig import SubstituteCaptures
from lit.TestRunner import (
    CommandDirective,
    applySubstitutions,
    getDefaultSubstitutions,
    getTempPaths,
    kPdbgRegex,
    parseIntegratedTestScript,
    parseIntegratedTestScriptCommands,
)
from lit.TestRunner import _expandLateSubstitutions as read_files_into_words
from lit.TestRunner import _expandLateSubstitutionsExternal as read_files_in_bash
from lit.TestRunner import _parseKeywords as parse_keywords
from lit.util import which
from lit.worker import _execute as execute_with_lit
