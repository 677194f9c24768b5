"""Evaluates a RUN line as lit's internal shell does, with bytes passed through unchanged."""
