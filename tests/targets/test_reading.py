"""A target is read as LLVM reads its flags."""

import pytest

from litcheck_harness.targets.declared import Compilation
from litcheck_harness.targets.selection import is_for
from litcheck_harness.targets.target import read_target

DECLARED = {"TRUE16": ["-mcpu=gfx1100", "-mattr=+real-true16"], "SDAG": ["-global-isel=0"], "FAST": ["--speed=3"]}


@pytest.mark.parametrize(
    ("command", "selecting", "not_selecting"),
    [
        ("llc -mcpu fiji", "fiji gfx803 polaris10 gfx8 -mcpu=gfx803", "gfx802 gfx9"),
        ("llc --mcpu=gfx900 -mcpu=gfx1100", "gfx1100 gfx11", "gfx900 TRUE16"),
        ("llc -mcpu=gfx1100 -mattr=-flat-for-global,+real-true16", "TRUE16 real-true16", "flat-for-global"),
        ("llc -mcpu=gfx1100 -mattr=+real-true16 -mattr=+xnack", "TRUE16 +xnack", "-xnack"),
        ("llc -mcpu=gfx1100 -mattr=+real-true16,-real-true16", "-real-true16", "TRUE16 real-true16"),
        ("llc -global-isel=1", "global-isel -global-isel", "SDAG"),
        ("llc -global-isel -global-isel=false", "SDAG", "global-isel"),
        ("llc -mtriple=arm64-apple-ios", "aarch64 ios", "arm"),
        ("llc -mtriple=x86_64-linux -march=x86", "i686 linux", "x86_64"),
        ("clang --target=x86_64-linux -march=skx", "x86_64 skylake-avx512", "skylake"),
        ("clang -cc1 -triple amdgcn -target-cpu gfx90a -target-feature +xnack", "amdgcn gfx9 xnack", "gfx900"),
        ("llc -mtriple=amdgpu9.0a-amd-amdhsa", "gfx90a gfx9 amdgcn amdgpu amdgpu9.0a amdhsa", "gfx900 amdgpu9.00"),
        ("llc -mtriple=amdgpu8.03", "fiji -mcpu=gfx803", "tonga"),
        ("llc -mtriple=amdgpu10.3", "gfx10-3-generic gfx10", "gfx1030"),
        ("llc -mtriple=amdgpu11 -mcpu=gfx1150", "gfx1150 gfx11", "gfx11-generic"),
        ("mycc -speed 3", "FAST", "--speed=2"),
    ],
)
def test_names_that_select_a_command(command, selecting, not_selecting):
    compilation = Compilation(read_target(command.split()), command.split())
    names = [*selecting.split(), *not_selecting.split()]
    assert [name for name in names if is_for([name], compilation, DECLARED)] == selecting.split()
