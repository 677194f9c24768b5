"""Lets a server load only if that can be done once for all commands.

A process learns of the world, and changes it, through system calls. Each one is judged before it is made. It is allowed
if it concerns only what a fork inherits, or reads a file, which is then noted. Any other ends the server.
"""

import mmap
import os
import re
from ctypes import c_int

from litcheck_harness.system.linux import require_linux
from litcheck_harness.system.linux.tracing import SystemCall, TracedChild
from litcheck_harness.tools.warm.footprint import Footprint
from litcheck_harness.tools.warm.policy import Unfit
from litcheck_harness.tools.warm.python_server import protocol
from litcheck_harness.tools.warm.recipe import Recipe

require_linux()

_OWN_STATE = (
    "brk munmap mremap mprotect futex membarrier arch_prctl set_tid_address set_robust_list rseq"
    " rt_sigprocmask sigaltstack prlimit64 getrlimit"
)
_SAME_FOR_ALL = "getuid geteuid getgid getegid uname sched_getaffinity sched_yield clock_getres"
_HARMLESS = frozenset(f"{_OWN_STATE} {_SAME_FOR_ALL}".split())
_CLOCKS = ("clock_gettime", "gettimeofday", "time", "times", "getrusage", "sysinfo")
_ON_DESCRIPTOR = frozenset(
    ("read", "pread64", "readv", "getdents64", "lseek", "fstat", "fstatfs", "fadvise64", "close")
)
_ON_PATH = frozenset(("open", "stat", "lstat", "statfs", "access", "readlink"))
_ON_FOLDER_AND_PATH = frozenset(("openat", "newfstatat", "statx", "faccessat", "faccessat2", "readlinkat"))
_REASONS = {
    **dict.fromkeys(("clone", "clone3", "fork", "vfork"), "starts a thread or a process"),
    **dict.fromkeys(("write", "writev"), "writes output"),
    **dict.fromkeys(("getpid", "getppid"), "asks for its process id"),
    **dict.fromkeys(_CLOCKS, "reads a clock"),
    **dict.fromkeys(("nanosleep", "clock_nanosleep"), "sleeps"),
    "execve": "runs another program",
    "gettid": "starts a thread, or asks for a thread's id,",
    "getrandom": "draws random numbers",
    "exit_group": "ends",
}

_AT_FDCWD, _AT_SYMLINK_NOFOLLOW = -100, 0x100
_TERMINAL_QUERIES = (0x5401, 0x802C542A, 0x5413)  # TCGETS, TCGETS2, TIOCGWINSZ
_CLOSE_ON_EXEC_SETTERS = (0x5450, 0x5451)
_FLAG_COMMANDS = (1, 2, 3)  # F_GETFD, F_SETFD, F_GETFL
_INHERITED_ADVICE = (0, 1, 2, 3, 4, 8, 14, 15, 16, 17)
_HARMLESS_CONTROLS = (23, 0x53564D41)  # PR_CAPBSET_READ, PR_SET_VMA
_SIGCHLD, _GRND_NONBLOCK = 17, 1
_CLOCK_MONOTONIC, _CLOCK_REALTIME_COARSE = 1, 5
_OWN_CODE = rb"/(libpython3|lib[cm][.-]|ld-)[^/]*$|/lib-dynload/(?!_ctypes)|^\[v"
_PER_PROCESS = rb"/+(dev|proc/+(self|thread-self|\d+|sys/kernel/random))(/.*)?"


class Loading:
    def __init__(self, server: TracedChild, recipe: Recipe, cwd: str, own_files: tuple[bytes, ...]) -> None:
        self.footprint = Footprint()
        self._server, self._recipe, self._cwd = server, recipe, os.fsencode(cwd)
        self._is_native = recipe.is_native
        self._same_for_all = (b"/dev/null", b"/proc/self/exe", b"/proc/self/maps", *own_files)
        self._program = os.fsencode(recipe.executable)
        self._is_in_tool = False
        self._foreign_code: list[range] | None = None
        self._clocks = protocol.NO_CLOCK if recipe.is_native else protocol.ONLY_LOCKS
        self._knows_its_id = self._knows_the_year = False
        self._has_seeded = self._has_probed = self._knows_its_thread = False

    def follow(self) -> None:
        """Returns when the server is ready. Raises Unfit."""
        self.footprint.add(self._program)
        while call := self._server.next_call():
            if call.name == "write" and _descriptor(call) == protocol.TRACER:
                words = self._server.bytes_at(call.arguments[1], call.arguments[2]).decode(errors="replace")
                self._hear(words)
                if words == protocol.READY:
                    return
            elif not (self._allows(call) or (not self._is_in_tool and self._allows_runtime(call))):
                raise _unfit(_reason(call))
        raise _unfit("crashes, or reads its arguments, PATH, the name of its test or folder, or the cycle counter,")

    def _hear(self, words: str) -> None:
        if words.startswith(protocol.UNFIT):
            raise Unfit(words.removeprefix(protocol.UNFIT))
        if words == protocol.BEGIN:
            self._is_in_tool = True
            self._check_program()
            self._server.trap_cycle_counter(True)
        elif words == protocol.READY:
            self._server.trap_cycle_counter(False)
        else:
            self._clocks = words

    def _check_program(self) -> None:
        """A wrapper decides from its arguments what to run, and it has seen only the server's."""
        is_last_one_named = os.path.samefile(self._program, f"/proc/{self._server.pid}/exe")
        if self._server.programs_run != self._recipe.programs or not is_last_one_named:
            raise _unfit(_REASONS["execve"])
        if self._knows_its_id:
            raise _unfit(_REASONS["getpid"])

    def _allows(self, call: SystemCall) -> bool:
        name, arguments = call
        if name == "execve" or (name in ("mmap", "mprotect") and arguments[2] & mmap.PROT_EXEC):
            self._foreign_code = None
        if name in _CLOCKS:
            return self._allows_clock(call)
        if self._is_native and self._asks_kind_of_errors(call):
            return True
        if name in _ON_DESCRIPTOR:
            return _descriptor(call) > 2
        if name in _ON_PATH:
            return self._allows_path(name, _AT_FDCWD, *arguments[:3])
        if name in _ON_FOLDER_AND_PATH:
            return self._allows_path(name, _descriptor(call), *arguments[1:4])
        match name:
            case "ioctl":  # Neither the server nor any of its commands has a terminal.
                return arguments[1] & 0xFFFFFFFF in (*_TERMINAL_QUERIES, *_CLOSE_ON_EXEC_SETTERS)
            case "fcntl":
                return _descriptor(call) > 2 and arguments[1] in _FLAG_COMMANDS
            case "mmap":  # Memory that forks would share must be a file that none can write.
                if arguments[3] & mmap.MAP_ANONYMOUS:
                    return not arguments[3] & mmap.MAP_SHARED
                return c_int(arguments[4]).value > 2
            case "epoll_create1":  # Python's `selectors` tries this and `poll`, to see whether they work.
                return True
            case "poll" | "ppoll":
                return arguments[1] == 0
            case "madvise":
                return arguments[2] in _INHERITED_ADVICE
            case "prctl":
                return arguments[0] in _HARMLESS_CONTROLS
            case "rt_sigaction":  # The server waits for its children itself.
                return not self._is_in_tool or arguments[0] != _SIGCHLD or not arguments[1]
            case "getcwd":
                self.footprint.uses_folder = True
                return True
            case "gettid" if self._is_in_tool and not (self._is_native or self._knows_its_thread):
                self._knows_its_thread = True  # Once, for Python's `threading`, which is told of each fork.
                return True
            case "getrandom" if self._is_probe_of_gnutls(call):
                self._has_probed = True
                return True
            case "getrandom" if self._is_in_tool and not self._has_seeded:
                # Once, for the key of `malloc`, or for Python's `random`, which every fork seeds again.
                self._has_seeded = True
                return bool(arguments[2] & _GRND_NONBLOCK)
        return name in _HARMLESS

    def _allows_clock(self, call: SystemCall) -> bool:
        """Python reads the time for every lock that it takes, and drops it. `python_server/clocks.py` says when."""
        clock = call.arguments[0] if call.name == "clock_gettime" else None
        if self._clocks == protocol.ONLY_LOCKS and clock == _CLOCK_MONOTONIC:
            return self._is_called_by_interpreter(call.arguments[1])
        is_starting_python = not (self._is_native or self._is_in_tool)
        if is_starting_python and call.name == "sysinfo":  # `qsort` asks how much memory there is, and gets the uptime.
            return True
        if is_starting_python and not self._knows_the_year:
            self._knows_the_year = True  # Once, for the names of the time zone.
            return call.name == "time" or clock == _CLOCK_REALTIME_COARSE
        return self._clocks == protocol.ANY_CLOCK

    def _is_called_by_interpreter(self, result: int) -> bool:
        """Not by an extension, a library of one, or `ctypes`."""
        if self._foreign_code is None:
            program = os.readlink(b"/proc/%d/exe" % self._server.pid)
            mapped = self._server.mapped_code()
            self._foreign_code = [code for code, path in mapped if path != program and not re.search(_OWN_CODE, path)]
        if not self._foreign_code:
            return True
        callers = self._server.return_addresses(result)
        return callers is not None and not any(caller in code for caller in callers for code in self._foreign_code)

    def _is_probe_of_gnutls(self, call: SystemCall) -> bool:
        """It asks for one byte to see whether the call works, and drops it. Some of LLVM's tools get it with curl."""
        if self._has_probed or list(call.arguments[1:3]) != [1, _GRND_NONBLOCK]:
            return False
        return any(b"/libgnutls.so" in path for path in self._server.mapped_files())

    def _asks_kind_of_errors(self, call: SystemCall) -> bool:
        if _descriptor(call) != 2:
            return False
        if call.name in ("newfstatat", "statx"):
            return not (call.arguments[1] and self._server.text_at(call.arguments[1]))
        return call.name == "fstat" or (call.name == "lseek" and list(call.arguments[1:3]) == [0, os.SEEK_CUR])

    def _allows_runtime(self, call: SystemCall) -> bool:
        """What `env`, `sh` and Python do as they start. Each command gets standard streams of its own."""
        if call.name == "execve":
            if self._server.programs_run >= self._recipe.programs:
                return False
            self._knows_its_id = False
            self._program = os.path.join(self._cwd, self._server.text_at(call.arguments[0]))
            return self._allows_path(call.name, _AT_FDCWD, call.arguments[0], 0, 0)
        self._knows_its_id |= call.name in ("getpid", "getppid")
        return call.name in ("fstat", "lseek", "fcntl", "dup", "getrandom", "getpid", "getppid", "gettid", "getpgrp")

    def _allows_path(self, name: str, folder: int, address: int, second: int, third: int) -> bool:
        is_opened = name.startswith("open")
        if is_opened and second & (os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC):
            raise _unfit("writes a file")
        path = self._server.text_at(address) if address else b""
        if not path and folder != _AT_FDCWD:  # Another way to say `fstat`.
            return folder > 2 or not self._is_in_tool
        if not path:  # As one that is on a page of the server's traps looks from here.
            raise _unfit("reads its arguments")
        if not os.path.isabs(path):
            if folder != _AT_FDCWD:
                return False
            self.footprint.uses_folder = True
            path = os.path.join(self._cwd, path)
        if path in self._same_for_all:
            return True
        is_device_or_pipe = is_opened and os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))
        if is_device_or_pipe or (re.fullmatch(_PER_PROCESS, path) and not re.match(rb"/dev(/shm|$)", path)):
            raise _unfit(f"reads {os.fsdecode(path)}")
        flags = {"newfstatat": third, "statx": second}.get(name, 0)
        is_about_link = name in ("lstat", "readlink", "readlinkat") or flags & _AT_SYMLINK_NOFOLLOW
        self.footprint.add(path, is_opened=is_opened, follows_link=not is_about_link)
        return True


def _descriptor(call: SystemCall) -> int:
    return c_int(call.arguments[0]).value


def _reason(call: SystemCall) -> str:
    if call.name in (*_ON_DESCRIPTOR, *_ON_FOLDER_AND_PATH, "fcntl") and 0 <= _descriptor(call) <= 2:
        return "uses its standard streams"
    return _REASONS.get(call.name, f"makes the system call {call.name}")


def _unfit(deed: str) -> Unfit:
    return Unfit(f"it {deed} as it loads")
