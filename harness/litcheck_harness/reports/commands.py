"""Commands for the reader to paste into a shell."""

import os

from litcheck_harness.printable import one_line
from litcheck_harness.system.current import host


def command_line(*words: str) -> str:
    return " ".join(map(_quote, ("litcheck", *words)))


def as_argument(path: str) -> str:
    return f"./{path}" if path.startswith(("-", "@")) else path


def _quote(word: str) -> str:
    if one_line(word) == word:
        return host.quote(word)
    # The shell's $'...' is the only way to write a control character without showing one.
    spelt = ""
    for byte in os.fsencode(word):
        is_plain = 32 <= byte < 127 and byte not in b"'\\"
        spelt += chr(byte) if is_plain else f"\\x{byte:02x}"
    return f"$'{spelt}'"
