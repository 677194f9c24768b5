"""Where litcheck keeps what it can make again."""

import os


def cache_folder() -> str:
    """It may not exist, and may be impossible to make."""
    return os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "litcheck")
