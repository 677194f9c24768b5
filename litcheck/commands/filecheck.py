"""`litcheck filecheck`: FileCheck, as of LLVM 22."""

from typing import NoReturn

from litcheck_harness.builtin_programs import process


def main(arguments: list[str]) -> NoReturn:
    process.main("FileCheck", arguments)
