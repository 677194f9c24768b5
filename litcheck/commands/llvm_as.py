"""`litcheck llvm-as`."""

from litcheck.commands.embedded_tool import become


def main(arguments: list[str]) -> int:
    become("llvm-as", arguments)
