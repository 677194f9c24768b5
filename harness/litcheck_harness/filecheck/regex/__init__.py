"""POSIX extended regular expressions, as LLVM reads and matches them.

Python's `re` takes the first alternative that fits where POSIX takes the longest, can need exponential time, and takes
longer to compile a pattern than FileCheck has for the whole line. So patterns are matched here, by engines that
agree on the result: `flat` and `branched` for the common shapes, and `bitset` for all others and for the input that
those two give up on. It calls `backtrack` where there are back-references.
"""
