"""A cancelled CI job and a closed terminal should end a command as cleanly as Ctrl-C does."""

import signal


def stop_as_on_ctrl_c() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # It is ignored under nohup.
        signal.signal(signal.SIGHUP, signal.default_int_handler)
