"""One run of a tool: its messages, the ways it can end, and the calls that LLVM makes back into it."""

import ctypes
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NoReturn

from litcheck_harness.llvm.identity import CANNOT_HONOUR
from litcheck_harness.llvm.native import cxx
from litcheck_harness.llvm.native.abi import Address, Argument, returning_object
from litcheck_harness.llvm.native.layout import OFFSET
from litcheck_harness.llvm.native.library import Library


class ToolError(Exception):
    """The real tool fails here too, with this message and status 1."""


class CannotHonour(Exception):
    """Only the real tool can go on. The message names the option or the input, and reads on from "cannot"."""


@dataclass
class ToolProcess:
    llvm: Library
    name: str
    note_refusal: Callable[[str], object]
    cleanups: list[Callable[[], None]] = field(default_factory=list)
    """Run last to first, however the tool ends short of a crash."""
    _callbacks: list[object] = field(default_factory=list)

    def say(self, text: str) -> None:
        self.write(self.llvm.call("errs"), text)

    def write(self, stream: Address, text: str) -> None:
        data = os.fsencode(text)
        self.llvm.call("raw_ostream::write", stream, data, len(data))

    def flush(self, stream: Address) -> None:
        if cxx.read(stream + OFFSET["raw_ostream::OutBufCur"]) != cxx.read(stream + OFFSET["raw_ostream::OutBufStart"]):
            self.llvm.call("raw_ostream::flush_nonempty", stream)
        if code := cxx.read(stream + OFFSET["raw_fd_ostream::EC"], 4):
            raise ToolError(f"LLVM ERROR: IO failure on output stream: {os.strerror(code)}\n")

    def error(self, message: str) -> ToolError:
        return ToolError(f"{self.name}: error: {message}\n")

    def take_error(self, name: str, *arguments: Argument) -> str | None:
        """Calls a function that returns llvm::Error, and gives its message."""
        result = self.llvm.call_into(cxx.allocate(cxx.WORD), name, *arguments)
        payload = cxx.read(result) & ~1  # The low bit says that the error has not been checked yet.
        return cxx.c_text(self.llvm.call("LLVMGetErrorMessage", payload)) if payload else None

    def take_expected(self, size: int, name: str, *arguments: Argument) -> Address | str:
        """Calls a function that returns llvm::Expected of so many bytes, and gives the value or the error's message."""
        result = self.llvm.call_into(cxx.allocate(size + cxx.WORD), name, *arguments)
        has_error = cxx.read(result + size, 1) & 1
        return cxx.c_text(self.llvm.call("LLVMGetErrorMessage", cxx.read(result))) if has_error else result

    def finish(self, action: Callable[[], int]) -> int:
        """Runs the tool's work, tidies up and gives the exit status."""
        status = self._status_of(action)
        while self.cleanups:
            status = max(status, self._status_of(self.cleanups.pop()))
        self.llvm.call("llvm_shutdown")  # It prints -stats.
        return max(status, self._status_of(lambda: self.flush(self.llvm.call("outs"))))

    def callback(self, function: Callable[..., int | None], words: int) -> Address:
        """A C function of so many integer arguments. An exception cannot cross C++, so it ends the process."""

        def guarded(*arguments: int) -> int:
            try:
                return function(*arguments) or 0
            except BaseException as error:
                self._exit_with(error)

        pointer = ctypes.CFUNCTYPE(ctypes.c_size_t, *[ctypes.c_size_t] * words)(guarded)
        self._callbacks.append(pointer)
        return ctypes.cast(pointer, ctypes.c_void_p).value or 0

    def object_callback(self, function: Callable[..., Address], words: int) -> Address:
        """As `callback`, for a function that returns an object. Its first argument is the place for that."""
        return returning_object(self.callback(function, words))

    def construct_function(self, at: Address, invoker: Address) -> None:
        """Makes a std::function with no state, whose manager therefore has nothing to copy or destroy."""
        cxx.write_int(at + 2 * cxx.WORD, self.callback(lambda: 0, 0))
        cxx.write_int(at + 3 * cxx.WORD, invoker)

    def _exit_with(self, error: BaseException) -> NoReturn:
        def fail() -> int:
            raise error

        try:
            os._exit(self.finish(fail))
        finally:
            os.write(2, f"{self.name}: {error!r}\n".encode())
            os._exit(CANNOT_HONOUR)

    def _status_of(self, action: Callable[[], int | None]) -> int:
        try:
            return action() or 0
        except ToolError as failure:
            self.say(str(failure))
            return 1
        except CannotHonour as refusal:
            return self._refuse(str(refusal))
        except Exception as fault:
            # A fault of the driver must not pass for an error that a test expects of the tool.
            return self._refuse(f"go on after {fault!r}")

    def _refuse(self, what: str) -> int:
        self.say(f"{self.name}: error: the embedded LLVM cannot {what}\n")
        self.note_refusal(f"the embedded {self.name} cannot {what}")
        return CANNOT_HONOUR
