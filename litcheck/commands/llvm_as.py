"""`litcheck llvm-as`."""

from litcheck_harness.tools.embedded_process import become


def main(arguments: list[str]) -> int:
    become("llvm-as", arguments)
