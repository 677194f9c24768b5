"""The shared libraries that a program loads."""

import os
import re
import subprocess

LIBRARY_PATH = "LD_LIBRARY_PATH"
_RESOLVED = re.compile(r"^\s*(\S+) => (/.*) \(0x[0-9a-f]+\)$", re.MULTILINE)


def libraries_of(program: str, search_first: str | None = None) -> dict[str, str]:
    """From the name that the program asks for to the file that it gets. Empty for a script or a static program."""
    env = dict(os.environ)
    if search_first:
        env[LIBRARY_PATH] = search_first
    listing = subprocess.run(["ldd", program], env=env, stdin=subprocess.DEVNULL, capture_output=True).stdout
    libraries = {}
    for name, path in _RESOLVED.findall(os.fsdecode(listing)):
        libraries[name] = os.path.normpath(path)
    return libraries
