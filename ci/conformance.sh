# Holds litcheck against LLVM's tools on a corpus of LLVM's own tests, where that is checked out beside the project.
shared=../shared
if [ ! -x "$shared/conform" ]; then
  echo "skipped: there is no corpus at $shared, so conformance was not measured"
  exit 0
fi
conform() { echo "--- $* (after $SECONDS s)"; "$shared/conform" "$@"; }
trial() { echo "--- $* (after $SECONDS s)"; "$shared/trials" "$@"; }

# A filter for the tests whose file names start with one of the letters, but for those that match the other regexes.
sample() {
  local letters=$1 IFS='|'
  shift
  echo "^(?!.*(${*:-^$})).*/[$letters][^/]*\$"
}

conform filecheck
conform faults --filter "$(sample a-l)"

# docs/upstream-faults.md says why these expect the wrong file.
conform updater --filter "$(sample a-g ve-basic /function-name prefix-never-matches global_remove_same common-label-different)"

# In these, LLVM's bytes would lose a check.
conform regenerate --filter "$(sample a-d canonicalize-vector-extract)"
conform regenerate --corpus "$shared/corpus/clang-mc" --filter "$(sample d-f)"

conform mutants --filter "$(sample e-i)"
conform verdicts --filter "$(sample m-s)"
LITCHECK_PORTABLE=1 conform verdicts --filter "$(sample t-u)"
conform embedded --filter "$(sample c-e)"
conform tree --rounds 1 --filter "$(sample a-d)"
conform repairs --filter "$(sample a-i)"
conform reports --filter "$(sample a-o)"

trial triage
trial causes
trial noise --seed 2 --filter '^CodeGen/(AMDGPU|RISCV)/'
trial passes --need 95 --filter "$(sample a)"
trial survival --need 98 --filter "$(sample b-c)"
trial conversion --filter "$(sample d-f)"
trial unharmed --filter "$(sample n)"
trial mending --need 99 --filter "$(sample c-e)"
