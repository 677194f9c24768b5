"""Mends that the old compiler guides."""

import json

import pytest

from tests.mend.conftest import Case

# Without the old output, the check fits either line.
TWO_PLACES = Case(
    "- ; CHECK: add r1, r2, 4\n+ ; CHECK: add r1, r2, 6",
    output="add r1, r2, 5\nfence\nadd r1, r2, 6\nret\n",
    old_output="add r1, r2, 5\nfence\nadd r1, r2, 4\nret\n",
)

CASES = {
    "two-places.test": TWO_PLACES,
    "wildcard-keeps-its-value.test": Case(
        "- ; CHECK: call @load(ptr {{.*}}, i32 4, i1 %m)\n+ ; CHECK: call @load(ptr align 4 {{.*}}, i1 %m)",
        output="call @load(ptr align 4 %p, i1 %m)\n",
        old_output="call @load(ptr %p, i32 4, i1 %m)\n",
    ),
    "end-of-a-run-is-gone.test": Case(
        "  ; CHECK: load\n  ; CHECK-NEXT: add\n- ; CHECK-NEXT: nop",
        output="load\nadd\nret\n",
        old_output="load\nadd\nnop\nret\n",
    ),
    "replaced-in-place.test": Case(
        "  ; CHECK: load r1\n- ; CHECK: branch_if r1, 2\n+ ; CHECK: jump.eq exit\n  ; CHECK: store r1",
        output="load r1\njump.eq exit\nstore r1\n",
        old_output="load r1\nbranch_if r1, 2\nstore r1\n",
    ),
    "variables-tell-the-order.test": Case(
        """
          ; CHECK: [[A:%[0-9]+]] = load a
          ; CHECK-NEXT: [[B:%[0-9]+]] = load b
        + ; CHECK-NEXT: use [[B]]
          ; CHECK-NEXT: use [[A]]
        - ; CHECK-NEXT: use [[B]]
          ; CHECK-NEXT: ret
        """,
        output="%3 = load a\n%4 = load b\nuse %4\nuse %3\nret\n",
        old_output="%1 = load a\n%2 = load b\nuse %1\nuse %2\nret\n",
    ),
    "another-value.test": Case(
        "; CHECK: [[R:r[0-9]]] = load\n; CHECK: mul\n; CHECK: sub\n; CHECK: store [[R]], sp",
        output="r1 = load\nmul\nsub\nstore r2, sp\n",
        old_output="r1 = load\nmul\nsub\nstore r1, sp\n",
        refusal="5: no longer has the value of [[R]]",
    ),
    "no-longer-folded.test": Case(
        "; CHECK: start\n; CHECK: mov r0, #0",
        output="start\nvsub s0, s0\nvmov r0, s0\n",
        old_output="start\nmov r0, #0\n",
        refusal="3: has lost what most",
    ),
    "failed-before.test": Case(
        "; CHECK: add r1, 1", output="add r1, 3\n", old_output="add r1, 2\n", refusal="2: already fails with"
    ),
}


@pytest.fixture(scope="module")
def mended(make_suite):
    suite = make_suite(CASES)
    return suite, suite.litcheck("mend", "--against=old", ".").stdout


@pytest.mark.parametrize("name", CASES)
def test_outcome(mended, name):
    suite, said = mended
    suite.assert_outcome(name, CASES[name], said)


def test_the_settings_may_name_it_for_run_and_mend(make_suite):
    suite = make_suite({"a.test": TWO_PLACES}, "against: old\n")
    assert "accept:    litcheck mend a.test" in suite.litcheck("run", "a.test").stdout
    suite.assert_outcome("a.test", TWO_PLACES, suite.litcheck("mend", "a.test").stdout)


def test_it_guides_a_review_and_its_acceptance(make_suite):
    suite = make_suite({"a.test": TWO_PLACES})
    assert "two ways" in suite.litcheck("review", "a.test").stdout
    said = suite.litcheck("review", "--against=old", "--json", "a.test").stdout
    (group,) = json.loads(said[said.index("{") :])["groups"]
    assert suite.litcheck("review", "--against=old", "--accept", group["id"], "a.test").returncode == 0
    assert (suite.folder / "a.test").read_text() == TWO_PLACES.mended


def test_a_folder_that_is_not_there(make_suite):
    suite = make_suite({"a.test": TWO_PLACES}, "against: nowhere\n")
    by_flag, by_settings = suite.litcheck("mend", "--against=missing", "a.test"), suite.litcheck("mend", "a.test")
    assert by_flag.returncode == 2 and "missing is no folder" in by_flag.stdout
    assert by_settings.returncode != 0 and "litcheck.yaml:3: error: " in by_settings.stdout
    assert (suite.folder / "a.test").read_text() == TWO_PLACES.stale
