"""Runs the RUN lines of a test and records what happened. Running, updating and auditing all go through here."""
