# Installed from its wheel in a Windows Python under Wine, litcheck passes the tests that need no LLVM and no shell.
# Needs Wine and micromamba.
# Name tests to run only those: bash -euo pipefail ci/wine.sh tests/lint
work=$(mktemp -d)
export TMPDIR=$work
export WINEPREFIX=$work/prefix WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe='
export WINEPATH="Z:$work/python;Z:$work/python/Library/bin" LC_ALL=C.UTF-8
trap 'wineserver --kill 2>/dev/null; wineserver --wait 2>/dev/null; rm -rf "$work"' EXIT

CONDA_OVERRIDE_WIN=10 micromamba create --quiet --yes --platform win-64 --prefix "$work/python" \
  --override-channels --channel conda-forge python=3.12 >/dev/null
# Through this module `platform` calls a function that Wine 8 lacks. Without it, it uses an older way.
rm "$work/python/DLLs/_wmi.pyd"

# pip reads markers for the system that it runs on: it would leave out colorama, and fetch llvmlite.
python -m pip wheel --quiet --no-deps --wheel-dir "$work" .
python -m pip install --quiet --no-compile --target "$work/python/Lib/site-packages" \
  --platform win_amd64 --python-version 3.12 --only-binary=:all: "$work"/litcheck-*.whl colorama
rm -rf "$work"/python/Lib/site-packages/llvmlite*

wineboot --init </dev/null >/dev/null 2>&1
wine winecfg -v win10 </dev/null

# A process takes a second to start here, so this is a sample.
[ $# != 0 ] || set -- tests/portability tests/filecheck/test_api.py tests/causes tests/review/test_prover.py \
  -k 'not one_message and not first_test and not reducer'
mkdir "$work/checkout"
cp -r tests pyproject.toml "$work/checkout"
cd "$work/checkout"
# Wine 8 cannot start Python with a file as its output.
wine ../python/python.exe -m pytest -q --fail-on-skip -p no:tests.browsers --basetemp=../temp "$@" </dev/null 2>&1 | tr -d '\r'
