"""Keeps a tree of processes from changing anything outside itself unseen, with Linux's seccomp.

This guards against accidents, not against a program that tries to get out.
"""
