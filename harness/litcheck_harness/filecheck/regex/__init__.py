"""POSIX extended regular expressions, as LLVM reads and matches them.

Python's `re` takes the first alternative that fits where POSIX takes the longest, can need exponential time, and takes
longer to compile a pattern than FileCheck has for the whole line. So patterns are matched here, by one of three
engines that agree on the result: `flat` for the common shapes, `bitset` for all others, and `backtrack` where there
are back-references.
"""
