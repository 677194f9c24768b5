"""Mends the `expected-error` comments that clang's `-verify` and MLIR's `--verify-diagnostics` read."""
