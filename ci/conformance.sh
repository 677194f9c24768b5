# Holds litcheck against LLVM's tools on a corpus of LLVM's own tests, where that is checked out beside the project.
conform=../shared/conform
if [ ! -x "$conform" ]; then
  echo "no $conform, so conformance is not measured"
  exit 0
fi

for check in filecheck mutants verdicts updater regenerate repairs reports; do
  "$conform" "$check"
done
"$conform" embedded --need 95
