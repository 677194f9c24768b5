"""What starts a comment in a test, and the comments that lit acts on."""

from collections.abc import Iterable

USUAL_LEADERS = (";", "#", "//")
"""Those of LLVM's tests, and the only ones that its update scripts know."""
LIT_KEYWORDS = ("RUN", "REQUIRES", "UNSUPPORTED", "XFAIL", "DEFINE", "REDEFINE", "ALLOW_RETRIES")
"""lit finds each, with a colon after it, anywhere in a line."""


def run_line_leader(lines: Iterable[str]) -> str | None:
    """What precedes `RUN:` on the first line that has it: `;`, `//`, or nothing. None if there is no such line."""
    for line in lines:
        before, run, _ = line.partition("RUN:")
        if run:
            return before.strip()
    return None


def comment_leader(lines: Iterable[str], default: str = "#") -> str:
    """What starts a comment of one line, wherever in the test it stands."""
    lines = list(lines)
    leader = run_line_leader(lines)
    if leader is None:
        return default
    is_in_block_comment = leader.startswith(("/*", "*")) or (not leader and any(line[:2] == "/*" for line in lines))
    return "//" if is_in_block_comment else leader
