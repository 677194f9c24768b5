"""Rewrites the RUN lines of a test: shared prefixes for targets that agree, and lines for a new target."""
