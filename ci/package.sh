# Installed outside the checkout in each way that the manual gives, litcheck runs and updates a copy of the suites.
checkout=$PWD
llvm=$(llvm-config-22 --bindir)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_CACHE_HOME=$work/cache PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_CACHE_DIR=${PIP_CACHE_DIR:-$HOME/.cache/pip}

install() { env/bin/pip install --quiet --no-compile "$@"; }

# Fails unless the command does, and says the text.
fails_with() {
  local text=$1 output
  shift
  if output=$("$@" 2>&1) || [[ $output != *"$text"* ]]; then
    printf '%s should fail with "%s", but printed:\n%s\n' "$*" "$text" "$output" >&2
    return 1
  fi
}

adds_only_its_own_names() {
  env/bin/python -I - <<'END'
from importlib.metadata import files
foreign = {str(path) for path in files("litcheck") if not str(path).startswith("litcheck") and path.suffix != ".pyc"}
assert foreign == {"../../../bin/litcheck"}, f"these may collide: {foreign}"
END
}

runs_and_updates_the_suites() {
  rm -rf testsuites
  cp -r "$checkout/testsuites" .
  test=$(grep -rl 'GFX8-NEXT:' testsuites/amdgpu --include='*.ll' | xargs grep -l 'NOTE: Assertions' | sort | sed -n 1p)
  sed -i '0,/GFX8-NEXT:/s//GFX8-NEXT: stale/' "$test"
  fails_with stale env/bin/litcheck run "$test"
  env/bin/litcheck update "$test"
  cmp "$test" "$checkout/$test"
  env/bin/litcheck run -q testsuites
  env/bin/litcheck shims shims
  shims/not false
}

python -m pip wheel --quiet --no-deps --wheel-dir "$work" .
python -m venv "$work/env"
cd "$work"
wheel=$(echo "$work"/litcheck-*.whl)

echo "--- a wheel, beside a project's own pins"
install "$wheel" filecheck==0.0.24 pytest==7.0.1
adds_only_its_own_names
runs_and_updates_the_suites
env/bin/pytest -q --litcheck "$test" | grep '1 passed'

echo "--- a git URL"
env/bin/pip uninstall --quiet --yes litcheck
install "git+file://$checkout"
adds_only_its_own_names
runs_and_updates_the_suites

echo "--- another llvmlite"
install llvmlite==0.44.0
env/bin/pip check
env/bin/litcheck run -q --llvm="$llvm" testsuites/polly "$test"
fails_with "needs llvmlite 0.50.0" env/bin/litcheck run --llvm=embedded "$test"

echo "--- pipx, for a project that pins an old lit"
install pipx lit==18.1.8
fails_with "needs lit 23" env/bin/litcheck run "$test"
env/bin/pip uninstall --quiet --yes litcheck
mkdir -p project/test project/toy
cat >project/pyproject.toml <<'END'
[project]
name = "toy"
version = "1"
dependencies = ["lit==18.1.8"]
scripts = { toy-opt = "toy:main" }
[tool.setuptools]
packages = ["toy"]
END
cat >project/toy/__init__.py <<'END'
NAME = "toy"
def main():
    import lit
    print("beside lit", lit.__version__)
END
cat >project/test/lit.cfg.py <<'END'
import lit.formats, toy
config.name, config.suffixes, config.test_format = toy.NAME, [".test"], lit.formats.ShTest(True)
lit_config.maxIndividualTestTime = 60
END
printf 'RUN: toy-opt | filecheck %%s\nCHECK: beside lit 18\n' >project/test/a.test
install ./project
source env/bin/activate
export PIPX_HOME=$work/pipx PIPX_BIN_DIR=$work/bin PIPX_MAN_DIR=$work/man
pipx install --quiet "$wheel"
pipx runpip litcheck install --quiet --no-deps ./project
lit project/test | grep 'PASS: toy'
bin/litcheck run project/test | grep 'PASS: toy'
