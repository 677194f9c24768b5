# Installed outside the checkout, from a wheel and from git, litcheck runs and updates a copy of the suites.
checkout=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

python -m pip wheel --quiet --no-deps --wheel-dir "$work" .
python - "$work"/litcheck-*.whl <<'END'
import sys, zipfile
foreign = [name for name in zipfile.ZipFile(sys.argv[1]).namelist() if not name.startswith("litcheck")]
assert foreign == ["harness/utilities/process.py"], f"names that may collide with a project's own: {foreign}"
END
python -m venv "$work/env"
cd "$work"

for source in "$work"/litcheck-*.whl "git+file://$checkout"; do
  env/bin/pip uninstall --quiet --yes litcheck 2>/dev/null
  env/bin/pip install --quiet --no-compile "$source"
  rm -rf testsuites
  cp -r "$checkout/testsuites" .
  test=$(grep -rl 'GFX8-NEXT:' testsuites/amdgpu --include='*.ll' | xargs grep -l 'NOTE: Assertions' | sort | sed -n 1p)
  sed -i '0,/GFX8-NEXT:/s//GFX8-NEXT: stale/' "$test"
  if env/bin/litcheck run -q "$test" >/dev/null; then
    echo "$test passes with a stale check" >&2
    exit 1
  fi
  env/bin/litcheck update testsuites
  cmp "$test" "$checkout/$test"
  env/bin/litcheck run -q testsuites
  sed "s,@PYTHON@,$work/env/bin/python,g" "$checkout/tests/released/0.1.0/shims/not" >not
  sh not false
done
