"""`litcheck llc`."""

from litcheck_harness.tools.embedded_process import become


def main(arguments: list[str]) -> int:
    become("llc", arguments)
