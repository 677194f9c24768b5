"""`--help`, `--version` and `--dump-input=help`."""

from litcheck_harness.filecheck.render.dump import UNMATCHED
from litcheck_harness.filecheck.render.snippet import CYAN, GREEN, MAGENTA, RED, ansi, paint

# Build systems look for "LLVM version" in a tool's answer to learn what it can do.
VERSION = b"litcheck's FileCheck, compatible with LLVM version 22.1.8\n"

USAGE = b"""\
USAGE: FileCheck [options] <check-file>

Matches standard input against the directives of <check-file>. Exits with 0 if it matches, 1 if it does not,
and 2 if the checks cannot be read. Options take one dash or two, and are also read from FILECHECK_OPTS.

Directives:
  --check-prefix=PREFIX           use PREFIX in place of CHECK; may be repeated
  --check-prefixes=A,B            the same, for several at once
  --comment-prefixes=A,B          use these in place of COM and RUN
  --allow-unused-prefixes         accept a prefix that no directive has
  --implicit-check-not=PATTERN    put CHECK-NOT: PATTERN before and after every ordered check

Input:
  --input-file=FILE               read FILE in place of standard input
  --allow-empty                   accept an empty input

Matching:
  --match-full-lines              a match must cover its whole line
  --strict-whitespace             tabs and runs of spaces must match exactly
  --ignore-case                   upper and lower case are alike
  --allow-deprecated-dag-overlap  the matches of CHECK-DAG may overlap

Variables:
  -DNAME=TEXT                     define a string variable
  -D#[%FORMAT,]NAME=EXPRESSION    define a numeric variable
  --enable-var-scope              at each CHECK-LABEL, forget the variables whose names do not start with $

Output:
  --dump-input=WHEN               show the annotated input: always, fail (the default), never; help explains it
  --dump-input-filter=LINES       all, annotation-full, annotation, or error (the default for fail)
  --dump-input-context=N          lines to show around those that the filter selects (5)
  -v                              report matches too
  -vv                             report also each CHECK-NOT's range and each discarded CHECK-DAG match
  --color[=false]                 use colours (the default on a terminal)
"""

_DUMP_HELP = b"""\
The following description was requested by -dump-input=help.

A dump shows the input with a row under a line for each thing that a check did there.

  -dump-input=always|fail|never   says when to dump
  -dump-input-filter=LINES        selects lines: all, annotation-full, annotation or error
  -dump-input-context=N           adds N lines on either side
  -v, -vv                         add rows for what succeeded
  -color                          colours the dump even if it goes to a file

FILECHECK_OPTS may hold any of these.

  - 7:        line 7 of the input; a space at its end stands for the newline
  - next:3    a row for the CHECK-NEXT on line 3 of the check file
  - next:3'1  that check's second row, if it has several
  - not:imp2  a row for the second -implicit-check-not
  - ^~~       a match
  - !~~       a match that does not count: on the wrong line, excluded, or overlapping an earlier CHECK-DAG
  - X~~       the range in which nothing matched
  - ?         the text most like the pattern that was not found
  - ...       lines that the filter left out
  - colors %s
"""


def dump_help(color: bool) -> bytes:
    legend = {
        b"success": ansi(GREEN),
        b"error": ansi(RED),
        b"fuzzy match": ansi(MAGENTA),
        b"discarded match": ansi(CYAN),
        b"unmatched input": UNMATCHED,
    }
    return _DUMP_HELP % b", ".join(paint(meaning, style, color) for meaning, style in legend.items())
