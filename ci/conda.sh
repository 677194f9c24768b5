# Installed in conda-forge's newest Python, which lacks parts of `os`, litcheck gives the same results. Needs micromamba.
checkout=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

micromamba create --quiet --yes --prefix "$work/env" --override-channels --channel conda-forge python pip
export PATH="$work/env/bin:$PATH"
python --version
python -m pip install --quiet --root-user-action=ignore .
cp -r testsuites "$work"
cd "$work"

litcheck run -q testsuites
litcheck run -q --llvm="$(llvm-config-22 --bindir)" testsuites
litcheck update --check testsuites

# A tool's server runs in the tool's own Python, and leans on how that starts and ends.
cd "$checkout"
LITCHECK_TEST_PYTHON="$work/env/bin/python" .venv/bin/pytest -q tests/run/test_warm_python.py -k "forked or common"
