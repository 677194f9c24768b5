"""Errors are grouped by what failed."""

import pytest

from litcheck_harness.causes.messages import gist_of

LEGALIZE = "LLVM ERROR: unable to legalize instruction: "
STACK = """\
PLEASE submit a bug report and include the crash backtrace.
Stack dump:
0.\tProgram arguments: llc {0}.ll
1.\tRunning pass 'Function Pass Manager' on module '{0}.ll'.
2.\tRunning pass 'Greedy Register Allocator' on function '@{0}'
 #0 0x00007f01 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) (libLLVM.so+0x1)
 #1 0x00007f02 llvm::{1}::run(int) (libLLVM.so+0x2)
"""
TRACEBACK = """\
Traceback (most recent call last):
  File "/src/toyc.py", line 2, in <module>
    raise error
KeyError: 'lost_operation'
"""


@pytest.mark.parametrize(
    ("message", "gist"),
    [
        (LEGALIZE + "%3:_(s128) = G_MUL %1:_, %2:_ (in function: f)", LEGALIZE + "G_MUL"),
        (LEGALIZE + "%71:_(<3 x s8>) = nsw G_MUL %5:_, %9:_ (in function: other)", LEGALIZE + "G_MUL"),
        (LEGALIZE + "G_STORE %1:_(s7), %0:_(p0) :: (store (s7)) (in function: f)", LEGALIZE + "G_STORE"),
        (
            "opt: dir/a.ll:12:3: error: use of undefined value '%x1'",
            "opt: error: use of undefined value '...'",
        ),
        (TRACEBACK, "KeyError: 'lost_operation'"),
    ],
)
def test_names_and_numbers_are_set_aside(message, gist):
    assert gist_of(message) == gist


def test_crashes_group_by_pass_and_frames():
    gist = gist_of(STACK.format("f", "Splitter"))
    assert gist == "a crash in the pass 'Greedy Register Allocator' at Splitter::run"
    assert gist == gist_of(STACK.format("g", "Splitter")) != gist_of(STACK.format("f", "Spiller"))
