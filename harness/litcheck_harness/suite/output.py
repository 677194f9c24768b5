"""Where a suite's temporary files and its record of times go."""

import hashlib
import os
import shutil
import tempfile

from litcheck_harness.lit_adapter.config import ConfigError
from litcheck_harness.problem import Problem
from litcheck_harness.suite.settings import Settings
from litcheck_harness.system.current import host


def named_output(settings: Settings) -> str | None:
    """Makes the folder that the settings name, if they name one."""
    if settings.output:
        try:
            os.makedirs(settings.output, exist_ok=True)
        except OSError as error:
            message = f"cannot make the folder {settings.output}: {error.strerror}"
            raise ConfigError(Problem(message, settings.path, settings.lines["output"])) from None
    return settings.output


def default_output(settings_file: str, scratch: str) -> str:
    """A folder of the user's cache, or where that cannot be written, one that goes when the command ends."""
    root = os.path.realpath(os.path.dirname(settings_file))
    name = f"{os.path.basename(root)[:40]}-{hashlib.sha256(os.fsencode(root)).hexdigest()[:12]}"
    suite = os.path.join(host.cache_folder(), "suites", name)
    # A new checkout at the old path must not find the old one's files, which could make a test pass.
    folder = os.path.join(suite, f"{os.stat(settings_file).st_ctime_ns:x}")
    try:
        if not os.path.isdir(folder):
            os.makedirs(folder, exist_ok=True)
            for older in set(os.listdir(suite)) - {os.path.basename(folder)}:
                shutil.rmtree(os.path.join(suite, older), ignore_errors=True)
        if os.access(folder, os.W_OK):
            return os.path.abspath(folder)
    except OSError:
        pass
    return tempfile.mkdtemp(prefix="output-", dir=scratch)
