#!/bin/bash
# Tries the embedded LLVM of llvmlite's wheel for AArch64 on an x86-64 machine, under qemu-user.
# usage: bash ci/aarch64.sh FOLDER [TEST...]
# The emulator and an AArch64 Python are unpacked into FOLDER, and nothing is installed. Each TEST is run as well.
# Needs Debian's apt-get, micromamba, pip and LLVM 22.
set -euo pipefail
root=$(dirname "$(dirname "$(realpath "$0")")")
folder=$(realpath -m "$1")
shift
prefix=$folder/python
python=$prefix/bin/emulated-python

if [ ! -e "$python" ]; then
  mkdir -p "$folder"
  (cd "$folder" && apt-get download -qq qemu-user-static)
  dpkg-deb --fsys-tarfile "$folder"/qemu-user-static_*.deb | tar -x -C "$folder" ./usr/bin/qemu-aarch64-static
  CONDA_OVERRIDE_GLIBC=2.28 micromamba create -y -q -r "$folder/mamba" -p "$prefix" --platform linux-aarch64 --no-pyc \
    -c conda-forge --override-channels python=3.11 sysroot_linux-aarch64=2.28 libstdcxx
  packages=$prefix/lib/python3.11/site-packages
  python3 -m pip install -q --target "$packages" --python-version 3.11 --only-binary=:all: \
    --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 "$root" pytest selenium
  rm -r "$packages"/{litcheck,litcheck_*,harness}
  printf '%s\n' "$root" "$root/harness" "$root/update_checks" > "$packages/litcheck.pth"
  # Python takes this script for itself, so the programs that it starts need no support from the kernel.
  printf '#!/bin/bash\nexec %q -L %q -0 "$0" %q "$@"\n' \
    "$folder/usr/bin/qemu-aarch64-static" "$prefix/aarch64-conda-linux-gnu/sysroot" "$prefix/bin/python3.11" > "$python"
  chmod +x "$python"
fi

[ "$("$python" -c 'import os; print(os.uname().machine)')" = aarch64 ]
"$python" -m litcheck run --llvm=embedded "$root/testsuites/amdgpu" "$@"
"$python" -m litcheck update --check --llvm=embedded "$root/testsuites/amdgpu/slp" "$@"
"$python" -m pytest -q --fail-on-skip "$root"/tests/llvm/test_{embedded,same_as_llvm,bitcode_tools}.py
