"""Starts a server from its recipe, and watches it load."""

import os
import pickle
import stat
from collections.abc import Mapping
from contextlib import ExitStack

from litcheck_harness.system.launch import Launch
from litcheck_harness.system.linux import require_linux
from litcheck_harness.system.linux.channels import signal_when_readable
from litcheck_harness.system.linux.memory import memory_of
from litcheck_harness.system.linux.open_files import path_of
from litcheck_harness.system.linux.streams import open_unread
from litcheck_harness.system.linux.tracing import CannotTrace, TracedChild
from litcheck_harness.tools.warm.busy import could_be_written_in
from litcheck_harness.tools.warm.instrumented import is_instrumented
from litcheck_harness.tools.warm.loading import Loading
from litcheck_harness.tools.warm.messages import Demand, LoadedServer
from litcheck_harness.tools.warm.policy import Unfit
from litcheck_harness.tools.warm.preload import open_library
from litcheck_harness.tools.warm.recipe import MAX_NATIVE_ARGUMENTS, Recipe

require_linux()


def open_server(
    demand: Demand, recipe: Recipe, connection: int, plain_files: Mapping[bytes, int]
) -> LoadedServer | str:
    """The server, or a note that says why there is none. `plain_files` are known not to be instrumented."""
    try:
        return _open(demand, recipe, connection, plain_files)
    except CannotTrace as why:
        return f"warm starts are off: {why}"
    except (Unfit, OSError) as why:
        return f"{demand.name} is started afresh for each command: {why}"


def _open(demand: Demand, recipe: Recipe, connection: int, plain_files: Mapping[bytes, int]) -> LoadedServer:
    if os.stat(recipe.executable).st_mode & (stat.S_ISUID | stat.S_ISGID):
        raise Unfit("it changes its user or group")
    if could_be_written_in(demand.suite_folders, recipe.executable):
        raise Unfit("it is among the suite's files, and no test could write to it while a server ran it")
    with ExitStack() as passed, ExitStack() as unless_ready:
        descriptors = [connection]
        argv, env, own_files = list(recipe.argv), dict(demand.env), []
        if recipe.is_native:
            # Each command's arguments take the place of these, where a runtime may have noted their address.
            argv += [""] * (MAX_NATIVE_ARGUMENTS - 1)
            descriptors.append(passed.enter_context(open_library()).fileno())
            # By descriptor, since LD_PRELOAD has no way to quote a space in a path.
            env["LD_PRELOAD"] = path_of(descriptors[-1])
            own_files.append(os.fsencode(env["LD_PRELOAD"]))
        env["LITCHECK_SERVER"] = " ".join(map(str, descriptors))
        errors = passed.enter_context(open_unread(recipe.errors))
        nothing = passed.enter_context(open(os.devnull, "r+b")).fileno()
        start = Launch(recipe.executable, argv, demand.cwd, env, nothing, nothing, errors.fileno())
        child = TracedChild(start, descriptors)
        unless_ready.callback(child.kill)
        loading = Loading(child, recipe, demand.cwd, tuple(own_files))
        try:
            loading.follow()
        finally:
            files = _check_files(child, recipe, plain_files)  # After a refusal, it may know the deeper cause.
        if child.descriptors() - {0, 1, 2, connection}:
            raise Unfit("it leaves a file open as it loads")
        program = os.readlink(f"/proc/{child.pid}/exe")
        footprint = loading.footprint
        server = LoadedServer(
            child.pid, program, pickle.dumps(footprint), footprint.uses_folder, memory_of(child.pid), files
        )
        signal_when_readable(connection, child.pid)
        child.release()
        unless_ready.pop_all()
    return server


def _check_files(child: TracedChild, recipe: Recipe, plain_files: Mapping[bytes, int]) -> dict[bytes, int]:
    """Returns when each mapped file last changed. Most tools of a suite load the same large libraries."""
    files = {path: os.stat(path).st_ctime_ns for path in child.mapped_files() if os.path.exists(path)}
    for path, changed in files.items():
        if plain_files.get(path) != changed and is_instrumented(path):
            raise Unfit("it is built for coverage or with a sanitizer")
    has_glibc = any(os.path.basename(path).startswith((b"libc.so.6", b"libc-2.")) for path in files)
    if recipe.is_native and files and not has_glibc:
        raise Unfit("it is linked statically, or not to the GNU C library")
    return files
