"""All that litcheck takes from lit, which promises no stable interface. tests/lit_adapter fails when lit changes it."""

from litcheck_harness.lit_adapter.light_import import import_lit

import_lit()
