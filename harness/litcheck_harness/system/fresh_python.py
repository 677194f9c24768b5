"""Calls a function in a new Python process, which gets it by pickling, as lit's workers do on Windows and macOS."""

import gc
import os
import pickle
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from typing import Any

from litcheck_harness.system.descriptors import point_at_nothing
from litcheck_harness.system.interface import Serve
from litcheck_harness.system.launch import CANNOT_HONOUR, Launch, run_launched


def arguments_to_call(main: Callable[[], object]) -> list[str]:
    """For this Python, and for one use. Raises OSError."""
    content = pickle.dumps(sys.path) + _pickled(main)
    descriptor, path = tempfile.mkstemp(prefix="litcheck-", suffix=".pickle")
    with open(descriptor, "wb") as file:
        file.write(content)
    return ["-P", "-m", __name__, path]


def launch_that_calls(launch: Launch, main: Callable[[], int]) -> Launch:
    """Python starts in litcheck's own folder and environment, since the test's are meant for another."""
    arguments = arguments_to_call(partial(run_launched, launch, main))
    descriptors = (launch.stdin, launch.stdout, launch.stderr)
    return Launch(sys.executable, [sys.executable, *arguments], os.curdir, dict(os.environ), *descriptors)


def serve_on_standard_streams(serve: Serve) -> None:
    """Whatever else the worker prints goes to its standard error."""
    with open(os.dup(0), "rb") as jobs, open(os.dup(1), "wb") as results:
        point_at_nothing(0)
        os.dup2(2, 1)
        serve(jobs, results)
    os._exit(0)


class PickledOnce:
    """Holds a large value that many processes need. It is unpickled as the value itself."""

    def __init__(self, value: Callable[..., Any]) -> None:
        self._value = value
        self._content = b""

    def __call__(self, *arguments: Any) -> Any:
        return self._value(*arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        self._content = self._content or pickle.dumps(self._value)
        return pickle.loads, (self._content,)


def _pickled(value: object) -> bytes:
    try:
        return pickle.dumps(value)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise OSError(f"on this system a suite's configuration must be picklable, as under lit: {error}") from None


def _load(path: str) -> Callable[[], object]:
    try:
        with open(path, "rb") as file:
            sys.path[:] = pickle.load(file)
            main: Callable[[], object] = pickle.load(file)
            return main
    except Exception as error:
        print(f"litcheck: error: a worker could not load the suite's configuration: {error}", file=sys.stderr)
        sys.exit(CANNOT_HONOUR)
    finally:
        os.unlink(path)


if __name__ == "__main__":
    gc.disable()  # Imports make no garbage.
    loaded = _load(sys.argv[1])
    gc.freeze()
    gc.enable()
    loaded()
