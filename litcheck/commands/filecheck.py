"""`litcheck filecheck`: FileCheck, as of LLVM 22."""

from harness.utilities import process


def main(arguments: list[str]) -> int:
    return process.main("FileCheck", arguments)
