"""Holds litcheck's shell against lit's own, and against bash, on generated RUN lines."""
