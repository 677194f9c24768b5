"""What signals mean to litcheck's own processes."""

import signal


def stop_as_on_ctrl_c() -> None:
    """A cancelled CI job and a closed terminal should end a command as cleanly as Ctrl-C does."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # It is ignored under nohup.
        signal.signal(signal.SIGHUP, signal.default_int_handler)


def restore_default_signals() -> None:
    """For a process that goes on as a native tool: Python's handlers would wait for native code to return."""
    for number in (signal.SIGINT, signal.SIGPIPE, signal.SIGALRM, signal.SIGXFSZ, signal.SIGTTIN, signal.SIGTTOU):
        signal.signal(number, signal.SIG_DFL)


def describe_signal(number: int) -> str:
    return signal.strsignal(number) or f"signal {number}"
