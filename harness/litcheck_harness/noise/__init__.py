"""Proves that two versions of a function differ only in names, registers and order. Pure functions over text.

`prover` is the way in. It has `checks` turn check lines into code, `ir`, `mir` or `assembly` say what each line reads
and writes (`program`), and `dataflow` compare the two sides. Whatever one of them does not know ends the proof.
"""
