# LLVM 22 is the reference. The compilers build the library for warm starts and a probe of LLVM's headers.
packages=(llvm-22 llvm-22-tools llvm-22-dev mlir-22-tools clang-22 libclang-rt-22-dev lld-22 chromium chromium-driver firefox-esr gcc g++ libc6-dev musl-tools git make patch cmake wine wine64)

if [ "$(dpkg-query -W -f '${Status}\n' "${packages[@]}" 2>&1 | grep -c 'ok installed')" != "${#packages[@]}" ]; then
  as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}" >/dev/null
fi
make .venv/.ready

# Debian has no driver for Firefox.
if ! command -v geckodriver >/dev/null; then
  micromamba create --quiet --yes --prefix "$PWD/.venv/geckodriver" --channel conda-forge geckodriver >/dev/null
  ln -sf ../geckodriver/bin/geckodriver .venv/bin/geckodriver
fi
