"""Asks whether a passing test would notice a regression: what its checks cover, and what damage they catch."""
