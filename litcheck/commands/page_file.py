"""The FILE of `--html`. A bad one is better refused now than after an hour of tests."""

import argparse
import os
from contextlib import suppress


def page_file(path: str) -> str:
    if not path or os.path.isdir(path) or not os.path.isdir(os.path.dirname(path) or os.curdir):
        raise argparse.ArgumentTypeError(f"{path!r} is not the name of a file in a folder that exists")
    if os.path.isfile(path) and _is_test(path):
        raise argparse.ArgumentTypeError(f"{path!r} is a test, which the page would replace; name the page first")
    return path


def _is_test(path: str) -> bool:
    with suppress(OSError), open(path, "rb") as file:
        start = file.read(1 << 20)
        return b"RUN:" in start and not start.startswith(b"<!doctype html>")
    return False
