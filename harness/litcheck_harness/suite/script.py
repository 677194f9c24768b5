"""A test's RUN lines, with lit's substitutions applied and the shell syntax parsed."""

import codecs
import copy
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from litcheck_harness.lit_adapter import shell_internals as lit
from litcheck_harness.lit_adapter.internals import UNRESOLVED, Result
from litcheck_harness.shell.bash_subset import is_in_subset
from litcheck_harness.shell.checkers import check_prefixes, is_checker
from litcheck_harness.shell.syntax import Command, Pipeline, parse, shield, unshield
from litcheck_harness.suite.conditions import conditions_of, misplaced_star
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.system.current import host

CONDITION = re.compile(r"%if +(.+?) *%\{")
_LONGEST_FIRST_LINE = 1 << 16
_PLACE = re.compile(lit.kPdbgRegex)


@dataclass(frozen=True)
class RunLine:
    line: int
    """Where it starts in the test; 0 for a command that the suite puts before every test."""
    last_line: int
    written: str
    """As the test has it, with continued lines joined."""
    text: str
    """After substitution."""
    pipelines: tuple[Pipeline, ...]
    needs_bash: bool = False
    """Whether only bash can run it. Its pipelines are then no more than a guess, and may be missing."""

    @property
    def commands(self) -> list[Command]:
        return [command for pipeline in self.pipelines for command in pipeline.commands]

    @property
    def prefixes(self) -> tuple[str, ...]:
        """Those of its FileCheck commands; empty if it has none."""
        checkers = (command.words for command in self.commands if _calls_checker(command))
        return tuple(prefix for words in checkers for prefix in check_prefixes(words))


@dataclass(frozen=True)
class Script:
    lines: tuple[RunLine, ...]
    cwd: str
    temp_path: str
    """What `%t` stands for."""
    source: str
    """What `%s` stands for."""
    original: str = ""
    """The test's own file, where `source` is a copy that may be gone by now."""

    @property
    def needs_bash(self) -> bool:
        return any(line.needs_bash for line in self.lines)


@dataclass(frozen=True)
class NotRunnable:
    code: str
    """lit's name for the result: UNSUPPORTED, EXCLUDED or UNRESOLVED."""
    reason: str


def read_script(test: SuiteTest, *, whatever_features: bool = False) -> Script | NotRunnable:
    """Also leaves the test's XFAIL, REQUIRES and ALLOW_RETRIES in `test.lit`, unless told to disregard them."""
    try:
        directives = _all_directives(test) if whatever_features else _directives(test)
        if isinstance(directives, NotRunnable):
            return directives
        return _script(test, directives, may_lack_tools=whatever_features)
    except ValueError as error:
        return NotRunnable("UNRESOLVED", f"{test.path}: {error}")
    except re.error as error:
        return NotRunnable("UNRESOLVED", f"{test.path}: {error.pattern!r}, in a condition, is no regex: {error}")
    except RecursionError:
        return NotRunnable("UNRESOLVED", f"{test.path}: a condition or a %if is nested too deeply")
    except OSError as error:
        return NotRunnable("UNRESOLVED", f"{test.path}: {error.strerror}")


def read_stand_in(test: SuiteTest, path: str, turned: Mapping[str, bool] | None = None) -> Script | NotRunnable:
    """The script that the test would have if it held the text at `path`, which is then what `%s` names.

    `turned` says whether some conditions of `%if`, as they are written, are to hold.
    """

    def turn(found: re.Match[str]) -> str:
        return f"%if {'' if turned[found[1]] else '!'}true %{{" if turned and found[1] in turned else found[0]

    try:
        directives = _all_directives(test, path)
        script = _script(test, [_rewritten(each, turn) for each in directives], path, may_lack_tools=True)
        written = {each.start_line_number: _without_place(each).command.strip() for each in directives if _runs(each)}
        lines = tuple(replace(line, written=written[line.line]) if line.line else line for line in script.lines)
        return replace(script, lines=lines, original=test.path)
    except ValueError as error:
        return NotRunnable("UNRESOLVED", f"{test.path}: {error}")


def script_of(test: SuiteTest, command: str, source: str | None = None) -> Script | NotRunnable:
    """One command, read as if it were the test's only RUN line. `source` is a copy for `%s` to name."""
    try:
        return _script(test, [lit.CommandDirective(0, 0, "RUN:", command)], source)
    except ValueError as error:
        return NotRunnable("UNRESOLVED", str(error))


def encoding_hint(path: str) -> str | None:
    """Names a way of saving a file that makes LLVM's tools reject it without saying why."""
    with open(path, "rb") as file:
        start = file.readline(_LONGEST_FIRST_LINE)
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "the test is saved as UTF-16; save it as UTF-8 without a byte-order mark"
    if start.startswith(codecs.BOM_UTF8):
        return "the test starts with a byte-order mark, which LLVM's tools do not accept; save it without one"
    if b"\r" in start.rstrip():
        return "the test's lines end in a bare carriage return, which lit does not take for a line end; use LF or CRLF"
    return None


def _preamble(test: SuiteTest) -> list[Any]:
    commands = getattr(test.lit.config.test_format, "preamble_commands", ())
    return [lit.CommandDirective(0, 0, "RUN:", command) for command in commands]


def _directives(test: SuiteTest) -> list[Any] | NotRunnable:
    if test.lit.config.unsupported:
        return NotRunnable("UNSUPPORTED", "Test is unsupported")
    preamble = _preamble(test)
    try:
        parsed = lit.parseIntegratedTestScript(test.lit, require_script=not preamble)
    except ValueError as error:
        raise ValueError(misplaced_star(test) or error) from None
    if not isinstance(parsed, Result):
        if test.lit.allowed_retries < 0:
            place = next((f" at line {line}" for line, _, _ in conditions_of(test, ["ALLOW_RETRIES:"])), "")
            raise ValueError(f"ALLOW_RETRIES{place}: the number cannot be negative")
        return [*preamble, *parsed]
    if parsed.code is UNRESOLVED:
        raise ValueError("\n".join(filter(None, [parsed.output, encoding_hint(test.path)])))
    return NotRunnable(parsed.code.name, parsed.output)


def _all_directives(test: SuiteTest, path: str | None = None) -> list[Any]:
    preamble = _preamble(test)
    return [*preamble, *lit.parse_keywords(path or test.path, require_script=not preamble)["RUN:"]]


def _script(
    test: SuiteTest, directives: list[Any], stand_in: str | None = None, may_lack_tools: bool = False
) -> Script:
    config = test.lit.config
    temp_folder, temp_base = lit.getTempPaths(test.lit)
    defaults = lit.getDefaultSubstitutions(test.lit, temp_folder, temp_base, test.suite.normalizes_slashes)
    del defaults[: len(config.substitutions)]
    if test.suite.has_percent_t:
        defaults += [("%T", temp_folder)]
        defaults += [(name, _with_slashes(temp_folder)) for name in ("%/T", "%{/T:regex_replacement}")]
    cwd = test.cwd
    if stand_in:
        moved = dict.fromkeys((test.path, os.path.realpath(test.path)), stand_in)
        if any(os.path.basename(test.path) in each.command for each in directives if _runs(each)):
            # It names itself, and must find the new text by way of its folder too.
            moved[os.path.dirname(test.path)] = os.path.dirname(stand_in)
        moved |= {_with_slashes(old): _with_slashes(new) for old, new in moved.items()}
        defaults, cwd = [(name, moved.get(path, path)) for name, path in defaults], moved.get(cwd, cwd)
    substitutions = [
        *getattr(config.test_format, "extra_substitutions", ()),
        *config.substitutions,
        *((name, shield(path)) for name, path in defaults),
    ]
    if may_lack_tools:
        # Suites give None for a tool that they did not find, and mark its tests as unsupported.
        substitutions = [(pattern, value) for pattern, value in substitutions if value is not None]
    for pattern, value in substitutions:
        if not isinstance(value, str | lit.SubstituteCaptures):
            raise ValueError(f"the configuration's substitution for {pattern!r} is {value!r}, not text")
    conditions = dict.fromkeys(config.available_features, True)
    lines = []
    for directive in directives:
        place = f"{directive.keyword[:-1]} at line {directive.start_line_number}"
        try:
            texts = lit.applySubstitutions(
                [_without_place(directive)], substitutions, conditions, config.recursiveExpansionLimit
            )
        except ValueError as error:
            raise ValueError(f"{place}: {error}") from None
        except re.error as error:
            raise ValueError(f"{place}: the substitution {error.pattern!r} is no regex: {error}") from None
        for text in texts:
            if test.runs_in_bash and not text.isascii():
                text = _as_bash_reads_it(text)
            pipelines = parse(text)
            if pipelines is None and not test.runs_in_bash:
                raise ValueError(f"shell parser error on {place}: {unshield(text)}")
            written = _without_place(directive).command.strip()
            span = (directive.start_line_number, directive.end_line_number)
            needs_bash = test.runs_in_bash and not is_in_subset(text, pipelines or ())
            lines.append(RunLine(*span, written, unshield(text), pipelines or (), needs_bash))
    return Script(tuple(lines), cwd, f"{temp_base}.tmp", stand_in or test.path)


def _with_slashes(path: str) -> str:
    return path.replace(os.sep, "/")


def _as_bash_reads_it(text: str) -> str:
    """lit writes its script in UTF-8, so commands get those bytes in every locale."""
    return re.sub("[\x80-\ud7ff\ue000-\U000effff]+", lambda letters: os.fsdecode(letters[0].encode()), text)


def _runs(directive: Any) -> bool:
    return isinstance(directive, lit.CommandDirective)


def _rewritten(directive: Any, turn: Callable[[re.Match[str]], str]) -> Any:
    if _runs(directive):
        directive = copy.copy(directive)
        directive.command = CONDITION.sub(turn, directive.command)
    return directive


def _without_place(directive: Any) -> Any:
    """lit puts `%dbg(RUN: at line N)` before each command, for its own log."""
    if isinstance(directive, lit.CommandDirective) and (match := _PLACE.fullmatch(directive.command)):
        directive = copy.copy(directive)
        directive.command = match[2]
    return directive


def _calls_checker(command: Command) -> bool:
    wrappers = ("env", "not", "!", "--crash")
    programs = (word for word in command.words if host.program_name(word) not in wrappers and "=" not in word)
    return is_checker(next(programs, ""))
