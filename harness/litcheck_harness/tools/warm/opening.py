"""Starts a server from its recipe, and watches it load."""

import os
import socket
import stat
from contextlib import ExitStack

from litcheck_harness.system.descriptors import path_of
from litcheck_harness.system.launch import Launch
from litcheck_harness.system.streams import open_unread
from litcheck_harness.system.tracing import CannotTrace, TracedChild
from litcheck_harness.tools.warm.connection import Server
from litcheck_harness.tools.warm.instrumented import is_instrumented
from litcheck_harness.tools.warm.loading import Loading
from litcheck_harness.tools.warm.policy import Unfit
from litcheck_harness.tools.warm.preload import open_library
from litcheck_harness.tools.warm.recipe import Recipe


def open_server(name: str, recipe: Recipe, launch: Launch, is_first: bool) -> Server:
    """Only the first server of a tool needs the checks that its files alone decide. Raises Unfit, with a note."""
    try:
        return _open(name, recipe, launch, is_first)
    except CannotTrace as why:
        raise Unfit(f"warm starts are off: {why}") from None
    except (Unfit, OSError) as why:
        raise Unfit(f"{name} is started afresh for each command: {why}") from None


def _open(name: str, recipe: Recipe, launch: Launch, is_first: bool) -> Server:
    if os.stat(recipe.executable).st_mode & (stat.S_ISUID | stat.S_ISGID):
        raise Unfit("it changes its user or group")
    with ExitStack() as passed, ExitStack() as unless_ready:
        ours, theirs = socket.socketpair()
        unless_ready.enter_context(ours)
        descriptors = [passed.enter_context(theirs).fileno()]
        env, own_files = dict(launch.env), []
        if recipe.is_native:
            descriptors.append(passed.enter_context(open_library()).fileno())
            # By descriptor, since LD_PRELOAD has no way to quote a space in a path.
            env["LD_PRELOAD"] = path_of(descriptors[-1])
            own_files.append(os.fsencode(env["LD_PRELOAD"]))
        env["LITCHECK_SERVER"] = " ".join(map(str, descriptors))
        errors = passed.enter_context(open_unread(recipe.errors))
        nothing = passed.enter_context(open(os.devnull, "r+b")).fileno()
        start = Launch(recipe.executable, recipe.argv, launch.cwd, env, nothing, nothing, errors.fileno())
        child = TracedChild(start, descriptors)
        unless_ready.callback(child.kill)
        loading = Loading(child, launch.cwd, descriptors[0], tuple(own_files), is_native=recipe.is_native)
        loading.footprint.add(os.fsencode(recipe.executable))
        try:
            loading.follow()
        except Unfit:
            _check_files(child, recipe)  # It may know the deeper cause.
            raise
        if is_first:
            _check_files(child, recipe)
        if child.descriptors() - {0, 1, 2, descriptors[0]}:
            raise Unfit("it leaves a file open as it loads")
        child.release()
        passed.close()
        server = Server(name, child, ours, loading.footprint)
        unless_ready.pop_all()
    return server


def _check_files(child: TracedChild, recipe: Recipe) -> None:
    files = child.mapped_files()
    if any(map(is_instrumented, files)):
        raise Unfit("it is built for coverage or with a sanitizer")
    if (
        recipe.is_native
        and files
        and not any(os.path.basename(path).startswith((b"libc.so.6", b"libc-2.")) for path in files)
    ):
        raise Unfit("it is linked statically, or not to the GNU C library")
