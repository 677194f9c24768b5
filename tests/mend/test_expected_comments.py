"""The comments that clang's `-verify` and MLIR's `--verify-diagnostics` read, with the real tools."""

import pytest

from tests.mend.conftest import Case

CLANG = "// RUN: clang -cc1 -fsyntax-only -Wunused-variable -verify %s"
MLIR = "// RUN: mlir-opt --split-input-file --verify-diagnostics %s"

CASES = {
    "reworded.c": Case(
        f"""
          {CLANG}
        - int a = x; // expected-error {{{{use of unknown identifier 'x'}}}}
        + int a = x; // expected-error {{{{use of undeclared identifier 'x'}}}}
        - // expected-error@+1 2 {{{{use of unknown identifier}}}}
        + // expected-error@+1 2 {{{{use of undeclared identifier}}}}
          int b[] = {{y, z}};
          int c = w; // #place
        - // expected-error-re@#place {{{{use of unknown identifier '{{{{.}}}}'}}}}
        + // expected-error-re@#place {{{{use of undeclared identifier '{{{{.}}}}'}}}}
        """
    ),
    "new-warning.c": Case(
        f"""
          {CLANG}
          void f(void) {{
            int one; // expected-warning {{{{unused variable}}}}
        -   int two;
        +   int two; // expected-warning {{{{unused variable 'two'}}}}
          }}
        """
    ),
    "prefixes.c": Case(
        """
          // RUN: clang -cc1 -fsyntax-only -verify=all,plain %s
          // RUN: clang -cc1 -fsyntax-only -Wunused-variable -verify=all,strict %s
        - int a = x; // all-error {{use of unknown identifier}}
        + int a = x; // all-error {{use of undeclared identifier}}
          void f(void) {
        -   int idle;
        +   int idle; // strict-warning {{unused variable 'idle'}}
          }
        """
    ),
    "error-is-gone.c": Case(
        f"{CLANG}\nint a = 1; // expected-error {{{{use of undeclared identifier}}}}", refusal="2: no longer given"
    ),
    "another-error.c": Case(
        f"{CLANG}\nint a = x; // expected-error {{{{redefinition of a label}}}}", refusal="2: no longer given"
    ),
    "was-silent.c": Case(
        f"{CLANG}\n// expected-no-diagnostics\nvoid f(void) {{ int idle; }}", refusal="3: accepted in silence"
    ),
    "reworded.mlir": Case(
        f"""
          {MLIR}
          func.func @fine() {{
            return
          }}
          // -----
          func.func @f() {{
        -   // expected-error @below {{{{does not name a valid function}}}}
        +   // expected-error @below {{{{does not reference a valid function}}}}
            func.call @nowhere() : () -> ()
            return
          }}
        """
    ),
    "new-note.mlir": Case(
        f"""
          {MLIR}
        + // expected-note @+1 {{{{see existing symbol definition here}}}}
          func.func private @f()
          // expected-error @+1 {{{{redefinition of symbol}}}}
          func.func private @f()
        """
    ),
    "error-is-gone.mlir": Case(
        f"{MLIR}\n// expected-error @+1 {{{{redefinition of symbol}}}}\nfunc.func private @f()",
        refusal="2: no longer given",
    ),
}


@pytest.fixture(scope="module")
def mended(make_suite, llvm_bin):
    suite = make_suite(CASES, f"llvm: {llvm_bin}\n")
    ran = suite.litcheck("run", "--explain=all", "reworded.c", "error-is-gone.c").stdout
    return suite, suite.litcheck("mend", ".").stdout, ran


@pytest.mark.parametrize("name", CASES)
def test_outcome(mended, name):
    suite, said, _ = mended
    suite.assert_outcome(name, CASES[name], said)


def test_run_offers_the_mend_only_where_it_works(mended):
    _, _, ran = mended
    assert "litcheck mend reworded.c" in ran and "litcheck mend error-is-gone.c" not in ran
