# Holds litcheck against LLVM's tools on a corpus of LLVM's own tests, where that is checked out beside the project.
shared=../shared
if [ ! -x "$shared/conform" ]; then
  echo "skipped: there is no corpus at $shared, so conformance was not measured"
  exit 0
fi
conform() { echo "--- $* (after $SECONDS s)"; "$shared/conform" "$@"; }
trial() { echo "--- $* (after $SECONDS s)"; "$shared/trials" "$@"; }

for check in filecheck mutants verdicts updater repairs reports faults; do
  conform "$check"
done
conform embedded --need 99.3
conform tree --rounds 1

# In this one, a hand-written check fails, which keeps LLVM's bytes from being written.
conform regenerate --filter '^(?!.*outlining-compatible-and-attribute-transfer)'

conform repairs --corpus "$shared/corpus/clang-mc"
trial triage
trial survival --need 98
trial conversion

# Samples, since these are slow.
conform regenerate --corpus "$shared/corpus/clang-mc" --filter '^(tools|CodeGen)/|/a[^/]*$'
trial unharmed --filter '/[no][^/]*$'
