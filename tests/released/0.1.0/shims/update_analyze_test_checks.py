#!/bin/sh
# Written by `litcheck shims`.
''':'
exec @PYTHON@ -P "$0" "$@"
'''
import sys

if sys.executable != '@PYTHON@':
    import os

    os.execv('@PYTHON@', ['@PYTHON@', "-P", *sys.argv])

from litcheck.commands.update_scripts import main

sys.exit(main('update_analyze_test_checks.py', sys.argv[1:]))
