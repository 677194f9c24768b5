"""`litcheck run --watch`: runs tests in rounds, and waits between them for a file to change."""

import argparse
import multiprocessing
import os
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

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
from litcheck_harness.system.current import host

RunTests = Callable[[Session, list[SuiteTest]], int]

_POLL_SECONDS = 0.2
_IDLE_PER_BUSY = 10  # A watch of a huge suite looks less often, so that it takes little from the build.
_LONGEST_BURST_SECONDS = 10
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
    host.stop_as_on_ctrl_c()
    state = _in_child(partial(_round, flags, run_tests, None))
    while state is not None:
        _wait_for_change(state.watched)
        state = _in_child(partial(_later_round, flags, run_tests, state))
    return BAD_INPUT


def _in_child(work: Callable[[], _State]) -> _State | None:
    """A process for each round, so that no module of a configuration and no server of a tool outlives a change."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    context: Any = multiprocessing.get_context("fork" if host.has_fast_paths else "spawn")
    child = context.Process(target=_send_result, args=(work, sender))
    with receiver:
        with sender:
            child.start()
        try:
            state: _State = receiver.recv()
            return state
        except (EOFError, BrokenPipeError):
            return None
        finally:
            # Ctrl-C has reached the child as well. A signal to this process alone has not.
            child.join(_SECONDS_TO_END)
            child.terminate()
            child.join()


def _send_result(work: Callable[[], _State], sender: Connection) -> None:
    with suppress(KeyboardInterrupt, BrokenPipeError):
        sender.send(work())


def _later_round(flags: argparse.Namespace, run_tests: RunTests, last: _State) -> _State:
    """The build that the flags name may be gone for a while, as in a clean rebuild. That does not end the watch."""
    named = [os.path.abspath(path) for path in (flags.build_dir, flags.llvm) if path]
    watched = {path: stamp(path) for path in (*last.watched, *named)}
    try:
        return _round(flags, run_tests, last)
    except SystemExit:
        _say("no test was run")
        return replace(last, watched=watched, problems=(Problem("the build is missing"),))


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
    """Returns once a path differs from its stamp, and the writing has stopped: a linker writes its output in pieces.

    It polls, since the system's events miss a folder that does not exist yet, and shared folders send none.
    """
    current = _poll(stamps)
    while current == stamps:
        current = _poll(stamps)
    deadline = time.monotonic() + _LONGEST_BURST_SECONDS
    while time.monotonic() < deadline:
        previous, current = current, _poll(stamps)
        if current == previous:
            return


def _poll(paths: Iterable[str]) -> Stamps:
    """Takes the stamps of the paths, and then pauses."""
    started = time.process_time()
    stamps = {path: stamp(path) for path in paths}
    busy = time.process_time() - started
    time.sleep(max(_POLL_SECONDS, busy * _IDLE_PER_BUSY))
    return stamps
