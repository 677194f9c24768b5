"""`litcheck review` by running the tests."""

import json
import os
import random
from pathlib import Path

import pytest

from tests.review.conftest import EDITS, NAMES


def test_nothing_changed(suite):
    done = suite.review()
    assert (done.returncode, done.stdout.splitlines()[1:]) == (0, ["0 of 1 test changed"])


def test_the_summary_tells_causes_noise_and_errors_apart(changed):
    before, done = changed.texts(), changed.review()
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert done.returncode == 1 and changed.texts() == before
    assert lines[1] == "2 of 5 tests changed: 6 functions, 4 causes, +1 instruction, 2 errors"
    assert lines[3].startswith("grew most +1 b.ll h (3 to 4 instructions")
    assert [line.split(" ", 1)[1] for line in lines[6:10]] == [
        "2 4 0 50% sub -> xor",
        "1 1 +1 66% added: or",
        "1 1 0 83% andi: constant 40 -> 41",
        "1 1 0 100% operands of or swapped",
    ]
    assert lines[11].startswith("errors: broken.ll: ") and "-no-such-flag" in lines[11]
    assert lines[12].startswith("errors: by-hand.ll: ")


def test_json_has_the_keys_of_the_contract(changed):
    found = changed.json()
    growth = next(group for group in found["groups"] if group["summary"] == "added: or")
    kept = {key: growth["changes"][0][key] for key in ("test", "function", "targets", "before", "after")}
    assert kept == {"test": "b.ll", "function": "h", "targets": ["riscv32", "riscv64"], "before": 3, "after": 4}
    assert [group["noise"] for group in found["groups"]] == [False] * 4
    assert sorted(error["test"] for error in found["errors"]) == ["broken.ll", "by-hand.ll"]


def test_show_marks_the_changed_words(changed):
    lines = changed.review("--show", changed.ids()["sub -> xor"]).stdout.splitlines()
    at = next(at for at, line in enumerate(lines) if "+ xor a0, a0, a1" in line)
    assert lines[at + 1].rstrip() == " " * lines[at].index("xor") + "^^^"
    assert sum("+ xor" in line for line in lines) == 4


def test_a_group_is_accepted_alone_and_the_others_keep_their_ids(changed):
    ids = changed.ids()
    done = changed.review("--accept", ids.pop("sub -> xor"))
    assert done.returncode == 0 and "written: 3 functions in 2 tests; 1 more" in done.stdout
    assert changed.ids() == ids
    assert changed.review("--accept", ids["operands of or swapped"]).returncode == 0
    after = changed.texts()
    assert after["a.ll"] == changed.fresh
    assert after["b.ll"] == changed.write("b.ll", g="opcode constant", h="growth").read_text()


@pytest.mark.parametrize(("name", "cause"), [("abcdef", "no group or pass abcdef"), ("errors", "cannot be")])
def test_an_unknown_group_accepts_nothing(changed, name, cause):
    before, done = changed.texts(), changed.review("--accept", f"noise,{name}")
    assert done.returncode == 2 and cause in done.stderr
    assert changed.texts() == before


def test_interactive_accepts_skips_and_quits(changed):
    ids = changed.ids()
    assert changed.review("--interactive", input="?\ns\na\nq\n").returncode == 0
    del ids["added: or"]
    assert changed.ids() == ids


def test_a_hand_written_check_that_fails_is_an_error_and_no_change(suite):
    test = suite.write("a.ll", f="opcode")
    test.write_text(test.read_text() + "; RV32-NOT: {{.}}\n")
    found = suite.json()
    assert found["groups"] == [] and "RV32-NOT" in found["errors"][0]["message"]


def test_only_the_last_failures_are_taken(changed, litcheck):
    litcheck("run", ".")
    changed.write("fresh.ll", f="constant")
    assert changed.json("--filter-failed")["tests"] == 4
    litcheck("update", "--filter-failed", ".")
    assert [name for name, text in sorted(changed.texts().items()) if text == changed.fresh] == ["a.ll", "b.ll"]


def test_shards_merge_into_the_whole_review(changed, litcheck, tmp_path):
    for shard in "12":
        found = changed.json("--order=lexical", "--num-shards=2", f"--run-shard={shard}")
        (tmp_path / f"{shard}.json").write_text(json.dumps(found))
    merged = litcheck("review", "--merge", "1.json", "2.json")
    assert merged.stdout.splitlines() == changed.review("--order=lexical").stdout.splitlines()[1:]
    for files, cause in ((["1.json"], "missing: 2"), (["1.json", "1.json"], "twice"), (["a.ll"], "a.ll:1")):
        refused = litcheck("review", "--merge", *files)
        assert refused.returncode == 2 and cause in refused.stderr


def test_the_summary_fits_a_screen_however_many_causes_there_are(suite):
    for number in range(70):
        (suite.folder / f"{number}.ll").write_text(suite.fresh.replace("   xor ", f"   op{'x' * number} ", 1))
    shown = suite.review().stdout
    assert len(shown.splitlines()) <= 60 and "70 causes" in shown and "more causes" in shown
    assert suite.review("--all").stdout.count("-> xor") == 70


def test_users_text_stays_text_in_markdown(suite):
    suite.write("a|b`<i>.ll", f="growth")
    shown = suite.review("--markdown").stdout
    assert shown.startswith("### 1 of 2 tests changed")
    assert "| +1 | `` a\\|b`<i>.ll `` | `f` |" in shown


def test_a_fall_in_occupancy_comes_first(suite, litcheck):
    kernel = suite.folder / "kernel.ll"
    kernel.write_text(
        "; RUN: llc -mtriple=amdgcn -mcpu=gfx900 < %s | FileCheck %s\n\n"
        'define amdgpu_kernel void @k() {\n  call void asm sideeffect "", "~{v7}"()\n  ret void\n}\n'
    )
    assert litcheck("update", "--resource-checks", kernel).returncode == 0
    kernel.write_text(kernel.read_text().replace("v7", "v99"))
    assert "kernel.ll: k: occupancy 10 -> 2" in suite.review().stdout.splitlines()[2]


@pytest.mark.parametrize("seed", [0, 1])
def test_accepting_every_group_in_any_order_gives_the_bytes_of_update(suite, litcheck, seed):
    rng = random.Random(seed)
    for number in range(6):
        test = suite.write(f"{number}.ll", **{f: " ".join(rng.sample(list(EDITS), rng.randrange(3))) for f in NAMES})
        # The targets then share a prefix or part, and a function may be new.
        extra = rng.choice(["", "\ndefine void @new() {\n  ret void\n}\n", "; RV64-NOT: call\n"])
        text = test.read_text() + extra
        test.write_text(text.replace("-prefix=RV", "-prefixes=BOTH,RV") if rng.random() < 0.5 else text)
    stale, ids = suite.texts(), list(suite.ids().values())
    assert litcheck("update", ".").returncode == 0
    updated = suite.texts()
    for name, text in stale.items():
        (suite.folder / name).write_text(text)
    for name in rng.sample(ids, len(ids)):
        done = suite.review("--accept", name)
        assert done.returncode == 0, done.stdout + done.stderr
    assert len(ids) > 4 and suite.texts() == updated


def test_a_function_whose_output_changed_since_the_review_is_not_written(suite):
    test = suite.write("a.ll", f="opcode", g="opcode")
    (name,) = suite.ids().values()
    test.write_text(test.read_text().replace("and i32 %c, 41", "and i32 %c, 43", 1))
    shown = suite.review("--show", name).stdout
    assert "1 test changed since" in shown and "a0, 43" not in shown
    done = suite.review("--accept", name)
    assert done.returncode == 1 and "f: the output or the checks have changed since the review" in done.stdout
    assert "more will be" not in done.stdout
    written = test.read_text()
    assert written == suite.write("a.ll", f="opcode").read_text().replace("%c, 41", "%c, 43", 1)


def test_a_kept_review_that_is_damaged_is_made_again(suite):
    suite.write("a.ll", f="opcode")
    suite.review()
    kept = max(Path(os.environ["XDG_CACHE_HOME"]).rglob("reviews/*.json"), key=os.path.getmtime)
    kept.write_text(json.dumps({**json.loads(kept.read_text()), "made": "never"}))
    done = suite.review("--all")
    assert "sub -> xor" in done.stdout and "was made at" not in done.stdout
