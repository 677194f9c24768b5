"""A module that is ready for its passes."""

from dataclasses import dataclass

from litcheck_harness.llvm.native.library import Address
from litcheck_harness.llvm.tools.command_line import Flags
from litcheck_harness.llvm.tools.process import ToolProcess
from litcheck_harness.llvm.tools.triple import Triple


@dataclass(frozen=True)
class Job:
    tool: ToolProcess
    flags: Flags
    context: Address
    module: Address
    triple: Triple
    machine: Address
    """Null where the module has no target."""
    library_info: Address
