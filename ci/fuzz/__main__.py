import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["litcheck_harness"]):
    import litcheck_harness.filecheck.fuzzy
    import litcheck_harness.filecheck.numeric.block
    import litcheck_harness.filecheck.regex.bitset  # noqa: F401
    from ci.differential.cases import generate
    from ci.fuzz import targets

_REGEX_SEEDS = (rb"%.*~~ = [0-9]+$~~%a = 12", rb"(a|ab)*~~([[:alpha:]]{1,3})\1[[:>:]]~~abab", b"^[^]-a]?~~[[.a.]]~~ba")


def _seeds(target: str) -> list[bytes]:
    if target == "regex":
        return list(_REGEX_SEEDS)
    return [
        targets.SEPARATOR.join([b"\0" + case.checks, case.input[:200], " ".join(case.flags).encode()])
        for case in map(generate, range(200))
    ]


if len(sys.argv) < 2 or sys.argv[1] not in ("checks", "regex"):
    sys.exit("usage: python -m ci.fuzz checks|regex [-max_total_time=SECONDS] [libFuzzer's other flags]")
with tempfile.TemporaryDirectory() as corpus:
    for number, seed in enumerate(_seeds(sys.argv[1])):
        Path(corpus, str(number)).write_bytes(seed)
    atheris.Setup([sys.argv[0], "-timeout=20", "-max_len=600", *sys.argv[2:], corpus], getattr(targets, sys.argv[1]))
    atheris.Fuzz()
