"""Checks of MLIR, from mlir-opt, xdsl-opt or any tool that prints it."""
