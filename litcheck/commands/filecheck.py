"""`litcheck filecheck`: FileCheck, as of LLVM 22."""

from typing import NoReturn

from litcheck_harness.utilities import process


def main(arguments: list[str]) -> NoReturn:
    process.main("FileCheck", arguments)
