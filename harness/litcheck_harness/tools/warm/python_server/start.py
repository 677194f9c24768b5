"""The script that the tool's interpreter is given. It makes this folder a package, under a name that is nobody's."""

import os
import sys

if __name__ == "__main__":
    # Nothing may be written while a server loads.
    writes_no_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    folder = os.path.dirname(os.path.realpath(__file__))
    searches_beside_script = sys.path[0] == folder
    del sys.path[:searches_beside_script]
    known = set(sys.modules)
    package = sys.modules["_litcheck_server"] = type(sys)("_litcheck_server")
    package.__path__ = [folder]
    __import__("_litcheck_server.serve").serve.main(known, searches_beside_script, writes_no_bytecode)
