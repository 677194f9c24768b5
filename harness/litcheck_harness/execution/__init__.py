"""Runs the RUN lines of a test and records what happened. Running, updating and auditing all go through here."""

from litcheck_harness.suite.light_import import import_lit

import_lit()
