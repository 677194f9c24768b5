"""Compares litcheck with the lit and the update scripts of an llvm-project checkout, on a sample of its tests."""
