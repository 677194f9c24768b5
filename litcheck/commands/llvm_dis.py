"""`litcheck llvm-dis`."""

from litcheck.commands.embedded_tool import become


def main(arguments: list[str]) -> int:
    become("llvm-dis", arguments)
