"""A module that is ready for its passes."""

from dataclasses import dataclass

from litcheck_harness.llvm.drivers.flags import Flags
from litcheck_harness.llvm.drivers.process import ToolProcess
from litcheck_harness.llvm.drivers.triple import Triple
from litcheck_harness.llvm.native.abi import Address


@dataclass(frozen=True)
class DriverJob:
    tool: ToolProcess
    flags: Flags
    context: Address
    module: Address
    triple: Triple
    machine: Address
    """Null where the module has no target."""
    library_info: Address
