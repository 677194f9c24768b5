"""`litcheck run --watch`: runs tests in rounds, and waits between them for a file to change."""

import argparse
import multiprocessing
import os
import sys
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from multiprocessing.connection import Connection

import watchfiles

from litcheck.cli import INTERRUPTED
from litcheck.console import BAD_INPUT, command_session, refuse, warn
from litcheck_harness.execution.session import Session
from litcheck_harness.printable import one_line
from litcheck_harness.problem import Problem
from litcheck_harness.runner.arguments import lit_config_flags
from litcheck_harness.runner.changes import Snapshot, Stamps, key, stamp, take_snapshot, walk
from litcheck_harness.runner.selection import select
from litcheck_harness.suite.options import suite_options
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.system.signals import stop_as_on_ctrl_c

RunTests = Callable[[Session, list[SuiteTest]], int]

_QUIET_MS = 200  # A linker writes its output in pieces.
_LONGEST_BURST_MS = 10_000
_SECONDS_TO_END = 2
_FAILURES_NAMED = 5


@dataclass(frozen=True)
class _State:
    """What one round leaves for the next."""

    snapshot: Snapshot = field(default_factory=Snapshot)
    failing: Mapping[str, str] = field(default_factory=dict)
    """From key to name."""
    watched: Stamps = field(default_factory=dict)
    problems: tuple[Problem, ...] = ()


def watch(flags: argparse.Namespace, run_tests: RunTests) -> int:
    """Until it is interrupted."""
    stop_as_on_ctrl_c()
    state = _in_child(partial(_round, flags, run_tests, None))
    while state is not None:
        _wait_for_change(state.watched)
        state = _in_child(partial(_round, flags, run_tests, state))
    return BAD_INPUT


def _in_child(work: Callable[[], _State]) -> _State | None:
    """A process for each round, so that no module of a configuration and no server of a tool outlives a change."""

    def main(sender: Connection) -> None:
        with suppress(KeyboardInterrupt, BrokenPipeError):
            sender.send(work())

    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=main, args=(sender,))
    with receiver:
        with sender:
            child.start()
        try:
            state: _State = receiver.recv()
            return state
        except EOFError:
            return None
        finally:
            # Ctrl-C has reached the child as well. A signal to this process alone has not.
            child.join(_SECONDS_TO_END)
            child.terminate()
            child.join()


def _round(flags: argparse.Namespace, run_tests: RunTests, last: _State | None) -> _State:
    folders = {path: stamp(path) for root in flags.test_paths for path in walk(root, with_files=False)}
    with command_session(suite_options(flags), lit_config_flags(flags)) as session:
        selection = select(session.finder, flags, "run")
        if last is None:
            warn(*selection.warnings)
            if not (selection.tests or selection.problems or any(folders.values())):
                sys.exit(BAD_INPUT)
        earlier = last or _State()
        if problems := tuple(selection.problems):
            places = [os.path.abspath(problem.path) for problem in problems if problem.path]
            watched = {path: stamp(path) for path in (*earlier.watched, *folders, *places)}
            if problems != earlier.problems:
                refuse(*problems)
                _say("no test was run")
            return replace(earlier, watched=watched, problems=problems)
        snapshot = take_snapshot(selection.tests, flags.watch_also, earlier.snapshot)
        changed = snapshot.changed_since(earlier.snapshot, selection.tests)
        changed.sort(key=lambda test: key(test) not in earlier.failing)
        if changed and run_tests(session, changed) == INTERRUPTED:
            raise KeyboardInterrupt
    state = _after(changed, snapshot, earlier)
    if changed or last is None or earlier.problems or state.failing != earlier.failing:
        _say(_standing(state, len(snapshot.tests)))
    return replace(state, watched={**folders, **snapshot.stamps})


def _after(ran: list[SuiteTest], snapshot: Snapshot, earlier: _State) -> _State:
    """A test that was skipped, as after --max-failures, is still due."""
    skipped = {key(test) for test in ran if test.lit.result.code.name == "SKIPPED"}
    finished = {key(test): test for test in ran if key(test) not in skipped}
    failing = {
        known: name for known, name in earlier.failing.items() if known in snapshot.tests and known not in finished
    }
    failing |= {known: test.name for known, test in finished.items() if test.lit.isFailure()}
    done = {known: inputs for known, inputs in snapshot.tests.items() if known not in skipped}
    return _State(replace(snapshot, tests=done), failing)


def _standing(state: _State, total: int) -> str:
    text = f"{len(state.failing)} of {total} tests failing"
    if names := sorted(map(one_line, state.failing.values())):
        text += f" ({', '.join(names[:_FAILURES_NAMED])}{', ...' if names[_FAILURES_NAMED:] else ''})"
    due = total - len(state.snapshot.tests)
    return f"{text}, {due} not run" if due else text


def _say(standing: str) -> None:
    print(f"\nwatching: {standing}; Ctrl-C ends\n", flush=True)


def _wait_for_change(stamps: Stamps) -> None:
    """The watcher runs only here, so it never sees what the tests write. The stamps tell what changed before it."""
    folders = {_nearest_folder(path) for path in stamps}
    events = watchfiles.watch(
        *folders,
        watch_filter=None,
        recursive=False,
        step=_QUIET_MS,
        debounce=_LONGEST_BURST_MS,
        rust_timeout=_QUIET_MS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    with closing(events), suppress(FileNotFoundError):  # A folder may go before the watcher starts.
        for count, changes in enumerate(events):
            if (changes or count == 0) and any(stamp(path) != known for path, known in stamps.items()):
                return


def _nearest_folder(path: str) -> str:
    while not os.path.isdir(path):
        path = os.path.dirname(path)
    return path
