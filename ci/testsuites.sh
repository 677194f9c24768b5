llvm=$(llvm-config-22 --bindir)
report=$(mktemp)
trap 'rm -f "$report"' EXIT

all_passed() {
  python -c '
import json, sys
codes = {test["name"]: test["code"] for test in json.load(open(sys.argv[1]))["tests"]}
sys.exit("\n".join(f"{code}: {name}" for name, code in codes.items() if code != "PASS") or not codes)' "$report"
}

make testsuites

litcheck run -q --llvm="$llvm" -o "$report" testsuites
all_passed

lit -q --path="$llvm" -o "$report" testsuites/amdgpu testsuites/polly
all_passed

litcheck update --check testsuites
litcheck update --check --llvm="$llvm" testsuites
litcheck lint testsuites
litcheck audit --generated-only --fail-under 95 testsuites
pre-commit run --all-files
