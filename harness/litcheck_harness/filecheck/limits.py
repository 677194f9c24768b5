"""How large and how deep input may be. Anything beyond is refused with a message."""

OWN_LIMIT = "(a limit of litcheck's FileCheck)"
"""Ends each complaint of checks that LLVM's FileCheck may well take."""

MAX_FILE_SIZE = 1 << 30
MAX_NESTING = 100
"""Of parentheses, in a regex or a numeric expression."""
MAX_REGEX_COPIES = 200_000
"""The steps that a regex gains when its counted groups and back-references are written out."""
MAX_PRECISION = 100_000
MAX_REFERENCE = 9
"""The last group that a back-reference can name. This limit is LLVM's."""
