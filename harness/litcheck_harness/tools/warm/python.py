"""Starts `python_server` in a script's own interpreter and environment."""

import os
import subprocess
import tempfile
from collections.abc import Sequence

from litcheck_harness.system.launch import Launch
from litcheck_harness.tools.warm.connection import Server

# litcheck need not be installed there, so the folder is made a package by hand, under a name that is nobody's.
_BOOTSTRAP = """\
import os, sys
_, folder, connection, script = sys.argv
if sys.path[0] == "":
    sys.path[0] = os.path.dirname(os.path.realpath(script))
package = sys.modules["_litcheck_server"] = type(sys)("_litcheck_server")
package.__path__ = [folder]
__import__("_litcheck_server.serve").serve.main(int(connection), script)
"""


def open_python_server(interpreter: Sequence[str], launch: Launch) -> Server:
    """Raises Unfit."""
    folder = os.path.join(os.path.dirname(__file__), "python_server")
    # Files, so that the server can tell from their offsets whether an import has read or written them.
    with tempfile.TemporaryFile(buffering=0) as stdin, tempfile.TemporaryFile() as output:
        stdin.write(b"\n")
        stdin.seek(0)

        def start(connection: int) -> "subprocess.Popen[bytes]":
            return subprocess.Popen(
                [*interpreter, "-c", _BOOTSTRAP, folder, str(connection), launch.executable],
                cwd=launch.cwd,
                env=launch.env,
                stdin=stdin,
                stdout=output,
                stderr=output,
                pass_fds=(connection,),
            )

        return Server(launch.argv[0], start)
